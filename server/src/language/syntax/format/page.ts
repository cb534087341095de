import type { Parsed } from "../parse";
import { lineBreakOf } from "../source";
import { endOf, type Token } from "../tokens";

const INDENTATION = "  ";

/** The lines that the formatter has written, with the source's comments and blank lines put back among them. */
export class Page {
  private readonly lines: string[] = [];
  private line = "";
  /** The depth of the next line, while the last one is closed. */
  private nextDepth: number | undefined = 0;
  private isAtTop = true;
  /** How far into the source the page has got. */
  private offset = 0;
  private nextComment = 0;

  constructor(private readonly source: Parsed) {}

  /** `end` is where the text ends in the source, if it comes from there. */
  write(text: string, isSpaced: boolean, end = this.offset): void {
    if (this.nextDepth === undefined) this.line += isSpaced ? ` ${text}` : text;
    else this.line = INDENTATION.repeat(this.nextDepth) + text;
    this.nextDepth = undefined;
    this.isAtTop = false;
    this.offset = end;
  }

  /** Writes an opening brace, after which no blank line stays. */
  open(depth: number, end?: number): void {
    if (this.nextDepth !== undefined) this.nextDepth = depth;
    this.write("{", true, end);
    this.isAtTop = true;
  }

  breakLine(depth: number): void {
    if (this.nextDepth === undefined) this.lines.push(this.line);
    this.nextDepth = depth;
  }

  /** Starts a line for what is at this offset, after the comments and the blank line that lead up to it. */
  startParagraph(offset: number, depth: number): void {
    this.commentsBefore(offset, depth);
    this.startLine(offset, depth);
  }

  /** Writes the comments that start before this offset. After any, the line is closed. */
  commentsBefore(offset: number, depth: number): void {
    const { comments, text } = this.source;
    for (; (comments[this.nextComment]?.startOffset ?? Infinity) < offset; this.nextComment++) {
      const comment = comments[this.nextComment]!;
      const gap = this.spacesBefore(comment);
      const isTrailing =
        this.nextDepth === undefined && !/[\n\r]/.test(text[comment.startOffset - gap - 1] ?? "\n");
      if (isTrailing) this.line += " ".repeat(Math.max(gap, 1));
      else this.startLine(comment.startOffset, depth);
      const wasAtTop = this.isAtTop;
      this.write(this.commentText(comment, isTrailing), false, endOf(comment));
      this.isAtTop = wasAtTop && isTrailing;
      this.breakLine(depth);
    }
  }

  toString(): string {
    this.breakLine(0);
    const lineBreak = lineBreakOf(this.source.text);
    return this.lines.map((line) => line + lineBreak).join("");
  }

  private startLine(offset: number, depth: number): void {
    const { text } = this.source;
    this.breakLine(depth);

    if (!this.isAtTop && /\n[^\S\n]*\n/.test(text.slice(this.offset, offset))) this.lines.push("");
  }

  private spacesBefore({ startOffset }: Token): number {
    let start = startOffset;
    while (/[^\S\n\r]/.test(this.source.text[start - 1] ?? "")) start--;
    return startOffset - start;
  }

  /** After an operand, `//` could pass for a division. */
  private commentText({ image }: Token, isTrailing: boolean): string {
    const keepsSign =
      this.source.language === "pgcl" || (isTrailing && /[\p{L}\p{N}_)\]] +$/u.test(this.line));
    return (keepsSign ? image : image.replace(/^#/, "//")).trimEnd();
  }
}
