import type { Mapping } from '../mapping.js';

export const mapping: Mapping = {
  ctagsLanguage: 'Java',
  kinds: {
    class: ['class'],
    interface: ['interface'],
    annotation: ['interface'],
    enum: ['enum'],
    enumConstant: ['constant'],
    field: ['field', 'constant'],
    method: ['method', 'constructor'],
  },
  excuseTag: (_tag, _line, enclosing) =>
    /method|constructor/.test(enclosing?.kind ?? '') ? 'declared inside a method' : undefined,
};
