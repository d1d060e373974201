import type { Facts } from '../facts.js';
import { parseComponent } from '../typescript/parser/component.js';

/** An interpolation, or the value of a directive such as `v-if`, `:title` or `@click`. */
const EXPRESSION = /\{\{([^{}]*)\}\}|\s(?:v-|[:@])[\w.:[\]-]+=(?:"([^"]*)"|'([^']*)')/g;

export function parseVue(text: string): Facts {
  return parseComponent(text, EXPRESSION);
}
