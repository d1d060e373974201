import { matchSticky, type SecretFinding } from './scanning.js';
import { looksRandom } from './values.js';
import type { WordOccurrence } from './word-search.js';

/** The names and calls that a wallet's key may follow. Short names include the next characters, to be rarer. */
export const WALLET_ANCHORS: ReadonlySet<string> = new Set([
  ...'mnemonic phrase recovery wallet accounts signer from_key ToECDSA Broadcast'.split(' '),
  ...'privateKey private_key private-key privKey priv_key secretKey secret_key'.split(' '),
  'private key',
  ...[...' :=("_w'].map((next) => `seed${next}`),
  ...[' = ', '=0x', '="0', "='0", ': 0', ': "', ": '", '": '].map((next) => `pk${next}`),
]);
const NAME = /(?:private[ -])?\w{1,40}(?: (?:phrase|words|is)){0,2}/iy;
/** Matches a type, and the punctuation and calls that lead to the value. */
const LEAD_IN =
  /(?::[\w &[\];]{1,20}=)?(?:[\s"'`:=([>,|?*\\-]|(?:new |Uint8Array|Buffer|\.from|vec!)|process\.env\.\w{1,60}|(?:\/\/|#) [^\n]{0,80}\n){1,120}/y;
const HEX_KEY = /(?:0x)?[a-f\d]{64}(?!\w)/iy;
const NEXT_HEX_KEY = /["'`]?,?(?:[\s"'`-]|(?:\/\/|#) [^\n]{0,80}\n){1,120}/y;
const WORDS = /[a-z]{3,8}(?:(?: [a-z]{3,8}){11,23}|(?:["']?,\s{0,20}["']?[a-z]{3,8}){11,23})(?![ \t]{0,8}\w)/y;
const KEY_BYTES = /\d{1,3}(?:,\s{0,20}\d{1,3}){31,63}(?=,?\s{0,20}\])/y;
/** Common English words that the BIP-39 word list lacks, and that therefore mark a sentence. */
const SENTENCE_WORD = /\b(?:the|and|for|with|from|are|was|not|has|your|should|which|its|but)\b/;

/** Finds private keys and recovery phrases of wallets. They look like hashes and words, so a name must precede them. */
export function* findWalletSecrets(text: string, anchors: readonly WordOccurrence[]): Generator<SecretFinding> {
  let foundUpTo = 0;
  for (const { at } of anchors) {
    const name = at < foundUpTo ? undefined : matchSticky(NAME, text, at)?.[0];
    if (!name || !matchSticky(LEAD_IN, text, at + name.length)) continue;
    const start = LEAD_IN.lastIndex;
    const phrase = matchSticky(WORDS, text, start)?.[0];
    const bytes = /key|signer/i.test(name) ? matchSticky(KEY_BYTES, text, start)?.[0] : undefined;
    let findings: SecretFinding[] = [];
    if (phrase && isRecoveryPhrase(phrase)) findings = splitAtQuotesAndLines(phrase, start, 'recovery phrase');
    else if (bytes) findings = splitAtQuotesAndLines(bytes, start, 'private key');
    else if (!/hash|root|tx|address|id\b/i.test(name)) findings = findHexKeys(text, start);
    yield* findings;
    foundUpTo = findings.at(-1)?.end ?? foundUpTo;
  }
}

/** Whether a text is a BIP-39 recovery phrase. The phrases that tools publish for tests repeat one word. */
export function isRecoveryPhrase(text: string): boolean {
  if (matchSticky(WORDS, text, 0)?.[0] !== text) return false;
  const words = text.match(/[a-z]+/g) ?? [];
  return words.length % 3 === 0 && new Set(words).size >= words.length - 3 && !SENTENCE_WORD.test(text);
}

/** Finds the key at an offset, and those that follow it in a list. */
function findHexKeys(text: string, from: number): SecretFinding[] {
  const findings: SecretFinding[] = [];
  for (let start = from; matchSticky(HEX_KEY, text, start); start = NEXT_HEX_KEY.lastIndex) {
    const end = HEX_KEY.lastIndex;
    if (looksRandom(text.slice(end - 64, end))) findings.push({ start, end, rule: 'private key' });
    if (findings.length === 0 || !matchSticky(NEXT_HEX_KEY, text, end)) break;
  }
  return findings;
}

function splitAtQuotesAndLines(value: string, offset: number, rule: string): SecretFinding[] {
  return [...value.matchAll(/\w+(?:[, ]+\w+)*/g)].map(({ 0: part, index }) => ({
    start: offset + index,
    end: offset + index + part.length,
    rule,
    isContinuation: index > 0,
  }));
}
