import type { Mapping } from '../mapping.js';

export const mapping: Mapping = {
  ctagsLanguage: 'Rust',
  kinds: {
    function: ['function', 'method'],
    method: ['method', 'function'],
    struct: ['struct'],
    enum: ['enum'],
    enumerator: ['constant'],
    interface: ['trait'],
    typedef: ['type'],
    module: ['module'],
    macro: ['macro'],
    variable: ['variable'],
    field: ['field'],
  },
};
