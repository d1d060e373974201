import { posix } from 'node:path';
import { extensionOf, folderOf } from '../../base/paths.js';
import type { ImportGraph } from '../../graph/import-graph.js';
import type { CodeIndex } from '../../store/code-index.js';
import type { FileFacts } from '../../store/records.js';
import { titleOf } from '../../store/text/terms.js';
import type { AffectedNames } from './affected-names.js';

export interface Dependent {
  path: string;
  /** What it uses of the changed file. Empty when it imports the file as a whole. */
  names: string[];
}

/** Finds who uses a changed file. It remembers the facts that it reads, as changed files share dependents. */
export class DependentFinder {
  readonly #facts = new Map<string, FileFacts | undefined>();

  constructor(
    private readonly index: CodeIndex,
    private readonly graph: ImportGraph,
  ) {}

  /** The files that use an affected name of `path`. A file that only passes the name on is looked through. */
  usersOf(path: string, affected: AffectedNames): Dependent[] {
    const users = new Map<string, Dependent>();
    const offers = new Map([[path, affected === 'all' ? this.#namesOfferedBy(path) : affected]]);
    for (const [source, names] of offers) {
      for (const importer of this.graph.importersOf(source)) {
        const { used, passedOn, opaque } = this.#takenBy(importer, source, names);
        if (passedOn.size > 0 && !offers.has(importer)) offers.set(importer, passedOn);
        const feelsAnything = source === path && (affected === 'all' || opaque);
        if (importer !== path && !users.has(importer) && (used.length > 0 || feelsAnything))
          users.set(importer, { path: importer, names: used });
      }
    }
    return [...users.values()];
  }

  /** The files with an import that no longer resolves, and that by its text meant `gone`. */
  strandedBy(gone: string): string[] {
    const title = titleOf(gone);
    const place = withoutEnding(gone);
    const meansGone = (from: string, specifier: string): boolean => {
      if (!specifier.includes(title) && !/^[./]+$/.test(specifier)) return false;
      if (/^\.\.?(\/|$)/.test(specifier)) return withoutEnding(posix.join(folderOf(from), specifier)) === place;
      return specifier
        .split(/[/.:\\]+/)
        .slice(-2)
        .includes(title);
    };
    return this.graph
      .files()
      .filter(({ path, unresolved }) => unresolved.some((specifier) => meansGone(path, specifier)))
      .map(({ path }) => path);
  }

  /** `opaque` is an import that binds no name, so that nothing tells what it is for. */
  #takenBy(
    importer: string,
    source: string,
    names: ReadonlySet<string>,
  ): { used: string[]; passedOn: Set<string>; opaque: boolean } {
    const facts = this.#factsOf(importer);
    const imports = (facts?.imports ?? []).filter((_, at) => {
      const resolution = facts?.resolutions[at];
      return resolution?.status === 'resolved' && resolution.paths.includes(source);
    });
    const mentioned = new Set(facts?.references.map(({ name }) => name));
    const used = new Set<string>();
    const passedOn = new Set<string>();
    for (const { bindings, reexport } of imports) {
      for (const { imported, local } of bindings) {
        const taken = imported === '*' ? [...names] : names.has(imported) ? [imported] : [];
        const isOffered = reexport || facts?.exports?.some((offer) => offer.local === local);
        for (const name of taken) {
          if (isOffered) passedOn.add(local === '*' ? name : local);
          if (name === 'default' ? !reexport && local !== '*' : mentioned.has(name) || (imported !== '*' && !reexport))
            used.add(name === 'default' ? local : name);
        }
      }
    }
    // The members of a type are used without being imported.
    if (used.size > 0) for (const name of names) if (mentioned.has(name)) used.add(name);
    return { used: [...used], passedOn, opaque: imports.some(({ bindings }) => bindings.length === 0) };
  }

  #namesOfferedBy(path: string): Set<string> {
    const facts = this.#factsOf(path);
    return new Set((facts?.exports ?? facts?.symbols ?? []).map(({ name }) => name));
  }

  #factsOf(path: string): FileFacts | undefined {
    if (!this.#facts.has(path)) this.#facts.set(path, this.index.facts(path));
    return this.#facts.get(path);
  }
}

/** `src/cart` for `src/cart.ts` and for `src/cart/index.js`. */
function withoutEnding(path: string): string {
  return path.slice(0, path.length - extensionOf(path).length).replace(/\/(index)?$/, '');
}
