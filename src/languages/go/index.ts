import type { Language } from '../language.js';

export const go: Language = {
  id: 'go',
  extensions: ['.go'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no go parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no go resolver yet')),
};
