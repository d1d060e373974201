import { commentText } from '../signature.js';

interface Comment {
  start: number;
  end: number;
  line: number;
  endLine: number;
}

/** Finds the comment that documents a declaration. */
export class Comments {
  private readonly byEndLine = new Map<number, Comment>();
  private readonly trailing = new Map<number, Comment>();

  constructor(private readonly text: string) {}

  add(comment: Comment, followsCode: boolean): void {
    if (followsCode) {
      if (this.text[comment.start + 3] === '<') this.trailing.set(comment.line, comment);
      return;
    }
    const above = this.byEndLine.get(comment.line - 1);
    const continues = above && this.isLineComment(above) && this.isLineComment(comment);
    this.byEndLine.set(comment.endLine, continues ? { ...comment, start: above.start, line: above.line } : comment);
  }

  /** The comment right above a declaration, or else Doxygen's `///<` after it. */
  docOf(startLine: number, endLine: number): string | undefined {
    const comment = this.byEndLine.get(startLine - 1) ?? this.trailing.get(endLine);
    if (!comment) return undefined;
    const doc = commentText(this.text.slice(comment.start, comment.end)).replace(/^<\s*/, '');
    const isLicence = comment.line <= 2 && /copyright|licen[sc]e/i.test(doc);
    return isLicence || !/[\p{L}\d]/u.test(doc) ? undefined : doc;
  }

  private isLineComment(comment: Comment): boolean {
    return this.text[comment.start + 1] === '/';
  }
}
