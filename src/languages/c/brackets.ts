import { type Token, Tokens } from './tokens.js';

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/** Pairs the brackets. Where they do not add up, as in a half-written file, indentation shows which are missing. */
export function pairBrackets(list: Token[], text: string): { tokens: Tokens; mended: boolean } {
  if (pair(list)) return { tokens: new Tokens(list), mended: false };
  const mended = mend(list, text);
  pair(mended);
  return { tokens: new Tokens(mended), mended: true };
}

function pair(list: Token[]): boolean {
  const open: number[] = [];
  for (let index = 0; index < list.length; index++) {
    const token = list[index] as Token;
    if (isOpener(token)) open.push(index);
    else if (isCloser(token)) {
      token.partner = open.pop() ?? list.length;
      const opener = list[token.partner];
      if (!opener || CLOSERS[opener.text] !== token.text) return false;
      opener.partner = index;
    }
  }
  return open.length === 0;
}

interface Opened {
  closer: string;
  indent: number;
  /** What it holds is not indented, as in most namespaces, so indentation cannot close it. */
  flat: boolean;
}

function mend(list: Token[], text: string): Token[] {
  const mended: Token[] = [];
  const open: Opened[] = [];
  const closeInnermost = (): void => {
    const last = mended.at(-1) as Token;
    const closer = (open.pop() as Opened).closer;
    mended.push({ text: closer, type: 'mark', start: last.start + last.text.length, line: last.line, partner: -1 });
  };
  let indent = 0;
  for (const [index, token] of list.entries()) {
    if (token.line !== list[index - 1]?.line) {
      indent = token.start - text.lastIndexOf('\n', token.start) - 1;
      const isLabel = list[index + 1]?.text === ':' || token.text === 'case';
      for (let inner = open.at(-1); inner && !inner.flat && !isLabel; inner = open.at(-1)) {
        if (indent > inner.indent || (indent === inner.indent && token.text === inner.closer)) break;
        closeInnermost();
      }
    }
    if (isCloser(token)) {
      while (token.text === '}' && open.length > 0 && open.at(-1)?.closer !== '}') closeInnermost();
      if (open.at(-1)?.closer !== token.text) continue;
      indent = (open.pop() as Opened).indent;
    } else if (isOpener(token)) {
      const flat = token.text === '{' && list.slice(Math.max(0, index - 6), index).some(opensFlatScope);
      open.push({ closer: CLOSERS[token.text] as string, indent, flat });
    }
    mended.push(token);
  }
  while (open.length > 0) closeInnermost();
  return mended;

  function opensFlatScope(token: Token, at: number, before: Token[]): boolean {
    const introduces = token.text === 'namespace' || token.text === '"C"';
    return introduces && before.slice(at + 1).every((next) => next.type === 'word' || next.text === '::');
  }
}

function isOpener({ text }: Token): boolean {
  return text === '(' || text === '{' || text === '[';
}

function isCloser({ text }: Token): boolean {
  return text === ')' || text === '}' || text === ']';
}
