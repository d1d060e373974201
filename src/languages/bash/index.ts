import type { Language } from '../language.js';

export const bash: Language = {
  id: 'bash',
  extensions: ['.sh'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no bash parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no bash resolver yet')),
};
