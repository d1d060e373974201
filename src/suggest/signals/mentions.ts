import { appendToGroup } from '../../base/collections.js';
import { escapeRegExp } from '../../base/escape-regexp.js';
import { getBaseName, getExtension } from '../../base/paths.js';
import type { TextIndexFile } from '../../store/text/text-reader.js';
import type { Corpus } from '../corpus.js';
import type { ParsedTask } from '../task.js';
import type { FileStrengths, RankingSignal } from './signal.js';

interface TaskPathMention {
  path: string;
  /** The path's segments in reverse order, starting with the file name. */
  parts: string[];
  line?: number;
}

/** `src/a.ts`, `C:\app\a.ts:10:5`, `File "a.py", line 10`, `a.cs:line 10`, `a.php(10)`, `blob/main/a.ts#L10`. */
const PATH_AND_LINE = /([^\s"'`()<>,;:#?*|=]+)(?:(?:\?[\w=&]*)?(?::|", line |:line | on line |\(|#L)(\d+))?/g;
/** In a JVM frame such as `at com.shop.Cart.total(Cart.java:10)`, the package gives the folders. */
const JVM_FRAME = /\bat (?:[\w.@]*\/)*((?:[a-z_]\w*\.){1,20})[\w$.<>]+\((\w+\.\w+:\d+)\)/g;
const EXTERNAL_PATH =
  /(^|\/)(node_modules|internal\/(modules|process)|lib\/python[\d.]*(?!.*-packages)|pkg\/mod|\.cargo\/registry|rustc)\//;
const INSTALLED_PACKAGE_PATH = /(^|\/)(node_modules|site-packages|dist-packages|gems|java|javax)\//;
const SCRIPT_EXTENSION = /^\.[cm]?[jt]sx?$/;
const MAX_AMBIGUOUS_FILES = 5;
/** `shop.cart.Cart` and `shop::cart::Cart`. */
const DOTTED_NAME = /(?<![\w./])[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)+/g;
const PACKAGE_FILE = /\/(__init__|index|mod)$/;

/** Matches a line that is not a stack frame. Frames are indented, or start with `at ` or `File "`. */
const PROSE_LINE = /^(?!at |File ")\S.*/gm;
/** A task with at most this many characters of prose besides its stack frames counts as a bare stack trace. */
const MAX_PROSE_BESIDE_TRACE = 300;
/** The strength of a file name that is written without any folder. */
const BARE_NAME_CERTAINTY = 0.5;

interface MentionSignals extends Record<'explicitPath' | 'mentionedPath' | 'module', RankingSignal> {
  /** The line numbers that the task gives for each file, the innermost stack frame first. */
  namedLines: Map<TextIndexFile, number[]>;
}

/**
 * Scores the files that a task names by path or as a module. Paths in the first line or in a bare stack trace are
 * explicit, the innermost frame most. Other paths are only mentioned, since the bug in a report is often elsewhere.
 */
export function computeMentionSignals(task: ParsedTask, { files }: Corpus): MentionSignals {
  const [explicit, mentioned]: [FileStrengths, FileStrengths] = [new Map(), new Map()];
  const namedLines = new Map<TextIndexFile, number[]>();
  const mentions = extractPathMentions(task.text);
  // A bare name such as `setup.py` in a report's title seldom means the project's own file.
  const titleMentions = extractPathMentions(task.title).filter(({ parts }) => !task.isReport || parts.length > 1);
  const inTitle = new Set(titleMentions.map(({ parts }) => parts.join('/')));
  const isTrace = (task.text.match(PROSE_LINE) ?? []).join('').length <= MAX_PROSE_BESIDE_TRACE;
  const matchPath = createPathMatcher(
    mentions.map(({ path }) => path),
    files,
  );

  const stackFrameFiles = new Set<TextIndexFile>();
  for (const mention of mentions) {
    const { parts, line } = mention;
    const matchedFiles = matchPath(mention.path);
    if (matchedFiles.length > MAX_AMBIGUOUS_FILES) continue;
    const strengths = inTitle.has(parts.join('/')) || (isTrace && line !== undefined) ? explicit : mentioned;
    const certainty =
      line !== undefined ? 0.5 + 0.5 / (1 + stackFrameFiles.size) : parts.length > 1 ? 1 : BARE_NAME_CERTAINTY;
    for (const file of matchedFiles) {
      strengths.set(file, Math.max(certainty / matchedFiles.length, strengths.get(file) ?? 0));
      if (line === undefined) continue;
      stackFrameFiles.add(file);
      // A line number in a compiled file does not apply to its source.
      if (getBaseName(file.path) === parts[0]) appendToGroup(namedLines, file, line);
    }
  }
  const getReason = (file: TextIndexFile): string =>
    `named in the task${namedLines.has(file) ? `, at line ${namedLines.get(file)?.[0]}` : ''}`;
  const toSignal = (strengths: FileStrengths): RankingSignal => ({ strengths, getReason });
  const moduleSignal = toSignal(scoreModuleMentions(task, files));
  return { explicitPath: toSignal(explicit), mentionedPath: toSignal(mentioned), module: moduleSignal, namedLines };
}

/** Scores the files that the task names as modules. For example, `shop.cart.total` names `src/shop/cart.py`. */
function scoreModuleMentions({ text }: ParsedTask, files: readonly TextIndexFile[]): FileStrengths {
  const suffixes = new Set<string>();
  for (const [name] of text.matchAll(DOTTED_NAME)) {
    const parts = name.split(/\.|::/);
    for (let at = 1; at < parts.length; at++) suffixes.add(`${parts[at - 1]}/${parts[at]}`);
  }
  if (suffixes.size === 0) return new Map();
  const quickTest = new RegExp([...suffixes].map(escapeRegExp).join('|'));
  const isMentioned = ({ path }: TextIndexFile): boolean => {
    if (!quickTest.test(path)) return false;
    const modulePath = path.replace(/\.\w+$/, '').replace(PACKAGE_FILE, '');
    return suffixes.has(modulePath.split('/').slice(-2).join('/'));
  };
  return new Map(files.filter(isMentioned).map((file) => [file, 1]));
}

function extractPathMentions(text: string): TaskPathMention[] {
  const withPaths = text
    .replaceAll('\\', '/')
    .replace(JVM_FRAME, (_, scope: string, location: string) => ` ${scope.replaceAll('.', '/')}${location}`);
  const mentions = [...withPaths.matchAll(PATH_AND_LINE)].flatMap(([, written = '', line]) => {
    const path = written.replace(/(?<![.!])[.!]+$/, '');
    if (getExtension(path) === '' || EXTERNAL_PATH.test(path)) return [];
    return [{ path, parts: splitPathBackwards(path), line: line ? Number(line) : undefined }];
  });
  return text.includes('most recent call last') ? mentions.reverse() : mentions;
}

/** Returns a function that finds the project files which one of `paths` stands for, as written on any machine. */
export function createPathMatcher(
  paths: readonly string[],
  files: readonly TextIndexFile[],
): (path: string) => TextIndexFile[] {
  const getName = (path: string): string => normalizeFileName(getBaseName(path));
  const filesByName = new Map(paths.map((path) => [getName(path), [] as TextIndexFile[]]));
  if (paths.length > 0) for (const file of files) filesByName.get(getName(file.path))?.push(file);
  return (path) => findBestPathMatches(splitPathBackwards(path), filesByName.get(getName(path)) ?? []);
}

function splitPathBackwards(path: string): string[] {
  return path
    .split('/')
    .filter((part) => !/^\.{0,2}$/.test(part))
    .reverse();
}

/** Finds the candidates whose paths share the longest ending with the mentioned path. */
function findBestPathMatches(parts: readonly string[], candidates: readonly TextIndexFile[]): TextIndexFile[] {
  // An installed package may be this project itself, but then at least one folder matches as well as the name.
  const minFolders = INSTALLED_PACKAGE_PATH.test([...parts].reverse().join('/')) ? 1 : 0;
  const similarities = candidates.map(({ path }) => {
    const pathParts = path.split('/').reverse();
    let folders = 0;
    while (pathParts[folders + 1] !== undefined && pathParts[folders + 1] === parts[folders + 1]) folders++;
    const isFullPath = folders + 1 === pathParts.length && parts.length > 1;
    return folders < minFolders ? -1 : 4 * folders + 2 * Number(isFullPath) + Number(pathParts[0] === parts[0]);
  });
  const best = similarities.reduce((max, value) => Math.max(max, value), 0);
  return candidates.filter((_, at) => similarities[at] === best);
}

/** Gives `cart.ts` the same name as the `cart.js` that it compiles to. */
function normalizeFileName(name: string): string {
  const extension = getExtension(name);
  return SCRIPT_EXTENSION.test(extension) ? `${name.slice(0, -extension.length)}.js` : name;
}
