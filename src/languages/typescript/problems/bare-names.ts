// Decides whether an undeclared name is a forgotten import, a removed variable or a made-up function. Any other may be
// a library's global.
import type { Node } from 'oxc-parser';
import { joinPath, listAncestorFolders } from '../../../base/paths.js';
import { describeUndefinedName } from '../../problems/diagnostics.js';
import { toWholeWordPattern } from '../../problems/lookup.js';
import { GLOBALS } from '../parser/globals.js';
import { AUTO_IMPORT_CONFIG, COMMON_GLOBALS } from './builtins.js';
import { findAncestor, findInScopes, type ScriptModule } from './module.js';
import type { ScriptNames } from './names.js';
import { isStandardGlobal } from './standard-library.js';
import { type NodeFault, placeFaults } from './values.js';

/** The properties of a node that hold an expression, whatever the node's type. */
const VALUE_FIELDS = ['callee', 'object', 'superClass', 'init', 'test', 'discriminant', 'right', 'value'];
/** The nodes in which every identifier is a use. */
const USE_PARENT =
  /^(TSTypeReference|TSClassImplements|TSInterfaceHeritage|TemplateLiteral|SpreadElement|JSXExpressionContainer|(Return|Throw)Statement|(Call|New|Binary|Logical|Conditional|Array|Await|Assignment|Update)Expression)$/;

/** The packages of global types that declare no function like `formatPrice` for code outside tests. */
const PLAIN_AMBIENT_TYPES = /^"(node|bun|jest|mocha|estree|vite\/client|vitest\/globals)"$/;

/** Checks that a bare name is declared, and that one which is called or constructed is not only a type. */
export function checkName(node: Node & { name: string }, module: ScriptModule, names: ScriptNames): NodeFault[] {
  const { name } = node;
  if (!module.hasStaticExports || !isUse(node)) return [];
  const declarations = findInScopes(name, node, 'any');
  const isUndeclared = declarations.length === 0;
  const isInvented = isUndeclared && module.checksTypes && isInventedFunction(node, module, names);
  const isForgotten = isUndeclared && module.checksTypes && isExportedElsewhere(name, module, names);
  const isMissing = isInvented || isForgotten || (isUndeclared && isLocalName(name, module, names));
  if (!isMissing && !(module.checksTypes && isTypeUsedAsValue(node, declarations, names))) return [];
  if (findAncestor(node, /^(TSModuleBlock|WithStatement)$/) || mayBeProvided(name, names)) return [];
  const fault = describeUndefinedName(name);
  const text = isMissing ? fault.text : `${name} is only a type, but is used as a value`;
  const isUsedElsewhere = (): boolean =>
    names.project.findFilesContaining(name).some((path) => path !== module.path && !/\.mdx?$/.test(path));
  const confirm = (): boolean => !mayBeGlobal(name, names) && !(isInvented && !isForgotten && isUsedElsewhere());
  return placeFaults(node, { ...fault, text, confirm });
}

/** Whether a name like `formatPrice` is called in a package that has no library of global functions. */
function isInventedFunction(node: Node & { name: string }, module: ScriptModule, { project }: ScriptNames): boolean {
  const isCalled = node.parent?.type === 'CallExpression' && node.parent.callee === node;
  if (!isCalled || module.isTest || !/^[a-z]+[A-Z][A-Za-z]+$/.test(node.name)) return false;
  const read = (name: string): string =>
    listAncestorFolders(module.path)
      .map((folder) => project.readText(joinPath(folder, name)) ?? '')
      .join('\n');
  const [manifests, configs] = [read('package.json'), read('tsconfig.json')];
  // The types of a library that is not a dependency itself describe globals.
  const typedLibraries = Array.from(manifests.matchAll(/"@types\/([^"]+)"/g), ([, library]) => `"${library}"`);
  const listedTypes = configs.match(/(?<="types"\s*:\s*\[[^\]]*)"[^",\s]+"/g) ?? [];
  const ambient = [...typedLibraries.filter((library) => !manifests.includes(library)), ...listedTypes];
  return (
    ambient.every((library) => PLAIN_AMBIENT_TYPES.test(library)) &&
    !/auto-?import/i.test(manifests) &&
    !module.text.includes('<reference ')
  );
}

function isTypeUsedAsValue(node: Node, declarations: readonly Node[], names: ScriptNames): boolean {
  const { parent } = node;
  const isCalled = !!parent && 'callee' in parent && parent.callee === node;
  const isTested = parent?.type === 'BinaryExpression' && parent.operator === 'instanceof';
  const isQualifier = parent?.type === 'MemberExpression' && parent.object === node;
  if (declarations.length === 0 || !(isCalled || isTested || isQualifier)) return false;
  const isImported = declarations.every(({ type }) => type === 'ImportSpecifier');
  const targets = isImported ? names.resolve(node, 'any') : undefined;
  return !!targets?.every(({ type }) => type === 'TSInterfaceDeclaration' || type === 'TSTypeAliasDeclaration');
}

/** Whether an identifier is used as a value or a type, and is not a well-known global. */
function isUse(node: Node & { name: string }): boolean {
  const { parent, name } = node;
  if (!parent || GLOBALS.has(name) || COMMON_GLOBALS.has(name) || parent.type === 'TSQualifiedName') return false;
  return (
    USE_PARENT.test(parent.type) ||
    VALUE_FIELDS.some((field) => (parent as unknown as Record<string, unknown>)[field] === node) ||
    (parent.type === 'UnaryExpression' && parent.operator !== 'typeof') ||
    (parent.type === 'JSXOpeningElement' && /^[A-Z]/.test(name))
  );
}

/** Whether the file had a parameter or a local declaration of that name before the change. A test runner has its own globals. */
function isLocalName(name: string, module: ScriptModule, names: ScriptNames): boolean {
  if (module.isTest || !names.listOldLocalNames(module.path).has(name)) return false;
  return names.project.findFilesDeclaring(name).every((path) => names.loadModule(path)?.hasStaticExports ?? true);
}

/** Whether a standard library, a framework or a `declare global` may provide a name without an import. */
function mayBeProvided(name: string, names: ScriptNames): boolean {
  return names.isAugmented(name) || names.project.hasFileMatching(AUTO_IMPORT_CONFIG) || isStandardGlobal(name);
}

/** Whether a module of the project exports a name, and no script declares it globally. */
function isExportedElsewhere(name: string, from: ScriptModule, names: ScriptNames): boolean {
  const { project } = names;
  const modules = project
    .findFilesDeclaring(name)
    .flatMap((path) => (path === from.path ? [] : (names.loadModule(path) ?? [])));
  if (!modules.some((module) => module.dialect !== 'dts' && module.exports.has(name))) return false;
  return modules.every((module) => module.hasStaticExports || module.isComponent);
}

/** Whether some file may set a name on the global object, or declare it there. */
function mayBeGlobal(name: string, { project }: ScriptNames): boolean {
  const assignment = new RegExp(
    `\\b(global(This)?|window|self)\\b.*${toWholeWordPattern(name)}|\\bdeclare global\\b|auto-?import`,
    'i',
  );
  return project.findFilesContaining(name).some((path) => assignment.test(project.readText(path) ?? ''));
}
