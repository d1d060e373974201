import { memoizeLast } from '../base/memoize.js';
import { findAssignedSecrets } from './assignments.js';
import { COOKIE_JAR_ANCHORS, COOKIE_LIST_ANCHORS, findCookiesInJars, findCookiesInLists } from './cookies.js';
import { CREDENTIAL_ANCHORS, findCredentialsByPattern } from './credential-patterns.js';
import { findSecretsInManifests } from './manifests.js';
import {
  type DecodedText,
  decodeEntities,
  extractPageText,
  HTML_EXTENSIONS,
  QUOTE_ENTITY_ANCHORS,
  toSourceFindings,
} from './markup.js';
import { NOUN_ANCHORS, type Strictness } from './names.js';
import { findPrivateKeys, PRIVATE_KEY_ANCHORS } from './private-keys.js';
import { getSecretScanProfile, type SecretScanProfile, type ValueSyntax } from './scan-profile.js';
import type { SecretFinding } from './scanning.js';
import { findSecretsInTables } from './tables.js';
import { findKnownTokenFormats } from './tokens.js';
import { findSecretsInToolRecords, RECORD_ANCHORS } from './tool-records.js';
import { findUserListPasswords, USER_LIST_ANCHORS } from './user-lists.js';
import { findWalletSecrets, WALLET_ANCHORS } from './wallets.js';
import { createWordSearch, SEARCH_PADDING } from './word-search.js';

/** Creates the search for the words that the detectors start from. They share one pass, because the gate runs on every read. */
const getAnchorSearch = memoizeLast(() =>
  createWordSearch({
    nouns: NOUN_ANCHORS,
    credentials: CREDENTIAL_ANCHORS,
    cookieLists: COOKIE_LIST_ANCHORS,
    cookieJars: COOKIE_JAR_ANCHORS,
    privateKeys: PRIVATE_KEY_ANCHORS,
    records: RECORD_ANCHORS,
    userLists: USER_LIST_ANCHORS,
    wallets: WALLET_ANCHORS,
    quoteEntities: QUOTE_ENTITY_ANCHORS,
  }),
);
type Anchors = ReturnType<ReturnType<typeof getAnchorSearch>>;

/** Finds every secret value in a file. Findings may overlap; of two with the same start, the first is reported. */
export function findSecrets(path: string, text: string): SecretFinding[] {
  const profile = getSecretScanProfile(path, text);
  const { findings, anchors } = runDetectors(text, profile);
  const findInDecoded = (decoded: DecodedText, syntax: ValueSyntax): SecretFinding[] =>
    toSourceFindings(decoded, runDetectors(decoded.text, { ...profile, syntax }).findings);
  return findings.concat(
    anchors.quoteEntities.length > 0 ? findInDecoded(decodeEntities(text), profile.syntax) : [],
    HTML_EXTENSIONS.has(profile.extension) && profile.syntax === 'code'
      ? findInDecoded(extractPageText(text), 'prose')
      : [],
  );
}

/** Finds the secrets that need no variable name or file type: vendor tokens, and credentials in URLs or commands. */
export function findContextFreeSecrets(text: string): SecretFinding[] {
  const bytes = toLatin1Bytes(text);
  return findTokensAndCredentials(text, bytes, getAnchorSearch()(bytes), 'password');
}

function runDetectors(text: string, profile: SecretScanProfile): { findings: SecretFinding[]; anchors: Anchors } {
  const bytes = toLatin1Bytes(text);
  const anchors = getAnchorSearch()(bytes);
  const findings = [
    ...(anchors.privateKeys.length > 0 ? findPrivateKeys(text) : []),
    ...findTokensAndCredentials(text, bytes, anchors, profile.minStrictness),
    ...findAssignedSecrets(text, anchors.nouns, profile),
    ...findSecretsInManifests(text, profile),
    ...findSecretsInTables(text, profile),
    ...(anchors.records.length > 0 ? findSecretsInToolRecords(text, profile) : []),
    ...findUserListPasswords(text, anchors.userLists),
    ...findWalletSecrets(text, anchors.wallets),
  ];
  return { findings, anchors };
}

function findTokensAndCredentials(
  text: string,
  bytes: Buffer,
  anchors: Anchors,
  minStrictness: Strictness,
): SecretFinding[] {
  return [
    ...findKnownTokenFormats(text, bytes),
    ...findCredentialsByPattern(text, anchors.credentials, minStrictness),
    ...findCookiesInLists(text, anchors.cookieLists),
    ...findCookiesInJars(text, anchors.cookieJars),
  ];
}

/** Reused for every text that fits, because a new buffer for each file puts pressure on the garbage collector. */
const scratch = Buffer.allocUnsafeSlow(256 * 1024);

/** Encodes one byte per character, for fast searches. A wider character may become a letter, so recheck any match. */
function toLatin1Bytes(text: string): Buffer {
  const length = text.length + SEARCH_PADDING;
  const bytes = length > scratch.length ? Buffer.allocUnsafe(length) : scratch.subarray(0, length);
  return bytes.fill(0, bytes.write(text, 'latin1'));
}
