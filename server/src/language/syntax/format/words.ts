/** How the formatter spells each token, and whether it puts a space before it. */
import type { Parsed } from "../parse";
import * as T from "../tokens";
import { allItems, allTerms } from "../tree";

export interface Word {
  readonly text: string;
  readonly isSpaced: boolean;
}

const OPENERS = new Set([T.OpenParenthesis, T.OpenBracket, T.OpenBrace]);
const CLOSERS = new Set([T.CloseParenthesis, T.CloseBracket, T.CloseBrace]);
const NO_SPACE_BEFORE = new Set([...CLOSERS, T.Comma, T.Colon, T.Dots, T.Caret, T.Superscript]);
const NO_SPACE_AFTER = new Set([...OPENERS, T.Dots, T.Caret]);

/** A .pgcl file keeps these, so that the tools that it was written for still read it. */
const DIALECT_SPELLINGS = new Set(["&", "=", "not"]);

export function wordsOf({ tokens, items, language, styles }: Parsed): Word[] {
  // A function, an array or a prefix operator touches the next token.
  const leaders = new Set(
    allTerms(allItems(items).flatMap(({ terms }) => terms))
      .filter(({ kind }) => kind === "call" || kind === "fold" || kind === "element" || kind === "prefix")
      .map(({ start }) => start),
  );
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
    if (language === "pgcl" && DIALECT_SPELLINGS.has(token.image)) return token.image;
    if (token.image === "ln" && is(index + 1, T.OpenParenthesis)) return "log";
    if (token.tokenType === T.Numeral) return T.spellingOf(token).replace(/\.$/, "");
    return (token.tokenType === T.Superscript ? "^" : "") + T.spellingOf(token);
  };

  const isSpaced = ({ tokenType }: T.Token, index: number): boolean => {
    const previous = tokens[index - 1];
    if (!previous) return false;
    if (styles.get(previous)?.touchesNext) return false;
    if (leaders.has(previous.startOffset)) return spell(previous, index - 1) === "not";
    if (isFractionBar(index) || isFractionBar(index - 1)) return false;
    return !NO_SPACE_BEFORE.has(tokenType) && !NO_SPACE_AFTER.has(previous.tokenType);
  };

  return tokens.map((token, index) => {
    const { before = "", text = spell(token, index), after = "" } = styles.get(token) ?? {};
    return { text: before + text + after, isSpaced: isSpaced(token, index) };
  });
}
