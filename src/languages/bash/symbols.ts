import type { CodeSymbol } from '../facts.js';
import { collectSymbols, type FoundSymbol, longValue, signatureOf, symbolOf } from '../tree-sitter/declarations.js';
import type { SyntaxNode } from '../tree-sitter/syntax-node.js';

const docPattern = /^(?!#\s*shellcheck\b)/;

export function readSymbols(root: SyntaxNode): CodeSymbol[] {
  const declared = new Set<string>();
  return collectSymbols(root, (node, parent) => {
    if (node.type === 'function_definition') return [readFunction(node)];
    if (node.type !== 'variable_assignment') return undefined;
    const name = node.child('variable_name');
    if (parent || !name || declared.has(name.text) || isForOneCommand(node)) return [];
    declared.add(name.text);
    return [readVariable(node, name.text)];
  });
}

function readFunction(node: SyntaxNode): FoundSymbol {
  const body = node.field('body');
  const name = node.field('name')?.text ?? '';
  return { symbol: symbolOf(node, { name, kind: 'function', body, exported: true, docPattern }), members: body };
}

function readVariable(assignment: SyntaxNode, name: string): FoundSymbol {
  const command = assignment.parent?.type === 'declaration_command' ? assignment.parent : undefined;
  const keyword = /^\w+\s+(?:-\w+\s+)*/.exec(command?.text ?? '')?.[0] ?? '';
  const symbol = symbolOf(command ?? assignment, {
    name,
    kind: /^readonly|-\w*r/.test(keyword) ? 'constant' : 'variable',
    signature: keyword + signatureOf(assignment, longValue(assignment.field('value'))),
    exported: true,
    docPattern,
  });
  return { symbol };
}

/** As in `LANG=C sort`. The grammar also joins assignments to a command on a later line. */
function isForOneCommand({ parent, source, end }: SyntaxNode): boolean {
  if (parent?.type !== 'command') return false;
  return !/(?<!\\)\n/.test(source.text.slice(end, parent.field('name')?.start ?? end));
}
