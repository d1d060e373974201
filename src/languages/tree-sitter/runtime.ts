import { readFile } from 'node:fs/promises';
import type * as TreeSitter from 'web-tree-sitter';
import { distFile, loadDependency } from '../../base/package-files.js';

export type SyntaxNode = TreeSitter.Node;
export type TreeCursor = TreeSitter.TreeCursor;
export type Query = TreeSitter.Query;

export interface Grammar {
  /** Parses `text` and hands the tree to `read`. The tree is freed afterwards, so no node may be kept. */
  parse<Result>(text: string, read: (root: SyntaxNode) => Result): Result;
  query(source: string): Query;
}

let runtime: Promise<typeof TreeSitter> | undefined;

/** Loads one of the grammars that ship in dist/grammars. */
export async function loadGrammar(name: string): Promise<Grammar> {
  runtime ??= startRuntime();
  const { Language, Parser, Query } = await runtime;
  const language = await Language.load(await readFile(distFile(`grammars/tree-sitter-${name}.wasm`)));
  const parser = new Parser().setLanguage(language);
  return {
    parse(text, read) {
      const tree = parser.parse(text);
      if (!tree) throw new Error(`the ${name} parser gave no tree`);
      try {
        return read(tree.rootNode);
      } finally {
        tree.delete();
      }
    },
    query: (source) => new Query(language, source),
  };
}

async function startRuntime(): Promise<typeof TreeSitter> {
  const treeSitter = loadDependency<typeof TreeSitter>('web-tree-sitter');
  await treeSitter.Parser.init();
  return treeSitter;
}
