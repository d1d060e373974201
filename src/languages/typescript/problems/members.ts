// Lists the members that one class, interface, enum or object declares itself.
import type { Node } from 'oxc-parser';
import { appendToGroup } from '../../../base/collections.js';
import { getBoundIds, getKeyName, getNameChain } from '../parser/nodes.js';

/** One declaration that contributes members to a value. */
export interface Part {
  node: Node;
  /** The value is the class itself, rather than an instance of it. */
  isStatic?: boolean;
  /** The value may lack its members, as in a union or a `Partial`. */
  isOptional?: boolean;
  /** Replaces the members of `node`, as for a `Pick` or a `Record`. */
  members?: OwnMembers;
}

/** The members of one part, by name. */
export interface OwnMembers {
  byName: ReadonlyMap<string, Node[]>;
  /** It may have other members, because of an index signature, a spread, a computed key or a decorator. */
  isOpen: boolean;
}

/** Matches the usual names of symbols. A key that is a symbol cannot be the name of a member. */
const SYMBOL_KEY = /^k[A-Z]|[sS]ymbol|SYMBOL/;

const instanceMembers = new WeakMap<Node, OwnMembers>();
const staticMembers = new WeakMap<Node, OwnMembers>();

export function isClass(node: Node): node is Node & { type: 'ClassDeclaration' | 'ClassExpression' } {
  return node.type === 'ClassDeclaration' || node.type === 'ClassExpression';
}

export function getOwnMembers({ node, isStatic = false, members: replaced }: Part): OwnMembers {
  if (replaced) return replaced;
  const cache = isStatic ? staticMembers : instanceMembers;
  const members = cache.get(node) ?? readMembers(node, isStatic);
  cache.set(node, members);
  return members;
}

function readMembers(owner: Node, isStatic: boolean): OwnMembers {
  const byName = new Map<string, Node[]>();
  let isOpen = false;
  for (const member of listMemberNodes(owner)) {
    if (member.type === 'MethodDefinition' && member.kind === 'constructor') {
      if (isStatic) appendToGroup(byName, 'constructor', member);
      const properties = isStatic ? [] : member.value.params.filter(({ type }) => type === 'TSParameterProperty');
      for (const id of properties.flatMap(getBoundIds)) appendToGroup(byName, id.name, id);
    } else if (member.type !== 'StaticBlock' && ('static' in member && member.static) === isStatic) {
      const key = 'key' in member ? member.key : member.type === 'TSEnumMember' ? member.id : undefined;
      const name = key && getKeyName(key, 'computed' in member && member.computed);
      const isSymbol = key !== undefined && SYMBOL_KEY.test(getNameChain(key) ?? '');
      if (name !== undefined) appendToGroup(byName, name, member);
      else isOpen ||= !isSymbol;
    }
  }
  return { byName, isOpen };
}

function listMemberNodes(owner: Node): readonly Node[] {
  if (isClass(owner) || owner.type === 'TSInterfaceDeclaration') return owner.body.body;
  if (owner.type === 'TSEnumDeclaration') return owner.body.members;
  if (owner.type === 'TSTypeLiteral') return owner.members;
  return owner.type === 'ObjectExpression' ? owner.properties : [];
}

/** Whether every value of a type must have this member. A literal type stands for a key of a `Record`. */
export function isRequiredMember(member: Node): boolean {
  const isDeclared = /^TS(Property|Method)Signature$|(Property|Method)Definition$|^(TSLiteralType|Identifier)$/.test(
    member.type,
  );
  const isPublic =
    getAccessibility(member) === 'public' && !('key' in member && member.key.type === 'PrivateIdentifier');
  return isDeclared && isPublic && !('optional' in member && member.optional);
}

/** Returns who may use a member of a class. A constructor's parameter is represented by its identifier. */
export function getAccessibility(member: Node): 'public' | 'protected' | 'private' {
  const parameter = member.parent?.type === 'AssignmentPattern' ? member.parent : member;
  const declaration = parameter.parent?.type === 'TSParameterProperty' ? parameter.parent : member;
  return ('accessibility' in declaration && declaration.accessibility) || 'public';
}
