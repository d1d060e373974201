// Reads the parameters of functions, and finds the signatures that a call can use.
import type { Node } from 'oxc-parser';
import type { Arity } from '../../problems/diagnostics.js';
import { getOnly } from '../../problems/lookup.js';
import { getKeyName } from '../parser/nodes.js';
import { getModule, type NodeOfType } from './module.js';
import type { ScriptNames } from './names.js';
import { findMemberDeclarations, hasThisParameter, isTyped, type Shape, type Signature } from './shape.js';

/** A call of a function or a constructor. */
export type Call = NodeOfType<'CallExpression' | 'NewExpression'>;

const MAX_ALIAS_DEPTH = 5;

/** Returns the overloads that a call can use. A class without a constructor has none. */
export function listSignatures(call: Call, callee: Shape | undefined): Signature[] | undefined {
  if (call.type === 'CallExpression' && call.callee.type !== 'Super')
    return callee?.kind === 'function' ? callee.signatures : undefined;
  if (callee?.kind !== 'object' || callee.isCombined) return undefined;
  if (!callee.parts.every(({ node, isStatic }) => isStatic && isTyped(node))) return undefined;
  const [constructors] = findMemberDeclarations(callee, 'constructor');
  if (!constructors) return callee.isOpen ? undefined : [];
  const signatures = constructors.flatMap((one) => (one.type === 'MethodDefinition' ? one.value : []));
  return signatures.length > 1 ? signatures.filter(({ body }) => !body) : signatures;
}

/** Returns a call's only signature, or the only overload that takes its number of arguments. */
export function selectSignature(call: Call, callee: Shape | undefined, names: ScriptNames): Signature | undefined {
  const signatures = listSignatures(call, callee) ?? [];
  if (signatures.length < 2) return signatures[0];
  const count = call.arguments.length;
  const fits = ({ min, max }: Arity): boolean => count >= min && count <= max;
  return hasSpread(call) ? undefined : getOnly(signatures.filter((one) => fits(getArity(one, names))));
}

export function hasSpread(call: Call): boolean {
  return call.arguments.some(({ type }) => type === 'SpreadElement');
}

export function listParameters(signature: Signature): Node[] {
  return signature.params.slice(Number(hasThisParameter(signature)));
}

export function getArity(signature: Signature, names: ScriptNames): Arity {
  const parameters = listParameters(signature);
  const isRequired = (one: Node): boolean => {
    const parameter = one.type === 'TSParameterProperty' ? one.parameter : one;
    if (parameter.type === 'AssignmentPattern' || parameter.type === 'RestElement') return false;
    const type = getAnnotatedType(parameter);
    // A test without annotations is probably never compiled, and runs with any number of arguments.
    if (!type && getModule(signature).isTest) return false;
    return !('optional' in parameter && parameter.optional) && !mayBeVoid(type, names, 0);
  };
  const max = parameters.at(-1)?.type === 'RestElement' ? Infinity : parameters.length;
  return { min: parameters.findLastIndex(isRequired) + 1, max };
}

export function getTypeArity(declaration: Node | null | undefined): Arity {
  const parameters = declaration?.type === 'TSTypeParameterDeclaration' ? declaration.params : [];
  return { min: parameters.findLastIndex((one) => !one.default) + 1, max: parameters.length };
}

/** Returns the written type of a parameter or property. That of a rest parameter is not the type of one argument, so it has none. */
export function getAnnotatedType(parameter: Node | undefined): Node | undefined {
  if (parameter?.type === 'TSParameterProperty') return getAnnotatedType(parameter.parameter);
  if (parameter?.type === 'AssignmentPattern') return getAnnotatedType(parameter.left);
  const annotation =
    parameter?.type !== 'RestElement' && parameter && 'typeAnnotation' in parameter && parameter.typeAnnotation;
  return annotation && annotation.type === 'TSTypeAnnotation' ? annotation.typeAnnotation : undefined;
}

/** A trailing parameter whose type includes `void` may be left out. */
function mayBeVoid(type: Node | undefined, names: ScriptNames, depth: number): boolean {
  if (type?.type === 'TSUnionType') return type.types.some((one) => mayBeVoid(one, names, depth));
  if (type?.type !== 'TSTypeReference')
    return /^TS(VoidKeyword|ConditionalType|IndexedAccessType)$/.test(type?.type ?? '');
  const [target] = names.resolve(type.typeName, 'type') ?? [];
  if (target?.type === 'TSTypeParameter')
    return !target.constraint || depth > MAX_ALIAS_DEPTH || mayBeVoid(target.constraint, names, depth + 1);
  if (target?.type === 'TSTypeAliasDeclaration')
    return depth > MAX_ALIAS_DEPTH || mayBeVoid(target.typeAnnotation, names, depth + 1);
  const name = getKeyName(type.typeName.type === 'TSQualifiedName' ? type.typeName.right : type.typeName);
  return !target && /^(Awaited|ReturnType|Exclude|Extract)$|^Maybe|infer$/.test(name ?? '');
}
