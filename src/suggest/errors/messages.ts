// Finds what the text of an error message points to: the string literal that it came from, and the names in it.
import { addToTotal, sumBy } from '../../base/collections.js';
import type { TextIndexFile } from '../../store/text/text-reader.js';
import { extractStems } from '../../store/text/words.js';
import type { Corpus } from '../corpus.js';
import { COMMENT_LINE } from '../passages/code-lines.js';
import { addStrength, type FileStrengths, selectStrongestFiles } from '../signals/signal.js';
import { computeProjectIdf } from '../task.js';

/** `TypeError: `, `(NoMethodError)`, `error[E0425]: `, `error TS2554: `, `[ERROR]`, `panic: ` and the like. */
const ERROR_LABEL =
  /(?:Error|Exception|Warning)(?: \[\w+\])?[:)]|\b(?:[Ee]rror|[Ff]atal|[Ww]arning|panic|err)(?:\[\w+\]| [A-Z]+\d+)?\]?[:=]|\b(?:ERROR|FATAL)\b|panicked at|^E {3}|^[\w.]+\.[A-Z]\w+: /;
const CODE_NAME = /[A-Za-z_$][\w$]*(?:(?:\.|::|#|->|\\)[A-Za-z_$][\w$]*)*[?!]?/g;
/** Matches a string literal within one line. The limit on its length keeps the search linear. */
const STRING_LITERAL = /"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}'|`[^`\n]{0,500}`/g;
const WORD = /\p{L}+/gu;
const ESCAPED_SPACE = /\\[nrt]/g;
const PLACEHOLDER = /[$#]?\{[^{}]*\}|%(?:\(\w+\))?[-+#.\d]*[a-zA-Z]|\$\w+|\\[nrt]/;
const RAISES_ERROR = /raise|throw|panic|bail|err|exception|fail|abort|fatal|warn|expect\(/i;

const MAX_MESSAGES = 12;
const MAX_LINE_LENGTH = 500;
const MAX_WORDS_LOOKED_UP = 24;
const FILES_PER_MESSAGE = 6;
/** A literal matches if the task has all of its fixed text, or else one long piece, as after a rewording. */
const MIN_WORDS = { wholeInMessage: 2, wholeInProse: 3, piece: 5 };
const MIN_CHARACTERS = 12;
/** A text that occurs in more places does not tell where the error came from. */
const MAX_PLACES = 4;

/** Returns the lines of a task that are error messages. Rust prints a panic's message on the line after its label. */
export function findErrorMessages(text: string): string[] {
  const lines = text.split('\n').map((line) => line.slice(0, MAX_LINE_LENGTH).trim());
  const messages = lines.filter((line, at) => ERROR_LABEL.test(line) || /panicked at .*:$/.test(lines[at - 1] ?? ''));
  const distinct = [...new Set(messages)];
  return distinct.filter((_, at) => at < MAX_MESSAGES / 2 || at >= distinct.length - MAX_MESSAGES / 2);
}

/** Returns the parts of each name that a message writes as code: qualified, called, quoted or of several words. */
export function extractMessageNames(message: string): string[][] {
  return Array.from(message.matchAll(CODE_NAME)).flatMap(({ 0: name, index }) => {
    const [before = '', after = ''] = [message[index - 1], message[index + name.length]];
    const isCode =
      /[._:#>\\]|[a-z\d][A-Z]/.test(name) || after === '(' || (/['"`‘]/.test(before) && /['"`’]/.test(after));
    return isCode && before !== '/' ? [name.split(/\.|::|#|->|\\/)] : [];
  });
}

/**
 * Finds the source lines with a string literal that the task repeats, the longest match first. It reads `likelyFiles`
 * and the files that have most words of each message. Outside the messages, only a literal in an error counts.
 */
export function findMessageLiterals(
  text: string,
  messages: readonly string[],
  likelyFiles: readonly TextIndexFile[],
  corpus: Corpus,
): { file: TextIndexFile; line: number }[] {
  const [taskText, messageText] = [normalizeSpaces(text), normalizeSpaces(messages.join(' '))];
  const quotations = Array.from(text.matchAll(/["`“]([^"`”\n]{12,300})["`”]/g), ([, quoted = '']) => quoted);
  const searched = [...messages, ...quotations.filter((quoted) => countWords(quoted) >= MIN_WORDS.wholeInProse)];
  const matching = searched.slice(0, MAX_MESSAGES).flatMap((message) => findFilesWithWords(message, corpus));
  const taskWords = new Set(text.match(WORD));
  const found = [...new Set([...matching, ...likelyFiles])].flatMap((file) => {
    const source = corpus.readText(file.path);
    const literals = listPossibleLiterals(source, taskWords);
    const lines = literals.length > 0 ? source.split('\n') : [];
    return literals.flatMap(({ literal, line }) => {
      const lineText = lines[line - 1] ?? '';
      if (lineText.length > MAX_LINE_LENGTH || COMMENT_LINE.test(lineText)) return [];
      const isError = RAISES_ERROR.test(lines.slice(Math.max(0, line - 3), line).join(' '));
      const minWords = isError ? MIN_WORDS.wholeInMessage : MIN_WORDS.wholeInProse;
      const matched =
        matchLiteral(literal, messageText, minWords) ||
        (isError && matchLiteral(literal, taskText, MIN_WORDS.wholeInProse));
      return matched ? [{ file, line, matched }] : [];
    });
  });
  const places = new Map<string, number>();
  for (const { matched } of found) addToTotal(places, matched, 1);
  const isPartOfLonger = (matched: string): boolean =>
    [...places.keys()].some((other) => other !== matched && other.includes(matched));
  return found
    .filter(({ matched }) => (places.get(matched) ?? 0) <= MAX_PLACES && !isPartOfLonger(matched))
    .sort((a, b) => b.matched.length - a.matched.length);
}

/** Lists the string literals of a source text that are long enough to match, and share enough words with the task. */
function listPossibleLiterals(source: string, taskWords: ReadonlySet<string>): { literal: string; line: number }[] {
  const literals: { literal: string; line: number }[] = [];
  let line = 1;
  let lineEnd = source.indexOf('\n');
  for (const { 0: literal, index } of source.matchAll(STRING_LITERAL)) {
    if (literal.length < MIN_CHARACTERS || !literal.includes(' ')) continue;
    const words = literal.replace(ESCAPED_SPACE, ' ').match(WORD) ?? [];
    if (sumBy(words, (word) => Number(taskWords.has(word))) < MIN_WORDS.wholeInMessage) continue;
    for (; lineEnd !== -1 && lineEnd < index; line++) lineEnd = source.indexOf('\n', lineEnd + 1);
    literals.push({ literal, line });
  }
  return literals;
}

/** Returns the fixed text of a quoted literal that `text` repeats, or an empty string if that is too little. */
function matchLiteral(literal: string, text: string, minWords: number): string {
  const pieces = literal
    .slice(1, -1)
    .split(PLACEHOLDER)
    .map((piece) => normalizeSpaces(piece.replace(/\\(.)/g, '$1')).replace(/^[\s\p{P}]+|[\s\p{P}]+$/gu, ''))
    .filter(Boolean);
  const repeated = pieces.filter((piece) => text.includes(piece));
  const matched = repeated.join(' ');
  const isEnough =
    repeated.length === pieces.length
      ? countWords(matched) >= minWords
      : repeated.some((piece) => countWords(piece) >= MIN_WORDS.piece);
  return isEnough && matched.length >= MIN_CHARACTERS ? matched : '';
}

function findFilesWithWords(message: string, { index, byId, files }: Corpus): TextIndexFile[] {
  const strengths: FileStrengths = new Map();
  for (const stem of [...new Set(extractStems(message))].slice(0, MAX_WORDS_LOOKED_UP)) {
    const { counts } = index.readPostings(stem);
    for (const id of counts.keys()) addStrength(strengths, byId.get(id), computeProjectIdf(counts.size, files.length));
  }
  return selectStrongestFiles(strengths, FILES_PER_MESSAGE, ({ role }) => role === 'source');
}

function normalizeSpaces(text: string): string {
  return text.replace(/\s+/g, ' ');
}

function countWords(text: string): number {
  return text.split(' ').filter((word) => /\p{L}/u.test(word)).length;
}
