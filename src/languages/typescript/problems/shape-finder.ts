// Follows written types from an expression to the project's declarations. Undefined always means unknown.
import type { Node } from 'oxc-parser';
import { memoizeLookup } from '../../problems/lookup.js';
import { getKeyName, getStringValue, isFunctionExpression } from '../parser/nodes.js';
import { findParameterShape } from './expected-shapes.js';
import { isClass, type Part } from './members.js';
import { findAncestor, findInScopes, getModule, type NodeOfType } from './module.js';
import type { ScriptNames, Targets } from './names.js';
import { mayBeNarrowed } from './narrowing.js';
import { findCallResult, findResult, toAwaited } from './results.js';
import {
  ANONYMOUS,
  combineShapes,
  createStandardShape,
  findMemberDeclarations,
  getContent,
  getDeclaredName,
  hasHiddenConstructor,
  hasThisParameter,
  hasUnknownMembers,
  isObjectShape,
  isStandardShape,
  isTyped,
  type ObjectShape,
  type Shape,
  type ShapeLookup,
  type Signature,
  toSignature,
  uniteShapes,
  withName,
} from './shape.js';
import { getAnnotatedType } from './signatures.js';
import { hasStandardMember } from './standard-library.js';
import { createGlobalShape } from './utility-types.js';

const LITERAL_SHAPES: Readonly<Record<string, Shape>> = {
  string: createStandardShape('String'),
  number: createStandardShape('Number'),
  boolean: createStandardShape('Boolean'),
};

/** Works out the shapes of expressions and types. */
export class ShapeFinder implements ShapeLookup {
  constructor(readonly names: ScriptNames) {}

  readonly fromType: (type: Node | null | undefined) => Shape | undefined = memoizeLookup((type) => {
    switch (type?.type) {
      case 'TSTypeAnnotation':
        return this.fromType(type.typeAnnotation);
      case 'TSTypeOperator':
        return type.operator === 'readonly' ? this.fromType(type.typeAnnotation) : undefined;
      case 'TSTypeLiteral':
        return type.members.length > 0 ? { kind: 'object', name: ANONYMOUS, parts: [{ node: type }] } : undefined;
      case 'TSFunctionType':
        return { kind: 'function', signatures: [type] };
      case 'TSArrayType':
        return createStandardShape('Array', () => this.fromType(type.elementType));
      case 'TSStringKeyword':
        return createStandardShape('String');
      case 'TSNumberKeyword':
        return createStandardShape('Number');
      case 'TSBooleanKeyword':
        return createStandardShape('Boolean');
      case 'TSLiteralType': {
        const [shape, text] = [this.fromExpression(type.literal), getStringValue(type.literal)];
        return isStandardShape(shape, 'String')
          ? { ...shape, literals: text === undefined ? undefined : [text] }
          : shape;
      }
      case 'TSUnionType':
        return uniteShapes(
          type.types.filter((one) => !/^TS(Null|Undefined)Keyword$/.test(one.type)).map(this.fromType),
        );
      case 'TSIntersectionType': {
        const shapes = type.types.map(this.fromType);
        return shapes.every(isObjectShape) ? { ...combineShapes(ANONYMOUS, [], shapes), isCombined: true } : undefined;
      }
      case 'TSIndexedAccessType':
        return type.indexType.type === 'TSLiteralType'
          ? this.fromMember(this.fromType(type.objectType), getKeyName(type.indexType.literal))
          : undefined;
      case 'TSTypeReference':
        return this.#fromTypeName(type.typeName, type.typeArguments?.params);
      case 'TSInterfaceHeritage':
      case 'TSClassImplements':
        return this.#fromTypeName(type.expression, type.typeArguments?.params);
      default:
        return undefined;
    }
  });

  readonly fromExpression: (node: Node | null | undefined) => Shape | undefined = memoizeLookup((node) => {
    switch (node?.type) {
      case 'Identifier':
      case 'JSXIdentifier':
        return this.#fromValues(this.names.resolve(node, 'value'));
      case 'ThisExpression':
      case 'Super':
        return this.#fromThis(node);
      case 'MemberExpression':
        return this.#fromValues(this.names.resolve(node, 'value')) ?? this.#fromMemberAccess(node);
      case 'NewExpression': {
        const created = this.fromExpression(node.callee);
        if (!isObjectShape(created)) return this.#fromGlobalName(node.callee, node.typeArguments?.params);
        // A test may suppress the error for a private constructor, and then gets a value of any type.
        return hasHiddenConstructor(created) ? undefined : this.toInstance(created);
      }
      case 'CallExpression':
        return findCallResult(node, this);
      case 'AwaitExpression':
        return toAwaited(this.fromExpression(node.argument));
      case 'LogicalExpression':
        return node.operator === '&&' ? undefined : uniteShapes([node.left, node.right].map(this.fromExpression));
      case 'Literal':
        return isTyped(node) ? LITERAL_SHAPES[typeof node.value] : undefined;
      case 'TemplateLiteral':
        return isTyped(node) ? LITERAL_SHAPES.string : undefined;
      case 'TSAsExpression':
      case 'TSTypeAssertion': {
        const { typeAnnotation: type } = node;
        const isConst = type.type === 'TSTypeReference' && getKeyName(type.typeName) === 'const';
        return isConst ? this.fromExpression(node.expression) : this.fromType(type);
      }
      case 'TSNonNullExpression':
      case 'TSSatisfiesExpression':
      case 'ChainExpression':
        return this.fromExpression(node.expression);
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
        return { kind: 'function', signatures: [node] };
      case 'ObjectExpression':
        return isTyped(node) ? { kind: 'object', name: ANONYMOUS, parts: [{ node }] } : undefined;
      default:
        return undefined;
    }
  });

  /** Returns the shape of an object's member. */
  fromMember(owner: Shape | undefined, name: string | undefined): Shape | undefined {
    if (owner?.kind !== 'object' || name === undefined) return undefined;
    const declarations = findMemberDeclarations(owner, name);
    const [first] = declarations[0] ?? [];
    // A member of a class, or a property of an interface, overrides what it inherits. Other declarations add up.
    const canOverride = first?.parent?.type === 'ClassBody' || first?.type === 'TSPropertySignature';
    if (canOverride && !owner.isCombined && !this.names.isAugmented(owner.name))
      return this.#fromTypeArgument(getAnnotatedType(first), owner) ?? this.#fromValues(declarations[0]);
    const isInherited = owner.standardBases?.some((type) => hasStandardMember(type, name));
    const mayHaveOthers = isInherited || (owner.isCombined ? hasUnknownMembers(owner) : owner.isOpen);
    return mayHaveOthers ? undefined : uniteShapes(declarations.map((list) => this.#fromValues(list)));
  }

  #fromMemberAccess({ object, property, computed }: NodeOfType<'MemberExpression'>): Shape | undefined {
    const owner = this.fromExpression(object);
    if (owner?.kind !== 'standard') return this.fromMember(owner, getKeyName(property, computed));
    return computed && isStandardShape(this.fromExpression(property), 'Number')
      ? getContent(owner, 'Array')
      : undefined;
  }

  #fromTypeName(name: Node, typeArguments: readonly Node[] | undefined): Shape | undefined {
    const targets = this.names.resolve(name, 'type');
    const [first] = targets ?? [];
    if (!targets || !first) return this.#fromGlobalName(name, typeArguments);
    const shape =
      first.type === 'TSTypeAliasDeclaration'
        ? withName(this.fromType(first.typeAnnotation), first.id.name)
        : this.#fromTypeDeclarations(targets);
    const parameters = 'typeParameters' in first ? first.typeParameters?.params : undefined;
    if (shape?.kind !== 'object' || !parameters) return shape;
    return { ...shape, typeArguments: new Map(parameters.map((one, at) => [one, typeArguments?.[at]])) };
  }

  /** Returns the shape of a member whose type is `T` or `T[]`, for a type parameter of its owner. */
  #fromTypeArgument(type: Node | undefined, { typeArguments }: ObjectShape): Shape | undefined {
    const element = type?.type === 'TSArrayType' ? type.elementType : type;
    const [parameter] =
      (typeArguments && element?.type === 'TSTypeReference' && this.names.resolve(element.typeName, 'type')) || [];
    const shape = parameter && this.fromType(typeArguments?.get(parameter));
    return shape && element !== type ? createStandardShape('Array', () => shape) : shape;
  }

  /** Returns the shape of a standard type's values, unless an import or a declaration hides its name. */
  #fromGlobalName(name: Node, typeArguments: readonly Node[] = []): Shape | undefined {
    const isGlobal = name.type === 'Identifier' && isTyped(name) && findInScopes(name.name, name, 'any').length === 0;
    return isGlobal ? createGlobalShape(name.name, typeArguments, this) : undefined;
  }

  #fromTypeDeclarations(targets: readonly Node[]): Shape | undefined {
    const shapes = targets.map(this.#fromTypeDeclaration);
    return shapes.every(isObjectShape) ? combineShapes(shapes[0]?.name ?? ANONYMOUS, [], shapes) : undefined;
  }

  readonly #fromTypeDeclaration: (node: Node) => Shape | undefined = memoizeLookup((node) => {
    if (!isClass(node) && node.type !== 'TSInterfaceDeclaration') return undefined;
    const { superClass } = isClass(node) ? node : { superClass: null };
    const bases = isClass(node) ? [] : node.extends.map(this.fromType);
    if (superClass) bases.push(this.toInstance(this.fromExpression(superClass)) ?? this.#fromGlobalName(superClass));
    return this.#createDeclaredShape({ node }, bases);
  });

  #createDeclaredShape(part: Part, bases: readonly (Shape | undefined)[]): ObjectShape {
    const name = getDeclaredName(part.node);
    const shape = combineShapes(name, [part], bases);
    // Other files can add to a declaration that is global, in a namespace or augmented.
    const isShared = !!findAncestor(part.node, /^TSModuleBlock$/) || !getModule(part.node).isModule;
    return { ...shape, isOpen: shape.isOpen || isShared || this.names.isAugmented(name) };
  }

  /** Turns the shape of a class into that of its instances, including the interfaces that merge with it. */
  toInstance(shape: Shape | undefined): Shape | undefined {
    const [part] = shape?.kind === 'object' && !shape.isCombined ? shape.parts : [];
    if (!part?.isStatic || !isClass(part.node)) return undefined;
    return this.#fromTypeDeclarations((part.node.id && this.names.resolve(part.node.id, 'type')) ?? [part.node]);
  }

  #fromThis(node: Node): Shape | undefined {
    const scope = findAncestor(node, /^(Function\w+|PropertyDefinition|AccessorProperty|StaticBlock|Decorator)$/);
    const member = scope?.type === 'FunctionExpression' ? scope.parent : scope;
    const owner = member?.parent?.parent;
    if (!member || !owner || !isClass(owner) || (scope && 'params' in scope && hasThisParameter(scope)))
      return undefined;
    const isStatic = member.type === 'StaticBlock' || ('static' in member && member.static);
    const shape = node.type === 'Super' ? this.fromExpression(owner.superClass) : this.#fromClassName(owner);
    const isSuperCall = node.type === 'Super' && node.parent?.type === 'CallExpression';
    return isStatic || isSuperCall ? shape : this.toInstance(shape);
  }

  #fromClassName(owner: Node & { id: Node | null }): Shape | undefined {
    return owner.id ? this.fromExpression(owner.id) : this.#fromValue(owner);
  }

  #fromValues(targets: Targets): Shape | undefined {
    if (!targets) return undefined;
    const signatures = targets.flatMap((target) => toSignature(target) ?? []);
    if (signatures.length < targets.length) {
      // A setter may accept more than its getter returns.
      return targets.length === 1 ? this.#fromValue(targets[0] as Node) : undefined;
    }
    // Callers see only the overloads, and not the implementation after them.
    const overloads = signatures.filter((one) => !('body' in one && one.body));
    if (overloads.length === 0 && signatures.length > 1) return undefined;
    return { kind: 'function', signatures: overloads.length > 0 ? overloads : signatures };
  }

  readonly #fromValue: (node: Node) => Shape | undefined = memoizeLookup((node) => {
    if (isClass(node))
      return this.#createDeclaredShape(
        { node, isStatic: true },
        node.superClass ? [this.fromExpression(node.superClass)] : [],
      );
    if (node.type === 'TSEnumDeclaration') return this.#createDeclaredShape({ node }, []);
    if ('typeAnnotation' in node && node.typeAnnotation?.type === 'TSTypeAnnotation')
      return this.fromType(node.typeAnnotation);
    if (node.type === 'Identifier') return this.fromPattern(node);
    if ('kind' in node && node.kind === 'get')
      return findResult(('value' in node ? node.value : node) as Signature, this);
    if (node.type === 'Property') return node.kind === 'init' ? this.#fromCopy(node.value) : undefined;
    if (node.type === 'PropertyDefinition') return isTyped(node) ? this.fromExpression(node.value) : undefined;
    return node.parent?.type === 'ExportDefaultDeclaration' ? this.fromExpression(node) : undefined;
  });

  /** Returns the shape of a value that is stored in an object, where its users cannot see what narrowed it. */
  #fromCopy(value: Node): Shape | undefined {
    const shape = value.type === 'ThisExpression' ? undefined : this.fromExpression(value);
    return shape && mayBeNarrowed(value, this) ? undefined : shape;
  }

  /** Returns the shape of the value that a variable, parameter or destructuring pattern receives. */
  fromPattern(pattern: Node): Shape | undefined {
    const { parent } = pattern;
    if ('typeAnnotation' in pattern && pattern.typeAnnotation) return this.fromType(pattern.typeAnnotation);
    if (parent?.type === 'Property' && parent.parent?.type === 'ObjectPattern')
      return this.fromMember(this.fromPattern(parent.parent), getKeyName(parent.key, parent.computed));
    if (parent && isFunctionExpression(parent))
      return isTyped(parent) ? findParameterShape(pattern, parent, this) : undefined;
    if (parent?.type !== 'VariableDeclarator' || parent.parent?.type !== 'VariableDeclaration') return undefined;
    const loop = parent.parent.parent;
    if (loop?.type === 'ForOfStatement' && loop.left === parent.parent)
      return loop.await ? undefined : getContent(this.fromExpression(loop.right), 'Array', 'Set');
    if (parent.parent.kind !== 'const' && !isTyped(pattern)) return undefined;
    const shape = this.fromExpression(parent.init);
    return pattern.type === 'Identifier' && shape?.kind === 'object' ? withName(shape, pattern.name) : shape;
  }
}
