import type { Language } from '../language.js';
import { typescript } from '../typescript/index.js';

export const javascript: Language = {
  ...typescript,
  id: 'javascript',
  extensions: ['.js', '.jsx', '.mjs', '.cjs'],
  interpreters: ['node', 'nodejs', 'zx'],
  family: typescript.id,
};
