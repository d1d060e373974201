import type { Comment, Span } from 'oxc-parser';
import { collapseToOneLine, stripCommentMarkers } from '../../signature.js';
import { countBelow, SourceText } from '../../source-text.js';

/** Tool directives and file headers, such as licenses, do not document the declaration below them. */
const TOOL_DIRECTIVE =
  /^[\s*/]*(?:eslint|biome-ignore|prettier-ignore|oxlint|tslint|@ts-|istanbul |[cv]8 ignore|#(?:end)?region|[#@]__\w+__|<reference )/;
const FILE_HEADER = /@(?:license|file|fileoverview|module|packageDocumentation)\b|SPDX-License|^[\s*!]*Copyright\b/;

/** Matches a line break that is the only separator between two members of an object type. */
const MEMBER_BREAK = /(?<=[\w)\]}'"]|[^=]>)[ \t]*\n(?=\s*(?:readonly )?(?:[\w$]+|'[^'\n]*'|\[[^\]\n]*\])\??[:(])/g;

/** A script's text with its lines and comments. It returns code for signatures, and doc comments. */
export class ScriptSource extends SourceText {
  private readonly commentStarts: number[];

  constructor(
    text: string,
    readonly comments: readonly Comment[],
    /** The script of which `text` is an excerpt. */
    readonly wholeText: string = text,
  ) {
    super(text);
    this.commentStarts = comments.map((comment) => comment.start);
  }

  /** Returns a node's code on one line, without comments. */
  getCode({ start, end }: Span): string {
    return this.sliceCode(start, end);
  }

  /** Returns the code between two offsets on one line, without comments and without the `omitted` spans. */
  sliceCode(start: number, end: number, omitted: readonly Span[] = []): string {
    const comments = this.comments.slice(countBelow(this.commentStarts, start), countBelow(this.commentStarts, end));
    let code = '';
    let at = start;
    for (const gap of omitted.length === 0 ? comments : [...comments, ...omitted].sort((a, b) => a.start - b.start)) {
      if (gap.start < at || gap.start >= end) continue;
      code += this.text.slice(at, gap.start);
      at = gap.end;
      if (/^[,;)]/.test(this.text.charAt(at))) code = code.trimEnd();
      else if (/[\s(<]/.test(code.slice(-1))) while (this.text[at] === ' ') at++;
    }
    code += this.text.slice(at, end);
    return code.includes('\n') ? joinCodeLines(code) : code.trim();
  }

  /** Returns the text of the block comment, or the consecutive line comments, directly above an offset. */
  findDocComment(offset: number): string | undefined {
    const lineComments: string[] = [];
    let nextStart = offset;
    for (let index = countBelow(this.commentStarts, offset) - 1; index >= 0; index--) {
      const comment = this.comments[index] as Comment;
      const isDoc = comment.type === 'Block' && comment.value.startsWith('*');
      if (!this.isAttachedComment(comment, nextStart, isDoc) || FILE_HEADER.test(comment.value)) break;
      nextStart = comment.start;
      if (TOOL_DIRECTIVE.test(comment.value)) continue;
      const text = this.text.slice(comment.start, comment.end);
      if (isDoc || (comment.type === 'Block' && lineComments.length === 0))
        return stripCommentMarkers(text) || undefined;
      if (comment.type === 'Block') break;
      lineComments.push(text);
    }
    return lineComments.length > 0 ? stripCommentMarkers(lineComments.reverse().join('\n')) || undefined : undefined;
  }

  /** Whether a comment belongs to the code at `offset`. A comment that follows other code on its line does not. */
  private isAttachedComment(comment: Comment, offset: number, isDoc: boolean): boolean {
    if (offset - comment.end > 200) return false;
    const gap = this.text.slice(comment.end, offset);
    if (!/^[ \t]*\n?[ \t]*$/.test(gap)) return false;
    if (!gap.includes('\n')) return isDoc;
    return this.text.slice(this.lineStarts[this.getLineNumber(comment.start) - 1], comment.start).trim() === '';
  }
}

/** Joins code into one line. It drops leading `|` and `&` and trailing `;`, and adds the `;` between members. */
function joinCodeLines(code: string): string {
  const separated = code.includes('{') ? code.replace(MEMBER_BREAK, ';\n') : code;
  const trimmed = separated.replace(/([:=(<,]|=>)[ \t]*\n\s*[|&] /g, '$1\n').replace(/;[ \t]*\n\s*\}/g, '\n}');
  return collapseToOneLine(trimmed);
}
