/** What may come next after a text, found by running the parser on it and noting what it looks for at the end. */
import { EOF, type TokenType } from "chevrotain";
import type { Diagnostic } from "./diagnostic";
import type { Parsed } from "./parse";
import { Parser } from "./parser";
import * as T from "./tokens";
import type { Item, Name } from "./tree";

export interface Expectations {
  /** Words that carry on the item being read. */
  readonly words: Set<string>;
  /** The parser's description of a name that must come, such as "a type". */
  name?: string;
  /** Whether an item may start, and if so whether at the top level. */
  item?: "top" | "nested";
}

class Probe extends Parser {
  expected: Expectations = { words: new Set() };
  /** Once the end has cut something short, the parser only recovers. */
  isOver = false;
  blocks = 0;

  override accept(type: TokenType): T.Token | undefined {
    if (this.isAtEnd && /^[a-z]+$/.test(type.LABEL ?? "")) this.expected.words.add(type.LABEL!);
    return super.accept(type);
  }

  override acceptWord(word: string): T.Token | undefined {
    if (this.isAtEnd) this.expected.words.add(word);
    return super.acceptWord(word);
  }

  override acceptAfterPart(type: TokenType): T.Token | undefined {
    if (type === T.Else && this.is(T.Semicolon) && this.is(EOF, 2) && !this.isOver)
      this.expected.words.add("else");
    return super.acceptAfterPart(type);
  }

  override name(description = "a name"): Name {
    if (this.isAtEnd) this.expected.name = description;
    return super.name(description);
  }

  override link(...parameters: Parameters<Parser["link"]>): Item {
    if (this.isAtEnd) this.expected.item ??= "nested";
    return super.link(...parameters);
  }

  override partsUntil(isOver: () => boolean): void {
    this.blocks++;
    super.partsUntil(isOver);
    if (this.isAtEnd) this.expected.item ??= this.blocks === 1 ? "top" : "nested";
    this.blocks--;
    this.isOver ||= this.is(EOF);
  }

  override report(diagnostic: Diagnostic): void {
    super.report(diagnostic);
    this.isOver ||= this.is(EOF);
  }

  private get isAtEnd(): boolean {
    return this.is(EOF) && !this.isOver;
  }
}

let probe: Probe | undefined;

export function expectationsAt({ text, tokens, language, isPolar }: Parsed, offset: number): Expectations {
  probe ??= new Probe(false);
  probe.expected = { words: new Set() };
  probe.isOver = false;
  probe.blocks = 0;
  probe.read(text.slice(0, offset), tokens.slice(0, T.tokenIndexAt(tokens, offset)), language, isPolar);
  return probe.expected;
}
