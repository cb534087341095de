/**
 * The formatter. It fixes spelling, spacing, indentation, semicolons and braces. It leaves to the
 * author where a long formula breaks and whether a short block stays on one line.
 */
import { lacksElse } from "../../forms/branches";
import type { Diagnostic } from "../diagnostic";
import { parse, type Parsed } from "../parse";
import { hasLineBreak, type Language, type Span } from "../source";
import * as T from "../tokens";
import type { Item } from "../tree";
import { Page } from "./page";
import { wordsOf, type Word } from "./words";

export interface Formatted {
  /** A text with syntax errors, or in Polar's syntax, comes back as it was. */
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
}

export function format(text: string, language: Language): Formatted {
  const source = parse(text, language);
  if (source.diagnostics.length > 0 || source.isPolar) return { text, diagnostics: source.diagnostics };
  return { text: new Formatter(source).file(), diagnostics: [] };
}

class Formatter {
  private readonly page: Page;
  private readonly words: readonly Word[];
  private depth = 0;
  /** Whether the block that closed last took several lines. */
  private followsTallBlock = false;

  constructor(private readonly source: Parsed) {
    this.page = new Page(source);
    this.words = wordsOf(source);
  }

  file(): string {
    this.items(this.source.items, true);
    this.page.commentsBefore(this.source.text.length, 0);
    return this.page.toString();
  }

  private items(items: readonly Item[], isTall: boolean): void {
    for (const [index, item] of items.entries()) {
      if (isTall) this.page.startParagraph(item.start, this.depth);
      this.item(item);
      // Without it, the next block would become an `else`.
      const next = items[index + 1]?.kind;
      const mayCapture = this.source.language === "pgcl" && lacksElse(item);
      if (mayCapture && (next === "block" || next === "choice")) this.page.write(";", false);
    }
  }

  /** Copies an item's own tokens, and puts braces around each of its parts. */
  private item(item: Item): void {
    if (item.kind === "block") return this.braces(item);
    let index = this.indexAt(item.start);
    for (const [place, part] of item.parts.entries()) {
      const first = this.indexAt(part.start);
      if (place > 0) this.joint(index);
      // The second block of an `if` in a .pgcl file.
      if (place > 0 && index === first) this.page.write("else", true, part.start);
      this.copy(index, first);
      if (place > 0 && item.kind === "choice") this.breakAsWritten(part.start);
      if (place > 0 && part.kind === item.kind) this.item(part);
      else this.braces(part, part.start > item.start);
      index = this.indexAfter(part);
    }
    const past = this.indexAt(item.end);
    if (index >= past) return;
    if (item.parts.length > 0) this.joint(index);
    this.copy(index, past);
    this.page.write(";", false);
  }

  /** Writes a block, or any other item as one. `isBody` says that something leads up to it. */
  private braces(item: Item, isBody = false): void {
    const isBlock = item.kind === "block";
    const lead =
      isBody && !isBlock ? this.source.tokens[this.indexAt(item.start) - 1]!.startOffset : item.start;
    const { text, comments } = this.source;
    const hasComment = (comments[T.tokenIndexAt(comments, lead)]?.startOffset ?? Infinity) < item.end;
    const isTall = hasComment || hasLineBreak(text, lead, item.end);
    if (isBlock) this.page.commentsBefore(item.start, this.depth);
    this.page.open(this.depth, isBlock ? item.start + 1 : undefined);
    this.depth++;
    this.items(isBlock ? item.parts : [item], isTall);
    if (isTall) this.page.commentsBefore(isBlock ? item.end : this.endOfLine(item), this.depth);
    this.depth--;
    if (isTall) this.page.breakLine(this.depth);
    this.page.write("}", !isBlock || item.parts.length > 0, item.end);
    this.followsTallBlock = isTall;
  }

  /** Before `else` or `[p]`, which stay beside a brace that stands alone. */
  private joint(index: number): void {
    const { startOffset } = this.source.tokens[index]!;
    if (this.followsTallBlock) this.page.commentsBefore(startOffset, this.depth);
    else this.breakAsWritten(startOffset);
  }

  private breakAsWritten(offset: number): void {
    const previous = this.source.tokens[this.indexAt(offset) - 1]!;
    const first = this.source.tokens[this.indexAt(offset)]!;
    this.page.commentsBefore(offset, this.depth);
    const isKept = first.tokenType === T.OpenBrace || previous.tokenType !== T.CloseBracket;
    if (isKept && hasLineBreak(this.source.text, previous.startOffset, offset))
      this.page.breakLine(this.depth);
  }

  /** Writes the tokens from one index up to another, on the lines that they had. */
  private copy(first: number, past: number): void {
    const { text, tokens, styles } = this.source;
    let open = 0;
    for (let index = first; index < past; index++) {
      const [token, word] = [tokens[index]!, this.words[index]!];
      if (word.text === "") continue;
      const mayBreak = index > first && !styles.get(token)?.staysOnLine;
      if (mayBreak && hasLineBreak(text, tokens[index - 1]!.startOffset, token.startOffset)) {
        const depth = this.depth + (/^[)\]}]/.test(word.text) ? open - 1 : Math.max(open, 1));
        this.page.commentsBefore(token.startOffset, depth);
        this.page.breakLine(depth);
      }
      this.page.write(word.text, index === first || word.isSpaced, T.endOf(token));
      for (const character of word.text)
        open += Number("([{".includes(character)) - Number(")]}".includes(character));
    }
  }

  private indexAt(offset: number): number {
    return T.tokenIndexAt(this.source.tokens, offset);
  }

  /** That of the next token but for a semicolon. */
  private indexAfter({ end }: Span): number {
    const index = this.indexAt(end);
    return this.source.tokens[index]?.tokenType === T.Semicolon ? index + 1 : index;
  }

  /** Past the comment that follows an item on its last line, if one does. */
  private endOfLine(item: Item): number {
    const { text, tokens, comments } = this.source;
    const comment = comments[T.tokenIndexAt(comments, item.end)];
    const isNext = comment && comment.startOffset < (tokens[this.indexAfter(item)]?.startOffset ?? Infinity);
    return isNext && !hasLineBreak(text, item.end, comment.startOffset) ? T.endOf(comment) : item.end;
  }
}
