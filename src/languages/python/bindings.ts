import type { Local } from '../tree-sitter/reference-rules.js';
import type { SyntaxNode } from '../tree-sitter/syntax-node.js';

const GROUPS = [
  'pattern_list',
  'tuple_pattern',
  'list_pattern',
  'list_splat_pattern',
  'dictionary_splat_pattern',
  'as_pattern_target',
  'tuple',
  'list',
];

/** The single names, attributes and subscripts that the target of an assignment unpacks into. */
export function targetsOf(target: SyntaxNode | undefined): SyntaxNode[] {
  if (!target) return [];
  if (!GROUPS.includes(target.type)) return [target];
  const targets: SyntaxNode[] = [];
  target.walk((node) => {
    if (!GROUPS.includes(node.type)) targets.push(node);
    return GROUPS.includes(node.type);
  });
  return targets;
}

export function namesIn(target: SyntaxNode | undefined): SyntaxNode[] {
  return targetsOf(target).filter((node) => node.type === 'identifier');
}

export function parametersOf(parameters: SyntaxNode | undefined): Local[] {
  return (parameters?.children ?? []).flatMap((parameter) => {
    const target = parameter.type === 'typed_parameter' ? parameter.children[0] : parameter.field('name');
    const type = target?.type === 'identifier' ? parameter.field('type') : undefined;
    return namesIn(target ?? parameter).map((name) => ({ name, type }));
  });
}
