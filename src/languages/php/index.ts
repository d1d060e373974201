import type { Language } from '../language.js';

export const php: Language = {
  id: 'php',
  extensions: ['.php'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no php parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no php resolver yet')),
};
