import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { PACKAGE_ROOT } from '../../../src/base/package-files.js';
import { type Command, timeCommand } from './command.js';
import { getStateFolder, listTrackedFiles } from './copy.js';

type ProductCommand = Command & { env: { CODEBASE_TUI_CACHE_DIR: string; XDG_STATE_HOME: string } };

/** Builds a line that declares a name, for each language that a benchmark can edit. */
const DECLARATIONS = {
  '.ts': (name: string) => `export const ${name} = 1;`,
  '.js': (name: string) => `const ${name} = 1;`,
  '.py': (name: string) => `${name} = 1`,
  '.go': (name: string) => `var ${name} = 1`,
  '.rs': (name: string) => `fn ${name}() {}`,
  '.c': (name: string) => `int ${name};`,
  '.cpp': (name: string) => `int ${name};`,
  '.java': (name: string) => `class ${name} {}`,
  '.cs': (name: string) => `class ${name} {}`,
  '.php': (name: string) => `function ${name}() {}`,
  '.rb': (name: string) => `def ${name}; end`,
};

/** Builds codebase-tui commands that run in a scratch copy, with a warm index or with none. */
export class BenchProject {
  /** The non-test files in the project's most common language, sorted by path. */
  readonly sources: string[];
  /** The source file that benchmarks edit and look up. Its size is at the 75th percentile. */
  readonly subject: string;
  readonly #originals = new Map<string, string>();

  constructor(
    readonly root: string,
    readonly name: string = basename(root),
  ) {
    const files = listTrackedFiles(root).filter((path) => !/test|spec|fixture/i.test(path));
    const byLanguage = Object.keys(DECLARATIONS).map((extension) =>
      files.filter((path) => extname(path) === extension),
    );
    const sized = byLanguage
      .reduce((largest, paths) => (paths.length > largest.length ? paths : largest))
      .map((path) => ({ path, stat: lstatSync(join(root, path)) }))
      .filter(({ stat }) => stat.isFile());
    const subject = sized.toSorted((a, b) => a.stat.size - b.stat.size)[Math.floor(sized.length * 0.75)];
    if (!subject) throw new Error(`${root} has no file in ${Object.keys(DECLARATIONS).join(' ')}`);
    this.sources = sized.map(({ path }) => path);
    this.subject = subject.path;
  }

  get contextFile(): string {
    return join(this.root, '.codebase', 'context.md');
  }

  readContext(): string {
    return existsSync(this.contextFile) ? readFileSync(this.contextFile, 'utf8') : '';
  }

  /** Returns a command that uses the warm index, which is cached between benchmark runs. */
  warmCommand(...args: string[]): ProductCommand {
    return this.#createCommand(`${this.root}.index`, args);
  }

  /** Returns a command that uses the index left by the last cold command. */
  afterColdCommand(...args: string[]): ProductCommand {
    return this.#createCommand(`${this.root}.cold-index`, args);
  }

  /** Deletes the cold index, and returns a command that has to build it. */
  coldCommand(...args: string[]): Command {
    return clearCache(this.afterColdCommand(...args));
  }

  /** Deletes the warm index, and returns a command that has to build it. Later warm commands use the result. */
  warmingCommand(...args: string[]): Command {
    return clearCache(this.warmCommand(...args));
  }

  async runJson<Output>(...args: string[]): Promise<Output> {
    return JSON.parse((await timeCommand(this.warmCommand(...args, '--json'))).output);
  }

  /** Builds the index and makes typical picks: the subject whole, and `folder` as a map. */
  async prepare(folder: string = dirname(this.subject)): Promise<void> {
    await this.runJson('index');
    await this.runJson('set', '--as', 'map', folder);
    await this.runJson('enable', '--as', 'whole', this.subject);
  }

  /** Starts a turn by sending a prompt to the hook, as Codex would. */
  sendPrompt(): void {
    const { argv, cwd, env } = this.warmCommand('hook', 'codex');
    const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 'bench', cwd, prompt: 'Go on' });
    // On a busy machine, the hook would otherwise go on without recording the turn.
    const options = { cwd, env: { ...process.env, ...env, CODEBASE_TUI_EXTRA_WAIT: '15' }, input };
    const output = String(execFileSync(process.execPath, argv.slice(1), options));
    if (output.includes('could not record')) throw new Error(`No turn was started: ${output.slice(-300)}`);
  }

  /** Saves a source file with its original content plus a declaration of `name`. */
  addDeclaration(path: string, name: string): void {
    const file = join(this.root, path);
    if (!this.#originals.has(path)) this.#originals.set(path, readFileSync(file, 'latin1'));
    const declaration = DECLARATIONS[extname(path) as keyof typeof DECLARATIONS](name);
    writeFileSync(file, `${this.#originals.get(path)}\n${declaration}\n`, 'latin1');
  }

  #createCommand(cache: string, args: string[]): ProductCommand {
    const argv = [process.execPath, join(PACKAGE_ROOT, 'bin', 'codebase-tui.js'), ...args];
    return { argv, cwd: this.root, env: { CODEBASE_TUI_CACHE_DIR: cache, XDG_STATE_HOME: getStateFolder(this.root) } };
  }
}

function clearCache(command: ProductCommand): Command {
  rmSync(command.env.CODEBASE_TUI_CACHE_DIR, { recursive: true, force: true });
  return command;
}
