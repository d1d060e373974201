import { readValueField } from './fields.js';
import { type AssignedLiteral, readFollowingLiterals, readLiteralAfterName } from './literals.js';
import { classifySecretName, raiseStrictness, SECRET_NAME_END, type SecretName } from './names.js';
import type { SecretScanProfile } from './scan-profile.js';
import type { SecretFinding } from './scanning.js';
import { createCharacterTable, findUnclosedQuote, getLinePrefix, isInCharacterTable, matchSticky } from './scanning.js';
import { isSecretValue, looksGenerated } from './values.js';
import type { WordOccurrence } from './word-search.js';

/** A secret-like name in a text, and the literal that follows it. */
interface AssignmentSite {
  text: string;
  /** The offset of the name. */
  at: number;
  name: string;
  literal: AssignedLiteral;
  profile: SecretScanProfile;
}

const NAME_CHARACTERS = createCharacterTable(/[\w.-]/);
const MAX_NAME_LENGTH = 80;

/** Finds the secret values that are assigned to names such as `password` or `API_KEY`. */
export function findAssignedSecrets(
  text: string,
  nouns: readonly WordOccurrence[],
  profile: SecretScanProfile,
): SecretFinding[] {
  const findings: SecretFinding[] = [];
  // Cached, because a log repeats the same few names on every line.
  const classifiedNames = new Map<string, SecretName | undefined>();
  let scannedUpTo = 0;
  for (const noun of nouns) {
    SECRET_NAME_END.lastIndex = noun.at;
    if (noun.at < scannedUpTo || !SECRET_NAME_END.test(text)) continue;
    const nameEnd = SECRET_NAME_END.lastIndex;
    scannedUpTo = nameEnd;
    const at = findNameStart(text, noun.at);
    const literal =
      readValueField(text, at, nameEnd, profile.syntax) ?? readLiteralAfterName(text, nameEnd, profile.syntax);
    if (!literal || literal.value.length < 4) continue;
    const name = text.slice(at, nameEnd);
    if (!classifiedNames.has(name)) classifiedNames.set(name, classifySecretName(name));
    const secret = classifiedNames.get(name);
    if (!secret) continue;
    for (const finding of findSecretsAtSite(secret, { text, at, name, literal, profile })) {
      findings.push(finding);
      // Continue after the value, except for a field, which may be some lines away with other names in between.
      if (literal.form !== 'field') scannedUpTo = finding.end;
    }
  }
  return findings;
}

function findNameStart(text: string, offset: number): number {
  const limit = Math.max(0, offset - MAX_NAME_LENGTH);
  let start = offset;
  while (start > limit && isInCharacterTable(NAME_CHARACTERS, text.charCodeAt(start - 1))) start--;
  return start;
}

/** Returns the site's literal, and any further list items or concatenated parts, if they are secrets. */
function findSecretsAtSite(classified: SecretName, site: AssignmentSite): SecretFinding[] {
  const { text, literal } = site;
  const secret = adjustForNearbyText(classified, site);
  if (!isSecretValue(literal.value, secret) || isMapKey(site)) return [];
  // A list of cookies has each value redacted by itself.
  if (secret.noun === 'cookie' && /=[^=]/.test(literal.value)) return [];
  const adjusted = adjustForSyntax(secret, site);
  if (!adjusted || (adjusted.strictness !== secret.strictness && !isSecretValue(literal.value, adjusted))) return [];
  const rule = /^p(?:ass|w)/.test(adjusted.noun) ? 'password' : 'assigned secret';
  const isSecretPart = (value: string): boolean => isSecretValue(value, raiseStrictness(adjusted, 'mixed'));
  const literals = [literal, ...readFollowingLiterals(text, literal, isSecretPart)];
  return literals.map(({ start, value }) => ({ start, end: start + value.length, rule }));
}

const SETTER_CALL =
  /(?:env(?:iron)?(?:\.\w+)?|config|define|put|property|setdefault|header|headers\.(?:set|add)|variable|or_?(?:default|else)|flag\.String)\(\s?["']$/i;
const DIRECTIVE =
  /^[\s+]*(?:[#%]\s*(?:define|global)|ENV|ARG|set(?:env|x)?(?: -\w+)?|fastcgi_param)\s+$|\b(?:config(?:ure)? set|login) \S+ $|\bconfig(?:ure)? set \S*$/i;
const CONNECTION =
  /\b(?:server|host|data source|database|dbname|user|user id|uid|username|accountname|endpoint)=[^,]*[; &]$/i;
const ACCOUNT = /\b(?:user(?:name| id)?|login|uid|server)["']?\s?[:=]/i;
/** Matches the name of a secret that people choose themselves, and that may therefore be short. */
const SIGNING_SECRET_NAME = /(?:^|[._-])(?:(?:jwt|session|cookie|app)[._-]?secret|secret[_-]key)$/i;
const PRECEDED_BY_KIND_WORD = /(?<=\b(?:api|access|secret) )/iy;
const SECRET_CONTEXT_WORD =
  /jwt|token|auth(?!or\b)|api(?!version)|secret|crypt|cipher|\baes|hmac|\bsign|licen[sc]e|stripe|mailgun|[?&]$/i;
const COMMENT_SENTENCE = /^\s*[#;].*[A-Za-z] $/;
const COMMENT = /^\s*(?:\/\/|#|\*|--)|\s(?:\/\/|#)\s/;
/** Matches a term such as `base64-encoded` or `SHA-256`. */
const HYPHENATED_TERM = /^\w+-(?:[a-z]{3,}|\d{1,4})$/;
const LINE_START = /^[\s+>-]*(?:export )?$/;

/** Raises the strictness to suit the syntax around the name. Undefined if the literal is not the name's value. */
function adjustForSyntax(secret: SecretName, site: AssignmentSite): SecretName | undefined {
  const { text, at, name, literal, profile } = site;
  const linePrefix = getLinePrefix(text, at);
  if (isCodeBetweenStrings(literal, linePrefix) || isShellExpansion(literal, profile)) return undefined;
  const adjusted = adjustForForm(secret, site, linePrefix);
  // A production secret is real even in a test or a sample.
  const isProduction = /prod|staging|live/i.test(name) && profile.syntax !== 'labels';
  return adjusted && raiseStrictness(adjusted, isProduction ? 'password' : profile.minStrictness);
}

/** Lowers the strictness of an ambiguous name, such as `PWD` or `pass`, if nearby text suggests a secret. */
function adjustForNearbyText(secret: SecretName, { text, at, name, profile: { syntax } }: AssignmentSite): SecretName {
  if (syntax === 'settings' && SIGNING_SECRET_NAME.test(name)) return { ...secret, strictness: 'password' };
  if (secret.kind !== '')
    return syntax !== 'code' && /^[A-Z\d_]+_(?:TOKEN|PASS)$/.test(name) ? { ...secret, strictness: 'key' } : secret;
  if (secret.strictness === 'random')
    return matchSticky(PRECEDED_BY_KIND_WORD, text, at) ? { ...secret, strictness: 'mixed' } : secret;
  const isLogin =
    secret.strictness === 'mixed' && !name.endsWith('words') && ACCOUNT.test(text.slice(Math.max(0, at - 80), at));
  return isLogin && (syntax !== 'prose' || text[at - 1] === ';') ? { ...secret, strictness: 'password' } : secret;
}

/** Whether a bare `key` is a lookup key, which it is unless the file is a config or nearby text is about secrets. */
function isMapKey({ text, at, name, literal: { form, start }, profile }: AssignmentSite): boolean {
  if (!/^[Kk]eys?$/.test(name) || form === 'sentence' || /byte|\bb["']$/i.test(text.slice(at, start))) return false;
  const nearby = text.slice(Math.max(0, at - 200), at);
  return !SECRET_CONTEXT_WORD.test(nearby) && (!profile.isConfig || /cache/i.test(nearby));
}

/** Raises the name's strictness by how it is joined to its value: the less like an assignment, the stricter. */
function adjustForForm(secret: SecretName, site: AssignmentSite, linePrefix: string): SecretName | undefined {
  const { name, literal, profile } = site;
  const { form, quote, value } = literal;
  switch (form) {
    case 'field':
      return quote || profile.syntax === 'settings' ? secret : raiseStrictness(secret, 'mixed');
    case 'comparison':
      return raiseStrictness(secret, 'mixed');
    case 'wrapped':
      return raiseStrictness(secret, 'generated');
    case 'argument':
      if (SETTER_CALL.test(linePrefix)) return secret;
      if (name.startsWith('--') || /^CURLOPT_/.test(name)) return raiseStrictness(secret, 'mixed');
      return /[({]\s?["']?$/.test(linePrefix) ? raiseStrictness(secret, 'generated') : undefined;
    case 'call':
      if (/(?:^|\.)(?:set|with)[A-Z_]|\.password$/i.test(name)) return secret;
      return raiseStrictness(secret, /^password$/i.test(name) ? 'mixed' : 'random');
    case 'element':
      return /<(?:\w+:)?$|\b(?:name|key)=["']$/.test(linePrefix) ? secret : undefined;
    case 'sentence':
      if ((profile.syntax === 'code' && !COMMENT.test(linePrefix)) || HYPHENATED_TERM.test(value)) return undefined;
      return raiseStrictness(secret, 'mixed');
    case 'spaced': {
      const opensLine =
        /^\s*$|:$/.test(linePrefix) &&
        (quote ? profile.syntax !== 'prose' : profile.syntax === 'settings' && !linePrefix.trim());
      if (name.startsWith('--') || opensLine || DIRECTIVE.test(linePrefix)) return secret;
      if (name.startsWith('-')) return raiseStrictness(secret, 'mixed');
      return raiseStrictness(secret, /^p/.test(secret.noun) && (quote || /[a-z]/.test(value)) ? 'generated' : 'random');
    }
    default:
      // The colon belongs to a conditional expression or a `case`.
      if (/\s\?\s?["']?$|\bcase ["']?$/.test(linePrefix)) return undefined;
      return quote ? secret : adjustForBareWord(secret, site, linePrefix);
  }
}

/** Raises the strictness for an unquoted value, which outside a settings file may be a variable, type or word. */
function adjustForBareWord(secret: SecretName, site: AssignmentSite, linePrefix: string): SecretName | undefined {
  const { name, literal, profile } = site;
  const { form, value, endsLine } = literal;
  const { syntax } = profile;
  const isVariable = /^[A-Z\d_]+$/.test(name.replace(/^-/, ''));
  if ((syntax === 'settings' || syntax === 'shell') && !COMMENT_SENTENCE.test(linePrefix)) return secret;
  // `PASS: name` is the result of a test.
  if (name === 'PASS' && form !== 'tight') return undefined;
  if (syntax === 'code' && findUnclosedQuote(linePrefix) === undefined && !COMMENT.test(linePrefix)) {
    // In code, only a line such as `NAME=value` counts. It may be part of a multi-line string.
    return form === 'tight' && isVariable && endsLine ? raiseStrictness(secret, 'mixed') : undefined;
  }
  const isParameter = form === 'tight' && (isVariable || name.startsWith('-') || /[?&]$|\$\{$/.test(linePrefix));
  if (isParameter || CONNECTION.test(linePrefix)) return secret;
  const isQuotedSetting = syntax === 'prose' && endsLine && LINE_START.test(linePrefix) && /^[a-z]+$/.test(value);
  return isQuotedSetting && secret.strictness === 'password' ? secret : raiseStrictness(secret, 'mixed');
}

/** Whether the value is a shell's `$name` expansion. It is not if the text before the `$` looks generated. */
function isShellExpansion({ quote, value }: AssignedLiteral, { syntax }: SecretScanProfile): boolean {
  const at = syntax === 'shell' && quote !== "'" ? value.search(/(?<![\\$])\$(?!\$|$)/) : -1;
  return at !== -1 && !looksGenerated(value.slice(0, at));
}

/** Whether the literal is really code between two strings, as in `"&password=" + typed + "&"`. */
function isCodeBetweenStrings({ form, quote, value }: AssignedLiteral, linePrefix: string): boolean {
  if (quote === '') return false;
  if (/^\)[,;]|^["'] ?[+.].*[+.] ?["']$|^[+,.;)\]][\w$+,.;()[\]]*[+,.;([]$/.test(value.slice(0, 512))) return true;
  const followsName = form === 'tight' || form === 'assignment' || form === 'spaced' || form === 'sentence';
  // The open string may be just the name, as in `"Mail:Password": "…"`.
  const opensName =
    linePrefix.endsWith(quote) ||
    (form === 'assignment' && /["'][\w:/@$]*$/.test(linePrefix)) ||
    linePrefix.endsWith('/:');
  return followsName && quote === findUnclosedQuote(linePrefix) && !opensName;
}
