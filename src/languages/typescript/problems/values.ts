// Checks the arguments of calls, and the values and components whose expected type is written down.
import type { Node } from 'oxc-parser';
import { pluralize } from '../../../base/format.js';
import { checkArity, describeMissingMember, describeMissingValue, type Fault } from '../../problems/diagnostics.js';
import { getOnly, toNameSet } from '../../problems/lookup.js';
import { getKeyName, getNameChain, getStringValue, isFunctionExpression } from '../parser/nodes.js';
import { findComponent, findExpectedShape, selectOptions } from './expected-shapes.js';
import { getOwnMembers, type Part } from './members.js';
import { getModule, type NodeOfType } from './module.js';
import { mayBeNarrowed } from './narrowing.js';
import {
  isStandardShape,
  isTyped,
  isTypedShape,
  lacksMember,
  listMemberNames,
  listOptions,
  listRequiredMembers,
  type ObjectShape,
  type Shape,
} from './shape.js';
import type { ShapeFinder } from './shape-finder.js';
import { type Call, getArity, getTypeArity, hasSpread, listSignatures } from './signatures.js';

/** A fault, and the node to report it at. */
export type NodeFault = Fault & { node: Node };

/** The attributes that a framework or a styling library accepts on every component. */
const FRAMEWORK_ATTRIBUTES = toNameSet('children css key ref sx tw');
/** Matches a string that can be shown as a name. Any other may be data, and its file has not passed the secrets gate. */
const NAME_LIKE = /^[A-Za-z][A-Za-z_.:/ -]{0,40}\d{0,3}$/;

export function placeFaults(node: Node, faults: Fault | readonly Fault[]): NodeFault[] {
  return [faults].flat().map((fault) => ({ ...fault, node }));
}

/** Drops the faults if the code may have narrowed `value` to another type than its declared one. */
export function unlessNarrowed(faults: NodeFault[], value: Node, shapes: ShapeFinder): NodeFault[] {
  return faults.length > 0 && mayBeNarrowed(value, shapes) ? [] : faults;
}

/** Checks that the callee is a function, the numbers of arguments and type arguments, and then each argument. */
export function checkCall(call: Call, shapes: ShapeFinder): NodeFault[] {
  const { callee } = call;
  const shape = shapes.fromExpression(callee);
  const name =
    (callee.type === 'MemberExpression' ? getKeyName(callee.property) : getKeyName(callee)) ??
    (callee.type === 'Super' ? 'super' : 'the function');

  if (shape?.kind === 'standard' && call.type === 'CallExpression')
    return unlessNarrowed(
      placeFaults(call, { kind: 'arguments', name, text: `${name} is not a function` }),
      callee,
      shapes,
    );
  const signatures = listSignatures(call, shape);
  if (!signatures?.every(isTyped) || hasSpread(call)) return [];
  const arities = signatures.length > 0 ? signatures.map((one) => getArity(one, shapes.names)) : [{ min: 0, max: 0 }];
  const faults = checkArity(name, arities, call.arguments.length);
  if (call.type === 'CallExpression' && call.typeArguments) {
    const typeArities = signatures.map(({ typeParameters }) => getTypeArity(typeParameters));
    faults.push(...checkArity(name, typeArities, call.typeArguments.params.length, 'type argument'));
  }
  const placed =
    faults.length > 0 ? placeFaults(call, faults) : call.arguments.flatMap((one) => checkValue(one, shapes));
  return unlessNarrowed(placed, callee, shapes);
}

/** Checks a value against the type that its place asks for, and likewise the values inside it. */
export function checkValue(value: Node | null | undefined, shapes: ShapeFinder): NodeFault[] {
  if (!value) return [];
  const checkAll = (values: readonly (Node | null)[]): NodeFault[] => values.flatMap((one) => checkValue(one, shapes));
  if (value.type === 'ArrayExpression') return checkAll(value.elements);
  if (value.type === 'ConditionalExpression') return checkAll([value.consequent, value.alternate]);
  if (value.type === 'JSXExpressionContainer') return checkValue(value.expression, shapes);
  const expected = findExpectedShape(value, shapes);
  if (!expected) return [];
  if (value.type === 'ObjectExpression') {
    const values = value.properties.flatMap((one) => (one.type === 'Property' ? one.value : []));
    return [...checkObjectLiteral(value, selectOptions(expected, 'object')), ...checkAll(values)];
  }
  if (expected.kind !== 'function')
    return [...checkString(value, expected), ...checkRequiredMembers(value, expected, shapes)];
  const name =
    isFunctionExpression(value) && value.parent?.type === 'Property'
      ? getKeyName(value.parent.key)
      : getNameChain(value);
  const faults = checkParameterCount(name ?? 'the function', shapes.fromExpression(value), expected, shapes);
  return placeFaults(value, faults);
}

/** Checks that a function needs no more arguments than the type that it stands in for passes. */
export function checkParameterCount(
  name: string,
  actual: Shape | undefined,
  expected: Shape | undefined,
  { names }: ShapeFinder,
): Fault[] {
  const [own, contract] = [actual, expected].map((one) =>
    one?.kind === 'function' ? getOnly(one.signatures) : undefined,
  );
  if (!own || !contract || !isTyped(own) || !isTyped(contract)) return [];
  const [{ min }, { max }] = [getArity(own, names), getArity(contract, names)];
  const text = `${name} needs ${pluralize(min, 'argument')}, but its callers pass at most ${max}`;
  return min > max ? [{ kind: 'arguments', name, text }] : [];
}

/** Checks that a string literal is one of those that a type lists. */
export function checkString(value: Node, expected: Shape | undefined): NodeFault[] {
  const name = getStringValue(value);
  if (!expected || expected.kind === 'function' || name === undefined || !NAME_LIKE.test(name)) return [];
  const options = listOptions(expected);
  const strings = options.filter((one) => isStandardShape(one, 'String'));
  if (strings.length === 0 || options.some(({ kind }) => kind === 'object')) return [];
  if (strings.some(({ literals }) => literals?.includes(name) ?? true)) return [];
  const owner = /^(String|the object)$/.test(expected.name) ? 'the allowed values' : `the values of ${expected.name}`;
  return placeFaults(value, { kind: 'undefined name', name, text: `'${name}' is not one of ${owner}` });
}

/** Checks that an object literal has the required members of its type, and no others. */
function checkObjectLiteral(literal: Node, expected: Shape | undefined): NodeFault[] {
  if (!isWrittenType(expected)) return [];
  const given = getOwnMembers({ node: literal });
  // A type without members accepts any object.
  const keys = listMemberNames(expected).length > 0 ? [...given.byName] : [];
  const unknown = keys.flatMap(([name, [property]]) =>
    property?.type === 'Property' && lacksMember(expected, name)
      ? placeFaults(property.key, describeMissingMember(expected.name, name))
      : [],
  );
  const missing = given.isOpen ? [] : listRequiredMembers(expected).filter((name) => !given.byName.has(name));
  return [
    ...unknown,
    ...placeFaults(
      literal,
      missing.map((name) => describeMissingValue(expected.name, name)),
    ),
  ];
}

/** Checks that a value of a known type has the members that its place requires. It reports only the first. */
function checkRequiredMembers(value: Node, expected: Shape, shapes: ShapeFinder): NodeFault[] {
  if (!isWrittenType(expected) || getModule(value).isTest) return [];
  const actual = shapes.fromExpression(value);
  // An async function may return a promise of its result.
  const mayBeAwaited = !lacksMember(actual, 'then') && !/^(Call|New)Expression$/.test(value.parent?.type ?? '');
  if (!actual || actual.kind === 'function' || !isTypedShape(actual) || mayBeAwaited) return [];
  const name = listRequiredMembers(expected).find((member) => lacksMember(actual, member));
  if (name === undefined || shapes.names.isAugmented(name)) return [];
  const text = `${actual.name} has no member ${name}, which ${expected.name} requires`;
  return unlessNarrowed(placeFaults(value, { kind: 'arguments', name, text }), value, shapes);
}

/** Checks the attributes of a JSX element against the written type of its function component's props. */
export function checkElement(element: NodeOfType<'JSXOpeningElement'>, shapes: ShapeFinder): NodeFault[] {
  const { node, props } = findComponent(element.name, shapes) ?? {};
  if (!node || props?.kind !== 'object' || element.name.type !== 'JSXIdentifier') return [];
  const tag = element.name.name;
  const attributes = element.attributes.filter((one) => one.type === 'JSXAttribute');
  const names = attributes.flatMap(({ name }) => (name.type === 'JSXIdentifier' ? name : []));
  const unknown = names.filter(
    ({ name }) => !name.includes('-') && !FRAMEWORK_ATTRIBUTES.has(name) && lacksMember(props, name),
  );
  const hasOthers = names.length < element.attributes.length;
  const mayHaveMore = hasOthers || getModule(node).text.includes('defaultProps');
  const missing = listRequiredMembers(props).filter(
    (required) => !mayHaveMore && !FRAMEWORK_ATTRIBUTES.has(required) && names.every(({ name }) => name !== required),
  );
  return [
    ...unknown.flatMap((one) =>
      placeFaults(one, { kind: 'arguments', name: one.name, text: `${tag} has no prop ${one.name}` }),
    ),
    ...placeFaults(
      element,
      missing.map((name) => describeMissingValue(tag, name)),
    ),
    ...(hasOthers ? [] : attributes.flatMap(({ value }) => checkValue(value, shapes))),
  ];
}

/** False for the shape of a value, such as another literal or an enum, which says nothing about an expected type. */
function isWrittenType(shape: Shape | undefined): shape is ObjectShape {
  const isType = ({ node, isStatic }: Part): boolean =>
    !isStatic && node.type !== 'ObjectExpression' && node.type !== 'TSEnumDeclaration';
  return shape?.kind === 'object' && shape.parts.every(isType) && isTypedShape(shape);
}
