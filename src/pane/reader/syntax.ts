import { common, createLowlight } from 'lowlight';
import { getBaseName, getExtension } from '../../base/paths.js';
import type { ColorRun } from '../document.js';
import type { TextTone } from '../styled-line.js';

type HighlightNode = ReturnType<ReturnType<typeof createLowlight>['highlight']>['children'][number];

const highlighter = createLowlight(common);

/** Maps extensions that highlight.js does not know to the closest language that it supports. */
const LANGUAGE_ALIASES: Readonly<Record<string, string>> = {
  ...{ vue: 'xml', svelte: 'xml', astro: 'xml', md: 'markdown', mdx: 'markdown', ipynb: 'python', pyi: 'python' },
  ...{ scala: 'kotlin', dart: 'java', gradle: 'java', tf: 'ini', env: 'ini', json5: 'json', dockerfile: 'bash' },
};

/** Variables, properties and punctuation stay plain, so that the rest stands out. */
const TONE_BY_CLASS: readonly (readonly [RegExp, TextTone | undefined])[] = [
  [/^hljs-(comment|quote)/, 'comment'],
  [/^hljs-(keyword|name|selector-tag|meta)\b/, 'keyword'],
  [/^hljs-(string|regexp|addition)/, 'string'],
  [/^hljs-(number|literal|symbol|deletion)/, 'constant'],
  [/^hljs-(type|built_in|title class_|selector-class)/, 'type'],
  [/^hljs-(title|section|attribute|selector-id)/, 'name'],
  [/^hljs-subst/, undefined],
];
const DATA_LANGUAGES = new Set(['json', 'jsonc', 'yaml', 'yml', 'toml', 'ini']);
/** Longer lines are not highlighted: the grammars are regular expressions, and some take seconds on a minified line. */
const MAX_CHARACTERS = 600;

/** Returns the highlight.js language for a file, from its extension, its name or its shebang line. */
export function detectHighlightLanguage(path: string, firstLine: string = ''): string | undefined {
  const name = (getExtension(path).slice(1) || getBaseName(path)).toLowerCase();
  const [, interpreter = ''] = /^#!.*\b(bash|sh|python|ruby|perl)/.exec(firstLine) ?? [];
  return resolveHighlightLanguage(name) ?? resolveHighlightLanguage(interpreter);
}

/** Returns the highlight.js language for an extension or a language name, or undefined if it is unsupported. */
export function resolveHighlightLanguage(name: string): string | undefined {
  if (Object.hasOwn(LANGUAGE_ALIASES, name)) return LANGUAGE_ALIASES[name];
  return /^\w+$/.test(name) && highlighter.registered(name) ? name : undefined;
}

/** The syntax colors of each line of some code. */
export interface HighlightedCode {
  runs: ColorRun[][];
  /** Whether a string, a comment or an embedded language is still open after the last line. */
  endsInsideToken: boolean;
}

export function highlightCode(language: string | undefined, lines: readonly string[]): HighlightedCode {
  const runs: ColorRun[][] = lines.map(() => []);
  if (!language) return { runs, endsInsideToken: false };
  const text = lines.map((line) => (line.length > MAX_CHARACTERS ? findUnpairedQuote(line) : line)).join('\n');
  let [row, column] = [0, 0];
  const visit = (node: HighlightNode, tone: TextTone | undefined): void => {
    if (node.type === 'element') {
      const names = String(node.properties.className).replaceAll(',', ' ');
      const fallback = names === 'hljs-attr' && DATA_LANGUAGES.has(language) ? 'name' : tone;
      const rule = TONE_BY_CLASS.find(([pattern]) => pattern.test(names));
      for (const child of node.children) visit(child, rule ? rule[1] : fallback);
    }
    for (const [at, piece] of node.type === 'text' ? node.value.split('\n').entries() : []) {
      if (at > 0) [row, column] = [row + 1, 0];
      if (tone && piece !== '' && (lines[row]?.length ?? 0) <= MAX_CHARACTERS)
        runs[row]?.push([column, column + piece.length, tone]);
      column += piece.length;
    }
  };
  const { children } = highlighter.highlight(language, `${text}\n`);
  for (const node of children) visit(node, undefined);
  // The result is cached, and a copy has no spare capacity.
  return { runs: runs.map((lineRuns) => lineRuns.slice()), endsInsideToken: children.at(-1)?.type === 'element' };
}

/** Returns the quote with which a line opens or closes a string of several lines, which the lines after it depend on. */
function findUnpairedQuote(line: string): string {
  const unescaped = line.replace(/\\./g, '');
  return ['"""', "'''", '`'].find((quote) => unescaped.split(quote).length % 2 === 0) ?? '';
}
