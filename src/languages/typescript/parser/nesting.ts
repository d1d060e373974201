import { resourceLimits } from 'node:worker_threads';
import { masked } from './mask.js';

/** Bytes of the parser's native stack, rounded well up, that one level of each kind of nesting takes. */
const COST = { bracket: 3000, prefix: 1500, chain: 300 } as const;
const STACK_BYTES = (resourceLimits.stackSizeMb ?? 4) * 1024 * 1024;

const PREFIXES = '? = ! ~ : if for while do with new typeof keyof void delete await yield extends'.split(' ');
const STATEMENT_END = String.raw`;(?!\s*else\b)|(?<=[\w")\]}])\n(?=\s*(?!else\b)[\w$])|(?<=\})\s*(?=(?:function|class|if|for|var|let|const)\b)`;
const TOKEN = new RegExp(
  String.raw`(${STATEMENT_END})|</|/>|[-+*/%&|^.<>()[\]{},?=!~:]|\b(?:as|satisfies|in|instanceof|${PREFIXES.filter((word) => word.length > 1).join('|')})\b`,
  'g',
);

/** The stack in use inside one pair of brackets. */
interface Level {
  outside: number;
  operators: number;
  /** Tags and type arguments, which unlike operators stay open across commas. */
  angles: number;
}

/**
 * Whether parsing could overflow the native stack, which would end the whole process. It is an estimate from above:
 * brackets nest until they close, and operators until their statement or list item ends.
 */
export function overflowsStack(text: string): boolean {
  if (text.length * COST.bracket < STACK_BYTES) return false;
  const code = masked(text, { keepInterpolations: true });
  const outer: Level[] = [];
  // Templates that follow each other directly are a chain of tagged calls, which the mask hides.
  const tagged = text.split('``').length * COST.chain;
  let level: Level = { outside: tagged, operators: 0, angles: 0 };
  for (const [token, statementEnd] of code.matchAll(TOKEN)) {
    if (statementEnd !== undefined) level.operators = level.angles = 0;
    else if ('([{'.includes(token)) {
      outer.push(level);
      level = { outside: usedBy(level) + COST.bracket, operators: 0, angles: 0 };
    } else if (')]}'.includes(token)) {
      level = outer.pop() ?? level;
      if (token !== '}') level.operators += COST.chain;
    } else count(token, level);
    if (usedBy(level) > STACK_BYTES) return true;
  }
  return false;
}

function count(token: string, level: Level): void {
  if (token === ',') level.operators = 0;
  else if (token === '<') level.angles++;
  else if (token === '</' || token === '/>') level.angles = Math.max(0, level.angles - 1);
  else level.operators += PREFIXES.includes(token) ? COST.prefix : COST.chain;
}

function usedBy({ outside, operators, angles }: Level): number {
  return outside + operators + angles * COST.bracket;
}
