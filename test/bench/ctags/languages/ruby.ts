import type { Mapping } from '../mapping.js';

export const mapping: Mapping = {
  ctagsLanguage: 'Ruby',
  kinds: {
    class: ['class'],
    module: ['module'],
    method: ['method', 'function', 'constructor'],
    singletonMethod: ['method', 'function'],
    constant: ['constant', 'class', 'module'],
    accessor: ['property'],
    alias: ['method'],
  },
  // ctags gives a writer its own tag.
  normalName: (name) => name.replace(/(?<=\w)=$/, ''),
};
