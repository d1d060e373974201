const STRICTNESS_LEVELS = ['password', 'key', 'mixed', 'generated', 'random'] as const;

/**
 * What a value must look like to count as a secret, from the least strict to the most.
 * - `password`: a person chose it, so it may be short or a plain word.
 * - `key`: anything long enough that is not an obvious placeholder.
 * - `mixed`: letters with digits or symbols, which is rare in ordinary words and variable names.
 * - `generated`: not made of words.
 * - `random`: generated and long. Used for names that also have harmless meanings, such as a lexer's `token`.
 */
export type Strictness = (typeof STRICTNESS_LEVELS)[number];

/** A name that suggests a secret, such as `accessToken`: its noun, the word before, and its value's strictness. */
export interface SecretName {
  strictness: Strictness;
  /** The word that suggests a secret, such as `token`. */
  noun: string;
  /** The word before the noun, such as `access`, or an empty string. */
  kind: string;
}

/** Converts a space-separated list of words to a set. */
export const toWordSet = (list: string): Set<string> => new Set(list.split(' '));

const NOUNS = 'password|passwd|passphrase|pass|pwd|pw|secret|token|key|auth|credential|cred|salt|pepper|psk|cookie';
const ENDS_IN_NOUN = new RegExp(`^(.*?)(${NOUNS})s?$`);
const IGNORED_SUFFIX_WORDS = toWordSet(
  'value val str string text plain raw hex b base bytes data prod production dev staging live test old new confirmation ident',
);

/** The words at which `SECRET_NAME_END` can match. */
export const NOUN_ANCHORS: readonly string[] = 'pass pw secret token key auth cred salt pepper psk cookie'.split(' ');

/**
 * Matches from a noun such as `password` to the end of its name. A name that continues with other words, such as
 * `tokenType`, matches only if a long value follows, which rules out most names that merely contain a noun.
 */
export const SECRET_NAME_END = new RegExp(
  '(?:pass(?:w(?:or)?d|phrase)?|pwd?|secret|token|key|auth|cred(?:ential)?|salt|pepper|psk|cookie)' +
    String.raw`(?:s?(?:[_-]?(?:${[...IGNORED_SUFFIX_WORDS].join('|')}|\d\d?)){0,3}_{0,2}(?![\w.;/-]|[)}\]]+[;,.\n]|\((?![\x22']))` +
    String.raw`|[\w-]{1,40}(?=["']?(?: ?= ?|: ?)["'][^\s"']{12}|(?:=|: )[\w+/-]{12}))`,
  'iy',
);

const KEY_KINDS = toWordSet(
  'api secret access private signing encryption crypto master app auth admin service ' +
    'subscription consumer jwt hmac aes webhook shared preshared',
);
const TOKEN_KINDS = toWordSet('api access auth oauth refresh bearer bot session secret private personal admin deploy');
/** The words before a salt that a whole application shares, and that therefore works as a key. */
const SALT_KINDS = toWordSet(
  'token password key secret api app auth jwt session cookie signing encryption security hashids',
);
const PASS_KINDS = toWordSet(
  'db database sql mysql pg postgres mongo redis rabbitmq ldap smtp mail email ftp ssh admin root user proxy auth ' +
    'key store keystore require default wifi',
);
/** Words of names that are about a secret but do not hold one: `showPassword`, `ERR_INVALID_TOKEN`. */
const DESCRIPTIVE_WORDS = toWordSet(
  'is has use show hide toggle forgot reset change enter confirm invalid missing wrong bad no need needs require ' +
    'requires allow enable label error err msg icon existing with without on get prompt ask type input route',
);
const NON_SECRET_KINDS = toWordSet(
  'resource public pub publishable cache hash hashed encrypted page next continuation idempotency site by com fastcgi uwsgi',
);
/** The kinds of key that look up or identify something, or that are public. */
const LOOKUP_KEY_KINDS = toWordSet(
  'gpg pgp recv host foreign sort partition row object item node entry record routing lookup unique index map query ' +
    'project issue file state doc document message translation component dedup group recaptcha websocket verify hot mon',
);
/** Words of names that hold an attribute of a secret, not the secret: `apiKeyId`, `PASSWORD_FILE`. */
const ATTRIBUTE_WORDS = toWordSet(
  'id ids name names hash hashed digest sha md checksum fingerprint file path url uri arn ref header field param type ' +
    'pattern regex chars characters charset alphabet format prefix version algorithm encrypted public label uuid guid',
);

/** Decides whether a name suggests a secret, and how strictly to judge its value. Undefined if it does not. */
export function classifySecretName(name: string): SecretName | undefined {
  const words = splitNameIntoWords(name);
  while (words.length > 1 && IGNORED_SUFFIX_WORDS.has(words.at(-1) ?? '')) words.pop();
  const fullMatch = classifyByLastWord(words, name);
  if (fullMatch) return fullMatch;
  // The noun may be followed by one or two more words, as in `API_KEY_MAPS` and `DB_PASSWORD_READ_ONLY`.
  for (let end = words.length - 1; end > 0 && end >= words.length - 2; end--) {
    if (ATTRIBUTE_WORDS.has(words[end] ?? '')) return undefined;
    const prefixMatch = classifyByLastWord(words.slice(0, end), name);
    if (prefixMatch?.strictness === 'password') return raiseStrictness(prefixMatch, 'generated');
    if (prefixMatch?.strictness === 'key') return raiseStrictness(prefixMatch, 'random');
  }
  return undefined;
}

/** Returns the classification with its strictness raised to `minimum`, if it was lower. */
export function raiseStrictness(name: SecretName, minimum: Strictness): SecretName {
  const isStricter = STRICTNESS_LEVELS.indexOf(minimum) > STRICTNESS_LEVELS.indexOf(name.strictness);
  return isStricter ? { ...name, strictness: minimum } : name;
}

/** Splits a name into lowercase words without digits: `dbPassword2` and `DB_PASSWORD` become `db`, `password`. */
export function splitNameIntoWords(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

function classifyByLastWord(words: readonly string[], name: string): SecretName | undefined {
  const [, attachedPrefix, noun] = ENDS_IN_NOUN.exec(words.at(-1) ?? '') ?? [];
  const kind = attachedPrefix || (words.at(-2) ?? '');
  // Drupal's `hash_salt` is a key, unlike a hashed password.
  if (noun === 'salt' && kind === 'hash') return { strictness: 'generated', noun, kind };
  if (noun === undefined || NON_SECRET_KINDS.has(kind) || /publickeytoken$/i.test(name)) return undefined;
  if (noun === 'key' && LOOKUP_KEY_KINDS.has(kind)) return undefined;
  const secret = { strictness: getStrictness(noun, kind), noun, kind };
  if (words.slice(0, -1).some((word) => DESCRIPTIVE_WORDS.has(word))) return raiseStrictness(secret, 'generated');
  return words.at(-1)?.endsWith(`${noun}s`) ? raiseStrictness(secret, 'mixed') : secret;
}

function getStrictness(noun: string, kind: string): Strictness {
  if (noun === 'password' || noun === 'passwd' || noun === 'passphrase') return 'password';
  if (noun === 'pass' || noun === 'pwd' || noun === 'pw') {
    if (PASS_KINDS.has(kind)) return 'password';
    return kind === '' || noun !== 'pass' ? 'mixed' : 'generated';
  }
  // `passwordSecret` is the name of the Kubernetes Secret that holds the password.
  if (noun === 'secret') return /^(?:password|tls|pull|credentials?)$/.test(kind) ? 'generated' : 'key';
  if (noun === 'token') return TOKEN_KINDS.has(kind) ? 'key' : 'random';
  if (noun === 'psk') return 'password';
  if (noun === 'cookie') return /^(?:erlang|release)$/.test(kind) ? 'key' : 'random';
  if ((noun === 'salt' || noun === 'pepper') && SALT_KINDS.has(kind)) return 'key';
  if (noun === 'salt') return kind === '' ? 'random' : 'generated';
  if (noun === 'key') return KEY_KINDS.has(kind) ? 'key' : 'random';
  return noun === 'auth' && /^(?:master|redis|rediscli)$/.test(kind) ? 'password' : 'random';
}
