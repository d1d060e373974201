import type { Node } from 'oxc-parser';
import { memoizeByKey } from '../../../base/memoize.js';
import type { ProjectView } from '../../problems/checker-types.js';
import { containsWord, getOnly, toWholeWordPattern } from '../../problems/lookup.js';
import { getKeyName } from '../parser/nodes.js';
import {
  DYNAMIC_EXPORTS,
  findInScopes,
  getModule,
  getScopeDeclarations,
  hasMeaning,
  type Meaning,
  type ScriptModule,
  walkNodes,
} from './module.js';

/** What a name refers to: declarations, or the `Program` of a whole module. Undefined is unknown. */
export type Targets = Node[] | undefined;

const SCRIPT_PATH = /\.[cm]?[jt]sx?$/;
const STAR_EXPORT = /\bexport\s*(type\s*)?\*/;
const AUGMENTATION = /\bdeclare (module|global)\b/;

/** Follows names through scopes, imports and exports to their declarations. */
export class ScriptNames {
  /** The exports that are being looked up, to stop at circular re-exports. */
  readonly #pending = new Set<string>();

  constructor(
    readonly project: ProjectView,
    private readonly parse: (text: string, path: string) => ScriptModule | undefined,
  ) {}

  loadModule(path: string): ScriptModule | undefined {
    return this.project.parseFile(path, this.parse);
  }

  /** Returns the project script that a specifier leads to, if there is exactly one and it describes itself. */
  resolveSpecifier(from: ScriptModule, specifier: string): string | undefined {
    const imports = this.project.listImports(from.path);
    const { paths } = imports.find((one) => one.specifier === specifier && !one.implicit) ?? {};
    const path = /[?!]/.test(specifier) ? undefined : getOnly(paths);
    if (!path || !SCRIPT_PATH.test(path)) return undefined;
    const typesPath = path.replace(/\.([cm]?)jsx?$/, '.d.$1ts');
    return typesPath !== path && this.project.readText(typesPath) !== undefined ? undefined : path;
  }

  /** Resolves an identifier, or a qualified type name. */
  resolve(name: Node, meaning: Meaning): Targets {
    if (name.type === 'Identifier' || name.type === 'JSXIdentifier') {
      const found = findInScopes(name.name, name, meaning);
      return found.length > 0 ? this.#follow(found, meaning) : undefined;
    }
    const isQualified = name.type === 'TSQualifiedName';
    if (!isQualified && name.type !== 'MemberExpression') return undefined;
    const owner = getOnly(this.resolve(isQualified ? name.left : name.object, 'any'));
    const member = isQualified ? name.right.name : getKeyName(name.property, name.computed);
    return owner?.type === 'Program' && member ? this.resolveExport(getModule(owner).path, member, meaning) : undefined;
  }

  /** Resolves an import specifier to the declarations that it imports. */
  resolveImport(specifier: Node, meaning: Meaning): Targets {
    return this.#follow([specifier], meaning);
  }

  /** Resolves a module's export to its declarations. */
  resolveExport(path: string, name: string, meaning: Meaning): Targets {
    const key = `${path}#${name}`;
    const found = this.#pending.has(key) ? undefined : this.#findExport(path, name, new Set());
    if (!found?.length) return undefined;
    this.#pending.add(key);
    const targets = this.#follow(found, meaning);
    this.#pending.delete(key);
    return targets;
  }

  /** Whether a module certainly has no export of that name. */
  lacksExport(path: string, name: string): boolean {
    return (
      !this.#textDeclaresExport(path, name) &&
      this.#findExport(path, name, new Set())?.length === 0 &&
      !this.isAugmented(name)
    );
  }

  /** Whether a `declare module` or `declare global` block may declare a name, or add to its declaration. */
  readonly isAugmented: (name: string) => boolean = memoizeByKey((name) =>
    this.project.findFilesDeclaring(name).some((path) => AUGMENTATION.test(this.project.readText(path) ?? '')),
  );

  /** Lists the names that a file declared below its top level before the change. */
  readonly listOldLocalNames: (path: string) => ReadonlySet<string> = memoizeByKey((path) => {
    const text = this.project.readOldText(path);
    const program = text && this.parse(text, path)?.program;
    const names = new Set<string>();
    if (program)
      walkNodes(program, (node) => {
        for (const name of getScopeDeclarations(node).keys()) names.add(name);
      });
    return names;
  });

  /** Replaces imports and export specifiers with what they refer to. */
  #follow(declarations: readonly Node[], meaning: Meaning): Targets {
    const lists = declarations.map((declaration) => this.#followOne(declaration, meaning));
    const targets = lists
      .flatMap((list) => list ?? [])
      .filter((one) => one.type === 'Program' || hasMeaning(one, meaning));
    return lists.includes(undefined) || targets.length === 0 ? undefined : targets;
  }

  #followOne(node: Node, meaning: Meaning): Targets {
    const statement = node.type === 'ExportAllDeclaration' ? node : node.parent;
    const source = statement && /^(Import|Export)\w*Declaration$/.test(statement.type) && 'source' in statement;
    if (!source || !statement.source) {
      if (node.type === 'ExportSpecifier') return this.resolve(node.local, meaning);
      const isExportedName = node.type === 'Identifier' && statement?.type === 'ExportDefaultDeclaration';
      return isExportedName
        ? this.resolve(node, meaning)
        : node.type === 'TSImportEqualsDeclaration'
          ? undefined
          : [node];
    }
    const path = this.resolveSpecifier(getModule(node), getKeyName(statement.source) ?? '');
    const name = getImportedName(node);
    if (path && name) return this.resolveExport(path, name, meaning);
    const program = path && this.loadModule(path)?.program;
    return program ? [program] : undefined;
  }

  /** Finds an export in a module or behind its `export *`. The result is empty only if there certainly is none. */
  #findExport(path: string, name: string, seen: Set<string>): Targets {
    if (seen.has(path)) return [];
    seen.add(path);
    const module = this.loadModule(path);
    const own = module?.exports.get(name);
    if (own || !module?.hasStaticExports) return own;
    if (name === 'default') return module.dialect === 'dts' ? undefined : [];
    const paths = this.#listStarPaths(path);
    const declaring = paths.length > 0 ? this.project.findFilesDeclaring(name) : [];
    let isCertain = !paths.includes(undefined);
    // Trying the likely modules first avoids parsing everything behind a large index file.
    for (const next of new Set([...declaring.filter((one) => paths.includes(one)), ...paths])) {
      const found = next === undefined || this.#textRulesOut(next, name) ? [] : this.#findExport(next, name, seen);
      if (found?.length) return found;
      isCertain &&= found !== undefined;
    }
    return isCertain ? [] : undefined;
  }

  /** Whether a file that a module is, or passes on with `export *`, plainly exports a name. That needs no parsing. */
  #textDeclaresExport(path: string, name: string): boolean {
    const declaration = new RegExp(`^export [a-z *]+ ${toWholeWordPattern(name)}`, 'm');
    const reached = this.#listPassedOn(path);
    return this.project
      .findFilesDeclaring(name)
      .some((one) => reached.has(one) && declaration.test(this.project.readText(one) ?? ''));
  }

  /** Lists a module and those that it passes on with `export *`, directly or through index files. */
  readonly #listPassedOn = memoizeByKey((path: string) => {
    const reached = new Set([path]);
    for (const one of reached)
      if ((one === path || /(^|\/)index\.\w+$/.test(one)) && STAR_EXPORT.test(this.project.readText(one) ?? ''))
        for (const next of this.#listStarPaths(one)) if (next) reached.add(next);
    return reached;
  });

  /** Lists the files that a module's `export *` statements lead to, with undefined for one outside the project. */
  readonly #listStarPaths = memoizeByKey((path: string) => {
    const module = this.loadModule(path);
    return module?.starSpecifiers.map((specifier) => this.resolveSpecifier(module, specifier)) ?? [];
  });

  #textRulesOut(path: string, name: string): boolean {
    const text = this.project.readText(path) ?? '';
    return (
      !containsWord(text, name) && /^export /m.test(text) && !STAR_EXPORT.test(text) && !DYNAMIC_EXPORTS.test(text)
    );
  }
}

/** Returns the name that an import or export specifier takes from its module, or undefined for the whole module. */
export function getImportedName(specifier: Node): string | undefined {
  if (specifier.type === 'ImportSpecifier') return getKeyName(specifier.imported);
  if (specifier.type === 'ExportSpecifier') return getKeyName(specifier.local);
  return specifier.type === 'ImportDefaultSpecifier' ? 'default' : undefined;
}
