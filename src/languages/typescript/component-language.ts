import type { Language } from '../language.js';
import { typescript } from './index.js';
import { COMPONENT_PROBLEM_RULES } from './problems/rules.js';

/** Defines a language of single-file components. `expressionPattern` captures the code in their markup. */
export function defineComponentLanguage(id: string, expressionPattern: RegExp): Language {
  return {
    id,
    extensions: [`.${id}`],
    family: typescript.id,
    isTest: typescript.isTest,
    isPage: typescript.isPage,
    conventions: typescript.conventions,
    hasUnparsedFunctionReferences: true,
    problems: COMPONENT_PROBLEM_RULES,
    async loadParser() {
      const { parseComponent } = await import('./parser/component.js');
      return (text) => parseComponent(text, expressionPattern);
    },
    resolvesByPathsAlone: true,
    loadResolver: typescript.loadResolver,
  };
}
