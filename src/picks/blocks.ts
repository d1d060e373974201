// Finds the blocks of a text by their indentation, in any language. A block's head is the line that opens it.
import type { LineRange } from '../base/line-range.js';

const MAX_HEADS = 12;
const MAX_HEAD_LENGTH = 200;
/** Matches a line that belongs to the head above it: the end of a parameter list, or a brace on a line of its own. */
const HEAD_CONTINUATION = /^(?:\)|\{$|where\b)/;
const DECORATOR = /^(?:@[\w.]+(?:\(|$)|#\[)/;
const DECLARATION =
  /(?:^|\s)(?:function\*?|defp?|defmodule|fn|func?|sub|class|struct|enum|trait|interface|module|namespace) (?:\([^()]*\) )?([\w$.]+)/;
/** Matches a test or a route, such as `it('saves', () => {`. */
const TITLED_BLOCK = /^[\w.]+[ (](["'`].*["'`]).*(?:=> \{|\) \{| do)$/;
const ASSIGNED_FUNCTION = /^(?:\w+ ){0,3}([\w$.]+)(?:: [^=]+ =| =|:) (?:async )?(?:function\b|\(.*=>|\w+ =>)/;
const METHOD =
  /^(?!(?:if|else|for|foreach|while|switch|catch|using|lock|match|return|await)\b)(?:[^\s(=]+ ){0,6}[*&#]?([\w$:]+)(?:<[^(]*>)?\(/;
const OPENS_METHOD_BODY = /(?:^|\)(?:[^=(]*[^=(,\s])? ?)\{$/;

/** The blocks of one text. A line number is an index into `lines`. */
export class BlockStructure {
  readonly #indents: number[];
  /** For each line, the head of the innermost block around it, or 0. */
  readonly #parents: number[] = [];

  constructor(private readonly lines: readonly string[]) {
    this.#indents = lines.map((line) => line.search(/\S/));
    const open: number[] = [];
    for (const [line, indent] of this.#indents.entries()) {
      const continuesHead = this.#continuesHead(line);
      while (indent >= 0 && this.#getIndent(open.at(-1) ?? -1) >= indent + (continuesHead ? 1 : 0)) open.pop();
      this.#parents.push(open.at(-1) ?? 0);
      if (indent >= 0 && !continuesHead) open.push(line);
    }
  }

  /** Lists the heads of the blocks that contain a line, innermost first. */
  listEnclosingHeads(line: number): number[] {
    const heads: number[] = [];
    for (let head = this.#parents[line]; head && heads.length < MAX_HEADS; head = this.#parents[head]) heads.push(head);
    return heads;
  }

  /** Returns the line that a decorator, attribute or annotation is for. Any other line is returned as it is. */
  skipDecorators(line: number): number {
    let target = line;
    while (DECORATOR.test(this.#getText(target))) target = this.findBody(target)[1] + 1;
    return target;
  }

  /** Returns the lines that a head opens. The range is empty if it opens none. */
  findBody(head: number): LineRange {
    let last = head;
    for (let line = head + 1; line < this.lines.length; line++) {
      if (this.#getIndent(line) < 0) continue;
      if (this.#getIndent(line) <= this.#getIndent(head) && this.#parents[line] !== head) break;
      last = line;
    }
    return [head + 1, last];
  }

  /** Returns the name of the function, class or test that a line declares. */
  findDeclaredName(head: number): string | undefined {
    const text = this.#getText(head);
    const name = [DECLARATION, TITLED_BLOCK, ASSIGNED_FUNCTION].map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
    if (name !== undefined) return name;
    // A call looks like a method up to its closing parenthesis.
    for (let line = head; line === head || this.#continuesHead(line); ) {
      if (OPENS_METHOD_BODY.test(this.#getText(line))) return METHOD.exec(text)?.[1];
      do line++;
      while (this.#getIndent(line) > this.#getIndent(head));
    }
    return undefined;
  }

  #continuesHead(line: number): boolean {
    return HEAD_CONTINUATION.test(this.#getText(line));
  }

  #getText(line: number): string {
    return (this.lines[line] ?? '').trim().slice(0, MAX_HEAD_LENGTH);
  }

  #getIndent(line: number): number {
    return this.#indents[line] ?? -1;
  }
}
