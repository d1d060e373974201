// Checks the names that code takes from `require(…)` or `await import(…)`.
import type { Node } from 'oxc-parser';
import { describeMissingExport } from '../../problems/diagnostics.js';
import { containsWord, getOnly, toWholeWordPattern } from '../../problems/lookup.js';
import { getKeyName, getNameChain, getStringValue } from '../parser/nodes.js';
import { getOwnMembers } from './members.js';
import { findInScopes, getModule, type ScriptModule } from './module.js';
import type { ScriptNames } from './names.js';
import { isTyped } from './shape.js';
import { type NodeFault, placeFaults } from './values.js';

/** Checks the names that a pattern takes from a loaded module. */
export function checkLoadedPattern(pattern: Node & { type: 'ObjectPattern' }, names: ScriptNames): NodeFault[] {
  const source = pattern.parent?.type === 'VariableDeclarator' ? pattern.parent.init : undefined;
  return pattern.properties.flatMap((one) =>
    source && one.type === 'Property' && !one.computed && one.value.type === 'Identifier'
      ? checkLoadedName(source, one.key, one.value.name, names)
      : [],
  );
}

/** Checks a member of a constant that holds a loaded module. */
export function checkLoadedMember(member: Node & { type: 'MemberExpression' }, names: ScriptNames): NodeFault[] {
  const { object, property, computed } = member;
  if (computed || object.type !== 'Identifier') return [];
  const variable = getOnly(findInScopes(object.name, object, 'value'))?.parent;
  const statement = variable?.parent;
  const isConstant = statement?.type === 'VariableDeclaration' && statement.kind === 'const';
  if (!isConstant || variable?.type !== 'VariableDeclarator' || !variable.init) return [];
  return checkLoadedName(variable.init, property, getNameChain(member) ?? '', names);
}

/** A missing export is only `undefined`. So the file must call it by the name `local`, and never test it. */
function checkLoadedName(source: Node, key: Node, local: string, names: ScriptNames): NodeFault[] {
  const specifier = getLoadedSpecifier(source);
  if (!specifier) return [];
  const [from, name] = [getModule(source), getKeyName(key) ?? 'default'];
  const path = names.resolveSpecifier(from, specifier);
  const module = path && name !== 'default' && !(name in Object.prototype) ? names.loadModule(path) : undefined;
  if (!module || !(module.isModule ? names.lacksExport(module.path, name) : lacksCommonJsExport(module, name)))
    return [];
  const word = toWholeWordPattern(local);
  const isTested = new RegExp(`(if \\(!?|typeof |&& )${word}(?!\\()|${word} (&&|\\?|\\|\\|)`).test(from.text);
  if (isTested || !((module.isModule && isTyped(key)) || new RegExp(`${word}\\(`).test(from.text))) return [];
  const assignment = new RegExp(`\\.${toWholeWordPattern(name)}\\s*=[^=]|['"]${toWholeWordPattern(name)}['"]`);
  const { project } = names;
  const confirm = (): boolean =>
    !project.findFilesContaining(name).some((one) => assignment.test(project.readText(one) ?? ''));
  return placeFaults(key, { ...describeMissingExport(specifier, name), confirm });
}

function getLoadedSpecifier(node: Node): string | undefined {
  if (node.type === 'AwaitExpression' && node.argument.type === 'ImportExpression')
    return getStringValue(node.argument.source);
  const isRequire = node.type === 'CallExpression' && getNameChain(node.callee) === 'require';
  return isRequire ? getStringValue(node.arguments[0]) : undefined;
}

/** Whether a file mentions `exports` only in plain assignments at its top level, and none of them has that name. */
function lacksCommonJsExport({ program, text }: ScriptModule, name: string): boolean {
  const assignments = program.body.flatMap((statement) => {
    const node = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
    const target = node?.type === 'AssignmentExpression' ? getNameChain(node.left) : undefined;
    return node?.type === 'AssignmentExpression' && /^(module\.)?exports(\.[\w$]+)?$/.test(target ?? '') ? node : [];
  });
  if (assignments.length === 0 || assignments.length !== text.match(/\bexports\b/g)?.length) return false;
  return assignments.every(({ left, right }) => {
    const target = getNameChain(left) ?? '';
    if (!target.endsWith('exports')) return !containsWord(target, name);
    const members = right.type === 'ObjectExpression' ? getOwnMembers({ node: right }) : undefined;
    return !!members && !members.isOpen && !members.byName.has(name) && !members.byName.has('__proto__');
  });
}
