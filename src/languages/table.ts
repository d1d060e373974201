import { bash } from './bash/index.js';
import { c } from './c/index.js';
import { cpp } from './cpp/index.js';
import { csharp } from './csharp/index.js';
import { go } from './go/index.js';
import { java } from './java/index.js';
import { javascript } from './javascript/index.js';
import type { Language } from './language.js';
import { php } from './php/index.js';
import { python } from './python/index.js';
import { ruby } from './ruby/index.js';
import { rust } from './rust/index.js';
import { svelte } from './svelte/index.js';
import { typescript } from './typescript/index.js';
import { vue } from './vue/index.js';

/** Every language that the product reads: one line each. */
export const LANGUAGES: readonly Language[] = [
  typescript,
  javascript,
  vue,
  svelte,
  python,
  c,
  cpp,
  rust,
  go,
  java,
  ruby,
  bash,
  csharp,
  php,
];
