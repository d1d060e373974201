import { type AssignedLiteral, readLiteralAfterName } from './literals.js';
import type { ValueSyntax } from './scan-profile.js';
import { createCharacterTable, getLinePrefix, isInCharacterTable, matchSticky } from './scanning.js';

const NAME_FIELD = '(?:[Pp]arameter|[Oo]ption_?)?(?:[Nn]ame|[Kk]ey)';
const VALUE_FIELD = '(?:[Pp]arameter|default_?|secret_?|string_?)?[Vv]alue|[Dd]efault|string(?=>)|content(?==")';
const QUOTE = String.raw`\\?["']`;
const NAME_TERMINATORS = createCharacterTable(/["'\\<\n,: ]/);
/** Matches at a name inside a field: `"name": "DB_PASSWORD"`, `<key>Jwt:Secret`, `add_argument("--password"`. */
const IN_NAME_FIELD = new RegExp(
  String.raw`(?<=(?:\b${NAME_FIELD}(?:${QUOTE})? {0,12}(?:=>|[:=>]) ?(?:${QUOTE})?|(?:argument|option)\(["'])(?:[\w./-]{0,40}[:/])?)`,
  'y',
);
/** Matches after a name that opens a block: `variable "db_password" {`, `password = Field(`, or a YAML `password:`. */
const OPENS_BLOCK = new RegExp(
  String.raw`(?:${QUOTE})?(?:(?: ?[:=])? ?\{|(?:: \w{1,20})? = [\w.]{0,20}Field\(|:(?=\n))`,
  'y',
);
const RECORD_TOKEN = new RegExp(
  String.raw`(?:${QUOTE}|<|\b(?<!/))(?:(${VALUE_FIELD})|(${NAME_FIELD}))(?=(?:${QUOTE})? {0,40}[:=>])` +
    String.raw`|\\"[^"\n]*"|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[{}()[\]]|/>|</(?:property|setting|entry)>|\n[ \t+]*(?:- )?(?=\S)`,
  'g',
);
const MAX_RECORD_LENGTH = 600;
const MAX_DEPTH = 3;

/** Reads the value of a setting that is written as a record, such as `{ "name": "DB_PASSWORD", "value": "…" }`. */
export function readValueField(
  text: string,
  nameStart: number,
  nameEnd: number,
  syntax: ValueSyntax,
): AssignedLiteral | undefined {
  if (nameEnd < text.length && !isInCharacterTable(NAME_TERMINATORS, text.charCodeAt(nameEnd))) return undefined;
  const block = matchSticky(OPENS_BLOCK, text, nameEnd)?.[0];
  if (block === undefined && !matchSticky(IN_NAME_FIELD, text, nameStart)) return undefined;
  const indent = /^[ \t+]*(?:- )?/.exec(getLinePrefix(text, nameStart))?.[0].length ?? 0;
  let fieldEnd: number | undefined;
  if (block === undefined) {
    const from = nameEnd + (/^\\?["']/.exec(text.slice(nameEnd, nameEnd + 2))?.[0].length ?? 0);
    fieldEnd = findValueFieldAfter(text, from, indent, true) ?? findValueFieldBefore(text, nameStart);
  } else {
    fieldEnd = findValueFieldAfter(text, nameEnd + block.length, block.endsWith(':') ? indent + 1 : 0, false);
  }
  const literal = fieldEnd === undefined ? undefined : readLiteralAfterName(text, fieldEnd, syntax);
  return literal && { ...literal, form: 'field' };
}

/** Returns the offset after the value field's key. A record ends at a bracket, a smaller indent or the next record. */
function findValueFieldAfter(text: string, from: number, indent: number, endsAtName: boolean): number | undefined {
  const record = text.slice(from, from + MAX_RECORD_LENGTH);
  let depth = 0;
  let ownIndent = Number.POSITIVE_INFINITY;
  let isNested = false;
  RECORD_TOKEN.lastIndex = 0;
  while (depth >= 0 && depth < MAX_DEPTH) {
    const match = RECORD_TOKEN.exec(record);
    if (!match) break;
    const [part, value, name] = match;
    if (value && depth === 0 && !isNested) return from + RECORD_TOKEN.lastIndex;
    if (value || name) {
      if (name && endsAtName && depth === 0) break;
      if (/["']/.test(part)) RECORD_TOKEN.lastIndex += record[RECORD_TOKEN.lastIndex] === '\\' ? 2 : 1;
    } else if ('{(['.includes(part)) depth++;
    else if ('})]'.includes(part)) depth--;
    else if (part.endsWith('>')) break;
    else if (part.startsWith('\n') && depth === 0) {
      if (part.length - 1 < indent || part.endsWith('- ')) break;
      ownIndent = Math.min(ownIndent, part.length);
      isNested = part.length > ownIndent;
    }
  }
  return undefined;
}

const VALUE_FIRST = /(?:[{<](?:[^{}<>]{0,120}[\s"'])?|- )[Vv]alue(?=["']? ?[:=][^{}<>\n]*(?:\n[^{}<>\n-]*)?$)/;

/** Like `findValueFieldAfter`, for a record whose value comes before its name. */
function findValueFieldBefore(text: string, nameStart: number): number | undefined {
  const from = Math.max(0, nameStart - 200);
  const match = VALUE_FIRST.exec(text.slice(from, nameStart));
  return match ? from + match.index + match[0].length : undefined;
}
