import type { CodeSymbol, SymbolKind } from '../facts.js';
import {
  collectSymbols,
  type Declaration,
  docCommentAbove,
  type FoundSymbol,
  longValue,
  signatureOf,
  symbolOf,
} from '../tree-sitter/declarations.js';
import { nestUnderOwners } from '../tree-sitter/owners.js';
import { constructedType, typeName } from '../tree-sitter/reference-rules.js';
import type { SyntaxNode } from '../tree-sitter/syntax-node.js';
import { REFERENCE_RULES } from './references.js';

/** Leaves out directives such as `//go:embed`. */
const DOC_COMMENT = /^(?!\/\/(?:go:|line |export |nolint))/;

export function readSymbols(root: SyntaxNode): CodeSymbol[] {
  return nestUnderOwners(collectSymbols(root, readSymbol));
}

function readSymbol(node: SyntaxNode): FoundSymbol[] | undefined {
  switch (node.type) {
    case 'function_declaration':
      return readFunction(node, 'function');
    case 'method_declaration':
    case 'method_elem':
      return readFunction(node, 'method');
    case 'type_spec':
    case 'type_alias':
      return readType(node);
    case 'const_spec':
      return readValues(node, 'constant', 'const');
    case 'var_spec':
      return readValues(node, 'variable', 'var');
    case 'field_declaration':
      return readFields(node);
    case 'block':
    case 'type_elem':
      return [];
    default:
      return undefined;
  }
}

function readFunction(node: SyntaxNode, kind: SymbolKind): FoundSymbol[] {
  const body = node.field('body');
  const result = node.field('result');
  const firstResult = result?.type === 'parameter_list' ? result.children[0]?.field('type') : result;
  return declare(node, node.field('name'), {
    kind,
    body,
    bodiless: !body,
    owner: named(node.field('receiver')?.children[0]?.field('type')),
    valueType: named(firstResult),
  });
}

function readType(spec: SyntaxNode): FoundSymbol[] {
  const type = spec.field('type');
  const kind = type?.type === 'struct_type' ? 'struct' : type?.type === 'interface_type' ? 'interface' : 'type';
  const members = kind === 'type' ? undefined : (type?.child('field_declaration_list') ?? type);
  const embedded = (members?.children ?? []).flatMap((member) => {
    if (member.type === 'type_elem') return member.children.length === 1 ? member.children : [];
    return member.field('name') ? [] : member.fields('type');
  });
  const supertypes = (spec.type === 'type_alias' && kind === 'type' ? [type] : embedded).flatMap(
    (node) => named(node) ?? [],
  );
  const shared = withKeyword(spec, 'type', members?.token('{'));
  return declare(spec, spec.field('name'), { kind, supertypes, ...shared }).map((found) => ({ ...found, members }));
}

function readValues(spec: SyntaxNode, kind: SymbolKind, keyword: string): FoundSymbol[] {
  const values = spec.field('value');
  const type = spec.field('type');
  const literal = values?.children.length === 1 ? values.child('func_literal') : undefined;
  const shared = withKeyword(spec, keyword, literal?.field('body') ?? inlineBody(type) ?? longValue(values));
  return spec.fields('name').flatMap((name, index) =>
    declare(spec, name, {
      kind: literal ? 'function' : kind,
      valueType: literal ? undefined : (named(type) ?? constructedType(values?.children[index], REFERENCE_RULES)),
      ...shared,
    }),
  );
}

function readFields(field: SyntaxNode): FoundSymbol[] {
  const type = field.field('type');
  const names = field.fields('name');
  const body = inlineBody(type);
  const members = body && names.length === 1 ? type : undefined;
  return names
    .flatMap((name) => declare(field, name, { kind: 'field', body, valueType: named(type) }))
    .map((found) => ({ ...found, members }));
}

/** A declaration in a group gets the keyword that the group shares. One that stands alone has its comment above that. */
function withKeyword(spec: SyntaxNode, keyword: string, body: SyntaxNode | undefined): Partial<Declaration> {
  const isAlone = spec.parent !== undefined && !spec.parent.token('(');
  return {
    signature: `${keyword} ${signatureOf(spec, body)}`,
    docstring: isAlone ? docCommentAbove(spec.parent, DOC_COMMENT) : undefined,
  };
}

/** Where an unnamed struct type that spans lines opens. */
function inlineBody(type: SyntaxNode | undefined): SyntaxNode | undefined {
  return type && type.startLine < type.endLine ? type.descendants('field_declaration_list')[0] : undefined;
}

function declare(node: SyntaxNode, nameNode: SyntaxNode | undefined, rest: Omit<Declaration, 'name'>): FoundSymbol[] {
  const name = nameNode?.text ?? '_';
  if (name === '_') return [];
  return [{ symbol: symbolOf(node, { ...rest, name, exported: /^\p{Lu}/u.test(name), docPattern: DOC_COMMENT }) }];
}

function named(type: SyntaxNode | undefined): string | undefined {
  return typeName(type, REFERENCE_RULES);
}
