import { groupBy } from '../../base/collections.js';
import { memoizeByKey } from '../../base/memoize.js';
import { FIXTURE_RECEIVER, type Reference } from '../../languages/facts.js';
import { getImportGraph } from '../queries.js';
import { isTestFunction } from '../runnable-tests.js';
import { type Declaration, isType } from './declaration.js';
import { findFixture, type VisibleFixtures } from './fixture-resolver.js';
import type { NameResolver } from './name-resolver.js';
import type { SourceFile } from './source-file.js';

/** A test or class that gets a fixture without naming it. */
interface IndirectFixtureUse {
  user: Declaration;
  /** The fixture or inherited test that requests it. */
  via?: Declaration;
}

/**
 * Finds the uses of a pytest fixture that no request resolves to. The fixture may be `autouse`, or override one for
 * some tests only: pytest looks up every request from the test, including those of outer fixtures and inherited tests.
 */
export function findIndirectFixtureUses(resolver: NameResolver, target: Declaration): IndirectFixtureUse[] {
  const { fixtures, hierarchy } = resolver;
  const requests = new FixtureRequests(resolver, target);
  const listAutouse = memoizeByKey((visible: VisibleFixtures): Declaration[] => {
    const names = visible.flatMap((table) => [...table].filter(([, { symbol }]) => symbol.fixture?.autouse));
    return names.flatMap(([name]) => findFixture(visible, name) ?? []);
  });

  return listFilesThatMaySee(resolver, target).flatMap((file) =>
    file.declarations.flatMap((user): IndirectFixtureUse[] => {
      const isTest = isTestFunction(user.symbol);
      const bases = isType(user) ? hierarchy.listSelfAndAncestors(user).slice(1) : [];
      const inheritedTests = bases.flatMap(({ children }) => children.filter(({ symbol }) => isTestFunction(symbol)));
      if (!isTest && inheritedTests.length === 0) return [];
      const visible = fixtures.getVisibleFixtures(file, user);
      const autouse = listAutouse(visible);
      if (autouse.includes(target)) return [{ user }];
      const marked = [user, user.parent, undefined].flatMap((scope) => requests.resolveAll(file, scope, visible));
      const via = requests.findOverriddenRequester([...inheritedTests, ...autouse, ...marked], visible);
      return via ? [{ user, via }] : [];
    }),
  );
}

/** Lists a fixture's file and the files that import it, directly or not. These include the tests below a conftest.py. */
function listFilesThatMaySee({ catalog }: NameResolver, { path }: Declaration): SourceFile[] {
  return catalog.getFilesInFamily('python', getImportGraph(catalog.index).findTransitiveImporters([path]));
}

/** Follows the requests of tests and fixtures in search of one fixture. */
class FixtureRequests {
  constructor(
    private readonly resolver: NameResolver,
    private readonly target: Declaration,
  ) {}

  /** Resolves the requests of a function, of a class's marks, or without a `requester`, of the module's marks. */
  resolveAll(file: SourceFile, requester: Declaration | undefined, visible: VisibleFixtures): Declaration[] {
    const requests = this.#groupByRequester(file).get(requester?.key ?? '') ?? [];
    return requests.flatMap(({ name }) => findFixture(visible, name, requester) ?? []);
  }

  /** Finds a function, among `start` and all that it requests, that gets the target only because of `visible`. */
  findOverriddenRequester(start: readonly Declaration[], visible: VisibleFixtures): Declaration | undefined {
    const { catalog, fixtures } = this.resolver;
    const reached = new Set(start);
    for (const requester of reached) {
      const file = catalog.getDeclaringFile(requester);
      const requested = this.resolveAll(file, requester, visible);
      for (const fixture of requested) reached.add(fixture);
      if (!requested.includes(this.target)) continue;
      const byDefault = this.resolveAll(file, requester, fixtures.getVisibleFixtures(file, requester));
      if (!byDefault.includes(this.target)) return requester;
    }
    return undefined;
  }

  readonly #groupByRequester = memoizeByKey((file: SourceFile): Map<string, Reference[]> => {
    const requests = file.facts.references.filter(({ receiver }) => receiver === FIXTURE_RECEIVER);
    return groupBy(requests, ({ line }) => {
      const declaration = file.findDeclarationAtLine(line);
      return (declaration?.symbol.name === 'pytestmark' ? declaration.parent : declaration)?.key ?? '';
    });
  });
}
