// Finds the type that the place of a value asks for, such as that of a parameter or of an annotated variable.
import type { Node } from 'oxc-parser';
import { getOnly } from '../../problems/lookup.js';
import { getKeyName, getNameChain } from '../parser/nodes.js';
import { findAncestor } from './module.js';
import type { ShapeLookup } from './shape.js';
import { getContent, hasThisParameter, listOptions, type Shape, type Signature, uniteShapes } from './shape.js';
import { getAnnotatedType, hasSpread, listParameters, selectSignature } from './signatures.js';

/** The methods of an array or set that pass an element to their callback first. */
const ELEMENT_CALLBACK = /^(every|filter|find(Last)?(Index)?|flatMap|forEach|map|some)$/;
const COMPONENT_TYPE = /^(React\.)?(FC|FunctionComponent)$/;

/** Returns the shape that a value must have, if a written type says so. */
export function findExpectedShape(value: Node, shapes: ShapeLookup): Shape | undefined {
  const { parent } = value;
  switch (parent?.type) {
    case 'VariableDeclarator':
      return shapes.fromType(parent.id.typeAnnotation);
    case 'PropertyDefinition':
    case 'TSSatisfiesExpression':
      return shapes.fromType(parent.typeAnnotation);
    case 'AssignmentPattern':
      return shapes.fromType(getAnnotatedType(parent));
    case 'AssignmentExpression':
      return parent.operator === '=' && parent.left.type === 'MemberExpression'
        ? shapes.fromExpression(parent.left)
        : undefined;
    case 'CallExpression':
    case 'NewExpression': {
      if (parent.callee === value || hasSpread(parent)) return undefined;
      const signature = selectSignature(parent, shapes.fromExpression(parent.callee), shapes.names);
      const parameter = signature && listParameters(signature)[parent.arguments.indexOf(value as never)];
      return shapes.fromType(getAnnotatedType(parameter));
    }
    case 'ReturnStatement':
    case 'ArrowFunctionExpression':
      return findReturnShape(findAncestor(value, /Function/), shapes);
    case 'ConditionalExpression':
      return parent.test === value ? undefined : findExpectedShape(parent, shapes);
    case 'ArrayExpression':
      return getContent(selectOptions(findExpectedShape(parent, shapes), 'standard'), 'Array');
    case 'Property': {
      const owner = parent.parent?.type === 'ObjectExpression' && parent.kind === 'init' ? parent.parent : undefined;
      // A later spread may replace the value.
      if (!owner || owner.properties.some(({ type, start }) => type === 'SpreadElement' && start > value.start))
        return undefined;
      const expected = findExpectedShape(owner, shapes);
      return expected?.kind === 'object'
        ? shapes.fromMember(expected, getKeyName(parent.key, parent.computed))
        : undefined;
    }
    case 'JSXExpressionContainer':
      return findExpectedShape(parent, shapes);
    case 'JSXAttribute':
      return parent.parent?.type === 'JSXOpeningElement' && parent.name.type === 'JSXIdentifier'
        ? shapes.fromMember(findComponent(parent.parent.name, shapes)?.props, parent.name.name)
        : undefined;
    default:
      return undefined;
  }
}

/** Returns the options of a union that are of one kind, unless it has an object type that may accept others too. */
export function selectOptions(shape: Shape | undefined, kind: Shape['kind']): Shape | undefined {
  const options = shape ? listOptions(shape) : [];
  if (kind !== 'object' && options.some((one) => one.kind === 'object')) return undefined;
  return uniteShapes(options.filter((one) => one.kind === kind));
}

/** Returns the shape of a parameter that has no annotation, from the place of its function. */
export function findParameterShape(parameter: Node, owner: Signature, shapes: ShapeLookup): Shape | undefined {
  const at = owner.params.indexOf(parameter);
  const { parent } = owner;
  if (hasThisParameter(owner)) return undefined;
  if (at === 0 && parent?.type === 'CallExpression' && parent.arguments[0] === owner) {
    const method = parent.callee.type === 'MemberExpression' ? parent.callee : undefined;
    if (method && ELEMENT_CALLBACK.test(getKeyName(method.property, method.computed) ?? ''))
      return getContent(shapes.fromExpression(method.object), 'Array', 'Set', 'Map');
  }
  const propsType = at === 0 && parent?.type === 'VariableDeclarator' ? getPropsType(parent.id) : undefined;
  if (propsType) return shapes.fromType(propsType);
  const expected = findExpectedShape(owner, shapes);
  const signature = expected?.kind === 'function' ? getOnly(expected.signatures) : undefined;
  return shapes.fromType(getAnnotatedType(signature && listParameters(signature)[at]));
}

/** Returns the declaration of the function component that a JSX tag names, and the written type of its props. */
export function findComponent(tag: Node, shapes: ShapeLookup): { node: Node; props: Shape | undefined } | undefined {
  if (tag.type !== 'JSXIdentifier' || !/^[A-Z]/.test(tag.name)) return undefined;
  const variable = getOnly(shapes.names.resolve(tag, 'value'));
  const propsType = getPropsType(variable);
  if (propsType) return { node: propsType, props: shapes.fromType(propsType) };
  const component = shapes.fromExpression(tag);
  const node = component?.kind === 'function' ? getOnly(component.signatures) : undefined;
  return node && { node, props: shapes.fromType(getAnnotatedType(node.params[0])) };
}

/** Returns the `Props` of a variable that is annotated with `FC<Props>`. */
function getPropsType(variable: Node | undefined): Node | undefined {
  const type = getAnnotatedType(variable);
  const isComponent = type?.type === 'TSTypeReference' && COMPONENT_TYPE.test(getNameChain(type.typeName) ?? '');
  return isComponent ? type.typeArguments?.params[0] : undefined;
}

function findReturnShape(owner: Node | undefined, shapes: ShapeLookup): Shape | undefined {
  if (!owner || !('returnType' in owner) || ('generator' in owner && owner.generator)) return undefined;
  const declared = shapes.fromType(owner.returnType);
  return 'async' in owner && owner.async ? getContent(declared, 'Promise') : declared;
}
