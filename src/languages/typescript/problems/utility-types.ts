// The shapes of the standard library's generic types, such as `Array<T>` and `Omit<T, K>`.
import type { Node } from 'oxc-parser';
import { getOnly } from '../../problems/lookup.js';
import { getStringValue } from '../parser/nodes.js';
import { getOwnMembers } from './members.js';
import type { ScriptNames } from './names.js';
import {
  ANONYMOUS,
  createStandardShape,
  hasUnknownMembers,
  makeOptional,
  type Shape,
  type ShapeLookup,
} from './shape.js';
import type { StandardType } from './standard-library.js';

const STANDARD_TYPE_NAME = /^(?:Readonly)?(Array|Map|Set)$|^(Promise)$|^(?:Range|Syntax|Type)?(Error)$/;
const MAX_ALIAS_DEPTH = 8;

/** Returns the standard type that a global name stands for, if its members are known. */
function toStandardType(name: string): StandardType | undefined {
  return STANDARD_TYPE_NAME.exec(name)?.slice(1).find(Boolean) as StandardType | undefined;
}

/** Returns the shape of a type that the project does not declare, given its name and its type arguments. */
export function createGlobalShape(name: string, types: readonly Node[], lookup: ShapeLookup): Shape | undefined {
  const standardType = toStandardType(name);
  if (standardType) return createStandardShape(standardType, () => lookup.fromType(types.at(-1)));
  const [first, second] = types;
  if (name === 'Readonly' || name === 'NonNullable') return lookup.fromType(first);
  if (name === 'Record') {
    const keys = listLiteralTypes(first, lookup.names);
    const byName = new Map(Array.from(keys ?? [], ([key, node]) => [key, [node]]));
    return (
      first && keys && { kind: 'object', name: ANONYMOUS, parts: [{ node: first, members: { byName, isOpen: false } }] }
    );
  }
  const inner = /^(Partial|Required|Pick|Omit)$/.test(name) ? lookup.fromType(first) : undefined;
  if (inner?.kind !== 'object') return undefined;
  if (!second) return name === 'Partial' ? makeOptional(inner) : inner;
  // With an index signature, `Omit` forgets every named member.
  if (hasUnknownMembers(inner)) return undefined;
  const keys = listLiteralTypes(second, lookup.names);
  if (!keys) return makeOptional(inner);
  const parts = inner.parts.map((part) => {
    const kept = [...getOwnMembers(part).byName].filter(([member]) => keys.has(member) === (name === 'Pick'));
    return { ...part, members: { byName: new Map(kept), isOpen: false } };
  });
  return { ...inner, name: ANONYMOUS, parts };
}

/** Maps each string of a union of string literals to its node. Returns undefined for any other type. */
function listLiteralTypes(type: Node | undefined, names: ScriptNames, depth = 0): Map<string, Node> | undefined {
  if (type?.type === 'TSLiteralType') {
    const text = getStringValue(type.literal);
    return text === undefined ? undefined : new Map([[text, type]]);
  }
  if (type?.type === 'TSUnionType') {
    const options = type.types.map((one) => listLiteralTypes(one, names, depth));
    return options.every((one) => !!one) ? new Map(options.flatMap((one) => [...one])) : undefined;
  }
  const alias = type?.type === 'TSTypeReference' ? getOnly(names.resolve(type.typeName, 'type')) : undefined;
  return alias?.type === 'TSTypeAliasDeclaration' && depth < MAX_ALIAS_DEPTH
    ? listLiteralTypes(alias.typeAnnotation, names, depth + 1)
    : undefined;
}
