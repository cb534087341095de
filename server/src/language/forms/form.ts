/** What the grammar, the formatter, name resolution and the lowering need to know of one kind of item. */
import type { Lowering } from "../semantics/lowering";
import type { Reader } from "../syntax/parser";
import type { Token } from "../syntax/tokens";
import type { Anatomy } from "../syntax/tree";

export interface Form<Node> {
  /** The words that start it, each with what the editor says of it. */
  readonly keywords: Readonly<Record<string, string>>;
  /** Other words that start it, which the editor does not offer. */
  readonly synonyms?: readonly string[];
  /** The words that carry it on, as `when` does a query. */
  readonly connectives?: Readonly<Record<string, string>>;
  /** Few words are reserved, so the token after one may have to decide whether it starts this form. */
  readonly opens?: (word: string, next: Token) => boolean;
  /** The one kind of file that may hold it, if not every kind does. */
  readonly belongsIn?: "formulas" | "programs";
  /** What to call it, if it is no statement. It then stands at the top level only. */
  readonly topLevelName?: string;
  /** The kinds of item inside one of which it must stand. */
  readonly within?: readonly string[];
  /** Reads it from its first token on. The reader adds the span and the anatomy. */
  readonly read: (reader: Reader) => Node;
  readonly lower: (node: Node & Anatomy, lowering: Lowering) => void;
}
