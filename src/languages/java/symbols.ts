import type { CodeSymbol, SymbolKind } from '../facts.js';
import {
  collectSymbols,
  type Declaration,
  type FoundSymbol,
  longValue,
  signatureOf,
  symbolOf,
} from '../tree-sitter/declarations.js';
import type { SyntaxNode } from '../tree-sitter/syntax-node.js';
import { namedType } from './references.js';

export const TYPE_DECLARATIONS: Readonly<Record<string, SymbolKind>> = {
  class_declaration: 'class',
  record_declaration: 'class',
  interface_declaration: 'interface',
  annotation_type_declaration: 'interface',
  enum_declaration: 'enum',
};

export function readSymbols(root: SyntaxNode): CodeSymbol[] {
  return collectSymbols(root, readSymbol);
}

function readSymbol(node: SyntaxNode, parent: CodeSymbol | undefined): FoundSymbol[] | undefined {
  const kind = TYPE_DECLARATIONS[node.type];
  if (kind) return [readType(node, kind)];
  const body = node.field('body');
  switch (node.type) {
    case 'method_declaration':
    case 'annotation_type_element_declaration':
      return [declare(node, { kind: 'method', body, bodiless: !body, valueType: namedType(node.field('type')) })];
    case 'constructor_declaration':
    case 'compact_constructor_declaration':
      return [declare(node, { kind: 'constructor', body })];
    case 'field_declaration':
    case 'constant_declaration':
      return readFields(node);
    case 'enum_constant': {
      const rest = longValue(node.field('arguments')) ?? body;
      return [{ ...declare(node, { kind: 'constant', body: rest, valueType: parent?.name }), members: body }];
    }
    case 'module_declaration':
      return [declare(node, { kind: 'module', body })];
    case 'block':
    case 'local_variable_declaration':
    case 'expression_statement':
      return [];
    default:
      return undefined;
  }
}

function readType(node: SyntaxNode, kind: SymbolKind): FoundSymbol {
  const body = node.field('body');
  const supertypes = node
    .childrenOfType('superclass', 'super_interfaces', 'extends_interfaces')
    .flatMap((clause) => (clause.child('type_list') ?? clause).children)
    .flatMap((type) => namedType(type) ?? []);
  const children = (node.field('parameters')?.childrenOfType('formal_parameter') ?? []).map(
    (component) => declare(component, { kind: 'field', valueType: namedType(component.field('type')) }).symbol,
  );
  return { ...declare(node, { kind, body, supertypes, children }), members: body };
}

function readFields(node: SyntaxNode): FoundSymbol[] {
  const declarators = node.fields('declarator');
  const isConstant = node.type === 'constant_declaration' || (has(node, 'static') && has(node, 'final'));
  const head = signatureOf(node, declarators[0], annotationsOf(node));
  return declarators.map((declarator) =>
    declare(node, {
      name: declarator.field('name')?.text,
      kind: isConstant ? 'constant' : 'field',
      signature: `${head} ${signatureOf(declarator, longValue(declarator.field('value')))}`,
      valueType: namedType(node.field('type')),
    }),
  );
}

/** What is not private can be seen from other files of the package, so it counts as exported. */
function declare(node: SyntaxNode, rest: Omit<Declaration, 'name'> & { name?: string }): FoundSymbol {
  const name = rest.name ?? node.field('name')?.text ?? '';
  return {
    symbol: symbolOf(node, { ...rest, name, decorators: annotationsOf(node), exported: !has(node, 'private') }),
  };
}

function annotationsOf(node: SyntaxNode): SyntaxNode[] {
  return (node.child('modifiers') ?? node).childrenOfType('annotation', 'marker_annotation');
}

function has(node: SyntaxNode, modifier: string): boolean {
  return node.child('modifiers')?.token(modifier) !== undefined;
}
