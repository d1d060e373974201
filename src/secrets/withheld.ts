import { getBaseName, getExtension } from '../base/paths.js';
import { classifySecretName } from './names.js';
import { hasSourceExtension } from './scan-profile.js';
import { isSecretValue } from './values.js';
import { isRecoveryPhrase } from './wallets.js';

const ENV_FILE_NAME = /^\.env(?:rc)?(?:$|[._~-])|\.env(?:\.(?:local|bak|old))?$|^\.(?:dev\.vars|flaskenv)(?:$|\.)/;
const EXAMPLE_FILE_NAME = /(?:^|[._-])(?:examples?|samples?|template|tmpl|tpl|dist|defaults|schema)(?:$|[._-])/;

/** Each pattern is matched against the lowercase path, with a leading slash. */
const WITHHELD_PATHS: readonly (readonly [reason: string, pattern: RegExp])[] = [
  ['private key', /\/id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]{1,60})?$|\/ssh_host_\w{1,20}_key$|\.(?:ppk|p8)$/],
  ['private key', /\/(?:master\.key|secring\.gpg)$|\/(?:config\/credentials|private-keys-v1\.d)\/[^/]+\.key$/],
  ['key store', /\.(?:p12|pfx|jks|jceks|keystore|kdbx|keytab|keychain(?:-db)?)$/],
  [
    'credential file',
    /\/(?:[._]netrc|\.?pgpass(?:\.conf)?|\.git-credentials|\.?htpasswd|\.vault[-_](?:token|pass)|\.authinfo)$/,
  ],
  ['credential file', /\/(?:\.pypirc|\.s3cfg|\.boto|\.dockercfg|\.mylogin\.cnf|\.secrets|\.?credentials\.tfrc\.json)$/],
  ['credential file', /\/\.(?:aws|gem|cargo)\/credentials(?:\.toml)?$|\/\.docker\/config\.json$|\/gh\/hosts\.yml$/],
  ['credential file', /\/(?:\.kube\/config|kubeconfig|application_default_credentials\.json|\.credentials\.json)$/],
  ['credential file', /\/\.azure\/(?:accesstokens|msal_token_cache)\.json$|\/client_secret_[^/]+\.json$/],
  [
    'credential file',
    /\/\.aws\/(?:sso|cli|login)\/cache\/[^/]+$|\/gcloud\/legacy_credentials\/|\/\.kube\/cache\/oidc-login\//,
  ],
  [
    'credential file',
    /\/\.azure\/service_principal_entries\.json$|\/configstore\/firebase-tools\.json$|\/oauth_creds\.json$/,
  ],
  ['credential file', /\/(?:com\.vercel\.cli|\.codex|opencode|containers|\.?composer|pypoetry)\/auth\.(?:json|toml)$/],
  [
    'credential file',
    /\/(?:\.?rclone\.conf|\.databrickscfg|\.erlang\.cookie|\.passwd-s3fs|\.?smbcredentials)$|\.publishsettings$/,
  ],
  ['credential file', /\/(?:\.vault[-_]pass(?:word)?(?:\.txt)?|settings-security\.xml)$/],
  ['credential file', /\/(?:(?:ch|p)ap-secrets|(?:ipsec|rsyncd)\.secrets|sasl_passwd)$/],
  ['private key', /\.decrypt\.private\.php$|\/hudson\.util\.secret$/],
  ['Terraform state', /\.tfstate(?:(?:\.\d+)?\.(?:backup|bak|old|json))?$/],
];

const KEY_EXTENSIONS = new Set(['.pem', '.key', '.asc', '.crt', '.priv']);
const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY/;
const KEY_OPENING =
  /^\s{0,80}(?:-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY|---- BEGIN SSH2 \w+ PRIVATE|PuTTY-User-Key-File-|untrusted comment: [\w ]{1,40} secret key)/;
/** Credential files are small. A larger file has its values redacted instead. */
const MAX_CREDENTIAL_FILE_LENGTH = 64 * 1024;

/** Returns a reason such as `private key` if the path alone shows that the file must be withheld. */
export function getWithholdReasonByName(path: string): string | undefined {
  const lower = `/${path.toLowerCase()}`;
  const name = getBaseName(lower);
  if (ENV_FILE_NAME.test(name) && !EXAMPLE_FILE_NAME.test(name) && !hasSourceExtension(name)) return 'environment file';
  return WITHHELD_PATHS.find(([, pattern]) => pattern.test(lower))?.[0];
}

/** Returns a reason such as `credential file` if the content shows that the whole file must be withheld. */
export function getWithholdReasonByContent(path: string, text: string): string | undefined {
  const extension = getExtension(path).toLowerCase();
  if (KEY_OPENING.test(text) || (KEY_EXTENSIONS.has(extension) && KEY_HEADER.test(text))) return 'private key';
  if (extension === '.key' && /^[\w+/=-]{16,512}\s{0,4}$/.test(text)) return 'private key';
  if (isTerraformState(text)) return 'Terraform state';
  if (text.length > MAX_CREDENTIAL_FILE_LENGTH || hasSourceExtension(path) || EXAMPLE_FILE_NAME.test(getBaseName(path)))
    return undefined;
  if (isSingleSecretFile(path, text)) return 'credential file';
  // PgBouncer's list of users, each with a password.
  if (getBaseName(path) === 'userlist.txt' && /^"[^"\n]+" +"[^"\n]/m.test(text)) return 'credential file';
  // Ceph's key ring, and the key that the members of a MongoDB replica set share.
  if (/keyring$/i.test(path) && /^[ \t]{0,8}key = /m.test(text)) return 'credential file';
  if (/key[_-]?file$/i.test(path) && /^[\w+/=\n]{16,}$/.test(text)) return 'private key';
  if (isWallet(path, text)) return 'wallet';
  return isGoogleCredential(text) || isAwsProfile(text) || isKubeconfig(text) ? 'credential file' : undefined;
}

/** Whether the file holds a single secret and is named after it, as when Docker or Kubernetes mounts one. */
function isSingleSecretFile(path: string, text: string): boolean {
  if (!/^\S{4,4096}\n{0,2}$/.test(text)) return false;
  const name = getBaseName(path).replace(/\.txt$/, '');
  if (getExtension(name) !== '' && !/\.(?:secret|token|password)$/.test(name)) return false;
  const secret =
    classifySecretName(name) ?? (/(?:^|\/)\.?secrets\//.test(path) ? classifySecretName('secret') : undefined);
  return secret !== undefined && isSecretValue(text.trim(), secret);
}

/** Whether the text is a state or a plan, under any name. Both hold the values of sensitive attributes. */
function isTerraformState(text: string): boolean {
  return /^\s{0,80}\{\s{0,80}"(?:format_)?version": ?[\d."]{1,8},\s{0,80}"terraform_version"/.test(text);
}

/** Whether the file is only a recovery phrase, a Solana key pair, an Ethereum key store or a key named as a wallet's. */
function isWallet(path: string, text: string): boolean {
  const content = text.trim();
  if (isRecoveryPhrase(content)) return true;
  if (/^(?:0x)?[a-f\d]{64}$/i.test(content)) return /wallet|deployer|signer|seed|\bpk\b/i.test(getBaseName(path));
  if (/^\[(?:\s*\d{1,3},){63}\s*\d{1,3}\s*\]$/.test(content)) return new Set(content.match(/\d+/g)).size > 40;
  return content.startsWith('{') && ['"ciphertext"', '"kdfparams"', '"mac"'].every((key) => content.includes(key));
}

function isGoogleCredential(text: string): boolean {
  const hasCredentialType = /^\s{0,80}\{[^{[]{0,4000}"type": ?"(?:service_account|authorized_user)"/.test(text);
  return hasCredentialType && /"(?:private_key|refresh_token)": ?"[^"]/.test(text);
}

function isAwsProfile(text: string): boolean {
  return /^\s{0,80}\[[\w .-]{1,80}\]\r?\n/.test(text) && /^aws_secret_access_key ?= ?[\w+/]{20}/m.test(text);
}

function isKubeconfig(text: string): boolean {
  if (!/^(?:#.*\n|---\n|\n)*(?:\{\s*")?(?:apiVersion|kind|clusters)"?:/.test(text)) return false;
  return (
    /(?:^kind: ["']?|"kind": ?")Config\b/m.test(text) && /[ "](?:client-key-data|token|password)"?: ?["']?\w/.test(text)
  );
}
