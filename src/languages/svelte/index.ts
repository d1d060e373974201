import type { Language } from '../language.js';

export const svelte: Language = {
  id: 'svelte',
  extensions: ['.svelte'],
  isTest: (path) => /(^|\/)tests?\//.test(path),
  loadParser: () => Promise.reject(new Error('there is no svelte parser yet')),
  loadResolver: () => Promise.reject(new Error('there is no svelte resolver yet')),
};
