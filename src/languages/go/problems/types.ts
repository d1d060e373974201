// Follows Go's written types from an expression to the project's declarations. Undefined always means unknown.
import { getOnly, memoizeLookup } from '../../problems/lookup.js';
import { getNameText } from '../../problems/syntax-tree.js';
import type { SyntaxNode } from '../../tree-sitter/syntax-node.js';
import { findLocal, getDeclaringStatement, getEmbeddedName, listParameterTypes } from './file.js';
import type { GoPackage, GoPackages } from './packages.js';

const TYPE_DECLARATION = /^type_(spec|alias)$/;
const SIGNATURE = /^(function_declaration|method_declaration|method_elem|function_type|func_literal)$/;

/** Resolves names, types and members. A type is the node of a type expression, of a `type` or of a function. */
export class GoTypes {
  constructor(readonly packages: GoPackages) {}

  /** Returns the project package that the qualifier of a selector or qualified type names. */
  findQualifier(node: SyntaxNode): GoPackage | undefined {
    const qualifier = node.field('operand') ?? node.field('package');
    if (!qualifier?.type.endsWith('identifier') || findLocal(qualifier)) return undefined;
    const found = this.packages.findImport(this.packages.getFile(node), qualifier.text);
    return found === 'unknown' ? undefined : found;
  }

  /** Returns the name in the declaration that a bare or qualified name refers to. */
  readonly resolveName: (node: SyntaxNode) => SyntaxNode | undefined = memoizeLookup((node) => {
    if (node.type === 'identifier' || node.type === 'type_identifier') {
      const local = findLocal(node);
      if (local || this.packages.findImport(this.packages.getFile(node), node.text)) return local;
      return getOnly(this.packages.findIndexed(this.packages.getPackage(node), node.text));
    }
    const owner = this.findQualifier(node);
    return owner && getOnly(this.packages.findIndexed(owner, (node.field('field') ?? node.field('name'))?.text ?? ''));
  });

  /** Returns the `type` declaration or the type literal that a type means, looking through pointers and aliases. */
  readonly resolveType: (type: SyntaxNode | undefined) => SyntaxNode | undefined = memoizeLookup((type) => {
    if (!type) return undefined;
    if (/^(pointer_type|parenthesized_type|type_elem)$/.test(type.type))
      return this.resolveType(getOnly(type.children));
    if (type.type === 'generic_type' || type.type === 'type_alias') return this.resolveType(type.field('type'));
    if (!/identifier$|^qualified_type$|^selector_expression$/.test(type.type)) return type;
    const declaration = this.resolveName(type)?.parent;
    return declaration && TYPE_DECLARATION.test(declaration.type) ? this.resolveType(declaration) : undefined;
  });

  readonly getUnderlyingType: (type: SyntaxNode | undefined) => SyntaxNode | undefined = memoizeLookup((type) => {
    const resolved = this.resolveType(type);
    return resolved?.type === 'type_spec' ? this.getUnderlyingType(resolved.field('type')) : resolved;
  });

  /** Returns the signature of the function that a call calls. */
  findSignature(call: SyntaxNode): SyntaxNode | undefined {
    const type = this.getUnderlyingType(this.getType(call.field('function')));
    return type && SIGNATURE.test(type.type) ? type : undefined;
  }

  readonly getType: (expression: SyntaxNode | undefined) => SyntaxNode | undefined = memoizeLookup((node) => {
    switch (node?.type) {
      case 'identifier':
        return this.#getDeclaredType(this.resolveName(node));
      case 'selector_expression': {
        if (this.findQualifier(node)) return this.#getDeclaredType(this.resolveName(node));
        const member = this.findMember(this.getType(node.field('operand')), node.field('field')?.text ?? '');
        return member === 'absent' ? undefined : member;
      }
      case 'parenthesized_expression':
      case 'literal_element':
        return this.getType(node.children[0]);
      case 'unary_expression':
        return /^[&*]/.test(node.text) ? this.getType(node.field('operand')) : undefined;
      case 'composite_literal':
      case 'type_assertion_expression':
        return node.field('type');
      case 'func_literal':
        return node;
      case 'index_expression':
        return this.getElementType(this.getType(node.field('operand')));
      case 'call_expression':
        return this.#getResultType(node, 0);
      default:
        return undefined;
    }
  });

  /** Returns the type of the elements of a slice or array, or of the values of a map. */
  getElementType(type: SyntaxNode | undefined): SyntaxNode | undefined {
    const container = this.getUnderlyingType(type);
    return container?.type === 'map_type' ? container.field('value') : container?.field('element');
  }

  /** Returns the type of a field or method, including a promoted one, or `absent` if there certainly is none. */
  findMember(type: SyntaxNode | undefined, name: string): SyntaxNode | 'absent' | undefined {
    const seen = new Set<SyntaxNode | undefined>();
    // The shallowest member wins, so embedded types are searched level by level.
    for (let level = [type]; level.length > 0; ) {
      const found = level.map((one) => this.#findOwnMember(one, name));
      const member = found.find((one) => one && one !== 'absent');
      if (member || found.includes(undefined)) return member;
      for (const one of level) seen.add(this.resolveType(one));
      level = level.flatMap((one) => this.listEmbedded(one)).filter((one) => !seen.has(this.resolveType(one)));
    }
    return 'absent';
  }

  /** Lists the types that a struct or interface embeds. */
  listEmbedded(type: SyntaxNode | undefined): (SyntaxNode | undefined)[] {
    const underlying = this.getUnderlyingType(type);
    if (underlying?.type === 'interface_type') return underlying.childrenOfType('type_elem');
    return listFields(underlying).flatMap((field) => (field.isEmbedded ? [field.type] : []));
  }

  #findOwnMember(type: SyntaxNode | undefined, name: string): SyntaxNode | 'absent' | undefined {
    const [named, underlying] = [this.resolveType(type), this.getUnderlyingType(type)];
    const field = listFields(underlying).find((one) => one.name === name);
    const method = underlying?.childrenOfType('method_elem').find((one) => getNameText(one) === name);
    if (field || method) return field?.type ?? method;
    if (named?.type !== 'type_spec')
      return named && /^(struct|interface)_type$/.test(named.type) ? 'absent' : undefined;
    const owner = this.packages.getPackage(named);
    const methods = this.packages.find(owner, `${getNameText(named)}.${name}`);
    if (methods?.length !== 0) return getOnly(methods)?.parent;
    const isBasic = /^(u?int\d*|float\d+|string|bool|byte|rune)$/.test(named.field('type')?.text ?? '');
    return (underlying || isBasic) && !this.packages.hasAliasOf(owner, getNameText(named)) ? 'absent' : undefined;
  }

  #getResultType(call: SyntaxNode, position: number): SyntaxNode | undefined {
    const callee = call.field('function');
    if (callee?.type === 'identifier' && /^(new|make)$/.test(callee.text) && !this.resolveName(callee))
      return this.resolveType(call.field('arguments')?.children[0]);
    // The grammar reads the conversion `(*T)(nil)` as a call.
    const converted = callee?.text.startsWith('(*') ? callee.children[0]?.field('operand') : callee;
    const isConversion = converted && this.resolveName(converted)?.type === 'type_identifier';
    return isConversion ? converted : listParameterTypes(this.findSignature(call)?.field('result'))[position];
  }

  #getDeclaredType(name: SyntaxNode | undefined): SyntaxNode | undefined {
    if (name?.type !== 'identifier') return undefined;
    const statement = getDeclaringStatement(name);
    if (statement.type === 'function_declaration') return statement;
    if (/^(parameter_declaration|var_spec|const_spec)$/.test(statement.type) && statement.field('type'))
      return statement.field('type');
    if (statement.type === 'type_switch_statement') return undefined;
    const position = name.parent?.children.indexOf(name) ?? 0;
    const right = statement.field('right') ?? statement.field('value');
    if (statement.type === 'range_clause') return position === 1 ? this.getElementType(this.getType(right)) : undefined;
    const only = getOnly(right?.children);
    if (right?.type !== 'expression_list') return undefined;
    return only?.type === 'call_expression'
      ? this.#getResultType(only, position)
      : this.getType(right.children[position]);
  }
}

/** Lists the fields of a struct type. Any other type has none. */
export function listFields(type: SyntaxNode | undefined): { name: string; type?: SyntaxNode; isEmbedded?: boolean }[] {
  return (type?.child('field_declaration_list')?.children ?? []).flatMap((field) => {
    const [names, fieldType] = [field.fields('name'), field.field('type')];
    if (names.length === 0) return { name: getEmbeddedName(fieldType), type: fieldType, isEmbedded: true };
    return names.map(({ text }) => ({ name: text, type: fieldType }));
  });
}
