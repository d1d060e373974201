import { isWithin } from '../../base/paths.js';
import { leavesRoot } from '../relative-path.js';
import type { CargoPackage } from './cargo.js';
import type { Module, ModuleTree } from './module-tree.js';
import { mayBeModule } from './provided.js';

/** The modules that a name stands for. With none, it is not a module that the repository has. */
export type Named = Module[] | 'external';

/** The last modules on a path, and the segments after them. */
export type Destination = { modules: Module[]; rest: string[] } | 'external';

const BUILT_IN_CRATES = ['std', 'core', 'alloc', 'proc_macro', 'test'];
const LONGEST_ALIAS_CHAIN = 32;

/** Follows paths through the module tree, and through the `use` items that rename or pass on modules. */
export class PathFinder {
  private readonly known = new Map<Module, Map<string, Named>>();
  private readonly following = new Set<object>();
  private readonly globs = new Map<Module, Module[]>();

  constructor(
    private readonly tree: ModuleTree,
    private readonly packages: ReadonlyMap<string, CargoPackage>,
  ) {}

  /** `modules` is empty when not even the first segment is known. */
  follow(from: Module, path: string): Destination {
    const [first = '', ...rest] = path.replace(/^::/, '').split('::');
    let named = path.startsWith('::') ? this.global(from, first) : this.start(from, first);
    for (const [index, segment] of rest.entries()) {
      if (named === 'external') break;
      const next = merged(named.map((module) => this.member(module, segment)));
      if (next.length === 0) return { modules: named, rest: rest.slice(index) };
      named = next;
    }
    return named === 'external' ? named : { modules: named, rest: [] };
  }

  crate(from: Module, name: string): Named {
    const own = this.tree.packageOf(from.file);
    if (name === 'self') return [rootOf(from)];
    for (const [key, { folder, renamed }] of own?.dependencies ?? []) {
      const library = folder === undefined ? undefined : this.packages.get(folder)?.library;
      // A library may drop the dash of its package's name, as `md-5` does.
      if ((library && !renamed ? library.name : key) !== name && key.replaceAll('_', '') !== name) continue;
      return folder === undefined || leavesRoot(folder) ? 'external' : this.modulesOf(library?.path);
    }
    if (own?.library?.name === name) return this.modulesOf(own.library.path);
    return BUILT_IN_CRATES.includes(name) ? 'external' : [];
  }

  private start(from: Module, name: string): Named {
    if (name === 'crate') return this.crateRoot(from);
    const declared = this.declared(from, name);
    if (declared.length > 0) return declared;
    const global = this.global(from, name);
    return global.length > 0 ? global : this.member(from, name);
  }

  private global(from: Module, name: string): Named {
    const root = rootOf(from);
    const linked = root.aliases.find((alias) => alias.item === 'crate' && alias.name === name);
    const crate = this.crate(from, linked?.target ?? name);
    if (crate.length > 0 || !this.tree.packageOf(from.file)?.usesStartAtRoot) return crate;
    return this.declared(root, name);
  }

  private crateRoot(from: Module): Module[] {
    const root = rootOf(from);
    if (!root.isStray) return [root];
    const own = this.tree.packageOf(from.file);
    const main = own?.library?.path ?? own?.targets.keys().next().value;
    return main && isWithin(main.slice(0, main.lastIndexOf('/')), from.file) ? this.modulesOf(main) : [];
  }

  /** A name of the module's own, or one that a glob brings in. */
  private member(module: Module, name: string): Named {
    if (!mayBeModule(name)) return [];
    const seen = new Set([module]);
    for (const candidate of seen) {
      const declared = this.declared(candidate, name);
      if (declared.length > 0) return declared;
      for (const source of this.globsOf(candidate)) seen.add(source);
    }
    return [];
  }

  private declared(module: Module, name: string): Named {
    if (name === 'self') return [module];
    if (name === 'super') return module.parent ? [module.parent] : [];
    const named = module.children.get(name) ?? this.known.get(module)?.get(name);
    if (named) return named;
    const aliased = merged(
      module.aliases.filter((alias) => alias.name === name).map((alias) => this.target(module, alias)),
    );
    // An answer that was cut short to break a circle holds only for the question that met the circle.
    if (this.following.size === 0) this.known.set(module, (this.known.get(module) ?? new Map()).set(name, aliased));
    return aliased;
  }

  private globsOf(module: Module): Module[] {
    if (!this.globs.has(module)) {
      const sources: Module[] = [];
      this.globs.set(module, sources);
      for (const glob of module.aliases.filter((alias) => alias.name === '*')) {
        const named = this.target(module, glob);
        if (named !== 'external') sources.push(...named);
      }
    }
    return this.globs.get(module) ?? [];
  }

  private target(module: Module, alias: Module['aliases'][number]): Named {
    if (alias.item === 'crate') return this.crate(module, alias.target);
    if (this.following.has(alias) || this.following.size > LONGEST_ALIAS_CHAIN) return [];
    this.following.add(alias);
    const destination = this.follow(module, alias.target);
    this.following.delete(alias);
    if (destination === 'external') return destination;
    return destination.rest.length === 0 ? destination.modules : [];
  }

  private modulesOf(file: string | undefined): Module[] {
    const module = file === undefined ? undefined : this.tree.moduleOf(file);
    return module ? [module] : [];
  }
}

function merged(alternatives: Named[]): Named {
  const modules = [...new Set(alternatives.flatMap((named) => (named === 'external' ? [] : named)))];
  return modules.length === 0 && alternatives.includes('external') ? 'external' : modules;
}

function rootOf(module: Module): Module {
  let root = module;
  while (root.parent) root = root.parent;
  return root;
}
