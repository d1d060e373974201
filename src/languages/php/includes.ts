import { posix } from 'node:path';
import type { Import } from '../facts.js';
import { oneLine } from '../signature.js';
import type { SyntaxNode } from '../tree-sitter/syntax-node.js';
import { FUNCTIONS } from './references.js';

/** Stands for the file's own folder while a path is worked out. */
const HERE = '\0';
const DEEPEST_EXPRESSION = 32;

/** A `require` or `include`. Its specifier starts with a dot when the path is built on `__DIR__`. */
export function readInclude(node: SyntaxNode): Import {
  const [expression] = node.children;
  const path = pathOf(expression, 0);
  const anchored = path?.startsWith(`${HERE}/`)
    ? `./${posix.normalize(`.${path.slice(1)}`)}`.replace(/^\.\/(?=\.\.\/)/, '')
    : path;
  const isKnown = anchored !== undefined && !anchored.includes(HERE);
  return {
    specifier: isKnown ? anchored : oneLine(expression?.text ?? '').slice(0, 200),
    kind: node.ancestor(...FUNCTIONS) ? 'dynamic' : 'value',
    line: node.startLine,
    bindings: [{ imported: '*', local: '*' }],
    form: 'file',
    ...(!isKnown && { computed: true }),
  };
}

function pathOf(node: SyntaxNode | undefined, depth: number): string | undefined {
  if (!node || depth > DEEPEST_EXPRESSION) return undefined;
  const inner = (child: SyntaxNode | undefined): string | undefined => pathOf(child, depth + 1);
  switch (node.type) {
    case 'string':
    case 'encapsed_string':
      return node.children.every(({ type }) => type === 'string_content' || type === 'escape_sequence')
        ? node.text.slice(1, -1).replace(/\\+/g, '/')
        : undefined;
    case 'parenthesized_expression':
    case 'argument':
    case 'qualified_name':
      return inner(node.children.at(-1));
    case 'name':
      if (node.text === '__FILE__') return `${HERE}/file`;
      return node.text === '__DIR__' ? HERE : node.text === 'DIRECTORY_SEPARATOR' ? '/' : undefined;
    case 'binary_expression': {
      const [left, right] = [inner(node.field('left')), inner(node.field('right'))];
      return node.token('.') && left !== undefined && right !== undefined ? left + right : undefined;
    }
    case 'function_call_expression': {
      const [first, levels] = node.field('arguments')?.children ?? [];
      const [callee, path] = [node.field('function')?.text.replace(/^\\/, ''), inner(first)];
      if (callee === 'realpath') return path;
      const isDirname = callee === 'dirname' && path !== undefined && /^\d\d?$/.test(levels?.text ?? '1');
      return isDirname ? path + '/..'.repeat(Number(levels?.text ?? 1)) : undefined;
    }
    default:
      return undefined;
  }
}
