// Finds the checks that can give a value more members than its declared type has.
import type { Node } from 'oxc-parser';
import { getNameChain, isFunctionExpression, unwrapExpression } from '../parser/nodes.js';
import { findInScopes, getModule, walkNodes } from './module.js';
import type { ShapeLookup } from './shape.js';

const TEST_POSITION =
  /^(If|While|DoWhile|For)Statement$|^(Conditional|Logical|Unary|Binary)Expression$|^(VariableDeclarator|SwitchCase)$/;

/** Whether `instanceof`, `in`, `typeof`, a type guard or an assertion in the file may narrow a value, or one that it came from. */
export function mayBeNarrowed(value: Node, shapes: ShapeLookup): boolean {
  const chains = listSourceChains(value, new Set());
  const isRelated = (node: Node): boolean => chains.includes(getChain(node) ?? '');
  let isNarrowed = false;
  walkNodes(getOutermostStatement(value), (node) => {
    if (node.type === 'BinaryExpression')
      isNarrowed ||=
        (node.operator === 'instanceof' && isRelated(node.left)) || (node.operator === 'in' && isRelated(node.right));
    else if (node.type === 'UnaryExpression') isNarrowed ||= node.operator === 'typeof' && isRelated(node.argument);
    else if (node.type === 'CallExpression') {
      const subjects =
        node.callee.type === 'MemberExpression' ? [node.callee.object, ...node.arguments] : node.arguments;
      isNarrowed ||= node.callee !== value.parent && subjects.some(isRelated) && mayBeTypeGuard(node, shapes);
    }
  });
  return isNarrowed;
}

/** Returns the function or statement in which a check can affect a node. */
function getOutermostStatement(node: Node): Node {
  let outermost: Node = getModule(node).program;
  for (let above = node.parent; above; above = above.parent) if ('params' in above) outermost = above;
  // A callback sees the checks around its call.
  if (outermost.parent?.type === 'CallExpression') while (outermost.parent?.parent) outermost = outermost.parent;
  return outermost;
}

function mayBeTypeGuard(call: Node & { type: 'CallExpression' }, shapes: ShapeLookup): boolean {
  const callee = shapes.fromExpression(call.callee);
  const returnTypes = callee?.kind === 'function' ? callee.signatures.map(({ returnType }) => returnType) : [];
  const written = returnTypes.flatMap((type) => (type?.type === 'TSTypeAnnotation' ? type.typeAnnotation.type : []));
  if (written.length > 0 && written.length === returnTypes.length) return written.includes('TSTypePredicate');
  const { type } = (call.parent?.type === 'ChainExpression' ? call.parent.parent : call.parent) ?? call;
  if (type !== 'ExpressionStatement') return TEST_POSITION.test(type);
  return (
    returnTypes.length === 0 &&
    /assert|invariant|ensure|expect|check|valid|verify|^ok$/i.test(getChain(call.callee) ?? '')
  );
}

/** Lists a value's dotted name and its prefixes, and those of the expression that its variable was set from. */
function listSourceChains(value: Node, seen: Set<Node>): string[] {
  const node = unwrapExpression(value);
  if (seen.has(node)) return [];
  seen.add(node);
  const chain = getChain(node) ?? [];
  if (node.type === 'MemberExpression') return [chain, listSourceChains(node.object, seen)].flat();
  if (node.type === 'CallExpression') return listSourceChains(node.callee, seen);
  if (node.type === 'AwaitExpression') return listSourceChains(node.argument, seen);
  if (node.type === 'LogicalExpression') return [node.left, node.right].flatMap((side) => listSourceChains(side, seen));
  const origin = node.type === 'Identifier' && findOrigin(findInScopes(node.name, node, 'value')[0]);
  return [chain, origin ? listSourceChains(origin, seen) : []].flat();
}

/** Returns the expression that a variable is set from, or the callee that passes a value to a callback's parameter. */
function findOrigin(declaration: Node | undefined): Node | null | undefined {
  let owner = declaration?.parent;
  while (owner && /^(Property|ObjectPattern)$/.test(owner.type)) owner = owner.parent;
  if (owner && isFunctionExpression(owner))
    return owner.parent?.type === 'CallExpression' ? owner.parent.callee : undefined;
  if (owner?.type !== 'VariableDeclarator') return undefined;
  const loop = owner.parent?.parent;
  return loop?.type === 'ForOfStatement' && loop.left === owner.parent ? loop.right : owner.init;
}

function getChain(value: Node): string | undefined {
  const node = unwrapExpression(value);
  const { text } = getModule(node);
  const isReference = node.type === 'ThisExpression' || node.type === 'MemberExpression';
  return isReference ? text.slice(node.start, node.end).replace(/[\s?!]/g, '') : getNameChain(node);
}
