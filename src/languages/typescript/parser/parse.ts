import { getExtension } from '../../../base/paths.js';
import type { Facts } from '../../facts.js';
import { addLabels } from '../../labels.js';
import type { ParsedExcerpt } from '../../language.js';
import { isDeclarationFile, isScriptTest } from '../conventions.js';
import { extractGraphExcerpt } from './excerpt.js';
import { isEsModule } from './nodes.js';
import { ScriptOutlineBuilder } from './outline.js';
import { findScriptErrorLine, parseScriptSyntax, type ScriptDialect, type ScriptSyntaxTree } from './oxc.js';
import { ScriptWalker } from './references.js';
import { repairScript } from './repair.js';
import { ScriptSource } from './source.js';
import { ScriptSymbolFactory } from './symbol-factory.js';
import { addImplicitImports } from './undeclared-names.js';

/** Extracts a JavaScript or TypeScript file's symbols, imports (also of undeclared names), exports and references. */
export function parseScript(text: string, path: string): Facts {
  const facts = extractScriptFacts(text, detectScriptDialect(path, text));
  return isDeclarationFile(path) ? facts : addImplicitImports(facts);
}

/** Extracts the facts that the import graph needs from an excerpt of a script. Returns undefined if there is none. */
export function parseScriptExcerpt(text: string, path: string): ParsedExcerpt | undefined {
  const dialect = detectScriptDialect(path, text);
  const excerpt = extractGraphExcerpt(text, dialect, isScriptTest(path));
  const syntax = excerpt === undefined ? undefined : parseScriptSyntax(excerpt, dialect);
  return syntax && !syntax.hasErrors
    ? { excerpt: syntax.text, facts: readSyntaxTree(syntax, dialect, text) }
    : undefined;
}

/** Parses a script into symbols, imports, exports and references. Broken source is repaired, and marked `partial`. */
export function extractScriptFacts(text: string, dialect: ScriptDialect): Facts {
  const unrepaired = parseScriptSyntax(text, dialect) ?? (dialect === 'jsx' ? parseAsFlow(text) : undefined);
  const syntax = unrepaired ?? parseScriptSyntax(repairScript(text, dialect), dialect);
  const facts = syntax ? readSyntaxTree(syntax, dialect) : { symbols: [], imports: [], exports: [], references: [] };
  if (unrepaired && !unrepaired.hasErrors) return facts;
  return { ...facts, partial: true, errorLine: findScriptErrorLine(text, dialect) };
}

function readSyntaxTree(
  { text, comments, program }: ScriptSyntaxTree,
  dialect: ScriptDialect,
  wholeText?: string,
): Facts {
  const source = new ScriptSource(text, comments, wholeText);
  const factory = new ScriptSymbolFactory(source);
  try {
    const { symbols, exports } = new ScriptOutlineBuilder(factory, isEsModule(program.body)).read(program.body);
    const walker = new ScriptWalker(source, program, dialect, factory.outlinedLocals);
    walker.visitAll(program.body);
    addLabels(symbols, walker.labels.collected);
    return { symbols, imports: walker.imports.getSortedImports(), exports, references: walker.references.collected };
  } catch (error) {
    throw error instanceof RangeError ? new Error('its code is nested too deeply to parse') : error;
  }
}

/** Parses JavaScript with Flow annotations, most of which are valid TypeScript. */
function parseAsFlow(text: string): ScriptSyntaxTree | undefined {
  const syntax = parseScriptSyntax(text, 'tsx');
  return syntax?.hasErrors ? undefined : syntax;
}

/** Chooses the dialect by file name or shebang. It matters because `<T>x` is a cast in one and a tag in another. */
export function detectScriptDialect(path: string, text: string): ScriptDialect {
  if (isDeclarationFile(path)) return 'dts';
  const extension = getExtension(path).toLowerCase();
  if (extension === '') return /^#!.*\b(ts-node|tsx|deno|bun)\b/.test(text) ? 'ts' : 'jsx';
  return extension === '.tsx' ? 'tsx' : extension.endsWith('ts') ? 'ts' : 'jsx';
}
