import type { Mapping } from '../mapping.js';

export const mapping: Mapping = {
  ctagsLanguage: 'C#',
  kinds: {
    namespace: ['namespace'],
    class: ['class'],
    struct: ['struct'],
    interface: ['interface'],
    enum: ['enum'],
    enumerator: ['constant'],
    event: ['field', 'property'],
    field: ['field', 'constant'],
    property: ['property'],
    method: ['method', 'constructor'],
  },
  normalName: (name) => name.replaceAll(' ', ''),
  excuseTag: (_tag, _line, enclosing) =>
    /method|constructor|property|field/.test(enclosing?.kind ?? '') ? 'inside a body' : undefined,
};
