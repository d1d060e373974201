import type { Node } from 'oxc-parser';
import { wrapFrontMatter } from '../../astro/parse.js';
import type { CheckerFactory, Diagnostic } from '../../problems/checker-types.js';
import { checkArity, describeMissingExport, describeMissingMember } from '../../problems/diagnostics.js';
import { getOnly, toWholeWordPattern } from '../../problems/lookup.js';
import { SourceText } from '../../source-text.js';
import { extractComponentScript } from '../parser/component.js';
import { getKeyName, getNameChain } from '../parser/nodes.js';
import { detectScriptDialect } from '../parser/parse.js';
import { checkName } from './bare-names.js';
import { checkAccess, checkImplementation } from './classes.js';
import { checkDisabledTest, checkExports, checkMembers, checkScope } from './declarations.js';
import { checkLoadedMember, checkLoadedPattern } from './loaded-modules.js';
import type { Part } from './members.js';
import { getModule, type NodeOfType, readScriptModule, type ScriptModule, walkNodes } from './module.js';
import { getImportedName, ScriptNames } from './names.js';

import { isTyped, isTypedShape, lacksMember, type Shape, type StandardShape } from './shape.js';
import { ShapeFinder } from './shape-finder.js';
import { getTypeArity } from './signatures.js';
import { hasStandardMember, STANDARD_TYPES } from './standard-library.js';
import {
  checkCall,
  checkElement,
  checkString,
  checkValue,
  type NodeFault,
  placeFaults,
  unlessNarrowed,
} from './values.js';

/** Matches the ways in which JavaScript adds members to a class without declaring them. */
const DYNAMIC_MEMBERS = /\.prototype\b|\bObject\.(assign|define\w+|setPrototypeOf)\(|\bProxy\b|\bthis\[|^[ \t]*@\w/m;

/** The checker for JavaScript, TypeScript and the scripts of components. */
export const createScriptChecker: CheckerFactory = (project) => {
  const shapes = new ShapeFinder(new ScriptNames(project, parseModule));
  return (path, isSelected): Diagnostic[] => {
    const module = shapes.names.loadModule(path);
    if (!module || /@flow\b/.test(module.text)) return [];

    const faults = [...checkExports(module), ...checkScope(module.program, module, shapes.names)];
    const source = new SourceText(module.text);
    walkNodes(module.program, (node) => {
      if (!isSelected(source.getLineNumber(node.start), source.getLineNumber(node.end))) return false;
      faults.push(...checkNode(node, module, shapes), ...(module.checksTypes ? checkTypedNode(node, shapes) : []));
      return true;
    });

    return faults.map(({ node, ...fault }) => ({
      ...fault,
      line: source.getLineNumber(node.start),
      endLine: source.getLineNumber(node.end),
    }));
  };
};

function parseModule(text: string, path: string): ScriptModule | undefined {
  if (!/\.(vue|svelte|astro)$/.test(path))
    return readScriptModule({ path, text, dialect: detectScriptDialect(path, text), isComponent: false });
  const isAstro = path.endsWith('.astro');
  const { script, dialect, count } = extractComponentScript(
    isAstro ? wrapFrontMatter(text) : text,
    isAstro ? 'ts' : undefined,
  );
  return readScriptModule({ path, text: script, dialect, isComponent: true, hasSeveralScripts: count > 1 });
}

/** Runs the checks that hold in JavaScript too. */
function checkNode(node: Node, module: ScriptModule, shapes: ShapeFinder): NodeFault[] {
  switch (node.type) {
    case 'ImportSpecifier':
    case 'ImportDefaultSpecifier':
    case 'ExportSpecifier':
      return checkImport(node, module, shapes.names);
    case 'MemberExpression':
      return [
        ...checkModuleMember(node.object, node.computed ? undefined : node.property, shapes.names),
        ...checkUntypedCall(node, shapes),
        ...checkLoadedMember(node, shapes.names),
      ];
    case 'ObjectPattern':
      return checkLoadedPattern(node, shapes.names);
    case 'Identifier':
    case 'JSXIdentifier':
      return checkName(node, module, shapes.names);
    case 'TSQualifiedName':
      return checkModuleMember(node.left, node.right, shapes.names);
    case 'BlockStatement':
      return checkScope(node, module, shapes.names);
    case 'CallExpression':
      return checkDisabledTest(node, module);
    default:
      return [];
  }
}

function checkTypedNode(node: Node, shapes: ShapeFinder): NodeFault[] {
  switch (node.type) {
    case 'MemberExpression':
      return node.computed ? [] : checkMember(shapes.fromExpression(node.object), node.property, node.object, shapes);
    case 'ObjectPattern': {
      const source = node.parent?.type === 'VariableDeclarator' ? node.parent.init : undefined;
      // A pattern gives the literal that it takes apart any member that has a default.
      const keys = node.properties.flatMap((one) =>
        one.type === 'Property' && !one.computed && one.value.type !== 'AssignmentPattern' ? one.key : [],
      );
      return keys.flatMap((key) => checkMember(shapes.fromPattern(node), key, source ?? node, shapes));
    }
    case 'CallExpression':
    case 'NewExpression':
      return checkCall(node, shapes);
    case 'TSTypeReference':
    case 'TSInterfaceHeritage':
    case 'TSClassImplements':
      return checkTypeArguments(node, shapes.names);
    case 'VariableDeclarator':
      return node.id.typeAnnotation ? checkValue(node.init, shapes) : [];
    case 'PropertyDefinition':
      return checkValue(node.value, shapes);
    case 'AssignmentExpression':
      return unlessNarrowed(checkValue(node.right, shapes), node.left, shapes);
    case 'AssignmentPattern':
      return checkValue(node.right, shapes);
    case 'TSSatisfiesExpression':
      return checkValue(node.expression, shapes);
    case 'ReturnStatement':
      return checkValue(node.argument, shapes);
    case 'ArrowFunctionExpression':
      return node.expression ? checkValue(node.body, shapes) : [];
    case 'BinaryExpression':
      return /^[!=]==?$/.test(node.operator) ? checkComparison(node.left, node.right, shapes) : [];
    case 'SwitchCase':
      return node.parent?.type === 'SwitchStatement'
        ? checkComparison(node.parent.discriminant, node.test, shapes)
        : [];
    case 'JSXOpeningElement':
      return checkElement(node, shapes);
    case 'ClassDeclaration':
    case 'ClassExpression':
      return [...checkMembers(node), ...checkImplementation(node, shapes)];
    case 'TSInterfaceDeclaration':
    case 'TSTypeLiteral':
    case 'TSEnumDeclaration':
    case 'ObjectExpression':
      return checkMembers(node);
    default:
      return [];
  }
}

function checkImport(item: Node, module: ScriptModule, names: ScriptNames): NodeFault[] {
  const statement = item.parent as NodeOfType<'ImportDeclaration' | 'ExportNamedDeclaration'>;
  const specifier = statement.attributes.length === 0 ? statement.source?.value : undefined;
  const [path, name] = [specifier && names.resolveSpecifier(module, specifier), getImportedName(item)];
  const isMissing = specifier && path && name && names.lacksExport(path, name);
  return isMissing ? placeFaults(item, describeMissingExport(specifier, name)) : [];
}

/** Checks a name that is qualified with a namespace import. */
function checkModuleMember(owner: Node, member: Node | undefined, names: ScriptNames): NodeFault[] {
  const target = getOnly(names.resolve(owner, owner.parent?.type === 'TSQualifiedName' ? 'any' : 'value'));
  const name = member && getKeyName(member);
  if (target?.type !== 'Program' || !member || !name || name === 'default') return [];
  // JavaScript may read a missing export to see whether it exists, and TypeScript may check with `in` first.
  const use = owner.parent?.parent;
  const isCalled = use && 'callee' in use && use.callee === owner.parent && !('optional' in use && use.optional);
  const isProbed = new RegExp(
    `['"]${toWholeWordPattern(name)}['"] in |(if \\(|typeof |&& )[\\w$.]+\\.${toWholeWordPattern(name)}(?!\\()`,
  );
  if (!(isCalled || isTyped(owner)) || !names.lacksExport(getModule(target).path, name)) return [];
  return isProbed.test(getModule(owner).text)
    ? []
    : placeFaults(member, describeMissingExport(getNameChain(owner) ?? 'the module', name));
}

function checkMember(shape: Shape | undefined, key: Node, value: Node, shapes: ShapeFinder): NodeFault[] {
  const name = getKeyName(key);
  if (!shape || !name || name.startsWith('#') || !isTypedShape(shape)) return [];
  if (!lacksMember(shape, name)) return unlessNarrowed(checkAccess(shape, key, name), value, shapes);
  // A test that is never compiled may set the fields of its classes without declaring them.
  const isAssigned = ({ node }: Part): boolean =>
    getModule(node).isTest && getModule(node).text.includes(`this.${name} =`);
  if (shape.kind === 'object' && shape.parts.some(isAssigned)) return [];
  const hasStandardType = shape.kind === 'standard' || !!shape.standardBases?.length;
  if (hasStandardType && shapes.names.isAugmented(name)) return [];
  if (shape.kind === 'standard' && mayComeFromLibrary(shape, name, shapes.names)) return [];
  const fault = describeMissingMember(shape.kind === 'standard' ? shape.type : shape.name, name);
  return unlessNarrowed(placeFaults(key, fault), value, shapes);
}

/** A library can add a member to a standard type. One that the project or another standard type has is a mix-up instead. */
function mayComeFromLibrary({ type }: StandardShape, name: string, { project }: ScriptNames): boolean {
  if (type === 'Error') return true;
  return (
    project.findFilesDeclaring(name).length === 0 && !STANDARD_TYPES.some((other) => hasStandardMember(other, name))
  );
}

/** Checks that a value can equal the string that it is compared with. */
function checkComparison(value: Node, literal: Node | null, shapes: ShapeFinder): NodeFault[] {
  if (literal?.type !== 'Literal' || typeof literal.value !== 'string') return [];
  return unlessNarrowed(checkString(literal, shapes.fromExpression(value)), value, shapes);
}

/** Checks a method call on a JavaScript class. Any code can add a method, so the name must be unknown everywhere. */
function checkUntypedCall(member: NodeOfType<'MemberExpression'>, shapes: ShapeFinder): NodeFault[] {
  const call = member.parent;
  const name = member.computed ? undefined : getKeyName(member.property);
  if (!name || call?.type !== 'CallExpression' || call.callee !== member || call.optional || isTyped(member)) return [];
  const shape = shapes.fromExpression(member.object);
  if (
    shape?.kind !== 'object' ||
    !lacksMember(shape, name) ||
    shape.parts.some(({ node }) => DYNAMIC_MEMBERS.test(getModule(node).text))
  )
    return [];
  const { project } = shapes.names;
  const otherUse = new RegExp(`(?<!\\.)${toWholeWordPattern(name)}|\\.${toWholeWordPattern(name)}(?!\\()`);
  const confirm = (): boolean =>
    !project
      .findFilesContaining(name)
      .some((path) => !/\.mdx?$/.test(path) && otherUse.test(project.readText(path) ?? ''));
  return placeFaults(member.property, { ...describeMissingMember(shape.name, name), confirm });
}

function checkTypeArguments(
  type: NodeOfType<'TSTypeReference' | 'TSInterfaceHeritage' | 'TSClassImplements'>,
  names: ScriptNames,
): NodeFault[] {
  const typeName = type.type === 'TSTypeReference' ? type.typeName : type.expression;
  const declaration = getOnly(names.resolve(typeName, 'type'));
  if (!declaration || !/^(Class|TSInterface|TSTypeAlias)Declaration$/.test(declaration.type) || !isTyped(declaration))
    return [];
  const name = getNameChain(typeName) ?? '';
  const arity = getTypeArity('typeParameters' in declaration ? declaration.typeParameters : undefined);
  const faults = checkArity(name, [arity], type.typeArguments?.params.length ?? 0, 'type argument');
  return faults.length === 0 || names.isAugmented(name) ? [] : placeFaults(type, faults);
}
