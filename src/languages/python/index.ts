import type { Language } from '../language.js';

export const python: Language = {
  id: 'python',
  extensions: ['.py'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no python parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no python resolver yet')),
};
