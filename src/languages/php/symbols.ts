import type { CodeSymbol, SymbolKind } from '../facts.js';
import {
  collectSymbols,
  type Declaration,
  type FoundSymbol,
  longValue,
  signatureOf,
  symbolOf,
} from '../tree-sitter/declarations.js';
import { constructedType } from '../tree-sitter/reference-rules.js';
import type { SyntaxNode } from '../tree-sitter/syntax-node.js';
import { FUNCTIONS, namedType, REFERENCE_RULES } from './references.js';

const TYPE_KINDS: Readonly<Record<string, SymbolKind>> = {
  class_declaration: 'class',
  interface_declaration: 'interface',
  trait_declaration: 'trait',
  enum_declaration: 'enum',
};

/** `namespace Shop;` is listed beside what follows it, which keeps a class of one file at the top of its outline. */
export function readSymbols(root: SyntaxNode): CodeSymbol[] {
  const assigned = new Set<string>();
  return collectSymbols(root, readSymbol).filter(
    ({ kind, name }) => kind !== 'variable' || (!assigned.has(name) && assigned.add(name)),
  );
}

function readSymbol(node: SyntaxNode, parent: CodeSymbol | undefined): FoundSymbol[] | undefined {
  const body = node.field('body');
  const kind = TYPE_KINDS[node.type];
  if (kind) return [{ ...declare(node, { kind, body, supertypes: supertypesOf(node) }), members: body }];
  switch (node.type) {
    case 'namespace_definition':
      return node.field('name') && [{ ...declare(node, { kind: 'namespace', body }), members: body }];
    case 'function_definition':
      return [declare(node, { kind: 'function', body, valueType: namedType(node.field('return_type')) })];
    case 'method_declaration':
      return readMethod(node, parent);
    case 'property_declaration':
      return readElements(node, 'property_element', 'property');
    case 'const_declaration':
      return readElements(node, 'const_element', 'constant');
    case 'enum_case':
      return [declare(node, { kind: 'constant' })];
    case 'expression_statement':
      return readStatement(node);
    case 'anonymous_class':
      return [
        {
          ...declare(node, { name: 'class@anonymous', kind: 'class', body, supertypes: supertypesOf(node) }),
          members: body,
        },
      ];
    default:
      return FUNCTIONS.includes(node.type) ? [] : undefined;
  }
}

function supertypesOf(type: SyntaxNode): string[] {
  const traits = type.field('body')?.childrenOfType('use_declaration') ?? [];
  return [...type.childrenOfType('base_clause', 'class_interface_clause'), ...traits]
    .flatMap((clause) => clause.childrenOfType('name', 'qualified_name'))
    .map(({ text }) => text);
}

function readMethod(node: SyntaxNode, parent: CodeSymbol | undefined): FoundSymbol[] {
  const body = node.field('body');
  const kind = node.field('name')?.text.toLowerCase() === '__construct' ? 'constructor' : 'method';
  const returned = namedType(node.field('return_type'));
  const promoted = (node.field('parameters')?.childrenOfType('property_promotion_parameter') ?? []).map((parameter) =>
    declare(parameter, { kind: 'property', valueType: namedType(parameter.field('type')) }),
  );
  return [
    declare(node, { kind, body, bodiless: !body, valueType: returned === 'this' ? parent?.name : returned }),
    ...promoted,
  ];
}

function readElements(node: SyntaxNode, type: string, kind: SymbolKind): FoundSymbol[] {
  const elements = node.childrenOfType(type);
  const head = signatureOf(node, elements[0], node.fields('attributes'));
  return elements.map((element) =>
    declare(node, {
      name: element.children[0]?.text,
      kind,
      signature: `${head} ${signatureOf(element, longValue(element.children[1]))}`,
      valueType: namedType(node.field('type')),
    }),
  );
}

/** `define('NAME', …)`, or an assignment at the top level. */
function readStatement(statement: SyntaxNode): FoundSymbol[] {
  const expression = statement.children[0];
  if (expression?.field('function')?.text.replace(/^\\/, '') === 'define') {
    const [name, value] = expression.field('arguments')?.children ?? [];
    if (!name || !/^(['"])[\w\\]+\1$/.test(name.text)) return [];
    const signature = longValue(value) && `define(${name.text}, …)`;
    return [declare(statement, { name: name.text.slice(1, -1), kind: 'constant', signature })];
  }
  const [left, right] = [expression?.field('left'), expression?.field('right')];
  if (expression?.type !== 'assignment_expression' || left?.type !== 'variable_name') return [];
  if (statement.parent?.type !== 'program') return [];
  if (right && FUNCTIONS.includes(right.type))
    return [declare(statement, { name: left.text, kind: 'function', body: right.field('body') })];
  const valueType = constructedType(right, REFERENCE_RULES);
  return [declare(statement, { name: left.text, kind: 'variable', body: longValue(right), valueType })];
}

function declare(node: SyntaxNode, rest: Omit<Declaration, 'name'> & { name?: string }): FoundSymbol {
  const name = (rest.name ?? node.field('name')?.text ?? '').replace(/^&?\$/, '');
  const exported = node.child('visibility_modifier')?.text !== 'private' && rest.kind !== 'namespace';
  return { symbol: symbolOf(node, { ...rest, name, exported, decorators: node.fields('attributes') }) };
}
