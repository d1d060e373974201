import { getBaseName, getParentFolder, joinPath } from '../../../base/paths.js';
import type { ProjectView } from '../../problems/checker-types.js';
import { getOnly } from '../../problems/lookup.js';
import { cacheByNode } from '../../problems/syntax-tree.js';
import type { TreeSitterSource } from '../../tree-sitter/source.js';
import type { SyntaxNode } from '../../tree-sitter/syntax-node.js';
import { DYNAMIC_NAMES } from './builtins.js';
import { getBindings } from './scopes.js';

const listWildcardImports = cacheByNode((root) =>
  root.findDescendants('wildcard_import').flatMap(({ parent }) => parent ?? []),
);
const hasDynamicNames = cacheByNode((root) => DYNAMIC_NAMES.test(root.source.sliceCode(0, root.end)));

/** Loads the project's Python modules, each as the root of its tree, and looks up their top-level names. */
export class PythonModules {
  readonly #pathsBySource = new Map<TreeSitterSource, string>();

  constructor(
    readonly project: ProjectView,
    private readonly parse: (text: string) => SyntaxNode,
  ) {}

  /** Returns undefined for a file with syntax errors. */
  load(path: string | undefined): SyntaxNode | undefined {
    const root = path?.endsWith('.py') ? this.project.parseFile(path, this.parse) : undefined;
    if (path && root) this.#pathsBySource.set(root.source, path);
    return root?.source.hasError ? undefined : root;
  }

  getPath(node: SyntaxNode): string {
    return this.#pathsBySource.get(node.source) as string;
  }

  /** Returns the module that an import statement's dotted name leads to, or its submodule `member` if it has one. */
  resolveImport(moduleName: SyntaxNode | undefined, member?: string): { module?: SyntaxNode; isSubmodule?: boolean } {
    const specifier = moduleName?.text.replace(/[\s\\]/g, '');
    const imports = moduleName ? this.project.listImports(this.getPath(moduleName)) : [];
    const { paths = [], modules = {} } =
      imports.find(
        (one) => one.specifier === specifier && one.bindings.some(({ imported }) => imported === (member ?? '*')),
      ) ??
      imports.find((one) => one.specifier === specifier && !one.implicit) ??
      {};
    const submodules = new Map(Object.entries(modules));
    if (member && submodules.has(member)) return { module: this.load(submodules.get(member)), isSubmodule: true };
    const others = paths.filter((path) => !path.endsWith('.pyi') && ![...submodules.values()].includes(path));
    return { module: this.load(getOnly(others)) };
  }

  /** Finds the bindings of a top-level name. The result is empty only if there certainly is none. */
  findGlobal(module: SyntaxNode, name: string, seen: Set<SyntaxNode> = new Set()): SyntaxNode[] | undefined {
    if (seen.has(module)) return [];
    seen.add(module);
    const own = getBindings(module).get(name);
    if (own) return own;
    const imported = listWildcardImports(module).map((statement) => {
      const from = this.resolveImport(statement.field('module_name')).module;
      return from && this.findGlobal(from, name, seen);
    });
    const isUncertain = imported.includes(undefined) || hasDynamicNames(module) || this.#hasSubmodule(module, name);
    return isUncertain ? undefined : imported.flatMap((bindings) => bindings ?? []);
  }

  /** Whether a wildcard import may replace the names that a module binds itself. */
  hasWildcardAfter(binding: SyntaxNode, module: SyntaxNode): boolean {
    return listWildcardImports(module).some(({ start }) => start > binding.start);
  }

  /** Returns a package's submodule. */
  findSubmodule(module: SyntaxNode, name: string): SyntaxNode | undefined {
    const stem = joinPath(getParentFolder(this.getPath(module)), name);
    return this.#hasSubmodule(module, name) ? (this.load(`${stem}/__init__.py`) ?? this.load(`${stem}.py`)) : undefined;
  }

  /** Returns the package that is `levels` above a module. */
  findPackage(module: SyntaxNode, levels: number): SyntaxNode | undefined {
    const stem = this.getPath(module).replace(/(\/__init__)?\.py$/, '');
    return this.load([...stem.split('/').slice(0, -levels), '__init__.py'].join('/'));
  }

  /** Whether a module's package binds the module's name, or may bind it through a wildcard import. */
  isShadowedInPackage(module: SyntaxNode): boolean {
    const name = getBaseName(this.getPath(module).replace(/(\/__init__)?\.py$/, ''));
    const owner = this.findPackage(module, 1);
    if (!owner) return false;
    const isRebound = getBindings(owner)
      .get(name)
      ?.some((one) => one.parent?.parent?.field('module_name')?.text !== '.');
    return !!isRebound || (listWildcardImports(owner).length > 0 && getBindings(module).has(name));
  }

  /** Whether a module certainly lacks a name, and is not replaced by a stub or a compiled module of its own name. */
  lacksName(module: SyntaxNode, name: string): boolean {
    if (/^__\w+__$/.test(name) || this.findGlobal(module, name)?.length !== 0) return false;
    const path = this.getPath(module);
    const stem = path.slice(0, -'py'.length);
    // A build may generate a submodule that git ignores, such as `_version`.
    if (path.endsWith('__init__.py') && (/^_|version|_pb2/.test(name) || module.text.includes('__path__')))
      return false;
    return !this.project
      .listFolder(getParentFolder(path))
      .some((other) => other.startsWith(stem) && /\.(pyi|pyx|so|pyd)$/.test(other));
  }

  #hasSubmodule(module: SyntaxNode, name: string): boolean {
    const path = this.getPath(module);
    const stem = joinPath(getParentFolder(path), name);
    const siblings = /(^|\/)__init__\.py$/.test(path) ? this.project.listFolder(getParentFolder(path)) : [];
    return siblings.some((other) => other === stem || other.startsWith(`${stem}.`));
  }
}
