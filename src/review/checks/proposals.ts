// Proposes checks from a project's manifests. It only reads files: nothing runs until the user allows it.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { groupBy } from '../../base/collections.js';
import { memoizeByKey, memoizeLast } from '../../base/memoize.js';
import { getBaseName, getParentFolder, getPathDepth, isWithin, joinPath } from '../../base/paths.js';
import { tryOrUndefined } from '../../base/try-or-undefined.js';
import type { CheckConfig } from '../../config/schema.js';
import type { FileEntry } from '../../files/entry.js';
import { findOnPath } from '../../files/find-program.js';
import type { ProjectFiles } from '../../files/project-files.js';
import { readUngatedText } from '../../files/read.js';

/** A proposed check for one folder. `scope` holds the folders whose files it depends on, if it is more than its own. */
interface Proposal extends Pick<CheckConfig, 'command' | 'when'> {
  tool: string;
  folder: string;
  scope?: string[];
  /** Globs of file names. */
  names: readonly string[];
}

/** The manifests of a project: where they are, and their texts. */
interface Manifests {
  root: string;
  listFolders(...names: string[]): string[];
  hasFolder(path: string): boolean;
  read(folder: string, name: string): string;
  readJson(folder: string, name: string): JsonManifest;
}

/** The parts of a package.json or tsconfig.json that are read here. */
interface JsonManifest {
  name?: unknown;
  dependencies?: object;
  devDependencies?: object;
  include?: unknown;
  files?: unknown;
  references?: unknown;
}

const MAX_FOLDER_DEPTH = 2;
const MAX_FOLDERS_PER_TOOL = 12;
const SAMPLE_FOLDER =
  /(^|\/)(\.|_*(demos?|examples?|samples?|fixtures?|templates?|testdata|vendor|third_party|fuzz)_*(\/|$)|tests?\/)/;
const NULL_DEVICE = process.platform === 'win32' ? 'NUL' : '/dev/null';
const SCRIPT_NAMES = ['*.{ts,tsx,mts,cts,js,jsx,mjs,cjs,json}'];
const GO_NAMES = ['*.go', 'go.{mod,sum,work}'];
const RUST_NAMES = ['*.rs', 'Cargo.toml'];
const PYTHON_NAMES = ['*.{py,pyi,toml,cfg,ini}', 'pyrightconfig.json'];
const PYTHON_PROJECTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt'];
const PYTHON_TOOL_CONFIGS = {
  pyright: ['pyrightconfig.json'],
  mypy: ['mypy.ini', '.mypy.ini'],
  ruff: ['ruff.toml', '.ruff.toml'],
  pytest: ['pytest.ini', 'conftest.py'],
};
type PythonTool = keyof typeof PYTHON_TOOL_CONFIGS;

/** A pane lists the checks after every save, which rarely changes the paths. */
const groupShallowPaths = memoizeLast((paths: readonly string[]) =>
  groupBy(
    paths.filter((path) => getPathDepth(getParentFolder(path)) <= MAX_FOLDER_DEPTH),
    getBaseName,
  ),
);

const parsedManifests = new WeakMap<FileEntry, JsonManifest>();

/** Returns the checks that the manifests suggest. One in a subfolder is named like `tsc:web`. */
export function proposeChecks(files: ProjectFiles): Record<string, CheckConfig> {
  const pathsByName = groupShallowPaths(files.paths);
  const readText = memoizeByKey((path) => (files.entries.has(path) && readUngatedText(files.root, path)) || '');
  const manifests: Manifests = {
    root: files.root,
    listFolders: (...names) =>
      [...new Set(names.flatMap((name) => pathsByName.get(name) ?? []).map(getParentFolder))]
        .filter((folder) => !SAMPLE_FOLDER.test(folder))
        .sort((a, b) => getPathDepth(a) - getPathDepth(b)),
    hasFolder: (path) => files.folders.has(path),
    read: (folder, name) => readText(joinPath(folder, name)),
    readJson: (folder, name) => readJsonManifest(files, joinPath(folder, name)),
  };
  const proposals = [proposeTypeScript, proposeScriptTests, proposeGo, proposeRust, proposePython].flatMap((propose) =>
    propose(manifests),
  );
  const entries = [...groupBy(proposals, ({ tool }) => tool).values()]
    .flatMap((group) => group.slice(0, MAX_FOLDERS_PER_TOOL))
    .map(({ tool, folder, scope = [folder], names, ...rest }) => {
      const globs = scope.flatMap((top) => names.map((name) => joinPath(top, `**/${name}`)));
      return [folder ? `${tool}:${folder}` : tool, { ...rest, files: globs, cwd: folder || undefined }];
    });
  return Object.fromEntries(entries);
}

function proposeTypeScript(manifests: Manifests): Proposal[] {
  const packages = manifests.listFolders('package.json');
  const withTypeScript = packages.filter((folder) => listDependencies(manifests, folder).includes('typescript'));
  const folders = manifests
    .listFolders('tsconfig.json')
    .filter((folder) => withTypeScript.some((top) => isWithin(top, folder)));
  return folders.flatMap((folder) => {
    const { include, files, references } = manifests.readJson(folder, 'tsconfig.json');
    const sources = joinPath(folder, 'src');
    const hasOwnSources = manifests.hasFolder(sources) && !packages.some((other) => isWithin(sources, other));
    const hasPackagesBelow = folders.some(
      (other) => other !== folder && isWithin(folder, other) && packages.includes(other),
    );
    // A config that selects no files is a base for the packages below it, or only a list of other configs.
    const isBase = files === undefined ? hasPackagesBelow && !hasOwnSources : `${files}` === '';
    const referenced = (Array.isArray(references) ? references : [])
      .flatMap((reference) => (typeof reference?.path === 'string' ? posix.normalize(reference.path) : []))
      .filter((path) => /^\w[\w.-]*\.json$/.test(path));
    const ownPackage = packages.findLast((top) => isWithin(top, folder)) ?? folder;
    const common = { folder, scope: listPackagesUsedBy(manifests, ownPackage), names: SCRIPT_NAMES };
    const command = ['npx', '--no-install', 'tsc', '--noEmit'];
    return [
      ...(isBase && include === undefined ? [] : [{ ...common, tool: 'tsc', command }]),
      ...referenced.map((path) => ({
        ...common,
        tool: `tsc-${path.replace(/^tsconfig\.|\.json$/g, '')}`,
        command: [...command, '-p', path],
      })),
    ];
  });
}

function proposeScriptTests(manifests: Manifests): Proposal[] {
  const runners = { vitest: ['vitest', 'run'], jest: ['jest'] };
  return Object.entries(runners).flatMap(([tool, words]) => {
    const folders = manifests
      .listFolders('package.json')
      .filter((folder) => listDependencies(manifests, folder).includes(tool));
    const command = ['npx', '--no-install', ...words, '{tests}'];
    return selectOutermost(folders).map(
      (folder): Proposal => ({ tool, folder, command, names: SCRIPT_NAMES, when: 'manual' }),
    );
  });
}

/** `go build` reports every error but skips tests. `go vet` covers tests, but reports one compile error for each package. */
function proposeGo(manifests: Manifests): Proposal[] {
  return manifests.listFolders('go.mod').flatMap((folder): Proposal[] => [
    { tool: 'go', folder, command: ['go', 'build', '-gcflags=-e', '-o', NULL_DEVICE, './...'], names: GO_NAMES },
    { tool: 'go-vet', folder, command: ['go', 'vet', './...'], names: GO_NAMES },
    { tool: 'go-test', folder, command: ['go', 'test', './...'], names: GO_NAMES, when: 'manual' },
  ]);
}

function proposeRust(manifests: Manifests): Proposal[] {
  return selectOutermost(manifests.listFolders('Cargo.toml')).flatMap((folder): Proposal[] => [
    {
      tool: 'cargo',
      folder,
      command: ['cargo', 'check', '--workspace', '--all-targets', '--keep-going'],
      names: RUST_NAMES,
    },
    { tool: 'cargo-test', folder, command: ['cargo', 'test', '--workspace'], names: RUST_NAMES, when: 'manual' },
  ]);
}

/** Proposes the tools that a project names. If it names no type checker, one that is installed is proposed. */
function proposePython(manifests: Manifests): Proposal[] {
  const tools = Object.keys(PYTHON_TOOL_CONFIGS) as PythonTool[];
  const folders = manifests.listFolders(...PYTHON_PROJECTS, ...Object.values(PYTHON_TOOL_CONFIGS).flat());
  return selectOutermost(folders).flatMap((folder) => {
    const names = [
      ...PYTHON_PROJECTS,
      'requirements-dev.txt',
      'dev-requirements.txt',
      'tox.ini',
      ...PYTHON_TOOL_CONFIGS.mypy,
    ];
    const text = names.map((name) => manifests.read(folder, name)).join('\n');
    const findInEnvironment = (tool: string): string | undefined =>
      ['.venv', 'venv']
        .flatMap((environment) => [`${environment}/bin/${tool}`, `${environment}/Scripts/${tool}.exe`])
        .find((path) => existsSync(join(manifests.root, folder, path)));
    const named = tools.filter(
      (tool) =>
        new RegExp(`\\b${tool}\\b`).test(text) || manifests.listFolders(...PYTHON_TOOL_CONFIGS[tool]).includes(folder),
    );
    const typeCheckers = ['pyright', 'mypy'] as const;
    const installed = typeCheckers.some((tool) => named.includes(tool))
      ? undefined
      : typeCheckers.find((tool) => findInEnvironment(tool) ?? findOnPath(tool));
    const mypyHasFiles = /^\[(tool\.)?mypy\]\n(?:(?!\[).*\n)*?(files|packages|modules) *=/m.test(text);
    const args = { pyright: [], mypy: mypyHasFiles ? [] : ['.'], ruff: ['check', '--no-fix'], pytest: ['{tests}'] };
    return [...(installed ? [installed] : []), ...named].map((tool): Proposal => {
      const command = [findInEnvironment(tool) ?? tool, ...args[tool]];
      return { tool, folder, command, names: PYTHON_NAMES, when: tool === 'pytest' ? 'manual' : undefined };
    });
  });
}

/** Returns a package's folder, and those of the project's packages that it depends on, directly or not. */
function listPackagesUsedBy(manifests: Manifests, folder: string): string[] {
  const byName = new Map(
    manifests.listFolders('package.json').map((other) => [manifests.readJson(other, 'package.json').name, other]),
  );
  const used = new Set([folder]);
  for (const user of used) for (const name of listDependencies(manifests, user)) used.add(byName.get(name) ?? folder);
  return selectOutermost([...used].sort());
}

function listDependencies(manifests: Manifests, folder: string): string[] {
  const { dependencies, devDependencies } = manifests.readJson(folder, 'package.json');
  return Object.keys({ ...dependencies, ...devDependencies });
}

function readJsonManifest({ root, entries }: ProjectFiles, path: string): JsonManifest {
  const entry = entries.get(path);
  if (!entry) return {};
  const manifest =
    parsedManifests.get(entry) ?? tryOrUndefined(() => parseJsonc(readUngatedText(root, path) ?? '')) ?? {};
  parsedManifests.set(entry, manifest);
  return manifest;
}

function selectOutermost(folders: readonly string[]): string[] {
  return folders.filter((folder) => !folders.some((other) => other !== folder && isWithin(other, folder)));
}
