import type { Mapping } from '../mapping.js';

export const mapping: Mapping = {
  ctagsLanguage: 'Go',
  kinds: {
    func: ['function', 'method'],
    methodSpec: ['method'],
    struct: ['struct'],
    interface: ['interface'],
    type: ['type', 'struct', 'interface'],
    talias: ['type', 'struct', 'interface'],
    const: ['constant'],
    var: ['variable', 'function'],
    member: ['field'],
  },
  excuseTag: ({ name }) => (name === '_' ? 'the blank name' : undefined),
};
