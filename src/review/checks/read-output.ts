// Turns a failed check's output into errors that are safe to show: it passes the secrets gate and the hiding rules here.
import { resolve, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { groupBy } from '../../base/collections.js';
import { truncate } from '../../base/format.js';
import { memoizeByKey } from '../../base/memoize.js';
import { getBaseName, isWithin, leavesRoot, listAncestorFolders } from '../../base/paths.js';
import { tryLstat } from '../../files/entry.js';
import type { ProjectFiles } from '../../files/project-files.js';
import { toProjectPath } from '../../files/project-path.js';
import { readGatedText } from '../../files/read.js';
import { applySecretsGate, getWithholdReasonByName, REDACTED } from '../../secrets/gate.js';
import { type CheckError, computeErrorKeys, hashSourceLine } from './error-matching.js';
import { type PathResolver, parseCheckOutput, type ReportedError } from './parse-output.js';

const MAX_TEXT_CHARACTERS = 400;
const MAX_LOG_LINES = 40;
const MAX_LOG_LINE_CHARACTERS = 300;
/** The gate sees this much of the end of the output, so that it also recognizes a key that starts above the log. */
const GATED_LOG_CHARACTERS = 100_000;
/** Anything that could be a path. */
const PATH_LIKE = /(?:[A-Za-z]:)?[\p{L}\d_.@~+/\\-]+/gu;
/** Paths that may have spaces: one in quotes, and one that starts a line and ends with it or at a line number. */
const DELIMITED_PATHS = [/(?<=["'])[^"'\n]{1,300}(?=["'])/g, /(?<=^[ \t]{0,20})\S[^:\n]{0,300}?(?=:\d|\(\d|$)/gm];
const FAILURE_WORDS = /error|fail|panic|fatal|exception|not ok/i;

/** Reads the output of a check that ran in the project folder `cwd`. */
export class OutputReader {
  readonly #resolvePath: PathResolver = memoizeByKey((printed) => this.#findProjectFile(printed));
  /** Undefined for a file that the agent may not see. */
  readonly #readLines = memoizeByKey((path): string[] | undefined => {
    const read = this.files.getHiddenReason(path) ? { withheld: true } : readGatedText(this.files.root, path);
    return 'text' in read ? read.text.split('\n') : read.withheld ? undefined : [];
  });
  readonly #isHidden = memoizeByKey((word) => this.#namesHiddenFile(word));
  #pathsByName: Map<string, string[]> | undefined;

  constructor(
    private readonly files: ProjectFiles,
    private readonly cwd: string,
  ) {}

  /** Returns the located errors, or else one error that holds the end of the output. */
  readErrors(output: string, exitCode: number): CheckError[] {
    const reported = parseCheckOutput(stripVTControlCharacters(output), this.#resolvePath);
    if (reported.length > 0) return reported.map((error) => this.#toCheckError(error));
    const log = this.readLog(output);
    // Only these lines tell one failure from another. The rest, and any number, can differ from run to run.
    const failureLines = log.split('\n').filter((line) => FAILURE_WORDS.test(line));
    const message = failureLines.map((line) => line.replace(/\S*\d\S*/g, '0')).sort();
    const keys = computeErrorKeys({ file: '', line: 0, message: message.join('\n') }, []);
    return [{ file: '', line: 0, text: `failed with exit code ${exitCode}`, log, keys }];
  }

  /** Returns the last lines of the output. */
  readLog(output: string): string {
    const tail = stripVTControlCharacters(output.slice(-GATED_LOG_CHARACTERS));
    // Tools quote source lines both above and below a file's name, so no part of such a log is safe.
    if ([PATH_LIKE, ...DELIMITED_PATHS].some((pattern) => tail.match(pattern)?.some(this.#isHidden)))
      return '(The output names a hidden file, so it is not shown.)';
    const lines = this.#gate(tail)
      .split(/\r\n|[\r\n]/)
      .filter((line) => line.trim() && !this.#quotesWithheldFile(line));
    return lines
      .slice(-MAX_LOG_LINES)
      .map((line) => truncate(line.trimEnd(), MAX_LOG_LINE_CHARACTERS))
      .join('\n');
  }

  #toCheckError(error: ReportedError): CheckError {
    const { file, line, message, test } = error;
    const lines = this.#readLines(file);
    const keys = computeErrorKeys(error, lines ?? []);
    if (!lines) return { file: '', line: 0, text: 'reports an error in a hidden or withheld file', keys };
    const shown = `${test ? `${test}: ` : ''}${message}`.replace(PATH_LIKE, (word) =>
      this.#isHidden(word) ? '[hidden file]' : word,
    );
    const source = lines[line - 1] ?? '';
    // A message may quote a secret of its line, without the name that gave it away there.
    const text = truncate(
      this.#gate(source.includes(REDACTED) ? shown.replace(/["'`].*["'`]/, REDACTED) : shown),
      MAX_TEXT_CHARACTERS,
    );
    return { file, line, text, keys, lineHash: hashSourceLine(source), source };
  }

  #gate(text: string): string {
    const gated = applySecretsGate('check.log', text.replaceAll(this.files.root + sep, ''));
    return 'text' in gated ? gated.text : '(withheld as secret)';
  }

  /** Cargo prints paths from the top of its workspace, and `go test` only a file's name. */
  #findProjectFile(printed: string): string | undefined {
    const { files, cwd } = this;
    const isOwnFile = (path: string): boolean =>
      files.entries.has(path) || (!!tryLstat(resolve(files.root, path))?.isFile() && !files.isGitIgnored(path));
    const direct = this.#listCandidates(printed).find(isOwnFile);
    if (direct || /[/\\]/.test(printed)) return direct;
    this.#pathsByName ??= groupBy(
      files.paths.filter((path) => isWithin(cwd, path)),
      getBaseName,
    );
    const named = this.#pathsByName.get(printed);
    return named?.length === 1 ? named[0] : undefined;
  }

  #listCandidates(printed: string): string[] {
    const { root } = this.files;
    return [this.cwd, ...listAncestorFolders(this.cwd)]
      .map((folder) => toProjectPath(root, resolve(root, folder, printed.replace(/^file:\/\//, ''))))
      .filter((path) => !leavesRoot(path));
  }

  #namesHiddenFile(word: string): boolean {
    const { files } = this;
    if (!/[./\\]/.test(word)) return false;
    return this.#listCandidates(word.replace(/\.$/, '')).some(
      (path) =>
        !files.entries.has(path) && tryLstat(resolve(files.root, path))?.isFile() && files.getHiddenReason(path),
    );
  }

  /** Whether a line starts with the name of a credential file, as a line of `grep` does. */
  #quotesWithheldFile(line: string): boolean {
    return getWithholdReasonByName(line.trimStart().split(':', 1)[0] ?? '') !== undefined;
  }
}
