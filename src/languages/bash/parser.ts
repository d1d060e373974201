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
    variants: (text) => [simplified(text)],
    mending: {
      bodies: 'braces',
      start: /^(?:function\s|[\w:.-]+\s*\(\s*\)|\w+=|(?:if|for|while|case|source|export|readonly|declare)\s)/,
      container: /^(?:if|for|while|case)\s/,
      filler: ' :; ',
    },
  });
}

/** The grammar rejects some valid arithmetic, tests and substrings. None of them can declare or source anything. */
function simplified(text: string): string {
  return text
    .replace(/\(\((?:[^()\n]|\([^()\n]*\))*\)\)/g, '((0))')
    .replace(/\[\[ [^\n]{1,200}? \]\]/g, '[[ x ]]')
    .replace(/\$\{(\w+):[$\d][^{}\n]*\}/g, '$${$1}')
    .replace(/\bfor (\w+) do\b/g, 'for $1; do');
}
