// Reads the exports and scopes of one script. A declaration is represented by its node.
import type { Node, Program } from 'oxc-parser';
import { appendToGroup } from '../../../base/collections.js';
import { getBoundIds, getKeyName } from '../parser/nodes.js';
import { CHILD_KEYS, parseScriptSyntax, type ScriptDialect } from '../parser/oxc.js';
import { listNestedStatements } from '../parser/scopes.js';

/** A parsed script whose nodes know their parents. */
export interface ScriptModule {
  path: string;
  text: string;
  program: Program;
  dialect: ScriptDialect;
  /** The script is part of a Vue, Svelte or Astro file, whose compiler adds names and exports. */
  isComponent: boolean;
  /** The component's scripts were joined, although each has its own scope. */
  hasSeveralScripts?: boolean;
  /** What each exported name is: a declaration, an export specifier, `export * as` or an exported expression. */
  exports: ReadonlyMap<string, Node[]>;
  /** The specifiers of the `export *` statements. */
  starSpecifiers: readonly string[];
  /** It has an `import` or `export` statement, so its declarations are not global. */
  isModule: boolean;
  /** The file is an ES module, and has no way to export a name besides its `export` statements. */
  hasStaticExports: boolean;
  /** Tests often use private members and partial values, and many projects do not check their types. */
  isTest: boolean;
  /** It is TypeScript, and has not turned the compiler's checks off. */
  checksTypes: boolean;
}

/** The node with one `type`. */
export type NodeOfType<Type extends Node['type']> = Node & { type: Type };

/** Matches CommonJS exports, and the types that JSDoc and Flow comments export. */
export const DYNAMIC_EXPORTS =
  /\bmodule\.exports\b|(?<![.\w])exports(\.\w+ =|\[)|^export =|@(typedef|callback|flow)\b/m;

const TEST_PATH = /(^|\/)(_*(tests?|mocks)_*|spec|e2e)\/|[._](test|spec)\./;

const modulesByProgram = new WeakMap<Node, ScriptModule>();
const declarationsByScope = new WeakMap<Node, Map<string, Node[]>>();

/** Parses a script. Returns undefined if it has syntax errors. */
export function readScriptModule(
  source: Pick<ScriptModule, 'path' | 'text' | 'dialect' | 'isComponent' | 'hasSeveralScripts'>,
): ScriptModule | undefined {
  const syntax = parseScriptSyntax(source.text, source.dialect);
  if (!syntax || syntax.hasErrors) return undefined;
  const { program } = syntax;
  walkNodes(program, (node, parent) => {
    node.parent = parent as never;
  });
  const exports = new Map<string, Node[]>();
  const starSpecifiers: string[] = [];
  for (const statement of program.body) {
    if (statement.type === 'ExportAllDeclaration' && !statement.exported) starSpecifiers.push(statement.source.value);
    for (const [name, node] of listExports(statement, source.dialect === 'dts')) appendToGroup(exports, name, node);
  }
  const isModule = program.body.some(({ type }) => /^(Import|Export)/.test(type));
  const hasStaticExports = isModule && !source.isComponent && !DYNAMIC_EXPORTS.test(source.text);
  const module = {
    ...source,
    program,
    exports,
    starSpecifiers,
    isModule,
    hasStaticExports,
    isTest: TEST_PATH.test(source.path),
    checksTypes: source.dialect !== 'jsx' && !source.text.includes('@ts-nocheck'),
  };
  modulesByProgram.set(program, module);
  return module;
}

/** Visits the nodes under `root`, in source order. The children of a node are skipped if `visit` returns false. */
export function walkNodes(root: Node, visit: (node: Node, parent: Node) => unknown): void {
  for (const key of CHILD_KEYS[root.type] ?? []) {
    const value = (root as unknown as Record<string, Node | (Node | null)[] | null>)[key];
    if (!value) continue;
    for (const child of Array.isArray(value) ? value : [value]) {
      if (child && visit(child, root) !== false) walkNodes(child, visit);
    }
  }
}

export function getModule(node: Node): ScriptModule {
  let root = node;
  while (root.parent) root = root.parent;
  return modulesByProgram.get(root) as ScriptModule;
}

/** Finds the nearest ancestor whose type matches. */
export function findAncestor(node: Node, type: RegExp): Node | undefined {
  let above = node.parent ?? undefined;
  while (above && !type.test(above.type)) above = above.parent ?? undefined;
  return above;
}

/** Lists the names that a statement exports. In a declaration file, even a plain declaration may be exported. */
export function listExports(statement: Node, exportsAll = false): [string, Node][] {
  switch (statement.type) {
    case 'ExportDefaultDeclaration':
      return [['default', statement.declaration]];
    case 'ExportAllDeclaration':
      return statement.exported ? [[getKeyName(statement.exported) ?? '', statement]] : [];
    case 'ExportNamedDeclaration':
      return [...listDeclarations(statement), ...statement.specifiers.map(toExportEntry)];
    default:
      return exportsAll && statement.type !== 'ImportDeclaration' ? listDeclarations(statement) : [];
  }
}

function toExportEntry(specifier: NodeOfType<'ExportSpecifier'>): [string, Node] {
  return [getKeyName(specifier.exported) ?? '', specifier];
}

/** Lists the names that a statement declares. A variable is represented by its identifier. */
export function listDeclarations(node: Node | null): [string, Node][] {
  if (!node) return [];
  if (node.type === 'ExportNamedDeclaration' || node.type === 'ExportDefaultDeclaration')
    return listDeclarations(node.declaration);
  if (node.type === 'ImportDeclaration') return node.specifiers.map((specifier) => [specifier.local.name, specifier]);
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => listPatternNames(id));
  if (!('id' in node) || !/Declaration$|^TSDeclareFunction$/.test(node.type)) return [];
  let id: Node | null = node.id;
  while (id?.type === 'TSQualifiedName') id = id.left;
  return id?.type === 'Identifier' ? [[id.name, node]] : [];
}

function listPatternNames(pattern: Node | null): [string, Node][] {
  return getBoundIds(pattern).map((id) => [id.name, id]);
}

/** Lists the `var` declarations in nested blocks, which the enclosing function can see. */
function listHoisted(node: Node | null): [string, Node][] {
  return listNestedStatements(node).flatMap((inner) =>
    inner?.type === 'VariableDeclaration' && inner.kind === 'var' ? listDeclarations(inner) : listHoisted(inner),
  );
}

/** Lists the names that are declared directly in a scope. Any other node has none. */
function listScopeNames(node: Node): [string, Node][] {
  const parameters = 'typeParameters' in node ? (node.typeParameters?.params ?? []) : [];
  const names = parameters.flatMap((one): [string, Node][] =>
    one.type === 'TSTypeParameter' ? [[one.name.name, one]] : [],
  );
  if ('params' in node) names.push(...(node.params as Node[]).flatMap(listPatternNames));
  if ((node.type === 'FunctionExpression' || node.type === 'ClassExpression') && node.id)
    names.push([node.id.name, node]);
  if (node.type === 'CatchClause') return listPatternNames(node.param);
  if (node.type === 'TSMappedType') return [[node.key.name, node]];
  if (node.type === 'TSEnumBody') return node.members.map((member) => [getKeyName(member.id) ?? '', member]);
  if (node.type === 'TSConditionalType')
    walkNodes(node, (one) => {
      if (one.type === 'TSInferType') names.push([one.typeParameter.name.name, one]);
    });
  if (/^(For\w*|Switch)Statement$/.test(node.type)) return listNestedStatements(node).flatMap(listDeclarations);
  if (!/^(Program|BlockStatement|StaticBlock|TSModuleBlock)$/.test(node.type)) return names;
  const { body } = node as Program;
  const isVarScope = node.type !== 'BlockStatement' || /Function/.test(node.parent?.type ?? '');
  return [...body.flatMap(listDeclarations), ...(isVarScope ? body.flatMap(listHoisted) : [])];
}

/** Returns the declarations that are directly in a scope, by name. */
export function getScopeDeclarations(scope: Node): ReadonlyMap<string, Node[]> {
  let declarations = declarationsByScope.get(scope);
  if (!declarations) {
    declarations = new Map();
    for (const [name, node] of listScopeNames(scope)) appendToGroup(declarations, name, node);
    declarationsByScope.set(scope, declarations);
  }
  return declarations;
}

/** Whether a name is looked up as a value or as a type. `any` finds both, and namespaces. */
export type Meaning = 'value' | 'type' | 'any';

export function hasMeaning({ type }: Node, meaning: Meaning): boolean {
  if (meaning === 'value') return !/^TS(Interface|TypeAlias|TypeParameter|Infer|Mapped)/.test(type);
  return meaning === 'any' || /^(TS(?!Declare|EnumMember)|Class|Import|Export)/.test(type);
}

/** Finds the declarations that a name has at a node, in the innermost scope that has any. */
export function findInScopes(name: string, at: Node, meaning: Meaning): Node[] {
  for (let scope = at.parent; scope; scope = scope.parent) {
    const found = getScopeDeclarations(scope).get(name);
    const matching = found?.filter((declaration) => hasMeaning(declaration, meaning));
    if (matching?.length) return matching;
  }
  return [];
}
