import type { Language } from '../language.js';

export const javascript: Language = {
  id: 'javascript',
  extensions: ['.js', '.jsx', '.mjs', '.cjs'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no javascript parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no javascript resolver yet')),
};
