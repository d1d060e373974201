import type { Language } from '../language.js';

export const c: Language = {
  id: 'c',
  extensions: ['.c', '.h'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no c parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no c resolver yet')),
};
