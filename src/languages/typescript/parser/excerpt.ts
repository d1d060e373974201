// Cuts a script down to the code that the import graph depends on. Most of a script is the bodies of functions and
// classes, and converting and walking their syntax trees takes most of the time of a parse.
import { ROUTE_DECORATOR } from '../../framework-entry.js';
import { countBelow } from '../../source-text.js';
import { APPLICATION_STARTERS } from '../conventions.js';
import { FILE_REFERENCE_WORDS } from './file-references.js';
import { IMPORT_PATTERN } from './imports.js';
import { listRoutePatterns } from './labels.js';
import { type LazyNode, readLazyTree, type ScriptDialect } from './oxc.js';

const IMPORT_PATTERNS = [IMPORT_PATTERN, `(?:${FILE_REFERENCE_WORDS.join('|')})\\b`];
const STARTER_WORDS = APPLICATION_STARTERS.map((name) => name.split('.')[0]);
/** Whether a starter or a route's decorator makes an entry point depends on the code around it, so nothing is cut. */
const NEEDS_WHOLE_SCRIPT = new RegExp(
  `(?:${STARTER_WORDS.join('|')})(?![\\w'"])|${ROUTE_DECORATOR.source.slice('^'.length)}`,
);
/** A letter that is written as an escape could hide any of the words above. */
const ESCAPED_LETTER = /\\u(?:00|\{0*)[4-7][\da-f]/i;
const CLASS_KEYWORD = /\bclass\b\s*[^\s=,'"]/;
/** A variable's value can be a type, or be exported under the variable's name. */
const TYPE_OR_EXPORT = /\b(?:class|exports)\b/;

const VALUE_STATEMENT = /^(?:ExpressionStatement|FunctionDeclaration|VariableDeclaration)$/;
const TYPE_DECLARATION = /^(?:Class|TSInterface|TSTypeAlias|TSEnum)Declaration$/;
/** The nodes whose `body` is a list in braces, from which any item can be removed. */
const BLOCK = /^(?:FunctionBody|BlockStatement|ClassBody)$/;

/**
 * Returns a script without the code that cannot affect its imports, its entry point reason or its exported types. Only
 * the imports are kept for a test. Returns undefined if the script has syntax errors, or must be parsed whole.
 */
export function extractGraphExcerpt(text: string, dialect: ScriptDialect, isTest: boolean): string | undefined {
  if (ESCAPED_LETTER.test(text) || (!isTest && NEEDS_WHOLE_SCRIPT.test(text))) return undefined;
  const pattern = new RegExp([...IMPORT_PATTERNS, ...(isTest ? [] : listRoutePatterns(text))].join('|'), 'g');
  const keptOffsets = Array.from(text.matchAll(pattern), ({ index }) => index);
  const needsTypes = !isTest && (dialect !== 'jsx' || CLASS_KEYWORD.test(text));
  return readLazyTree(text, dialect, (statements) =>
    new ExcerptBuilder(text, keptOffsets).build([...statements], needsTypes),
  );
}

/** Copies a script without the statements, members and comments that contain none of `keptOffsets`. */
class ExcerptBuilder {
  #excerpt = '';
  #copiedUpTo = 0;

  constructor(
    private readonly text: string,
    private readonly keptOffsets: readonly number[],
  ) {}

  build(statements: readonly LazyNode[], needsTypes: boolean): string {
    const declarations = statements.map((statement) => statement.declaration ?? statement);
    const typeNames = new Set(
      declarations.flatMap((node) => (TYPE_DECLARATION.test(node.type) && node.id?.name) || []),
    );
    let previousEnd = 0;
    for (const [at, statement] of statements.entries()) {
      const declaration = declarations[at] as LazyNode;
      const { start, end } = statement;
      const isExported = declaration !== statement;
      // Decorators can stand before the start of a class's statement.
      if (declaration.type !== 'ClassDeclaration') this.#removeUnlessKept(previousEnd, start, '');
      previousEnd = end;
      if (TYPE_DECLARATION.test(declaration.type)) this.#shortenType(declaration);
      else if (needsTypes ? this.#isOnlyValue(declaration, typeNames) : VALUE_STATEMENT.test(declaration.type)) {
        // With an export, the script is still a module.
        if (!this.#removeUnlessKept(start, end, isExported ? 'export{};' : ';')) this.#shorten(declaration);
      }
    }
    return this.#excerpt + this.text.slice(this.#copiedUpTo);
  }

  /** Whether a top-level statement certainly declares and exports no type. A type and a value can share one export. */
  #isOnlyValue(node: LazyNode, typeNames: ReadonlySet<string>): boolean {
    if (node.type === 'FunctionDeclaration') return !typeNames.has(node.id?.name ?? '');
    if (node.type !== 'VariableDeclaration' || TYPE_OR_EXPORT.test(this.text.slice(node.start, node.end))) return false;
    return [...(node.declarations ?? [])].every(({ id }) => id.type === 'BindingIdentifier' && !typeNames.has(id.name));
  }

  #shortenType(node: LazyNode): void {
    const body = node.body as LazyNode | undefined;
    if (body && !this.#removeUnlessKept(body.start + 1, body.end - 1, '')) this.#shorten(body);
  }

  /** Removes what it can from the blocks in a node. Nodes must be passed in source order. */
  #shorten(node: LazyNode): void {
    // A specifier that is computed is reported as it is written.
    if (node.type === 'ImportExpression' || this.text.startsWith('require(', node.start)) return;
    if (BLOCK.test(node.type)) this.#shortenBlock(node);
    else if (this.#isKept(node.start, node.end)) for (const child of listChildren(node)) this.#shorten(child);
  }

  #shortenBlock(block: LazyNode): void {
    let [runStart, runEnd] = [block.start + 1, block.start + 1];
    for (const item of block.body as Iterable<LazyNode>) {
      const { end } = item;
      if (this.#isKept(runEnd, end)) {
        this.#removeUnlessKept(runStart, runEnd, ';');
        this.#shorten(item);
        runStart = end;
      }
      runEnd = end;
    }
    this.#removeUnlessKept(runStart, runEnd, '');
  }

  /** Returns false if the range must stay. One of its line breaks always does, because imports are sorted by line. */
  #removeUnlessKept(start: number, end: number, replacement: string): boolean {
    if (this.#isKept(start, end)) return false;
    if (end - start <= 1) return true;
    const lineBreak = this.text.slice(start, end).includes('\n') ? '\n' : ' ';
    this.#excerpt += this.text.slice(this.#copiedUpTo, start) + replacement + lineBreak;
    this.#copiedUpTo = end;
    return true;
  }

  #isKept(start: number, end: number): boolean {
    return (this.keptOffsets[countBelow(this.keptOffsets, start)] ?? end) < end;
  }
}

/** Lists a node's children in source order. */
function listChildren(node: LazyNode): LazyNode[] {
  return Object.values(node.toJSON())
    .flatMap((value) => (Array.isArray(value) ? [...value] : [value]))
    .filter((value): value is LazyNode => typeof value?.type === 'string')
    .sort((a, b) => a.start - b.start);
}
