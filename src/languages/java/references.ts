import { type Local, type ReferenceRules, typeName } from '../tree-sitter/reference-rules.js';
import type { SyntaxNode } from '../tree-sitter/syntax-node.js';

export const REFERENCE_RULES: ReferenceRules = {
  names: ['identifier'],
  typeNames: ['type_identifier'],
  members: {
    method_invocation: { receiver: 'object', name: 'name' },
    field_access: { receiver: 'object', name: 'field' },
    method_reference: { receiver: 0, name: (node) => node.children.slice(1).findLast(isIdentifier) },
    scoped_type_identifier: { receiver: 0, name: -1 },
    scoped_identifier: { receiver: 'scope', name: 'name' },
  },
  calls: {
    method_invocation: (node) => node,
    // It is called later, by whatever it is handed to.
    method_reference: (node) => (node.token('new') ? undefined : node),
  },
  constructions: {
    object_creation_expression: 'type',
    annotation: 'name',
    marker_annotation: 'name',
    method_reference: (node) => (node.token('new') ? node.children[0] : undefined),
  },
  wrappers: { parenthesized_expression: 0, generic_type: 0, annotated_type: -1 },
  keywords: { this: 'this', super: 'super' },
  ignoredNames: ['var', 'String', 'Object', 'Override'],
  skipped: ['package_declaration', 'import_declaration', 'break_statement', 'continue_statement'],
  scopes: [
    'class_declaration',
    'interface_declaration',
    'record_declaration',
    'method_declaration',
    'constructor_declaration',
    'lambda_expression',
    'block',
    'for_statement',
    'enhanced_for_statement',
    'catch_clause',
    'try_with_resources_statement',
  ],
  locals: {
    formal_parameter: (node) => (node.parent?.parent?.type === 'record_declaration' ? [] : typed(node)),
    spread_parameter: (node) => untyped(node.child('variable_declarator')?.fields('name')),
    catch_formal_parameter: (node) => typed(node, node.child('catch_type')?.children[0]),
    resource: typed,
    instanceof_expression: (node) => typed(node, node.field('right')),
    enhanced_for_statement: typed,
    local_variable_declaration: (node) => node.fields('declarator').flatMap((one) => typed(one, node.field('type'))),
    lambda_expression: (node) => untyped(node.fields('parameters')),
    inferred_parameters: (node) => untyped(node.children),
    type_pattern: readPattern,
    record_pattern_component: readPattern,
    type_parameter: (node) => node.childrenOfType('type_identifier').map((name) => ({ name })),
    labeled_statement: (node) => untyped(node.children),
    element_value_pair: (node) => untyped(node.fields('key')),
  },
  callsIgnoreLocals: true,
  typeOfValue: (value) => (value.type === 'cast_expression' ? namedType(value.field('type')) : undefined),
};

export function namedType(type: SyntaxNode | undefined): string | undefined {
  return typeName(type, REFERENCE_RULES);
}

function typed(node: SyntaxNode, type = node.field('type')): Local[] {
  const value = node.type === 'enhanced_for_statement' ? undefined : node.field('value');
  return node.fields('name').map((name) => ({ name, type, value }));
}

function untyped(names: readonly SyntaxNode[] = []): Local[] {
  return names.filter(isIdentifier).map((name) => ({ name }));
}

function readPattern(node: SyntaxNode): Local[] {
  return untyped(node.children).map(({ name }) => ({ name, type: node.children[0] }));
}

function isIdentifier(node: SyntaxNode): boolean {
  return node.type === 'identifier';
}
