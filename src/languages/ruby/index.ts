import type { Language } from '../language.js';

export const ruby: Language = {
  id: 'ruby',
  extensions: ['.rb'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no ruby parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no ruby resolver yet')),
};
