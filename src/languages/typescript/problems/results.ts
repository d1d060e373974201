// Finds the shape of what a call returns.
import type { Node } from 'oxc-parser';
import { getOnly } from '../../problems/lookup.js';
import { getKeyName, isFunctionExpression } from '../parser/nodes.js';
import { getModule, type NodeOfType, walkNodes } from './module.js';
import type { ShapeLookup } from './shape.js';
import {
  createStandardShape,
  getContent,
  isStandardShape,
  isTyped,
  lacksMember,
  type Shape,
  type Signature,
} from './shape.js';
import { selectSignature } from './signatures.js';

/** The returned expressions whose type cannot depend on a check earlier in the function. */
const FIXED_RESULT = /^(New|Object|TSAs)Expression$/;
/** Matches a callback that may narrow the elements which it accepts. */
const MAY_NARROW = /\b(instanceof|in|is)\b|[\w$>]\(/;

export function findCallResult(call: NodeOfType<'CallExpression'>, shapes: ShapeLookup): Shape | undefined {
  const { callee } = call;
  const receiver = callee.type === 'MemberExpression' ? shapes.fromExpression(callee.object) : undefined;
  if (callee.type === 'MemberExpression' && receiver?.kind === 'standard')
    return findStandardResult(receiver, getKeyName(callee.property, callee.computed) ?? '', call.arguments[0]);
  const signature =
    callee.type === 'Super' ? undefined : selectSignature(call, shapes.fromExpression(callee), shapes.names);
  return signature && findResult(signature, shapes);
}

/** Returns the shape that a function returns: its written type, or else that of its only `return`. */
export function findResult(signature: Signature, shapes: ShapeLookup): Shape | undefined {
  if (signature.returnType) return shapes.fromType(signature.returnType);
  if (!('body' in signature) || !isTyped(signature) || ('generator' in signature && signature.generator))
    return undefined;
  const infer = (): Shape | undefined => {
    const value = getOnly(listReturnedValues(signature.body as Node | null));
    return value && FIXED_RESULT.test(value.type) ? shapes.fromExpression(value) : undefined;
  };
  return 'async' in signature && signature.async ? createStandardShape('Promise', () => toAwaited(infer())) : infer();
}

/** Returns the shape that `await` makes of a value. Any object may be a promise of another kind. */
export function toAwaited(shape: Shape | undefined): Shape | undefined {
  if (shape?.kind === 'object') return lacksMember(shape, 'then') ? shape : undefined;
  return isStandardShape(shape, 'Promise')
    ? toAwaited(shape.getContent?.())
    : shape?.kind === 'union'
      ? undefined
      : shape;
}

function findStandardResult(receiver: Shape, method: string, argument: Node | undefined): Shape | undefined {
  if (method === 'get') return getContent(receiver, 'Map');
  if (!isStandardShape(receiver, 'Array')) return undefined;
  if (/^(at|pop|shift)$/.test(method)) return receiver.getContent?.();
  if (/^(slice|sort|toSorted|reverse|toReversed)$/.test(method)) return receiver;
  if (!argument || !isFunctionExpression(argument) || !/^(filter|find|findLast)$/.test(method)) return undefined;
  if (MAY_NARROW.test(getModule(argument).text.slice(argument.start, argument.end))) return undefined;
  return method === 'filter' ? receiver : receiver.getContent?.();
}

function listReturnedValues(body: Node | null): (Node | null)[] {
  if (body?.type !== 'BlockStatement') return [body];
  const values: (Node | null)[] = [];
  walkNodes(body, (node) => {
    if (node.type === 'ReturnStatement') values.push(node.argument);
    return !/Function|Expression$|^Class/.test(node.type);
  });
  return values;
}
