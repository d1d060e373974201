import type { Language } from '../language.js';

export const typescript: Language = {
  id: 'typescript',
  extensions: ['.ts', '.tsx', '.mts', '.cts'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no typescript parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no typescript resolver yet')),
};
