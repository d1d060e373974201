import type { Mapping } from '../mapping.js';

export const mapping: Mapping = {
  ctagsLanguage: 'Sh',
  kinds: { function: ['function'] },
};
