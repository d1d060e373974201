import type { Facts } from '../facts.js';
import { parseComponent } from '../typescript/parser/component.js';

/** What follows an opening brace, or the function that a directive such as `use:` names. */
const EXPRESSION = /\{([^{}]*)|\s(?:use|transition|in|out|animate):(\w+)/g;

export function parseSvelte(text: string): Facts {
  return parseComponent(text, EXPRESSION);
}
