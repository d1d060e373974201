// How each thing is written in the context. Every block ends with an empty line.
import { extensionOf } from '../base/paths.js';
import { printable } from '../base/printable.js';
import type { CodeSymbol } from '../languages/facts.js';

export const TREE_HEADING = '// Directory Tree of project files:\n';
export const MAP_HEADING = '// Repo map: symbols with their line numbers, bodies left out\n\n';
export const GRAPH_HEADING = '## Codebase Architecture\n\n';

/** A path at the start of a line, where it must not open a fence, a heading or a comment. */
export function pathLine(path: string): string {
  return `${/^(?:[`~#<\s]|[-=]+$)/.test(path) ? './' : ''}${printable(path)}\n`;
}

/** An outline, one symbol a line. `shows` may leave symbols out; those around a shown one stay, for their names. */
export function mapRows(
  symbols: readonly CodeSymbol[],
  shows: (symbol: CodeSymbol) => boolean = () => true,
  indent: string = '  ',
): string[] {
  return symbols.flatMap((symbol) => {
    const inner = mapRows(symbol.children, shows, `${indent}  `);
    if (inner.length === 0 && !shows(symbol)) return [];
    const { startLine, endLine, signature, name } = symbol;
    const lines = endLine > startLine ? `${startLine}-${endLine}` : startLine;
    return [`${indent}${lines}: ${printable((signature || name).replaceAll('\t', ' '))}\n`, ...inner];
  });
}

export function mapBlock(path: string, rows: readonly string[], remark?: string): string {
  return `${pathLine(remark ? `${path} (${remark})` : path)}${rows.join('')}\n`;
}

export function wholeBlock(path: string, text: string): string {
  return `// Complete contents of file: ${printable(path)}\n${fenced(text, path)}\n`;
}

/** Part of a file. `what` names it, with its lines. */
export function spanBlock(path: string, what: string, text: string): string {
  return `// ${printable(`${what} of file: ${path}`)}\n${fenced(text, path)}\n`;
}

/** An identity file is prose and stands as it is, unless a fence of its own could swallow what follows. */
export function identityBlock(name: string, text: string, isLast: boolean): string {
  const body = /^\s*(```|~~~)/m.test(text) ? fenced(text, name) : `${text}\n`;
  return `## ${printable(name)}\n\n${body}\n${isLast ? '' : '---\n\n'}`;
}

function fenced(text: string, path: string): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  const hint = /^\.(\w{1,12})$/.exec(extensionOf(path))?.[1] ?? '';
  return `${fence}${hint}\n${text}${text === '' || text.endsWith('\n') ? '' : '\n'}${fence}\n`;
}
