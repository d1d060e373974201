import type { Language } from '../language.js';

export const cpp: Language = {
  id: 'cpp',
  extensions: ['.cc', '.cpp'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no cpp parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no cpp resolver yet')),
};
