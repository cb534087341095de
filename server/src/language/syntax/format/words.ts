/** How the formatter spells each token, and whether it puts a space before it. */
import type { Parsed } from "../parse";
import * as T from "../tokens";
import { allItems, allTerms, termsIn, type Item } from "../tree";

export interface Word {
  readonly text: string;
  readonly isSpaced: boolean;
  /** 1 for an opening bracket of any kind, and -1 for a closing one. */
  readonly nesting: number;
}

const OPENERS = new Set([T.OpenParenthesis, T.OpenBracket, T.OpenBrace]);
const CLOSERS = new Set([T.CloseParenthesis, T.CloseBracket, T.CloseBrace]);
const NO_SPACE_BEFORE = new Set([...CLOSERS, T.Comma, T.Colon, T.Dots, T.Caret, T.Superscript]);
const NO_SPACE_AFTER = new Set([...OPENERS, T.Dots, T.Caret]);

/** A .pgcl file keeps these, so that the tools that it was written for still read it. */
const DIALECT_SPELLINGS = new Set(["&", "=", "not"]);

/** What the tree says of tokens, each known by where it starts. */
interface Roles {
  /** A function, an array or a prefix operator, which touches the next token. */
  readonly leaders: Set<number>;
  /** A name that the next token gives a value with `=`. */
  readonly binders: Set<number>;
}

export function wordsOf({ tokens, items, language }: Parsed): Word[] {
  const { leaders, binders } = rolesOf(allItems(items));
  const is = (index: number, type: unknown): boolean => tokens[index]?.tokenType === type;
  const isOperator = (index: number, ...spellings: string[]): boolean =>
    spellings.includes(tokens[index]?.tokenType.LABEL ?? "");
  const isFractionBar = (index: number): boolean =>
    isOperator(index, "/") &&
    is(index - 1, T.Numeral) &&
    is(index + 1, T.Numeral) &&
    !isOperator(index - 2, "^", "/", "%") &&
    !is(index + 2, T.Caret) &&
    !is(index + 2, T.Superscript);

  const spell = (token: T.Token, index: number): string => {
    if (binders.has(tokens[index - 1]?.startOffset ?? -1))
      return tokens[index - 2]!.image === "const" ? ":=" : "=";
    if (language === "pgcl" && DIALECT_SPELLINGS.has(token.image)) return token.image;
    if (token.image === "ln" && is(index + 1, T.OpenParenthesis)) return "log";
    if (token.tokenType === T.Numeral) return T.spellingOf(token).replace(/\.$/, "");
    return (token.tokenType === T.Superscript ? "^" : "") + T.spellingOf(token);
  };

  const isSpaced = ({ tokenType }: T.Token, index: number): boolean => {
    const previous = tokens[index - 1];
    if (!previous) return false;
    if (leaders.has(previous.startOffset)) return spell(previous, index - 1) === "not";
    if (isFractionBar(index) || isFractionBar(index - 1)) return false;
    return !NO_SPACE_BEFORE.has(tokenType) && !NO_SPACE_AFTER.has(previous.tokenType);
  };

  return tokens.map((token, index) => ({
    text: spell(token, index),
    isSpaced: isSpaced(token, index),
    nesting: Number(OPENERS.has(token.tokenType)) - Number(CLOSERS.has(token.tokenType)),
  }));
}

function rolesOf(items: readonly Item[]): Roles {
  const [leaders, binders] = [new Set<number>(), new Set<number>()];
  for (const item of items) {
    if (item.kind === "tick") leaders.add(item.start);
    if (item.kind === "let") binders.add(item.name.start);
    if (item.kind === "query") for (const { name } of item.options) binders.add(name.start);
    if (item.kind === "var")
      for (const { name, indices } of item.declarators) if (indices) leaders.add(name.start);
    for (const { kind, start } of allTerms(termsIn(item))) {
      if (kind === "call" || kind === "fold" || kind === "element" || kind === "prefix") leaders.add(start);
    }
  }
  return { leaders, binders };
}
