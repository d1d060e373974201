import type { Reference } from '../facts.js';
import { type Local, type ReferenceRules, typeName } from '../tree-sitter/reference-rules.js';
import { collectReferences } from '../tree-sitter/references.js';
import type { SyntaxNode } from '../tree-sitter/syntax-node.js';

export const REFERENCE_RULES: ReferenceRules = {
  names: ['identifier', 'constant', 'instance_variable'],
  members: { call: { receiver: 'receiver', name: 'method' }, scope_resolution: { receiver: 'scope', name: 'name' } },
  // A bare name that is no local variable can only be a method.
  calls: {
    call: (node) => node,
    identifier: (node) => (node.role === 'name' || node.role === 'method' ? undefined : node),
  },
  constructions: {
    call: (node) => (node.field('method')?.text === 'new' ? constantOf(node.field('receiver')) : undefined),
  },
  wrappers: { parenthesized_statements: -1 },
  keywords: { self: 'this' },
  ignoredNames: `__FILE__ __dir__ attr_accessor attr_reader attr_writer extend include module_function private protected
    public raise require require_relative`.split(/\s+/),
  skipped: ['setter', 'alias', 'undef'],
  scopes: ['program', 'class', 'module', 'method', 'singleton_method', 'block', 'do_block', 'lambda'],
  locals: {
    method_parameters: everyName,
    block_parameters: everyName,
    lambda_parameters: everyName,
    left_assignment_list: everyName,
    exception_variable: everyName,
    assignment: assigned,
    operator_assignment: assigned,
    for: (node) => variable(node.field('pattern')),
    in_clause: (node) => [...variable(node.field('pattern')), ...node.fields('pattern').flatMap(everyName)],
  },
  hoisted: true,
};

/** An instance variable is a field of `this`, and `super` calls the method of the same name. */
export function readReferences(root: SyntaxNode): Reference[] {
  const references = collectReferences(root, REFERENCE_RULES).flatMap((reference): Reference[] => {
    if (/^(?:@|new$|super$)/.test(reference.name)) return [];
    const receiver = reference.receiver?.replace(/^@/, 'this.@').replace(/^this\.class$/, 'this');
    return [receiver ? { ...reference, receiver } : reference];
  });
  const superCalls = root.descendants('super').flatMap((node): Reference[] => {
    const name = node.ancestor('method', 'singleton_method')?.field('name')?.text;
    return name ? [{ name, kind: 'call', line: node.startLine, receiver: 'super' }] : [];
  });
  return [...references, ...superCalls];
}

export function constantName(node: SyntaxNode | undefined): string | undefined {
  return typeName(constantOf(node), REFERENCE_RULES);
}

function constantOf(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return node?.type === 'constant' || node?.type === 'scope_resolution' ? node : undefined;
}

function assigned(node: SyntaxNode): Local[] {
  const name = node.field('left');
  return name?.type === 'identifier' ? [{ name, value: node.field('right') }] : [];
}

function variable(name: SyntaxNode | undefined): Local[] {
  return name?.type === 'identifier' ? [{ name }] : [];
}

/** The names in a list of parameters or targets, without those in default values. */
function everyName(list: SyntaxNode): Local[] {
  const locals: Local[] = [];
  list.walk((node) => {
    const isDefault = node.role === 'value' && node.parent?.type.endsWith('_parameter');
    if (!isDefault) locals.push(...variable(node));
    return !isDefault && node.type !== 'call' && node.type !== 'element_reference';
  });
  return locals;
}
