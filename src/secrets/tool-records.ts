import { findCookieValues, isSecretCookieValue } from './cookies.js';
import { toWordSet } from './names.js';
import { readRecords, type TextRecord } from './records.js';
import type { SecretScanProfile } from './scan-profile.js';
import type { SecretFinding } from './scanning.js';
import { isPlaceholder, looksGenerated, looksRandom } from './values.js';

/** A kind of record in which some fields are secret although their own keys, such as `d` or `value`, do not say so. */
interface RecordFormat {
  rule: string;
  /** Returns the keys of the secret fields, or false if the record is of another kind. */
  getSecretKeys: (record: TextRecord) => Iterable<string> | false;
  isSecret: (value: string) => boolean;
}

const PRIVATE_JWK_KEYS = ['d', 'p', 'q', 'dp', 'dq', 'qi', 'k', 'priv'];
const COOKIE_ATTRIBUTES = ['domain', 'httponly', 'samesite', 'expirationdate', 'hostonly'];
const BROWSER_STORES = toWordSet('cookies cookie localstorage sessionstorage');
const TOKENS_BY_HOST = toWordSet('github-oauth gitlab-oauth gitlab-token bearer');

const getValue = ({ fields }: TextRecord, key: string): string => fields.get(key)?.value ?? '';
const isEncodedKey = (value: string): boolean => /^[\w+/=\\-]{16,}$/.test(value) && looksGenerated(value);

const RECORD_FORMATS: readonly RecordFormat[] = [
  { rule: 'private key', getSecretKeys: ({ fields }) => fields.has('kty') && PRIVATE_JWK_KEYS, isSecret: isEncodedKey },
  {
    // A key set of the Tink library.
    rule: 'private key',
    getSecretKeys: (record) =>
      /^(?:SYMMETRIC|ASYMMETRIC_PRIVATE)$/.test(getValue(record, 'keymaterialtype')) && ['value'],
    isSecret: isEncodedKey,
  },
  {
    rule: 'cookie or browser storage',
    getSecretKeys: ({ parentKey, fields }) => {
      if (!fields.has('value')) return parentKey === 'cookies' && fields.keys();
      return (BROWSER_STORES.has(parentKey) || COOKIE_ATTRIBUTES.some((key) => fields.has(key))) && ['value'];
    },
    isSecret: isSecretCookieValue,
  },
  {
    // Terraform outputs, and the variables of Postman, Azure and CI services.
    rule: 'sensitive variable',
    getSecretKeys: (record) =>
      (['sensitive', 'secret', 'issecret', 'masked'].some((key) => getValue(record, key) === 'true') ||
        /^(?:secret|securestring)$/i.test(getValue(record, 'type'))) && ['value', 'defaultvalue'],
    isSecret: (value) => value.length >= 4 && !/\s|^[a-z_]+\.[a-z_]|^\[/.test(value) && !isPlaceholder(value),
  },
  {
    // The API key authorization of a Postman request.
    rule: 'sensitive variable',
    getSecretKeys: (record) => record.parentKey === 'apikey' && getValue(record, 'key') === 'value' && ['value'],
    isSecret: looksGenerated,
  },
  {
    // Composer's `auth.json`.
    rule: 'registry token',
    getSecretKeys: ({ parentKey, fields }) => TOKENS_BY_HOST.has(parentKey) && fields.keys(),
    isSecret: looksRandom,
  },
];

/** Every text with one of the records contains one of these words. No other text is read as records. */
export const RECORD_ANCHORS: ReadonlySet<string> = new Set([
  ...['cookie', 'uthorization'].flatMap((header) =>
    ['",', '"\n', '"}', '" }', "',", '\\",', '\n'].map((end) => header + end),
  ),
  ...[
    'cookies"',
    "cookies'",
    'cookies\\"',
    '"cookie": [',
    'cookies:',
    'cookies=',
    'cookies =',
    'httpOnly',
    'lStorage"',
    'nStorage"',
    '"domain"',
    'keyMaterialType',
    '"apikey": [',
  ],
  ...[...`"'\\: =`].map((next) => `kty${next}`),
  ...['"sensitive"', '"secret"', 'isSecret"', '"masked"', 'secureString"', 'b-oauth"', '"gitlab-token"', '"bearer"'],
]);
const AUTHORIZATION_VALUE = /^((?:[A-Za-z-]{3,20} )?)(\S{8,})$/;

/** Finds the secrets in records that tools write: key sets, browser state, HAR files and variables marked as secret. */
export function* findSecretsInToolRecords(text: string, profile: SecretScanProfile): Generator<SecretFinding> {
  const isReal = (value: string): boolean => profile.minStrictness !== 'generated' || looksGenerated(value);
  for (const record of readRecords(text)) {
    if (record.fields.size === 0) continue;
    yield* findInHeaderRecord(record);
    for (const { rule, getSecretKeys, isSecret } of RECORD_FORMATS) {
      for (const key of getSecretKeys(record) || []) {
        const { start, value } = record.fields.get(key) ?? { start: 0, value: '' };
        // In source code, a value without quotes is a variable.
        if (profile.isSource && !/["'`]/.test(text[start - 1] ?? '')) continue;
        const sample = value.slice(0, 512);
        if (isSecret(sample) && isReal(sample)) yield { start, end: start + value.length, rule };
      }
    }
  }
}

/** Finds the credentials in an HTTP header that is written as `{ "name": "Cookie", "value": "…" }`. */
function findInHeaderRecord(record: TextRecord): SecretFinding[] {
  const field = record.fields.get('value');
  if (!field) return [];
  const name = (getValue(record, 'name') || getValue(record, 'key')).toLowerCase();
  if (name === 'cookie' || name === 'set-cookie') return findCookieValues(field.value, field.start);
  const [, scheme = '', credential = ''] =
    (name.endsWith('authorization') && AUTHORIZATION_VALUE.exec(field.value)) || [];
  if (!looksGenerated(credential) || isPlaceholder(credential.slice(0, 512))) return [];
  return [{ start: field.start + scheme.length, end: field.start + field.value.length, rule: 'Authorization header' }];
}
