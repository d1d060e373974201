import type { Language } from '../language.js';

export const rust: Language = {
  id: 'rust',
  extensions: ['.rs'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no rust parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no rust resolver yet')),
};
