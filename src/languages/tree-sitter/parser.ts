import type { Facts } from '../facts.js';
import type { Parser } from '../language.js';
import { loadGrammar } from './runtime.js';
import type { SyntaxNode } from './syntax-node.js';

export interface TreeSitterLanguage {
  grammar: string;
  read(root: SyntaxNode, path: string): Facts;
}

/** A parser that reads facts from the grammar's tree, and marks them `partial` when the text has errors. */
export async function treeSitterParser(language: TreeSitterLanguage): Promise<Parser> {
  const grammar = await loadGrammar(language.grammar);
  return (text, path) => {
    const root = grammar.parse(text);
    const facts = language.read(root, path);
    return root.source.hasError ? { ...facts, partial: true } : facts;
  };
}
