import type { Mapping } from '../mapping.js';

export const mapping: Mapping = {
  ctagsLanguage: 'Sh',
  kinds: { function: ['function'] },
  excuseTag: ({ name }) => (name.endsWith('=') ? 'an empty array, which ctags takes for a function' : undefined),
  excuseSymbol: ({ symbol }) => (symbol.kind === 'function' ? undefined : 'variables have no tags'),
};
