import type { Language } from '../language.js';

export const java: Language = {
  id: 'java',
  extensions: ['.java'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no java parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no java resolver yet')),
};
