import type { Node } from 'oxc-parser';
import { toNameSet } from '../../problems/lookup.js';
import { getKeyName } from '../parser/nodes.js';
import { getAccessibility, getOwnMembers, isRequiredMember, type Part } from './members.js';
import { getModule } from './module.js';
import type { ScriptNames } from './names.js';
import { hasStandardMember, type StandardType } from './standard-library.js';

/** What is known about a value. A `union` is one whose options are of different kinds. */
export type Shape =
  | ObjectShape
  | StandardShape
  | { kind: 'function'; signatures: Signature[] }
  | { kind: 'union'; name: string; options: Shape[] };

/** A value that has no members except those of its parts. */
export interface ObjectShape {
  kind: 'object';
  name: string;
  /** The declaration first, then those that it inherits from. */
  parts: Part[];
  /** The standard types that it extends, such as `Error`. */
  standardBases?: StandardType[];
  /** It may have more members, as from a base class in a library. */
  isOpen?: boolean;
  /** Its parts come from a union or an intersection, so that none of them overrides another. */
  isCombined?: boolean;
  /** The types that were written for its type parameters, by the parameter's declaration. */
  typeArguments?: ReadonlyMap<Node, Node | undefined>;
}

/** A value of a standard type, such as an array or a string. */
export interface StandardShape {
  kind: 'standard';
  name: string;
  type: StandardType;
  /** Returns the shape of the elements of an array or set, the values of a map, or the result of a promise. */
  getContent?(): Shape | undefined;
  /** The only values that a string can have. */
  literals?: readonly string[];
}

/** A function, method or function type. */
export type Signature = Node & { params: Node[]; returnType?: Node | null; typeParameters?: Node | null };

/** The part of `ShapeFinder` that its helpers use. */
export interface ShapeLookup {
  names: ScriptNames;
  fromType(type: Node | null | undefined): Shape | undefined;
  fromExpression(node: Node | null | undefined): Shape | undefined;
  fromMember(owner: Shape | undefined, name: string | undefined): Shape | undefined;
}

/** The name of a shape whose type has none. */
export const ANONYMOUS = 'the object';
const SIGNATURE =
  /^(Function\w+|ArrowFunctionExpression|TS(DeclareFunction|FunctionType|MethodSignature|EmptyBody\w+))$/;
const OBJECT_MEMBERS = toNameSet(`constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString
  valueOf __proto__ should`);
const FUNCTION_MEMBERS = toNameSet('apply arguments bind call caller length name prototype');

export function createStandardShape(type: StandardType, getContent?: () => Shape | undefined): StandardShape {
  return { kind: 'standard', name: type, type, getContent };
}

/** Returns the shape of the content of a value that has one of these standard types. */
export function getContent(shape: Shape | undefined, ...types: StandardType[]): Shape | undefined {
  return isStandardShape(shape, ...types) ? shape.getContent?.() : undefined;
}

export function isStandardShape(shape: Shape | undefined, ...types: StandardType[]): shape is StandardShape {
  return shape?.kind === 'standard' && types.includes(shape.type);
}

export function isObjectShape(shape: Shape | undefined): shape is ObjectShape {
  return shape?.kind === 'object';
}

/** Lists the options of a union. Any other shape is its own only option. */
export function listOptions(shape: Shape): Shape[] {
  return shape.kind === 'union' ? shape.options : [shape];
}

/** Lists the declarations of a member, one list for each part that has it. */
export function findMemberDeclarations({ parts }: ObjectShape, name: string): Node[][] {
  return parts.flatMap((part) => {
    const declarations = getOwnMembers(part).byName.get(name);
    return declarations ? [declarations] : [];
  });
}

/** Whether a value may have members that none of its parts names. */
export function hasUnknownMembers({ isOpen, parts }: ObjectShape): boolean {
  return !!isOpen || parts.some((part) => getOwnMembers(part).isOpen);
}

/** Whether a value certainly has no member of that name. */
export function lacksMember(shape: Shape | undefined, name: string): shape is ObjectShape | StandardShape {
  if (OBJECT_MEMBERS.has(name)) return false;
  if (shape?.kind === 'standard') return !hasStandardMember(shape.type, name);
  if (shape?.kind !== 'object' || hasUnknownMembers(shape)) return false;
  if (FUNCTION_MEMBERS.has(name) && shape.parts.some(({ isStatic }) => isStatic)) return false;
  if (findMemberDeclarations(shape, name).length > 0) return false;
  return !shape.standardBases?.some((type) => hasStandardMember(type, name));
}

export function listMemberNames({ parts }: ObjectShape): string[] {
  return [...new Set(parts.flatMap((part) => [...getOwnMembers(part).byName.keys()]))];
}

/** Lists the members that every value of a type must have. */
export function listRequiredMembers(shape: ObjectShape): string[] {
  const isRequiredIn = (part: Part, name: string): boolean =>
    !part.isOptional && !!getOwnMembers(part).byName.get(name)?.every(isRequiredMember);
  return listMemberNames(shape).filter(
    (name) => !OBJECT_MEMBERS.has(name) && shape.parts.some((part) => isRequiredIn(part, name)),
  );
}

/** Whether a node is in TypeScript. In JavaScript any call is valid, and any object can gain members. */
export function isTyped(node: Node): boolean {
  return getModule(node).dialect !== 'jsx';
}

/** Whether all declarations of a value are in TypeScript. */
export function isTypedShape(shape: Shape): boolean {
  if (shape.kind === 'function') return shape.signatures.every(isTyped);
  return shape.kind !== 'object' || shape.parts.every(({ node }) => isTyped(node));
}

export function hasThisParameter({ params }: { params: readonly Node[] }): boolean {
  return params[0]?.type === 'Identifier' && params[0].name === 'this';
}

/** Joins the parts of several shapes. One that is unknown makes the result open. */
export function combineShapes(name: string, own: readonly Part[], others: readonly (Shape | undefined)[]): ObjectShape {
  const objects = others.filter(isObjectShape);
  const standardTypes = others.flatMap((one) => (one?.kind === 'standard' ? one.type : []));
  return {
    kind: 'object',
    name,
    parts: [...new Set([...own, ...objects.flatMap(({ parts }) => parts)])],
    standardBases: [...standardTypes, ...objects.flatMap(({ standardBases = [] }) => standardBases)],
    isOpen: objects.length + standardTypes.length < others.length || objects.some(({ isOpen }) => isOpen),
    isCombined: objects.some(({ isCombined }) => isCombined),
  };
}

/** Returns the shape of a value that has any one of several shapes. */
export function uniteShapes(shapes: readonly (Shape | undefined)[]): Shape | undefined {
  if (shapes.length < 2) return shapes[0];
  if (!shapes.every((shape) => shape !== undefined)) return undefined;
  const options = shapes.flatMap(listOptions);

  if (options.every(isObjectShape)) return { ...makeOptional(combineShapes(ANONYMOUS, [], options)), isCombined: true };
  if (!options.every((one) => isStandardShape(one, 'String'))) return { kind: 'union', name: ANONYMOUS, options };
  const lists = options.map(({ literals }) => literals);
  return { ...createStandardShape('String'), literals: lists.every((list) => !!list) ? lists.flat() : undefined };
}

/** Returns a shape with the same members, none of which is required. */
export function makeOptional(shape: ObjectShape): ObjectShape {
  return { ...shape, parts: shape.parts.map((part) => ({ ...part, isOptional: true })) };
}

/** Names a shape whose type has no name of its own. */
export function withName(shape: Shape | undefined, name: string): Shape | undefined {
  if (!shape || shape.kind === 'function') return shape;
  const isUnnamed = shape.kind === 'standard' ? !!shape.literals : shape.name === ANONYMOUS;
  return isUnnamed ? { ...shape, name } : shape;
}

export function getDeclaredName(node: Node | undefined): string {
  return (node && 'id' in node && node.id && getKeyName(node.id)) || ANONYMOUS;
}

/** Returns the signature of a function or method declaration. An accessor has none. */
export function toSignature(node: Node): Signature | undefined {
  if ('kind' in node && (node.kind === 'get' || node.kind === 'set')) return undefined;
  const declared = node.type === 'MethodDefinition' || node.type === 'TSAbstractMethodDefinition' ? node.value : node;
  return SIGNATURE.test(declared.type) ? (declared as Signature) : undefined;
}

export function hasHiddenConstructor(shape: ObjectShape): boolean {
  const [declaration] = findMemberDeclarations(shape, 'constructor').flat();
  return !!declaration && getAccessibility(declaration) !== 'public';
}
