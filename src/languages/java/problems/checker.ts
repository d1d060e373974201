import type { CheckerFactory, Diagnostic } from '../../problems/checker-types.js';
import {
  checkArity,
  describeDisabledTest,
  describeDuplicate,
  describeMissingImplementation,
  describeMissingMember,
  findRepeated,
} from '../../problems/diagnostics.js';
import { containsWord } from '../../problems/lookup.js';
import { collectDiagnostics, getNameText, locateFaults } from '../../problems/syntax-tree.js';
import { loadGrammar } from '../../tree-sitter/runtime.js';
import type { SyntaxNode } from '../../tree-sitter/syntax-node.js';
import { IMPLICIT_METHODS } from './builtins.js';
import { getArity, isTypeDeclaration, JavaTypes, listMembers } from './types.js';

/** Loads the Java grammar and returns the checker for Java files. */
export async function loadJavaChecker(): Promise<CheckerFactory> {
  const grammar = await loadGrammar('java');
  return (project) => {
    const types = new JavaTypes(project, grammar.parse);
    return (path, isSelected) => {
      const root = types.load(path);
      return root ? collectDiagnostics(root, isSelected, (node) => checkNode(node, types)) : [];
    };
  };
}

function checkNode(node: SyntaxNode, types: JavaTypes): Diagnostic[] {
  switch (node.type) {
    case 'method_invocation':
      return checkCall(node, types);
    case 'object_creation_expression':
      return checkConstruction(node, node.text.startsWith('new') ? types.resolveType(node.field('type')) : undefined);
    case 'explicit_constructor_invocation': {
      const [owner] = types.listEnclosingTypes(node);
      const isSuper = node.field('constructor')?.type === 'super';
      return checkConstruction(node, isSuper ? types.resolveType(owner?.child('superclass')?.children[0]) : owner);
    }
    case 'field_access':
      return checkMember(types.getType(node.field('object')), node.field('field'), types);
    case 'scoped_type_identifier':
      return checkMember(types.resolveType(node.children[0]), node.children.at(-1), types);
    case 'annotation':
    case 'marker_annotation':
      return checkDisabled(node);
    default:
      return isTypeDeclaration(node) ? [...checkDuplicates(node), ...checkImplementation(node, types)] : [];
  }
}

function checkCall(call: SyntaxNode, types: JavaTypes): Diagnostic[] {
  const name = getNameText(call);
  const found = IMPLICIT_METHODS.has(name) || name === 'annotationType' ? undefined : types.findMethods(call);
  if (!found?.isComplete) return [];
  const count = call.field('arguments')?.children.length ?? 0;
  if (found.members.length > 0) return locateFaults(call, checkArity(name, found.members.map(getArity), count));
  const staticImports = call.field('object') ? [] : (call.source.text.match(/^import\s+static\b[^;]*/gm) ?? []);
  if (staticImports.some((line) => line.endsWith('*') || containsWord(line, name))) return [];
  return locateFaults(call.field('name'), describeMissingMember(getNameText(found.owner) || 'the class', name));
}

function checkConstruction(call: SyntaxNode, owner: SyntaxNode | undefined): Diagnostic[] {
  if (!owner || !/^(class|record)_declaration$/.test(owner.type) || /\blombok\b/.test(owner.source.text)) return [];
  const constructors = listMembers(owner).filter(({ type }) => type === 'constructor_declaration');
  // The parameters of a record are its main constructor, and a class without any has one that takes nothing.
  if (owner.type === 'record_declaration' || constructors.length === 0) constructors.push(owner);
  const count = call.field('arguments')?.children.length ?? 0;
  return locateFaults(call, checkArity(getNameText(owner), constructors.map(getArity), count));
}

function checkMember(owner: SyntaxNode | undefined, member: SyntaxNode | undefined, types: JavaTypes): Diagnostic[] {
  if (!owner || !member?.type.endsWith('identifier')) return [];
  const { members, isComplete } = types.findMembers(owner, member.text);
  if (members.length > 0 || !isComplete) return [];
  return locateFaults(member, describeMissingMember(getNameText(owner) || 'the class', member.text));
}

/** Reports the methods of its direct supertypes for which a concrete class has no body with as many parameters. */
function checkImplementation(owner: SyntaxNode, types: JavaTypes): Diagnostic[] {
  if (owner.type !== 'class_declaration' || /\babstract\b/.test(owner.child('modifiers')?.text ?? '')) return [];
  const isImplemented = (method: SyntaxNode): boolean => {
    const { members, isComplete } = types.findMembers(owner, getNameText(method));
    const hasCode = (one: SyntaxNode): boolean =>
      !!one.field('body') || /\bnative\b/.test(one.child('modifiers')?.text ?? '');
    const countParameters = (one: SyntaxNode): number | undefined => one.field('parameters')?.children.length;
    return !isComplete || members.some((one) => hasCode(one) && countParameters(one) === countParameters(method));
  };
  const faults = types
    .listSupertypes(owner)
    .flatMap((supertype) =>
      (supertype ? listMembers(supertype) : [])
        .filter(
          (one) => one.type === 'method_declaration' && !IMPLICIT_METHODS.has(getNameText(one)) && !isImplemented(one),
        )
        .map((one) => describeMissingImplementation(getNameText(owner), getNameText(one), getNameText(supertype))),
    );
  return locateFaults(owner.field('name'), faults);
}

/** Reports a repeated field or nested type, and a repeated method with the same parameter types. */
function checkDuplicates(owner: SyntaxNode): Diagnostic[] {
  const getKey = (member: SyntaxNode): string => {
    const parameters = isTypeDeclaration(member) ? undefined : member.field('parameters')?.children;
    const parameterTypes = parameters?.map((one) => (one.field('dimensions') ? one : (one.field('type') ?? one)).text);
    const kind = member.type === 'enum_constant' ? 'variable_declarator' : member.type;
    return JSON.stringify([kind, getNameText(member), member.field('type_parameters')?.text, parameterTypes]);
  };
  return findRepeated(listMembers(owner), getKey).flatMap((member) =>
    locateFaults(member.field('name'), describeDuplicate(getNameText(member))),
  );
}

function checkDisabled(annotation: SyntaxNode): Diagnostic[] {
  const isDisabled =
    /^(org\.junit[\w.]*\.)?(Disabled|Ignore)$/.test(getNameText(annotation)) &&
    /\borg\.(junit|testng)\b/.test(annotation.source.text);
  return isDisabled ? locateFaults(annotation, describeDisabledTest(getNameText(annotation.parent?.parent))) : [];
}
