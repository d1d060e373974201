import type { Language } from '../language.js';
import { APPLICATION_STARTERS, isDeclarationFile, isScriptConfig, isScriptPage, isScriptTest } from './conventions.js';
import { SCRIPT_PROBLEM_RULES } from './problems/rules.js';

/** The definition of TypeScript. JavaScript, MDX and the component languages share its resolver. */
export const typescript: Language = {
  id: 'typescript',
  extensions: ['.ts', '.tsx', '.mts', '.cts'],
  interpreters: ['ts-node', 'tsx', 'deno', 'bun'],
  isTest: isScriptTest,
  isConfig: isScriptConfig,
  isUsedWithoutImport: isDeclarationFile,
  applicationStarters: APPLICATION_STARTERS,
  isPage: isScriptPage,
  conventions: { chainedConstructors: true, structural: 'loose' },
  problems: SCRIPT_PROBLEM_RULES,
  loadParser: async () => (await import('./parser/parse.js')).parseScript,
  loadExcerptParser: async () => (await import('./parser/parse.js')).parseScriptExcerpt,
  resolvesByPathsAlone: true,
  preloadResolver: async () => void (await import('./resolver/compiler.js')).loadCompiler(),
  loadResolver: async () => (await import('./resolver/resolver.js')).createTypeScriptResolver,
};
