import type { Import } from '../../facts.js';
import { toNameSet } from '../../problems/lookup.js';
import type { ProblemRules } from '../../problems/rules.js';
import { PYTHON_STANDARD_LIBRARY } from '../standard-library.js';
import { DYNAMIC_NAMES, PYTHON_BUILTINS } from './builtins.js';

export const PYTHON_PROBLEM_RULES: ProblemRules = {
  loadChecker: async () => (await import('../../problems/checkers.js')).loadPythonChecker(),
  removedSymbols: {
    builtinNames: PYTHON_BUILTINS,
    builtinMembers: toNameSet('_asdict _replace _make count index'),
    dynamicNames: DYNAMIC_NAMES,
    dynamicMembers: /\b(__getattr(ibute)?__|setattr\(|metaclass=)/,
    stubFile: /\.pyi$/,
    requiresImport: () => true,
  },
  syntax: {},
  importPaths: { toPath: toModulePath, isStandardModule: (name) => PYTHON_STANDARD_LIBRARY.has(name) },
};

/** Turns `..shop.cart` into `./../shop/cart`, and `shop.cart` into `/src/shop/cart` for a file in `src/shop`. */
function toModulePath({ specifier }: Import, from: string): string {
  const [, dots = '', rest = ''] = /^(\.*)(.*)/.exec(specifier) ?? [];
  const path = rest.replaceAll('.', '/');
  if (dots) return `./${'../'.repeat(dots.length - 1)}${path}`;
  const packageOffset = `/${from}`.lastIndexOf(`/${rest.split('.')[0]}/`);
  return packageOffset === -1 ? path : `/${from.slice(0, packageOffset)}${path}`;
}
