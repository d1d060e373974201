import type { CallExpression, Comment, ImportDeclaration, NewExpression, Node, Program } from 'oxc-parser';
import { truncate } from '../../../base/format.js';
import type { Import, ImportBinding, ImportKind } from '../../facts.js';
import { getComponentFiles, getFileReference, getNamedPageParts, templateToGlob } from './file-references.js';
import {
  getCommonJsExportName,
  getKeyName,
  getModuleLoadArgument,
  getNameChain,
  getStringValue,
  isEsModule,
  matchModuleLoad,
} from './nodes.js';
import type { ScriptDialect } from './oxc.js';
import type { ScriptSource } from './source.js';
import { getAmdDependencies } from './wrappers.js';

/** Matches in each import, in code or in a comment, unless it is a top-level statement or names a file by its path. */
export const IMPORT_PATTERN: string =
  /(?:import|require(?:js)?|define)(?:\s*[^\w\s]| as\b| satisfies\b)|@import|<reference|(?:[mM]ock|Module|Actual)\s*[(<]/
    .source;

const MAX_COMPUTED_LENGTH = 120;
const MOCKING_OBJECTS = ['jest', 'vi', 'vitest'];
/** Matches the methods of Jest and Vitest that take a module. Those in the group can load a file in `__mocks__`. */
const MOCKING_METHOD =
  /^(?:(mock|doMock|requireMock|importMock)|unstable_mockModule|requireActual|importActual|createMockFromModule)$/;
const REFERENCE_PATH = /^\/\s*<reference\s+path\s*=\s*['"]([^'"]+)/;
const JSDOC_IMPORT = /@(?:\w+\s*\{|import\b)(?:[^@]|(?<!\s)@)*/g;
const JSDOC_SPECIFIER = /(?:\bimport\(|\bfrom)\s*['"]([^'"\n]+)['"]/g;

/** Collects a script's imports, including `require` calls and JSDoc types, from the nodes that the walker passes in. */
export class ImportCollector {
  /** The parameters of AMD factories. They are the bindings of imports, and not locals. */
  readonly amdParameters = new Set<Node>();
  private readonly imports: Import[] = [];
  /** The bindings and re-exports of `require` and `import()` calls that the walk has not reached yet. */
  private readonly pendingBindings = new Map<Node, Pick<Import, 'bindings' | 'reexport'>>();
  private readonly isModule: boolean;

  constructor(
    private readonly source: ScriptSource,
    program: Program,
    private readonly dialect: ScriptDialect,
  ) {
    this.isModule = isEsModule(program.body);
    for (const comment of source.comments) {
      const path = comment.type === 'Line' ? REFERENCE_PATH.exec(comment.value)?.[1] : undefined;
      if (path) this.add(path, 'type', comment, [], { form: 'reference' });
      else if (dialect === 'jsx' && comment.value.startsWith('*')) this.addJsDocImports(comment);
    }
  }

  getSortedImports(): Import[] {
    return this.imports.sort((a, b) => a.line - b.line);
  }

  addStatement(node: Node): void {
    if (node.type === 'ImportDeclaration') {
      const kinds = node.specifiers.map((one) => (one.type === 'ImportSpecifier' ? one.importKind : 'value'));
      this.add(node.source.value, getImportKind(node.importKind, kinds), node, node.specifiers.map(toImportBinding));
    } else if (node.type === 'ExportAllDeclaration') {
      const local = (node.exported && getKeyName(node.exported)) ?? '*';
      this.add(node.source.value, getImportKind(node.exportKind), node, [{ imported: '*', local }], { reexport: true });
    } else if (node.type === 'ExportNamedDeclaration' && node.source) {
      const kinds = node.specifiers.map((specifier) => specifier.exportKind);
      const bindings = node.specifiers.map(({ local, exported }) => ({
        imported: getKeyName(local) ?? '',
        local: getKeyName(exported) ?? '',
      }));
      this.add(node.source.value, getImportKind(node.exportKind, kinds), node, bindings, { reexport: true });
    } else if (node.type === 'TSImportEqualsDeclaration' && node.moduleReference.type === 'TSExternalModuleReference') {
      const bindings = [{ imported: '*', local: node.id.name }];
      const specifier = node.moduleReference.expression.value;
      this.add(specifier, getImportKind(node.importKind), node, bindings, { form: 'require' });
    } else if (node.type === 'TSModuleDeclaration' && node.id.type === 'Literal' && this.isModule) {
      this.add(node.id.value, 'type', node, [], { implicit: true });
    }
  }

  /** Adds the import in a type such as `import('./a').Name`. */
  addTypeImport(specifier: Node, name: string | undefined): void {
    this.add(getStringValue(specifier) ?? '', 'type', specifier, name ? [{ imported: name, local: name }] : []);
  }

  /** Adds the import of a `require(…)` or `import(…)` call, and ignores any other node. */
  addModuleLoad(node: Node, inFunction: boolean): void {
    const argument = getModuleLoadArgument(node);
    if (!argument) return;
    const isRequire = node.type === 'CallExpression';
    const kind = isRequire && !inFunction ? 'value' : 'dynamic';
    const specifier = getStringValue(argument);
    const glob = templateToGlob(argument);
    const { bindings = [], ...use } = this.pendingBindings.get(node) ?? {};
    if (specifier !== undefined)
      this.add(specifier, kind, node, bindings, isRequire ? { ...use, form: 'require' } : use);
    else if (glob) this.add(glob, 'dynamic', node, [], { form: 'glob' });
    else {
      const end = Math.min(argument.end, argument.start + 4 * MAX_COMPUTED_LENGTH);
      const written = truncate(this.source.sliceCode(argument.start, end), MAX_COMPUTED_LENGTH);
      this.add(written, 'dynamic', node, [], { computed: true });
    }
  }

  /** Adds the files that a call names. A path is implicit, because it may name a folder or build output. */
  addFileReference(call: CallExpression | NewExpression): void {
    const { specifier, form } = getFileReference(call) ?? {};
    if (specifier !== undefined) this.add(specifier, 'dynamic', call, [], { form, implicit: form === 'path' });
  }

  /** Adds the module that a call such as `jest.mock('./a')` names. It is implicit, because a mock may be virtual. */
  addMockedModule({ callee, arguments: [first, factory], start }: CallExpression): void {
    if (callee.type !== 'MemberExpression' || callee.object.type !== 'Identifier') return;
    const method =
      MOCKING_OBJECTS.includes(callee.object.name) && MOCKING_METHOD.exec(getKeyName(callee.property) ?? '');
    const specifier = method ? getStringValue(first) : undefined;
    if (!method || specifier === undefined) return;
    this.add(specifier, 'dynamic', { start }, [], { implicit: true, ...(method[1] && !factory && { form: 'mock' }) });
  }

  /** Adds the modules of an AMD call. A name that is not relative is implicit, because the loader's config may map it. */
  addAmdDependencies(call: CallExpression): void {
    for (const { specifier, at, parameter } of getAmdDependencies(call)) {
      const bindings = parameter?.type === 'Identifier' ? [{ imported: '*', local: parameter.name }] : [];
      if (parameter?.type === 'Identifier') this.amdParameters.add(parameter);
      const kind = getNameChain(call.callee)?.endsWith('define') ? 'value' : 'dynamic';
      this.add(specifier, kind, at, bindings, { form: 'amd', implicit: !specifier.startsWith('.') });
    }
  }

  addNamedPageParts(call: CallExpression): void {
    for (const [name, form] of getNamedPageParts(call)) this.add(name, 'value', call, [], { form, implicit: true });
  }

  addComponentFiles(decorator: Node): void {
    for (const { specifier, at } of getComponentFiles(decorator))
      this.add(specifier, 'value', at, [], { form: 'path' });
  }

  /** Records the names that `pattern = value` takes from a module. Only `isFileScoped` names become bindings. */
  recordBindings(pattern: Node, value: Node, isFileScoped: (name: string) => boolean): void {
    const loaded = matchModuleLoad(value);
    if (!loaded) return;
    const bindings: ImportBinding[] = [];
    if (pattern.type === 'Identifier') bindings.push({ imported: loaded.member ?? '*', local: pattern.name });
    else if (pattern.type === 'ObjectPattern' && loaded.member === undefined) {
      for (const property of pattern.properties) {
        if (property.type !== 'Property') continue;
        const imported = getKeyName(property.key, property.computed);
        const local = property.value.type === 'AssignmentPattern' ? property.value.left : property.value;
        if (imported && local.type === 'Identifier') bindings.push({ imported, local: local.name });
      }
    }
    this.pendingBindings.set(loaded.load, { bindings: bindings.filter(({ local }) => isFileScoped(local)) });
  }

  /** Records the modules that `module.exports = …` or `exports.name = …` re-exports. */
  recordReexports(target: Node, value: Node): void {
    const name = getCommonJsExportName(target);
    if (name === undefined) return;
    const reexport = (local: string | undefined, from: Node): void => {
      const loaded = matchModuleLoad(from);
      if (!loaded || local === undefined) return;
      const imported = loaded.member ?? '*';
      const bindings = [{ imported, local: local === '*' && imported !== '*' ? 'default' : local }];
      this.pendingBindings.set(loaded.load, { bindings, reexport: true });
    };
    reexport(name === 'default' ? '*' : name, value);
    if (name !== 'default' || value.type !== 'ObjectExpression') return;
    for (const part of value.properties) {
      if (part.type === 'SpreadElement') reexport('*', part.argument);
      else reexport(getKeyName(part.key, part.computed), part.value);
    }
  }

  private addJsDocImports({ value, start }: Comment): void {
    if (!value.includes('import')) return;
    for (const tag of value.matchAll(JSDOC_IMPORT)) {
      for (const match of tag[0].matchAll(JSDOC_SPECIFIER)) {
        if (match[0].startsWith('from') !== tag[0].startsWith('@import')) continue;
        this.add(match[1] ?? '', 'type', { start: start + '/*'.length + tag.index + match.index }, []);
      }
    }
  }

  private add(
    specifier: string,
    kind: ImportKind,
    at: { start: number },
    bindings: ImportBinding[],
    extra?: Partial<Import>,
  ): void {
    const line = this.source.getLineNumber(at.start);
    this.imports.push({ specifier, kind: this.dialect === 'dts' ? 'type' : kind, line, bindings, ...extra });
  }
}

function getImportKind(statementKind: string | undefined, specifierKinds: (string | undefined)[] = []): ImportKind {
  const hasOnlyTypes = specifierKinds.length > 0 && specifierKinds.every((kind) => kind === 'type');
  return statementKind === 'type' || hasOnlyTypes ? 'type' : 'value';
}

function toImportBinding(specifier: ImportDeclaration['specifiers'][number]): ImportBinding {
  const local = specifier.local.name;
  if (specifier.type === 'ImportSpecifier') return { imported: getKeyName(specifier.imported) ?? local, local };
  return { imported: specifier.type === 'ImportDefaultSpecifier' ? 'default' : '*', local };
}
