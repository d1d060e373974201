// Follows Java's declared types from an expression to the project's classes. Undefined always means unknown.
import { getParentFolder, joinPath } from '../../../base/paths.js';
import type { ProjectView } from '../../problems/checker-types.js';
import type { Arity } from '../../problems/diagnostics.js';
import { getOnly, memoizeLookup } from '../../problems/lookup.js';
import { cacheByNode, getNameText, listAncestors } from '../../problems/syntax-tree.js';
import type { TreeSitterSource } from '../../tree-sitter/source.js';
import type { SyntaxNode } from '../../tree-sitter/syntax-node.js';

const TYPE_DECLARATION = /^(class|interface|enum|record|annotation_type)_declaration$/;
/** The supertypes from the JDK that declare no member, except `compareTo`. */
const EMPTY_SUPERTYPE = /^(Object|Serializable|Cloneable|Comparable|RandomAccess)(<|$)/;
/** Matches the libraries that add members during compilation. */
const MEMBER_GENERATOR = /\b(lombok|manifold)\b/;

export function isTypeDeclaration({ type }: SyntaxNode): boolean {
  return TYPE_DECLARATION.test(type);
}

/** Lists the declarations in a type's body, each with the node of its name. Each variable of a field counts. */
export const listMembers: (owner: SyntaxNode) => SyntaxNode[] = cacheByNode((owner) => {
  const body = (owner.field('body') ?? owner).children.flatMap((one) =>
    one.type === 'enum_body_declarations' ? one.children : one,
  );
  const components = owner.type === 'record_declaration' ? (owner.field('parameters')?.children ?? []) : [];
  return [...components, ...body].flatMap(listDeclarators);
});

function listDeclarators(node: SyntaxNode): SyntaxNode[] {
  const declarators = node.childrenOfType('variable_declarator');
  return declarators.length > 0 ? declarators : node.field('name') ? [node] : [];
}

/** Returns how many arguments a method, constructor or record takes. */
export function getArity(declaration: SyntaxNode): Arity {
  const parameters = declaration.field('parameters');
  const min = parameters?.childrenOfType('formal_parameter').length ?? 0;
  return { min, max: parameters?.child('spread_parameter') ? Infinity : min };
}

/** Resolves type names, variables and members. */
export class JavaTypes {
  readonly #pathsBySource = new Map<TreeSitterSource, string>();

  constructor(
    readonly project: ProjectView,
    private readonly parse: (text: string) => SyntaxNode,
  ) {}

  /** Returns undefined for a file with syntax errors. */
  load(path: string | undefined): SyntaxNode | undefined {
    const root = path?.endsWith('.java') ? this.project.parseFile(path, this.parse) : undefined;
    if (path && root) this.#pathsBySource.set(root.source, path);
    return root?.source.hasError ? undefined : root;
  }

  /** Finds the members of one name in a type and its supertypes. `isComplete` is false if a library may add some. */
  findMembers(owner: SyntaxNode, name: string): { members: SyntaxNode[]; isComplete: boolean } {
    const owners = new Set([owner]);
    let isComplete = true;
    for (const one of owners) {
      isComplete &&= !MEMBER_GENERATOR.test(one.source.text);
      for (const supertype of this.listSupertypes(one)) {
        if (supertype) owners.add(supertype);
        else isComplete = false;
      }
    }
    return { members: [...owners].flatMap(listMembers).filter((member) => getNameText(member) === name), isComplete };
  }

  /** Lists a type's direct supertypes, with undefined for one that is not in the project. */
  listSupertypes(owner: SyntaxNode): (SyntaxNode | undefined)[] {
    // The body of an anonymous class or enum constant stands for its type.
    if (owner.type === 'class_body')
      return [
        owner.parent?.type === 'enum_constant'
          ? owner.findAncestor('enum_declaration')
          : this.resolveType(owner.parent?.field('type')),
      ];
    const clauses = owner.childrenOfType('superclass', 'super_interfaces', 'extends_interfaces');
    const written = clauses.flatMap((clause) => (clause.child('type_list') ?? clause).children);
    return written.filter(({ text }) => !EMPTY_SUPERTYPE.test(text)).map(this.resolveType);
  }

  /** Lists the types that contain a node, innermost first. */
  listEnclosingTypes(node: SyntaxNode): SyntaxNode[] {
    return listAncestors(node).flatMap((above) => {
      if (!/^(class|interface|enum|annotation_type)_body$/.test(above.type) || !above.parent) return [];
      return isTypeDeclaration(above.parent) ? above.parent : above;
    });
  }

  /** Returns the declaration of a type that is written as a name. */
  readonly resolveType: (type: SyntaxNode | undefined) => SyntaxNode | undefined = memoizeLookup((type) => {
    if (type?.type === 'generic_type') return this.resolveType(type.children[0]);
    if (type?.type === 'scoped_type_identifier')
      return this.#findNestedType(this.resolveType(type.children[0]), type.children.at(-1)?.text ?? '');
    if (type?.type !== 'type_identifier' && type?.type !== 'identifier') return undefined;
    const name = type.text;
    const enclosing = this.listEnclosingTypes(type);
    for (const scope of listAncestors(type)) {
      if (scope.field('type_parameters')?.children.some((one) => one.child('type_identifier')?.text === name))
        return undefined;
      const own = scope.children.find((one) => isTypeDeclaration(one) && getNameText(one) === name);
      const found = own ?? (enclosing.includes(scope) ? this.#findNestedType(scope, name) : undefined);
      if (found) return found;
    }
    return this.#findImportedType(type, name);
  });

  /** Returns the type of an expression, or the type that it names. */
  readonly getType: (expression: SyntaxNode | undefined) => SyntaxNode | undefined = memoizeLookup((node) => {
    switch (node?.type) {
      case 'this':
        return this.listEnclosingTypes(node)[0];
      case 'identifier': {
        const variable = this.#findVariable(node);
        if (variable) return this.#getDeclaredType(variable);
        return /^[A-Z]\w*[a-z]/.test(node.text) ? this.resolveType(node) : undefined;
      }
      case 'field_access': {
        const owner = this.getType(node.field('object'));
        const members = owner && this.findMembers(owner, node.field('field')?.text ?? '').members;
        const member = getOnly(members?.filter(({ type }) => type !== 'method_declaration'));
        return member && (isTypeDeclaration(member) ? member : this.#getDeclaredType(member));
      }
      case 'method_invocation': {
        const found = this.findMethods(node);
        const count = node.field('arguments')?.children.length ?? 0;
        const accepting = found?.members.filter((one) => count >= getArity(one).min && count <= getArity(one).max);
        const method = found?.isComplete ? getOnly(accepting) : undefined;
        return method && this.#getDeclaredType(method);
      }
      case 'object_creation_expression':
        return (
          node.child('class_body') ?? (node.text.startsWith('new') ? this.resolveType(node.field('type')) : undefined)
        );
      case 'cast_expression':
        return this.resolveType(getOnly(node.fields('type')));
      case 'parenthesized_expression':
        return this.getType(node.children[0]);
      default:
        return undefined;
    }
  });

  /** Finds the overloads that a call can use, and the type that was searched. */
  findMethods(call: SyntaxNode): { owner: SyntaxNode; members: SyntaxNode[]; isComplete: boolean } | undefined {
    const object = call.field('object');
    const owners = object ? [this.getType(object)] : this.listEnclosingTypes(call);
    if (call.child('super')) return undefined;
    const results = owners.flatMap((owner) => {
      const found = owner && this.findMembers(owner, getNameText(call));
      const members = found?.members.filter(
        (one) =>
          /^(method_declaration|annotation_type_element_declaration)$/.test(one.type) ||
          one.parent?.parent?.type === 'record_declaration',
      );
      return found && members ? { owner, members, isComplete: found.isComplete } : [];
    });
    return results.find(({ members, isComplete }) => members.length > 0 || !isComplete) ?? results[0];
  }

  #getDeclaredType(declaration: SyntaxNode): SyntaxNode | undefined {
    if (declaration.type === 'enum_constant') return declaration.findAncestor('enum_declaration');
    const type = (declaration.type === 'variable_declarator' ? declaration.parent : declaration)?.field('type');
    if (declaration.field('dimensions')) return undefined;
    return type?.text === 'var' ? this.getType(declaration.field('value')) : this.resolveType(type);
  }

  /** Finds a variable's declaration. For one that is declared in several ways, it returns a node without a type. */
  #findVariable(use: SyntaxNode): SyntaxNode | undefined {
    const enclosing = this.listEnclosingTypes(use);
    for (const scope of listAncestors(use)) {
      if (enclosing.includes(scope)) {
        const { members, isComplete } = this.findMembers(scope, use.text);
        const field = members.find(
          (one) => !/^(method|constructor)_declaration$/.test(one.type) && !isTypeDeclaration(one),
        );
        if (field || (!isComplete && !/^[A-Z]/.test(use.text))) return field ?? use;
      } else if (
        scope.parent &&
        /_body$|_declarations$/.test(scope.parent.type) &&
        scope.parent.type !== 'constructor_body'
      ) {
        const locals = listLocals(scope).filter((name) => name.text === use.text && name.start <= use.start);
        const declaration = getOnly(locals)?.parent;
        // A local variable ends with its block, after which the name may be a field again.
        const isInScope = declaration && listAncestors(use).includes(getLocalScope(declaration));
        if (locals.length > 0) return isInScope ? declaration : use;
      }
    }
    return undefined;
  }

  #findNestedType(owner: SyntaxNode | undefined, name: string): SyntaxNode | undefined {
    return owner && this.findMembers(owner, name).members.find(isTypeDeclaration);
  }

  #findImportedType(use: SyntaxNode, name: string): SyntaxNode | undefined {
    const path = this.#pathsBySource.get(use.source) as string;
    const imported = this.project
      .listImports(path)
      .find(({ bindings }) => bindings.some(({ local }) => local === name));
    const root = this.load(imported ? getOnly(imported.paths) : joinPath(getParentFolder(path), `${name}.java`));
    const [outer, ...nested] = imported?.bindings[0]?.imported.split('.') ?? [name];
    const top = root?.children.find((one) => isTypeDeclaration(one) && getNameText(one) === outer);
    return nested.reduce((owner, inner) => this.#findNestedType(owner, inner), top);
  }
}

/** Lists the names of all variables that a method or initializer declares. */
const listLocals = cacheByNode((member) =>
  member.findDescendants('identifier').filter(({ parent, fieldName }) => {
    if (
      /^(inferred_parameters|type_pattern|record_pattern_component)$/.test(parent?.type ?? '') ||
      fieldName === 'parameters'
    )
      return true;
    return (
      fieldName === 'name' &&
      /^(variable_declarator|\w*formal_parameter|enhanced_for_statement|resource|instanceof_expression)$/.test(
        parent?.type ?? '',
      )
    );
  }),
);

function getLocalScope(declaration: SyntaxNode): SyntaxNode {
  if (declaration.type === 'enhanced_for_statement') return declaration.field('body') ?? declaration;
  return /^(variable_declarator|formal_parameter|resource)$/.test(declaration.type)
    ? (declaration.parent?.parent ?? declaration)
    : declaration;
}
