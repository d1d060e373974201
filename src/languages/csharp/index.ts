import type { Language } from '../language.js';

export const csharp: Language = {
  id: 'csharp',
  extensions: ['.cs'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no csharp parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no csharp resolver yet')),
};
