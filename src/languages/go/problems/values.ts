// Checks the values that Go code passes, assigns, returns and puts in literals.
import { pluralize } from '../../../base/format.js';
import type { Diagnostic } from '../../problems/checker-types.js';
import { checkArity, describeMissingImplementation, describeMissingMember } from '../../problems/diagnostics.js';
import { getOnly } from '../../problems/lookup.js';
import { getNameText, locateFaults } from '../../problems/syntax-tree.js';
import type { SyntaxNode } from '../../tree-sitter/syntax-node.js';
import { listParameterTypes } from './file.js';
import { type GoTypes, listFields } from './types.js';

/** Checks a call's number of arguments, and that each has the methods of its parameter's interface. */
export function checkCall(call: SyntaxNode, types: GoTypes): Diagnostic[] {
  const parameters = types.findSignature(call)?.field('parameters');
  const values = call.field('arguments')?.children ?? [];
  const count = countValues(values, types);
  if (!parameters || count === undefined || values.at(-1)?.type === 'variadic_argument') return [];
  const expected = listParameterTypes(parameters);
  const isVariadic = parameters.child('variadic_parameter_declaration') !== undefined;
  const arity = { min: expected.length - Number(isVariadic), max: isVariadic ? Infinity : expected.length };
  const faults = checkArity(getCalleeName(call), [arity], count);
  if (faults.length > 0) return locateFaults(call, faults);
  return values.flatMap((value, at) => checkImplements(value, expected[at], types));
}

/** Checks that an assignment takes as many values as its call returns. */
export function checkAssignment(statement: SyntaxNode, types: GoTypes): Diagnostic[] {
  const targets = statement.field('left')?.children ?? statement.fields('name');
  const value = getOnly((statement.field('right') ?? statement.field('value'))?.children);
  if (!value) return [];
  const count = value.type === 'call_expression' ? countValues([value], types) : undefined;
  if (count === undefined || count === targets.length) {
    const isAssignment = statement.type === 'assignment_statement';
    if (targets.length > 1 || (isAssignment && targets[0]?.text === '_')) return [];
    return checkImplements(value, isAssignment ? types.getType(targets[0]) : statement.field('type'), types);
  }
  const name = getCalleeName(value);
  const text = `${name} returns ${pluralize(count, 'value')}, but is assigned to ${pluralize(targets.length, 'variable')}`;
  return locateFaults(statement, { kind: 'arguments', name, text });
}

/** Checks a `return` against the results of its function. */
export function checkReturn(statement: SyntaxNode, types: GoTypes): Diagnostic[] {
  const owner = statement.findAncestor('function_declaration', 'method_declaration', 'func_literal');
  const expected = listParameterTypes(owner?.field('result'));
  const values = statement.child('expression_list')?.children ?? [];
  const count = countValues(values, types);
  if (!count) return [];
  const arity = { min: expected.length, max: expected.length };
  return [
    ...locateFaults(statement, checkArity(getNameText(owner) || 'the function', [arity], count, 'return value')),
    ...values.flatMap((value, at) => checkImplements(value, expected[at], types)),
  ];
}

/** Checks the fields of a struct literal. */
export function checkLiteral(literal: SyntaxNode, types: GoTypes): Diagnostic[] {
  const type = getLiteralType(literal, types);
  const struct = types.getUnderlyingType(type);
  if (struct?.type !== 'struct_type' || literal.children.length === 0) return [];
  const [owner, fields] = [getNameText(types.resolveType(type)) || 'the struct', listFields(struct)];
  const arity = { min: fields.length, max: fields.length };
  if (!literal.child('keyed_element'))
    return locateFaults(literal, checkArity(owner, [arity], literal.children.length, 'value'));
  return literal.children.flatMap(({ children: [key, value] }) => {
    if (!key || !value) return [];
    const field = fields.find(({ name }) => name === key.text);
    if (field) return checkImplements(value, field.type, types);
    return types.findMember(type, key.text) === 'absent'
      ? locateFaults(key, describeMissingMember(owner, key.text))
      : [];
  });
}

/** Returns a literal's type, which a literal inside a slice or map may leave out. */
function getLiteralType(literal: SyntaxNode, types: GoTypes): SyntaxNode | undefined {
  const { parent } = literal;
  if (parent?.type === 'composite_literal') return parent.field('type');
  const isKey = parent?.parent?.type === 'keyed_element' && parent.parent.children[0] === parent;
  const outer = literal.findAncestor('literal_value');
  return outer && !isKey ? types.getElementType(getLiteralType(outer, types)) : undefined;
}

/** Counts the values in a list. A single call stands for all its results, which are unknown if its function is. */
function countValues(values: readonly SyntaxNode[], types: GoTypes): number | undefined {
  const only = getOnly(values);
  if (only?.type === 'parenthesized_expression') return countValues(only.children, types);
  // The grammar reads `f[T](x)` as a conversion.
  if (only?.type === 'type_conversion_expression') return undefined;
  if (only?.type !== 'call_expression') return values.length;
  const signature = types.findSignature(only);
  return signature && listParameterTypes(signature.field('result')).length;
}

/** Reports the methods of the interface `expected` that the type of a value lacks. */
function checkImplements(value: SyntaxNode, expected: SyntaxNode | undefined, types: GoTypes): Diagnostic[] {
  const contract = types.getUnderlyingType(expected);
  const actual = contract?.type === 'interface_type' ? types.resolveType(types.getType(value)) : undefined;
  if (!contract || actual?.type !== 'type_spec') return [];
  const contractName = getNameText(types.resolveType(expected)) || 'interface';
  const missing = contract
    .childrenOfType('method_elem')
    .map(getNameText)
    .filter((name) => types.findMember(actual, name) === 'absent');
  return locateFaults(
    value,
    missing.map((name) => describeMissingImplementation(getNameText(actual), name, contractName)),
  );
}

function getCalleeName(call: SyntaxNode): string {
  const callee = call.field('function');
  return callee?.field('field')?.text ?? (callee?.type === 'identifier' ? callee.text : 'the function');
}
