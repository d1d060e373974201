import type { CheckerFactory, Diagnostic } from '../../problems/checker-types.js';
import {
  describeDisabledTest,
  describeDuplicate,
  describeMissingExport,
  describeMissingMember,
  describeUndefinedName,
  findRepeated,
} from '../../problems/diagnostics.js';
import { toNameSet, toWholeWordPattern } from '../../problems/lookup.js';
import { collectDiagnostics, getNameText, listAncestors, locateFaults } from '../../problems/syntax-tree.js';
import { loadGrammar } from '../../tree-sitter/runtime.js';
import type { SyntaxNode } from '../../tree-sitter/syntax-node.js';
import { PYTHON_BUILTINS } from './builtins.js';
import { checkCall } from './calls.js';
import { PythonModules } from './modules.js';
import {
  findBindings,
  getAssignedAttributes,
  getBindings,
  getParameterName,
  getScope,
  listBoundNodes,
  listDecoratorNames,
} from './scopes.js';
import { type PythonValue, PythonValues } from './values.js';

/** The bases from the standard library whose public members are all in `STANDARD_MEMBERS`. */
const KNOWN_BASE = /^(Enum|NamedTuple|Exception|(Runtime|Value|Type|Key|Lookup)Error)$/;
/** The other bases of enums, none of whose members starts with a capital letter. */
const ENUM_BASE = /^(str|int|(Str|Int)Enum|(Int)?Flag)$/;
const STANDARD_MEMBERS = toNameSet('add_note args count index mro name register value with_traceback');
const DYNAMIC_MEMBERS =
  /\b__getattr(ibute)?__\b|\b__init_subclass__\b|setattr(__)?\(|\b__dict__\b|\bvars\(|\blocals\(|\b__class__ =/;
/** Matches the head of a block whose code may fail on purpose, or runs only where the name exists. */
const GUARD = /\b(raises|assertRaises\w*|suppress|hasattr|getattr)\(|version|\bPY\d|TYPE_CHECKING|\bnot typing\b/;
const CATCHES_MISTAKE = /^except\s*:|\b(Name|Attribute|Import|Type|ModuleNotFound)Error\b/;
/** Matches the paths of files that a tool runs with names of its own. */
const HOSTED_SCRIPT = /(^|\/)(conf|\w+_config|SCons\w*|\w*\.(gdb|spec))\.py$/;
const SKIP_MARK = /^(pytest\.)?mark\.skip\b(?!if)|^(unittest\.)?skip\b(?![A-Z_])/;

/** Loads the Python grammar and returns the checker for Python files. */
export async function loadPythonChecker(): Promise<CheckerFactory> {
  const grammar = await loadGrammar('python');
  return (project) => {
    const values = new PythonValues(new PythonModules(project, grammar.parse));
    return (path, isSelected) => {
      const root = values.modules.load(path);
      const check = (node: SyntaxNode): Diagnostic[] => {
        const diagnostics = checkNode(node, values);
        return diagnostics.length > 0 && isGuarded(node) ? [] : diagnostics;
      };
      const isSkipped = ({ type }: SyntaxNode): boolean => /import_(from_)?statement$|^case_pattern$/.test(type);
      return root
        ? collectDiagnostics(root, isSelected, (node) => [...check(node), ...checkSkip(node)], isSkipped)
        : [];
    };
  };
}

function checkNode(node: SyntaxNode, values: PythonValues): Diagnostic[] {
  switch (node.type) {
    case 'identifier':
      return checkName(node, values.modules);
    case 'import_from_statement':
      return checkImport(node, values.modules);
    case 'attribute':
      return checkAttribute(node, values);
    case 'call':
      return checkCall(node, values);
    case 'parameters':
      return reportRepeated(node.children.flatMap((one) => getParameterName(one) ?? []));
    case 'argument_list':
      return reportRepeated(node.childrenOfType('keyword_argument').flatMap((one) => one.fields('name')));
    default:
      return [];
  }
}

function checkName(node: SyntaxNode, modules: PythonModules): Diagnostic[] {
  const { text: name, fieldName, parent } = node;
  if (fieldName === 'name' || fieldName === 'attribute' || PYTHON_BUILTINS.has(name) || name.startsWith('__'))
    return [];
  if (findBindings(node).length > 0 || (parent?.type === 'member_type' && parent.children[0] !== node)) return [];
  const isParameter = node
    .findAncestor('parameters', 'lambda_parameters')
    ?.children.some((one) => getParameterName(one) === node);
  const root = node.findAncestor('module') as SyntaxNode;
  if (isParameter || modules.findGlobal(root, name)?.length !== 0 || HOSTED_SCRIPT.test(modules.getPath(node)))
    return [];
  if (/^# (Databricks|%%|In\[)/m.test(root.text)) return [];
  const injection = new RegExp(
    `builtins?(__)?\\b.*${toWholeWordPattern(name)}|\\.${toWholeWordPattern(name)}\\s*=[^=]`,
  );
  const isInjected = (text = ''): boolean => injection.test(text) && /builtin/.test(text);
  const confirm = (): boolean =>
    !modules.project.findFilesContaining(name).some((path) => isInjected(modules.project.readText(path)));
  return locateFaults(node, { ...describeUndefinedName(name), confirm });
}

function checkImport(statement: SyntaxNode, modules: PythonModules): Diagnostic[] {
  const moduleName = statement.field('module_name');
  return statement.fields('name').flatMap((item) => {
    const name = (item.field('name') ?? item).text;
    const { module, isSubmodule } = modules.resolveImport(moduleName, name);
    if (!module || isSubmodule || !modules.lacksName(module, name)) return [];
    const confirm = (): boolean => !mayBeSetFromOutside(name, modules);
    return locateFaults(item, { ...describeMissingExport(moduleName?.text ?? '', name), confirm });
  });
}

function checkAttribute(node: SyntaxNode, values: PythonValues): Diagnostic[] {
  const [object, attribute] = [node.field('object'), node.field('attribute')];
  const owner = values.evaluate(object);
  if (!owner || !object || !attribute || owner.kind === 'function') return [];
  const name = attribute.text;
  const isMissing =
    owner.kind === 'module' ? values.modules.lacksName(owner.node, name) : lacksMember(owner.node, name, values);
  if (!isMissing || listAncestors(node).some((above) => listBoundNodes(above).includes(node))) return [];
  const fault =
    owner.kind === 'module'
      ? describeMissingExport(object.text, name)
      : describeMissingMember(getNameText(owner.node), name);
  const confirm = (): boolean =>
    !mayBeOtherType(object, owner, name, values) && !mayBeSetFromOutside(name, values.modules);
  return locateFaults(attribute, { ...fault, confirm });
}

/** Whether a class and its bases certainly do not define a member. */
function lacksMember(owner: SyntaxNode, name: string, values: PythonValues): boolean {
  const { classes, externalBases = [] } = values.getHierarchy(owner) ?? {};
  const isKnown = (base: string): boolean => KNOWN_BASE.test(base) || (ENUM_BASE.test(base) && /^[A-Z]/.test(name));
  if (!classes || /^__|__\w/.test(name) || !externalBases.every(isKnown)) return false;
  if (
    (externalBases.length > 0 && name.startsWith('_')) ||
    (STANDARD_MEMBERS.has(name) && (externalBases.length > 0 || /mro|register/.test(name)))
  )
    return false;
  if (classes.some((one) => getBindings(one).has(name) || getAssignedAttributes(one).has(name))) return false;
  return !classes.some(({ text }) => DYNAMIC_MEMBERS.test(text) || new RegExp(`['"]${name}['"]`).test(text));
}

/** Whether a value may be of a subclass that has the member, or of a type that the code around it checks for. */
function mayBeOtherType(object: SyntaxNode, owner: PythonValue, name: string, values: PythonValues): boolean {
  if (!owner.mayBeSubclass) return false;
  const head = /^\w+/.exec(object.text)?.[0] ?? '';
  const check = new RegExp(`\\b(is\\w*|type|hasattr|match)[( ]\\s*${head}\\b`);
  const outermost = listAncestors(object).findLast(({ type }) => type === 'function_definition') ?? getScope(object);
  if (check.test(outermost.text) || /Mixin|^_?(Base|Abstract)|Base$/.test(getNameText(owner.node))) return true;
  if (head === 'self' && mayBeMixin(owner.node, name, values)) return true;
  return values.listSubclasses(owner.node).some((subclass) => !lacksMember(subclass, name, values));
}

/** Whether a class has no state of its own and another class has the member, so that code may combine the two. */
function mayBeMixin(owner: SyntaxNode, name: string, values: PythonValues): boolean {
  const { project } = values.modules;
  if (listDecoratorNames(owner).length > 0 || values.findClassBindings(owner, '__init__')?.length !== 0) return false;
  const definition = new RegExp(`\\bdef ${name}\\(|\\bself\\.${name}\\b.*[^=]=[^=]`);
  return project.findFilesContaining(name).some((path) => definition.test(project.readText(path) ?? ''));
}

/** Whether any Python file sets an attribute of that name on something other than `self`, or looks for it. */
function mayBeSetFromOutside(name: string, { project }: PythonModules): boolean {
  const word = toWholeWordPattern(name);
  const pattern = new RegExp(`(?<!\\bself)\\.${word}(, *[\\w.]+)*\\s*(:.*)?=[^=]|\\b(set|has)attr\\(.*['"]${word}['"]`);
  return project
    .findFilesContaining(name)
    .some((path) => path.endsWith('.py') && pattern.test(project.readText(path) ?? ''));
}

/** Whether the code around a node expects it to fail, or runs it only under some versions of Python. */
function isGuarded(node: SyntaxNode): boolean {
  const catchesMistake = ({ text }: SyntaxNode): boolean => {
    const [head = ''] = text.split('\n');
    return CATCHES_MISTAKE.test(head) || (node.type.startsWith('import') && head.includes('Exception'));
  };
  return listAncestors(node).some((above) => {
    switch (above.type) {
      case 'try_statement':
        return above.childrenOfType('except_clause').some(catchesMistake);
      case 'decorated_definition':
        return above.childrenOfType('decorator').some(({ text }) => /hasattr\(|xfail|skip/.test(text));
      case 'conditional_expression':
      case 'boolean_operator':
        return above.text.includes('hasattr(');
      default: {
        const head = (above.child('with_clause') ?? above.field('condition'))?.text ?? '';
        return !/^(\w+\.)?TYPE_CHECKING$/.test(head) && GUARD.test(head);
      }
    }
  });
}

/** Reports a skip mark, or a call that skips a test without a condition. */
function checkSkip(node: SyntaxNode): Diagnostic[] {
  if (node.type === 'decorator') {
    const isSkip = SKIP_MARK.test(node.text.slice(1)) && /\b(pytest|unittest)\b/.test(node.source.text);
    return isSkip ? locateFaults(node, describeDisabledTest(getNameText(node.parent?.field('definition')))) : [];
  }
  if (node.type !== 'expression_statement') return [];
  if (/^pytestmark = \[?pytest\.mark\.skip\b/.test(node.text))
    return locateFaults(node, { kind: 'test disabled', name: 'pytestmark', text: 'skips a whole group of tests' });
  const test = node.parent?.parent;
  const isSkip = test?.type === 'function_definition' && /^(pytest\.skip|self\.skipTest)\(/.test(node.text);
  return isSkip && getNameText(test).startsWith('test')
    ? locateFaults(node, describeDisabledTest(getNameText(test)))
    : [];
}

function reportRepeated(names: readonly SyntaxNode[]): Diagnostic[] {
  return findRepeated(names, ({ text }) => text).flatMap((name) => locateFaults(name, describeDuplicate(name.text)));
}
