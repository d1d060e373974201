import { folderOf } from '../../base/paths.js';
import type { Import } from '../facts.js';
import { pathFrom } from '../relative-path.js';
import { oneLine } from '../signature.js';
import type { SyntaxNode } from '../tree-sitter/syntax-node.js';
import { argumentsOf, literalOf } from './calls.js';

/** How the resolver is to look for a file. It travels as JSON in an import's `form`. */
export type Lookup =
  /** At a project path. */
  | { at: string }
  /** On the load path, after the folders that the file itself added. */
  | { added: string[] }
  /** As a constant that is loaded on first use, seen from inside these modules. */
  | { nesting: string[] };

const LOADERS = ['require', 'require_relative', 'require_dependency', 'load', 'autoload'];
const DEEPEST_EXPRESSION = 12;

export function readImports(root: SyntaxNode, path: string): Import[] {
  const evaluate = pathEvaluator(root, path);
  const added = addedLoadPath(root).flatMap((node) => evaluate(node) ?? []);
  return root.descendants('call').flatMap((call): Import[] => {
    const method = call.field('method')?.text ?? '';
    const receiver = call.field('receiver');
    if (!LOADERS.includes(method) || (receiver && method !== 'autoload' && receiver.text !== 'Kernel')) return [];
    const argument = argumentsOf(call)[method === 'autoload' ? 1 : 0];
    if (!argument) return [];
    const literal = argument.type === 'string' ? literalOf(argument) : undefined;
    const at = literal && method === 'require_relative' ? pathFrom(folderOf(path), literal) : evaluate(argument);
    // Many classes have a `load` of their own.
    if (method === 'load' && at === undefined && !/\.(?:rb|rake)$/.test(literal ?? '')) return [];
    const lookup: Lookup = at === undefined ? { added } : { at };
    const isDeferred =
      method === 'autoload' || call.ancestor('method', 'singleton_method', 'lambda', 'do_block', 'block');
    return [
      {
        specifier: literal ?? oneLine(argument.text),
        kind: isDeferred ? 'dynamic' : 'value',
        line: call.startLine,
        // What a required file defines is global, so it reaches whoever requires this one too.
        bindings: [{ imported: '*', local: '*' }],
        reexport: true,
        ...(literal === undefined && at === undefined ? { computed: true } : { form: JSON.stringify(lookup) }),
      },
    ];
  });
}

function addedLoadPath(root: SyntaxNode): SyntaxNode[] {
  if (!/\$LOAD_PATH|\$:/.test(root.source.text)) return [];
  return root.descendants('call', 'binary').flatMap((node) => {
    if (!/^(?:\$LOAD_PATH|\$:)(?:\.(?:unshift|push|prepend|append)\b|\s*<<)/.test(node.text)) return [];
    return node.type === 'call' ? argumentsOf(node) : node.fields('right');
  });
}

/** Works out the project path that an expression spells out from `__FILE__` or `__dir__`. */
function pathEvaluator(root: SyntaxNode, path: string): (node: SyntaxNode) => string | undefined {
  const values = new Map(
    root.childrenOfType('assignment').map((node) => [node.field('left')?.text, node.field('right')]),
  );

  function evaluate(node: SyntaxNode | undefined, depth: number): string | undefined {
    if (!node || depth > DEEPEST_EXPRESSION) return undefined;
    const joined = (base: SyntaxNode | undefined, segments: (string | undefined)[]): string | undefined => {
      const folder = evaluate(base, depth + 1);
      return folder === undefined || segments.includes(undefined)
        ? undefined
        : pathFrom(folder, `./${segments.join('/')}`);
    };
    if (node.type === 'identifier' || node.type === 'constant') {
      if (node.text === '__FILE__') return path;
      return node.text === '__dir__' ? folderOf(path) : evaluate(values.get(node.text), depth + 1);
    }
    if (node.type === 'binary') return joined(node.field('left'), [literalOf(node.field('right'))]);
    if (node.type === 'string') {
      const [base, ...tail] = node.children;
      const segments = tail.map((part) => (part.type === 'string_content' ? part.text : undefined));
      return base?.type === 'interpolation' ? joined(base.children[0], segments) : undefined;
    }
    if (node.field('receiver')?.text !== 'File') return undefined;
    const [first, ...rest] = argumentsOf(node);
    const method = node.field('method')?.text;
    if (method === 'dirname') return joined(first, ['..']);
    if (method === 'join') return joined(first, rest.map(literalOf));
    if (method !== 'expand_path' && method !== 'realpath') return undefined;
    return rest[0] ? joined(rest[0], [literalOf(first)]) : joined(first, []);
  }

  return (node) => evaluate(node, 0);
}
