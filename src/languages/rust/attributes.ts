import type { SyntaxNode } from '../tree-sitter/syntax-node.js';

const byParent = new WeakMap<SyntaxNode, Map<SyntaxNode, SyntaxNode[]>>();

/** The attributes written before an item, which the grammar makes its siblings. */
export function attributesOf(item: SyntaxNode): SyntaxNode[] {
  const { parent } = item;
  if (!parent) return [];
  if (!byParent.has(parent)) byParent.set(parent, groupAttributes(parent.children));
  return byParent.get(parent)?.get(item) ?? [];
}

function groupAttributes(siblings: readonly SyntaxNode[]): Map<SyntaxNode, SyntaxNode[]> {
  const groups = new Map<SyntaxNode, SyntaxNode[]>();
  let run: SyntaxNode[] = [];
  for (const sibling of siblings) {
    if (sibling.type === 'attribute_item') {
      run.push(sibling);
    } else if (run.length > 0) {
      groups.set(sibling, run);
      run = [];
    }
  }
  return groups;
}
