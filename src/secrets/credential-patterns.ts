import type { Strictness } from './names.js';
import { matchSticky, type SecretFinding } from './scanning.js';
import { findUrlCredentials } from './urls.js';
import {
  decodeBasicAuthPassword,
  isMixedValue,
  isPlaceholder,
  looksGenerated,
  looksRandom,
  matchesNonSecretPattern,
} from './values.js';
import type { WordOccurrence } from './word-search.js';

interface CredentialPattern {
  rule: string;
  /** Tried at the start of an anchor. Its last group captures the secret, and ends where the match does. */
  pattern: RegExp;
  isSecret: (value: string) => boolean;
}

const isLiteralValue = (value: string): boolean =>
  !isPlaceholder(value) && (looksRandom(value) || !/^[$:]|^%\D|[{}]/.test(value));
const isHeaderCredential = (value: string): boolean =>
  isLiteralValue(value) &&
  (looksRandom(value) || (/[\dA-Z]/.test(value.slice(1)) && !/token|key|credential/i.test(value)));
const isSecretArgument = (value: string): boolean =>
  isLiteralValue(value) && !matchesNonSecretPattern(value) && !/^[-<[]/.test(value);
const isMixedArgument = (value: string): boolean => isSecretArgument(value) && isMixedValue(value);

const COMMAND_RULE = 'password in a command';
const CONNECTION_RULE = 'password in a connection string';
const HEADER_RULE = 'Authorization header';

/** Skips some words of a shell command, also across continued lines. */
const COMMAND_WORDS = String.raw`(?: (?:[^\n|;&]|\\\n){0,240}?)??`;
const CAPTURED_WORD = String.raw`["']?([^\s"'\x60]{4,256})`;
const ARGUMENT = String.raw`\s{0,40}(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w$.]{1,60}|\{[^{}]{0,200}\})\s{0,40},`;
/** Matches the start of a call around a secret. The argument of a lookup such as `getenv("KEY")` is only a name. */
const CONVERSION_CALL = String.raw`[\w.]{1,40}(?<![Ee]nv|get|fetch|config|Property|getString|Variable)\(`;

function createPattern(rule: string, source: string, isSecret = isSecretArgument, flags = ''): CredentialPattern {
  return { rule, pattern: new RegExp(source, `y${flags}`), isSecret };
}

/** Creates the pattern of a shell command in which the secret follows `flag`. */
function createCommandPattern(flag: string, isSecret = isSecretArgument): CredentialPattern {
  const source = String.raw`[\w-]{1,20}(?: login)?${COMMAND_WORDS}\s${flag}${CAPTURED_WORD}`;
  return createPattern(COMMAND_RULE, source, isSecret);
}

/** Creates the pattern of a function call in which the secret follows `skipped` other arguments. */
function createCallPattern(skipped: number, isSecret = isSecretArgument): CredentialPattern {
  const source = String.raw`[\w.= ]{1,30}\((?:${ARGUMENT}){${skipped}}\s{0,40}(?:${CONVERSION_CALL})?b?["']([^\s"'\\]{4,256})(?=["'])`;
  return createPattern('password in a call', source, isSecret);
}

function createSqlPattern(source: string): CredentialPattern {
  return createPattern('password in SQL', source, isLiteralValue, 'i');
}

/** The patterns, keyed by the anchor strings where they are tried. */
const ANCHORED_PATTERNS: Readonly<Record<string, readonly CredentialPattern[]>> = {
  '@tcp(|@unix(|:thin:|sqlplus ': [
    createPattern(
      CONNECTION_RULE,
      String.raw`(?<=(?<![\w.:-])[\w.-]{1,64}:(?!//)([^\s"'\x60]{1,128}))(?=@tcp|@unix)`,
      isLiteralValue,
    ),
    createPattern(CONNECTION_RULE, String.raw`(?::thin:|sqlplus (?:-\w )?)\w{1,80}/([^\s@"']{4,128})`, isLiteralValue),
  ],
  'hooks.slack|/webhooks/|/IncomingWebhook/': [
    createPattern(
      'webhook address',
      String.raw`(?:hooks\.slack\.com/\w{5,10}/T\w{1,20}/\w{1,20}|/webhooks/\d{6,24}|/IncomingWebhook)/([\w-]{16,100})`,
      isLiteralValue,
    ),
  ],
  '?sig=|&sig=|;sig=|ignature=|?code=|&code=': [
    createPattern('signature in a URL', String.raw`(?<!oauth_s)[?&;]?\w{3,8}=([\w%+/=-]{26,1024})`, looksRandom),
  ],
  uthorization: [
    createPattern(
      HEADER_RULE,
      String.raw`\w{12}[\\"'\x60\]]{0,3}[ \t]{0,8}[:=,>]{0,2}[ \t]{0,8}[[\\"'\x60]{0,3}(?:bearer|basic|token|bot|api-?key|key|ssws|ntlm|negotiate) ([\w.+/=~-]{8}[\w.+/=~|:-]*)`,
      isHeaderCredential,
      'i',
    ),
    createPattern(
      HEADER_RULE,
      String.raw`\w{12}[\\"'\]]{0,3} ?[:=,]>? ?[[\\"']{0,3}([\w.+/=~-]{16,2048})`,
      looksRandom,
    ),
  ],
  'Bearer |"Basic ': [createPattern('bearer token', String.raw`.{6} ([\w.+/=~-]{16}[\w.+/=~|-]*)`, looksRandom)],
  'session=|sessionid=|session_id=|SESSID=|connect.sid=': [
    createPattern('cookie', String.raw`[\w.]{6,11}=([\w%.+/=:-]{20,4096})`, looksRandom),
  ],
  // Bundler writes the dots of a gem server's host as double underscores.
  BUNDLE_: [
    createPattern(
      'registry token',
      String.raw`BUNDLE_(?!BUILD|LOCAL|MIRROR|GEM__)[A-Z\d]{1,60}__[\w/:]{1,100}(?:: |=)["']?(?:[\w.@%-]{1,80}:)?([^\s"']{8,256})`,
      isMixedArgument,
    ),
  ],
  '</Modulus>': ['P', 'Q', 'DP', 'DQ', 'InverseQ', 'D'].map((element) =>
    createPattern(
      'private key',
      String.raw`(?:</\w{1,8}>\s{0,40}<\w{1,8}>[\w+/=]{1,1400}){0,7}?</\w{1,8}>\s{0,40}<${element}>([\w+/=]{16,1400})`,
      looksRandom,
    ),
  ),
  'setcookie ': [createPattern(COMMAND_RULE, `(?<=-)setcookie ${CAPTURED_WORD}`, isMixedArgument)],
  'curl ': [
    createCommandPattern(String.raw`(?:-u|-U|--(?:proxy-)?user)[ =]?["']?[\w.@$/{}-]{1,80}:`, isLiteralValue),
    createCommandPattern(String.raw`-u ["']?(?=[\w-]{20,200}:["'\s])`, looksRandom),
  ],
  'mysql |mysqldump |mysqladmin |mariadb |mariadb-dump ': [createCommandPattern('-p')],
  'sshpass |mongo |mongosh |mongodump |mongorestore ': [createCommandPattern('-p ?')],
  'docker login|podman login|az login|oc login|registry login': [createCommandPattern('-p ?')],
  '"mysqladmin"': [createPattern(COMMAND_RULE, String.raw`[^\n]{0,200}?"-p([^\s"]{4,256})`)],
  'http -a |https -a ': [
    createPattern(COMMAND_RULE, String.raw`https? -a ["']?[\w.@-]{1,80}:${CAPTURED_WORD}`, isLiteralValue),
  ],
  'rman target |expdp |impdp |sqlldr ': [
    createPattern(CONNECTION_RULE, String.raw`\w{4,6} (?:target |userid=)?\w{1,80}/([^\s@"']{4,128})`, isLiteralValue),
  ],
  // The gossip key of Consul and Nomad.
  'encrypt =|"encrypt":|-encrypt': [
    createPattern(
      'encryption key',
      String.raw`["-]?encrypt"? ?[=: ] ?["']?([\w+/]{22}(?===)|[\w+/]{43}(?==))`,
      looksRandom,
    ),
  ],
  'redis-cli ': [createCommandPattern('-a ')],
  'smbclient |rpcclient ': [createCommandPattern(String.raw`(?:-U ?|--user=)["']?[\w.\\/@-]{1,80}%`)],
  'lftp ': [createCommandPattern(String.raw`-u ["']?[\w.@-]{1,80},`)],
  'zip -': [createCommandPattern('-P ')],
  'openssl enc|openssl aes': [createCommandPattern('-[kK] ')],
  'ctl add_user |ctl change_password |net user ': [
    createPattern(COMMAND_RULE, String.raw`\w{3} \w{4,15} [\w.@-]{1,80} ${CAPTURED_WORD}`, isMixedArgument),
  ],
  'operator unseal |Unseal Key |Recovery Key ': [
    createPattern('unseal key', String.raw`\w{6,8} \w{3,6}(?: \d\d?:)? ([\w+/=]{40,70})`, looksRandom),
  ],
  // The configs of routers, SNMP agents, Redis and Windows Wi-Fi profiles.
  'enable secret |password 0 |password 7 |secret 0 |server community |rocommunity |rwcommunity ': [
    createPattern(
      'password',
      String.raw`(?:enable secret|password|secret|server community|r[ow]community)(?: [07])? (\S{4,128})`,
      isMixedArgument,
    ),
  ],
  'insecure-password |rootpw --plaintext |auth-pass |message-digest-key |_authtok': [
    createPattern(
      'password',
      String.raw`(?:insecure-password|rootpw --plaintext|(?<=sentinel )auth-pass \S{1,80}|message-digest-key \d{1,3} md5|_authtok ?=) ?${CAPTURED_WORD}`,
      isMixedArgument,
    ),
  ],
  // An SNMPv3 user, with a passphrase for authentication and one for encryption.
  'createUser ': [String.raw`(?:MD5|SHA[\d-]{0,4})`, String.raw`\S{3,7} \S{8,130} [AD]ES[\d-]{0,4}`].map((protocol) =>
    createPattern('password', String.raw`createUser \S{1,80} ${protocol} ${CAPTURED_WORD}`),
  ),
  // Squid, coturn and Kafka's schema registry.
  'login=|\nuser=|user.info=': [
    createPattern('password', String.raw`\s?[\w.]{4,9}=[\w.@-]{1,80}:([^\s"':]{6,256})(?!\S)`, isMixedArgument),
  ],
  // A user with the hash of a password, as in an htpasswd or shadow file. Compose files double each `$`.
  ':$2a|:$2b|:$2y|:$$2|$apr1$|:$5$|:$6$|:$y$': [
    createPattern('password hash', String.raw`(?:(?<=\w):|(?<=\w:\$?))\$\$?\w{1,4}\$([\w$./=]{22,200})`, looksRandom),
  ],
  'userPassword:: ': [createPattern('password', String.raw`userPassword:: ([\w+/=]{8,256})`, isLiteralValue)],
  // The answer file of a Windows installation, and a form.
  'Password>': [createPattern('password', String.raw`(?<=<\w{0,40})Password>\s{0,80}<Value>([^<\s]{4,256})`)],
  'type="password"': [
    createPattern('password', String.raw`[^<>]{15,300}? value="([^\s"]{4,256})(?=")`, isMixedArgument),
  ],
  // The configs of Prometheus, Alertmanager, OpenTelemetry and Caddy.
  'authorization:\n': [
    createPattern(
      HEADER_RULE,
      String.raw`\w{13}:\n(?: {1,40}type: \w{1,20}\n)? {1,40}credentials: ${CAPTURED_WORD}`,
      isMixedArgument,
    ),
  ],
  'routing_key|honeycomb-team': [
    createPattern(
      'assigned secret',
      String.raw`[\w-]{11,14}["']?(?:: | ?= ?)["']?([A-Za-z\d]{22,64})(?![\w.-])`,
      looksRandom,
    ),
  ],
  'dns ': [
    createPattern(
      'assigned secret',
      String.raw`(?<=^[ \t]{1,40}(?:acme_)?)dns [a-z]{3,20} ([\w-]{24,200})$`,
      looksRandom,
      'm',
    ),
  ],
  '.infura.io/|.alchemy.com/|.alchemyapi.io/': [
    createPattern('token in a URL', String.raw`[\w.]{10,14}/(?:ws/)?v\d/([\w-]{20,64})`, looksRandom),
  ],
  ' on >': [createPattern('password', String.raw`(?<=user \S{1,80}) on >([^\s"']{4,256})`, isLiteralValue, 'i')],
  '<keyMaterial>': [createPattern('password', String.raw`<keyMaterial>([^<\n]{8,1024})`, isLiteralValue)],
  // An ODBC password is in braces if it contains a symbol.
  ';Pwd={|;Password={': [
    createPattern(CONNECTION_RULE, String.raw`;\w{3,8}=\{(?![\w.]{1,80}\})([^\s{}]{4,128})(?=\})`, isMixedArgument),
  ],
  // The key log of a TLS client.
  'CLIENT_RANDOM |TRAFFIC_SECRET|EXPORTER_SECRET ': [
    createPattern('TLS session key', String.raw`\w{13,16} [a-f\d]{64} ([a-f\d]{64,96})`, looksRandom),
  ],
  'sonar.login': [createPattern('SonarQube token', String.raw`sonar\.login ?[=:] ?["']?([a-f\d]{40})`, looksRandom)],
  'sqlcmd ': [createCommandPattern('-P ?')],
  'ldapsearch |ldapadd |ldapmodify ': [createCommandPattern('-w ')],
  'htpasswd -': [
    createPattern(COMMAND_RULE, String.raw`htpasswd -[Bc]{0,2}b[Bc]{0,2} \S{1,200} \S{1,80} ${CAPTURED_WORD}`),
  ],
  'secret set |secrets set ': [
    createPattern(COMMAND_RULE, String.raw`secrets? set \S{1,100} (?:--body |-b ?)?${CAPTURED_WORD}`, isMixedArgument),
  ],
  ' pass:|"pass:': [createPattern(COMMAND_RULE, String.raw`(?<=-pass\w{0,4} ?).pass:${CAPTURED_WORD}`)],
  'chpasswd|password-stdin|sudo -S': [
    createPattern(
      COMMAND_RULE,
      String.raw`(?<=echo (?:-n )?["']?(?:\w{1,40}:)?([^\s"':]{4,128})["']? ?\|[^\n|]{0,160})`,
    ),
  ],
  'SecureString ': [createPattern(COMMAND_RULE, `SecureString (?:-String )?(?=["'])${CAPTURED_WORD}`)],
  'identified ': [
    createSqlPattern(String.raw`identified (?:with \S{1,40} )?by\s{1,40}["']([^\s'"\x60\\]{4,256})(?=["'])`),
    createSqlPattern(String.raw`(?<=user \S{1,80}\s{1,40})identified by ([\w#$]{4,128})(?!\S*["'(])`),
  ],
  "password '|password for ": [
    createSqlPattern(
      String.raw`(?<=(?:with|login|encrypted|superuser|createdb|set|(?:user|role) \S{1,80})\s{1,40})password (?:for \S{1,80} = )?'([^\s'"\x60\\]{4,256})(?=')`,
    ),
  ],
  'Credential(|Credentials(|PasswordAuthentication(': [1, 3].map((skipped) =>
    createCallPattern(skipped, isMixedArgument),
  ),
  'BasicAuth(|DigestAuth(|auth=(|auth = (': [createCallPattern(1, isMixedArgument)],
  'sensitive ': [
    createPattern('sensitive variable', String.raw`\w+ {1,20}= true[^{}]{0,300}?\bdefault {1,20}= "([^\s"]{4,256})`),
    createPattern(
      'sensitive variable',
      String.raw`(?<=\bdefault {1,20}= "([^\s"]{4,256})"[^{}]{0,300})(?=\w+ {1,20}= true)`,
    ),
  ],
  '.login(|.authenticate(': [createCallPattern(1, isMixedArgument)],
  'jwt.sign(|jwt.verify(|jwt.encode(|jwt.decode(|createHmac(': [createCallPattern(1)],
  'getConnection(|mysqli(|mysqli_connect(|new PDO(|Sequelize(|PlainAuth(': [createCallPattern(2)],
  'SecretKeySpec(|SecurityKey(|Fernet(|HMAC256(|hmac.new(': [createCallPattern(0)],
};
const PATTERNS_BY_ANCHOR = new Map(
  Object.entries(ANCHORED_PATTERNS).flatMap(([anchors, patterns]) =>
    anchors.split('|').map((word) => [word, patterns]),
  ),
);
/** The words at which `findCredentialsByPattern` tries a pattern. */
export const CREDENTIAL_ANCHORS: readonly string[] = [...PATTERNS_BY_ANCHOR.keys()];
/** Matches after a secret, unless a URL's real host follows. Local, `example` and `.test` hosts are not real. */
const NO_REAL_HOST = /@(?:[\w-]{1,80}|127\.0\.0\.1|[\w.-]{0,80}(?:example\.\w+|\.test|\.local))(?![\w.-])|(?!@)/y;

/** Finds the positions of passwords and tokens in URLs, HTTP headers, shell commands, SQL and function calls. */
export function findCredentialsByPattern(
  text: string,
  anchors: readonly WordOccurrence[],
  minStrictness: Strictness,
): SecretFinding[] {
  const findings = [...findUrlCredentials(text)];
  for (const { at, word } of anchors) {
    for (const { rule, pattern, isSecret } of PATTERNS_BY_ANCHOR.get(word) ?? []) {
      const match = matchSticky(pattern, text, at);
      const value = match?.at(-1);
      if (!match || !value || !isSecret(value.slice(0, 512))) continue;
      // A pattern that only looks behind has an empty match, and its secret is before the anchor.
      const start = match[0] ? pattern.lastIndex - value.length : text.lastIndexOf(value, at - value.length);
      findings.push({ start, end: start + value.length, rule });
    }
  }
  if (minStrictness !== 'generated') return findings;
  // In tests and translations, a password that is made of words counts only if it is for a real host.
  return findings.filter(
    ({ start, end }) =>
      looksGenerated(decodeBasicAuthPassword(text.slice(start, end))) || !matchSticky(NO_REAL_HOST, text, end),
  );
}
