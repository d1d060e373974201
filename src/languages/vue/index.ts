import type { Language } from '../language.js';

export const vue: Language = {
  id: 'vue',
  extensions: ['.vue'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no vue parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no vue resolver yet')),
};
