import type * as Oxc from 'oxc-parser';
import { loadDependency } from '../../../base/package-files.js';
import { canOverflowStack } from './nesting.js';

/** The syntax that oxc expects. All JavaScript is parsed as `jsx`, and `dts` is a declaration file. */
export type ScriptDialect = 'jsx' | 'ts' | 'tsx' | 'dts';

/** A script as parsed by oxc: its text, syntax tree and comments, and whether it has syntax errors. */
export interface ScriptSyntaxTree {
  text: string;
  program: Oxc.Program;
  comments: Oxc.Comment[];
  /** The text has syntax errors that the parser recovered from. */
  hasErrors: boolean;
}

/** A node that is read from oxc's own memory on access. Its types and fields are those of oxc's Rust tree. */
export interface LazyNode extends Oxc.Span {
  type: string;
  body?: LazyNode | Iterable<LazyNode> | null;
  declaration?: LazyNode;
  declarations?: Iterable<{ id: { type: string; name: string } }>;
  id?: { name: string } | null;
  toJSON(): object;
}

interface LazyParseResult {
  program: { body: Iterable<LazyNode> };
  errors: { length: number };
  dispose(): void;
}

const oxc = loadDependency<typeof Oxc>('oxc-parser');

/** Maps each oxc node type to the properties that hold its children. */
export const CHILD_KEYS: Readonly<Record<string, readonly string[]>> = oxc.visitorKeys;

/** A top-level `return` is legal in a CommonJS module, and the file name does not always show the module type. */
const IGNORED_ERROR = /^A 'return' statement can only/;

let rawTransfer = oxc.rawTransferSupported();

/** Parses a script with oxc. Returns undefined if the parser cannot recover, or if the text is nested too deeply. */
export function parseScriptSyntax(text: string, dialect: ScriptDialect): ScriptSyntaxTree | undefined {
  if (canOverflowStack(text)) return undefined;
  try {
    const { program, comments, errors } = parseWithOxc(text, dialect);
    const hasErrors = errors.some((error) => !IGNORED_ERROR.test(error.message));
    const isUnterminated = errors.some((error) => error.message.startsWith('Unterminated'));
    if (isUnterminated || (hasErrors && program.body.length === 0)) return undefined;
    return { text, program, comments, hasErrors };
  } catch (error) {
    if (isStackOverflow(error)) return undefined;
    throw error;
  }
}

/**
 * Parses a script without converting its tree to objects, and passes its statements to `read`. The nodes are valid only
 * during that call. Returns undefined if the script has syntax errors, or if this system has no raw transfer.
 */
export function readLazyTree<Result>(
  text: string,
  lang: ScriptDialect,
  read: (statements: Iterable<LazyNode>) => Result,
): Result | undefined {
  if (!rawTransfer || canOverflowStack(text)) return undefined;
  const options = { lang, sourceType: 'unambiguous', experimentalLazy: true } as const;
  const result = oxc.parseSync('source', text, options) as unknown as LazyParseResult;
  try {
    return result.errors.length === 0 ? read(result.program.body) : undefined;
  } finally {
    result.dispose();
  }
}

/** Finds the line of a script's first syntax error. It parses the text again, since only broken text needs this. */
export function findScriptErrorLine(text: string, dialect: ScriptDialect): number | undefined {
  if (canOverflowStack(text)) return undefined;
  const { errors } = oxc.parseSync('source', text, { lang: dialect, sourceType: 'unambiguous' });
  const offset = errors.find(({ message }) => !IGNORED_ERROR.test(message))?.labels[0]?.start;
  return offset === undefined ? undefined : text.slice(0, offset).split('\n').length;
}

function parseWithOxc(text: string, lang: ScriptDialect): Oxc.ParseResult {
  // With the same tree shape for every dialect, only one deserializer is loaded and the tree walk stays fast.
  const options = { lang, sourceType: 'unambiguous', astType: 'ts', preserveParens: false } as const;
  if (rawTransfer) {
    try {
      return oxc.parseSync('source', text, { ...options, rawTransfer });
    } catch (error) {
      if (isStackOverflow(error)) throw error;
      // Raw transfer reserves gigabytes of address space, which `ulimit -v` or strict overcommit can deny.
      rawTransfer = false;
    }
  }
  return oxc.parseSync('source', text, options);
}

function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes('call stack');
}
