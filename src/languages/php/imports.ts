import type { Import } from '../facts.js';
import type { SyntaxNode } from '../tree-sitter/syntax-node.js';
import { readInclude } from './includes.js';

/** Classes, functions and constants have separate names. An import's `form` says which it means. */
type Form = 'class' | 'function' | 'const';

const NAMES = ['name', 'qualified_name', 'relative_name'];
const INCLUDES = /^(require|include)(_once)?_expression$/;
const NAMING_CLASSES = ['named_type', 'base_clause', 'class_interface_clause', 'use_declaration'];
const STARTING_WITH_CLASS = [
  'object_creation_expression',
  'attribute',
  'scoped_call_expression',
  'scoped_property_access_expression',
  'class_constant_access_expression',
];

/** The `use` and `require` statements, and as implicit imports the full names of what else the file uses. */
export function readImports(root: SyntaxNode): Import[] {
  const written: Import[] = [];
  const implicit = new Map<string, Import>();
  let namespace = '';
  let aliases = new Map<string, string>();

  function addUse(node: SyntaxNode, form: Form): void {
    const { text } = node;
    const [head = '', ...rest] = text.split('\\');
    const isImported = rest.length === 0 && aliases.has(`${form} ${head.toLowerCase()}`);
    if (isImported || /^(self|static|parent|isset|empty)$/i.test(text)) return;
    const start = rest.length > 0 ? aliases.get(`class ${head.toLowerCase()}`) : undefined;
    const parts =
      head === ''
        ? rest
        : head === 'namespace'
          ? [namespace, ...rest]
          : start
            ? [start, ...rest]
            : [namespace, head, ...rest];
    const specifier = parts.filter(Boolean).join('\\');
    const name = parts.at(-1) as string;
    if (implicit.has(`${form} ${specifier}`)) return;
    const bindings = [{ imported: name, local: name }];
    implicit.set(`${form} ${specifier}`, {
      specifier,
      kind: 'value',
      line: node.startLine,
      bindings,
      implicit: true,
      form,
    });
  }

  root.walk((node) => {
    if (node.type === 'namespace_definition') {
      namespace = node.field('name')?.text ?? '';
      aliases = new Map();
    } else if (node.type === 'namespace_use_declaration') {
      for (const use of readUse(node)) {
        written.push(use);
        aliases.set(`${use.form} ${use.bindings[0]?.local.toLowerCase()}`, use.specifier);
      }
      return false;
    } else if (INCLUDES.test(node.type)) written.push(readInclude(node));
    if (!NAMES.includes(node.type)) return true;
    const form = formOf(node);
    if (form) addUse(node, form);
    return false;
  });
  return [...written, ...implicit.values()];
}

function readUse(declaration: SyntaxNode): Import[] {
  const prefix = declaration.child('namespace_name')?.text;
  const clauses = (declaration.field('body') ?? declaration).childrenOfType('namespace_use_clause');
  return clauses.map((clause) => {
    const name = clause.children[0]?.text.replace(/^\\/, '') ?? '';
    const imported = name.slice(name.lastIndexOf('\\') + 1);
    // In `use function a, b` the grammar gives the keyword to the first clause alone.
    const holders = [clause, declaration, ...(prefix ? [] : clauses.slice(0, 1))];
    return {
      specifier: prefix ? `${prefix}\\${name}` : name,
      kind: 'value',
      line: clause.startLine,
      bindings: [{ imported, local: clause.field('alias')?.text ?? imported }],
      form: ['function', 'const'].find((keyword) => holders.some((holder) => holder.token(keyword))) ?? 'class',
    };
  });
}

function formOf(name: SyntaxNode): Form | undefined {
  const { parent, role } = name;
  if (!parent) return undefined;
  if (role === 'function') return 'function';
  if (NAMING_CLASSES.includes(parent.type) || (role === 'right' && parent.token('instanceof'))) return 'class';
  if (STARTING_WITH_CLASS.includes(parent.type)) return parent.children[0] === name ? 'class' : undefined;
  const isDeclared = role === 'name' || /^(variable_name|namespace_name|const_element)$/.test(parent.type);
  return !isDeclared && /(^|\\)[A-Z][A-Z\d_]+$/.test(name.text) ? 'const' : undefined;
}
