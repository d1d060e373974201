// The pattern runs twice. The run over the files on disk only selects the files to read. The results come from the
// second run, over gated text. A match there never overlaps a redacted value, so it implies a match on disk, and no
// result depends on the value of a secret.

import { UsageError } from '../../base/errors.js';
import { escapeRegExp } from '../../base/escape-regexp.js';
import { REDACTED } from '../../secrets/gate.js';
import { Ripgrep } from './ripgrep.js';

/** The lines of a file after the secrets gate. */
export interface GatedFile {
  path: string;
  lines: string[];
  isRedacted: boolean;
}

/** A line that matches a search pattern: its gated file and its line number. */
export interface LineMatch {
  file: GatedFile;
  /** The 1-based line number. */
  line: number;
}

const MAX_PATTERN_LENGTH = 4000;
/** Replaces a redacted value in ripgrep's input. It is not valid UTF-8, so neither `.` nor a class matches it. */
const REDACTION_BYTE = 0xff;
/** Matches files that are not UTF-8, in which ripgrep could miss something that the decoded text contains. */
const NOT_UTF8 = String.raw`(?-u:(^|[\x00-\x7f])[\x80-\xbf]|[\xc0-\xff]([\x00-\x7f\xc0-\xff]|$))`;

/** Matches one search pattern against files with ripgrep, without revealing anything about redacted values. */
export class PatternMatcher {
  readonly #ripgrep: Ripgrep;
  readonly #expression: string;
  readonly #isPlainAscii: boolean;

  constructor(root: string, pattern: string, regex: boolean) {
    if (pattern === '' || pattern.length > MAX_PATTERN_LENGTH || /[\0\n\r]/.test(pattern))
      throw new UsageError(`The pattern must be one line of 1 to ${MAX_PATTERN_LENGTH} characters.`);
    this.#ripgrep = new Ripgrep(root);
    this.#expression = regex ? pattern : escapeRegExp(pattern);
    this.#isPlainAscii = !regex && /^[\t -~]+$/.test(pattern);
  }

  /** Throws if the pattern is not a valid regular expression. */
  async validatePattern(): Promise<void> {
    await this.#searchBuffer([], Buffer.alloc(0));
  }

  /** Returns those of `paths` that may contain a match, in the same order. */
  async findCandidateFiles(paths: readonly string[]): Promise<string[]> {
    const flags = ['--files-with-matches', '--null', '--crlf', '--path-separator=/'];
    const operands = paths.map((path) => `./${path}`);
    // Run the expressions separately. Combining them would disable ripgrep's fast search for literals.
    const expressions = this.#isPlainAscii ? [this.#expression] : [NOT_UTF8, this.#expression];
    const runs = expressions.map((pattern) => this.#ripgrep.run([...flags, `--regexp=${pattern}`, '--', ...operands]));
    const found = new Set((await Promise.all(runs)).join('').split('\0'));
    // Always read notebooks, since their cell text is escaped on disk.
    return paths.filter((path) => found.has(`./${path}`) || path.endsWith('.ipynb'));
  }

  /** Finds the first `maxMatches` matching lines. */
  async findMatches(files: readonly GatedFile[], maxMatches: number): Promise<LineMatch[]> {
    const input = Buffer.concat(files.map(({ lines, isRedacted }) => encodeForSearch(lines, isRedacted)));
    const redactedLines = files.flatMap(({ lines, isRedacted }) => (isRedacted ? lines.filter(hasRedaction) : []));
    const flags = ['--line-number', '--max-columns=1', `--max-count=${maxMatches + redactedLines.length}`];
    const numbers = (await this.#searchBuffer(flags, input)).match(/^\d+/gm) ?? [];
    const matches: LineMatch[] = [];
    let [at, linesBefore] = [0, 0];
    for (const number of numbers.map(Number)) {
      for (; number > linesBefore + (files[at] as GatedFile).lines.length; at++)
        linesBefore += (files[at] as GatedFile).lines.length;
      matches.push({ file: files[at] as GatedFile, line: number - linesBefore });
    }
    const getLineText = ({ file, line }: LineMatch): string => file.lines[line - 1] ?? '';
    const onRedactedLines = matches.filter((match) => match.file.isRedacted && hasRedaction(getLineText(match)));
    const confirmed = await this.#findMatchesOutsideRedactions(onRedactedLines.map(getLineText));
    const dropped = new Set(onRedactedLines.filter((_, index) => !confirmed.has(index)));
    return matches.filter((match) => !dropped.has(match)).slice(0, maxMatches);
  }

  /** Returns the indexes of lines with a match that neither overlaps a redaction nor tests a word boundary at one. */
  async #findMatchesOutsideRedactions(lines: readonly string[]): Promise<Set<number>> {
    if (lines.length === 0) return new Set();
    const input = encodeForSearch(lines, true);
    const margin = Number(/\\[bB<>]/.test(this.#expression));
    const output = (await this.#searchBuffer(['--json'], input)).split('\n');
    const events = output.filter(Boolean).map((event): RipgrepJsonEvent => JSON.parse(event));
    const avoidsRedactions = (start: number, end: number): boolean =>
      !input.subarray(Math.max(0, start - margin), end + margin).includes(REDACTION_BYTE);
    const confirmed = events.filter(
      ({ type, data: { absolute_offset: at, submatches } }) =>
        type === 'match' && submatches.some(({ start, end }) => avoidsRedactions(at + start, at + end)),
    );
    return new Set(confirmed.map(({ data }) => data.line_number - 1));
  }

  #searchBuffer(flags: readonly string[], input: Buffer): Promise<string> {
    return this.#ripgrep.run([...flags, '--encoding=none', '--crlf', `--regexp=${this.#expression}`, '--', '-'], input);
  }
}

interface RipgrepJsonEvent {
  type: string;
  data: { line_number: number; absolute_offset: number; submatches: { start: number; end: number }[] };
}

function hasRedaction(line: string): boolean {
  return line.includes(REDACTED);
}

function encodeForSearch(lines: readonly string[], isRedacted: boolean): Buffer {
  const text = `${lines.join('\n')}\n`;
  if (!isRedacted) return Buffer.from(text);
  const pieces = text.split(REDACTED).map((piece) => Buffer.from(piece));
  return Buffer.concat(pieces.flatMap((piece, at) => (at > 0 ? [Buffer.of(REDACTION_BYTE), piece] : piece)));
}
