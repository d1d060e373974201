import type { Language } from '../language.js';
import { typescript } from '../typescript/index.js';

/** The language table entry for Markdown, whose outline lists its sections. */
export const markdown: Language = {
  id: 'markdown',
  extensions: ['.md', '.markdown'],
  isTest: () => false,
  isProse: true,
  problems: {},
  loadParser: async () => (await import('./parser.js')).parseMarkdown,
  // Nothing in it imports or exports.
  loadExcerptParser: async () => () => ({ excerpt: '', facts: { symbols: [], imports: [], references: [] } }),
};

/** Markdown with JSX. Its imports are resolved like TypeScript's. */
export const mdx: Language = {
  ...markdown,
  id: 'mdx',
  extensions: ['.mdx'],
  family: typescript.id,
  conventions: typescript.conventions,
  hasUnparsedFunctionReferences: true,
  loadParser: async () => (await import('./mdx.js')).parseMdx,
  loadExcerptParser: undefined,
  loadResolver: typescript.loadResolver,
};
