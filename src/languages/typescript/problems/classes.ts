// Checks a class against its interfaces and its base class, and the uses of its private members.
import type { Node } from 'oxc-parser';
import { describeMissingImplementation, describeMissingMember } from '../../problems/diagnostics.js';
import { getAccessibility, getOwnMembers, isClass } from './members.js';
import { findAncestor, getModule } from './module.js';
import {
  findMemberDeclarations,
  hasThisParameter,
  isObjectShape,
  isTypedShape,
  lacksMember,
  listMemberNames,
  listRequiredMembers,
  type Shape,
} from './shape.js';
import type { ShapeFinder } from './shape-finder.js';
import { checkParameterCount, type NodeFault, placeFaults } from './values.js';

/** Checks that a class has the members of its interfaces and its base's abstract members, and that its overrides fit. */
export function checkImplementation(node: Node, shapes: ShapeFinder): NodeFault[] {
  if (!isClass(node) || !node.id || node.declare) return [];
  const { id } = node;
  const instance = shapes.toInstance(shapes.fromExpression(id));
  if (instance?.kind !== 'object' || !isTypedShape(instance)) return [];
  const contracts = (node.implements ?? []).map(shapes.fromType).filter(isObjectShape);
  const unimplemented = contracts.flatMap((contract) =>
    listRequiredMembers(contract).flatMap((name) =>
      lacksMember(instance, name) ? describeMissingImplementation(id.name, name, contract.name) : [],
    ),
  );
  const abstract = (node.abstract || instance.isOpen ? [] : listMemberNames(instance)).flatMap((name) => {
    const [member] = findMemberDeclarations(instance, name)[0] ?? [];
    const base =
      member?.type.startsWith('TSAbstract') && !('optional' in member && member.optional) && member.parent?.parent;
    return base && isClass(base) ? describeMissingImplementation(id.name, name, base.id?.name ?? 'super') : [];
  });
  const base = shapes.toInstance(shapes.fromExpression(node.superClass));
  const overrides = [...getOwnMembers({ node }).byName].flatMap(([name, [member]]) => {
    if (!member || !('key' in member) || name.startsWith('#')) return [];
    if ('override' in member && member.override && lacksMember(base, name))
      return placeFaults(member.key, describeMissingMember(base.name, name));
    const faults = [base, ...contracts].flatMap((contract) => {
      const expected = shapes.fromMember(contract, name);
      return expected ? checkParameterCount(name, shapes.fromMember(instance, name), expected, shapes) : [];
    });
    return placeFaults(member.key, faults.slice(0, 1));
  });
  return [...placeFaults(id, [...unimplemented, ...abstract]), ...overrides];
}

/** Reports the use of a private or protected member where it is not visible. */
export function checkAccess(owner: Shape | undefined, key: Node, name: string): NodeFault[] {
  if (!isObjectShape(owner) || owner.isCombined || owner.isOpen || getModule(key).isTest) return [];
  const [declarations = []] = findMemberDeclarations(owner, name);
  const [accessibility = 'public', ...others] = new Set(declarations.map(getAccessibility));
  if (accessibility === 'public' || others.length > 0 || name === 'constructor') return [];
  const declaringClass = declarations[0] && findAncestor(declarations[0], /^Class(Declaration|Expression)$/);
  const mayAccess = (scope: Node): boolean =>
    accessibility === 'private'
      ? scope === declaringClass
      : isClass(scope) || ('params' in scope && hasThisParameter(scope));
  for (let scope = key.parent; scope; scope = scope.parent) if (mayAccess(scope)) return [];
  return placeFaults(key, { kind: 'undefined name', name, text: `${owner.name}.${name} is ${accessibility}` });
}
