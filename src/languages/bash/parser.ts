import type { Parser } from '../language.js';
import { treeSitterParser } from '../tree-sitter/parser.js';
import { readImports } from './imports.js';
import { readReferences } from './references.js';
import { readSymbols } from './symbols.js';

export function loadBashParser(): Promise<Parser> {
  return treeSitterParser({
    grammar: 'bash',
    read: (root, path) => ({
      symbols: readSymbols(root),
      imports: readImports(root, path),
      references: readReferences(root),
    }),
    mending: {
      bodies: 'braces',
      start: /^(?:function\s|[\w:.-]+\s*\(\s*\)|\w+=|(?:if|for|while|case|source|export|readonly|declare)\s)/,
      container: /^(?:if|for|while|case)\s/,
      filler: ' :; ',
    },
  });
}
