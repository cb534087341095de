/** How the formatter spells each token, and whether it puts a space before it. */
import { entryOf } from "../../../algebra/collections";
import { canonicalWord, isBuiltinCallee, LOGARITHMS } from "../../semantics/builtins";
import type { Parsed } from "../parse";
import { spanning, type Span } from "../source";
import * as T from "../tokens";
import { allItems, allTerms, LEVEL, type Item, type Term } from "../tree";

export interface Word {
  readonly text: string;
  readonly isSpaced: boolean;
}

interface Respelling {
  before: string;
  text?: string;
  after: string;
}

const NO_SPACE_BEFORE = new Set([...T.CLOSERS, T.Comma, T.Colon, T.Dots, T.Caret, T.Superscript]);
const NO_SPACE_AFTER = new Set([...T.OPENERS, T.Dots, T.Caret]);

/** A .pgcl file keeps these, so that the tools that it was written for still read it. */
const DIALECT_SPELLINGS = new Set(["&", "=", "not"]);

export function wordsOf({ tokens, items, language, styles }: Parsed): Word[] {
  const terms = allTerms(allItems(items).flatMap((item) => item.terms));
  // A function, an array or a prefix operator touches the next token.
  const leaders = new Set(
    terms
      .filter(({ kind }) => kind === "call" || kind === "fold" || kind === "element" || kind === "prefix")
      .map(({ start }) => start),
  );
  const declared = new Set(
    allItems(items).flatMap((item) => [...item.declares, ...item.binds].map(({ text }) => text)),
  );
  const bases = new Map<number, number>();
  for (const term of terms) {
    const base = term.kind === "call" && !declared.has(term.callee.text) && LOGARITHMS.get(term.callee.text);
    if (base) bases.set(term.end, base);
  }
  const xors = xorStyles(terms, tokens, allItems(items));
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
    if (bases.has(T.endOf(token))) return `) / log(${bases.get(T.endOf(token))}))`;
    if (language === "pgcl" && DIALECT_SPELLINGS.has(token.image)) return token.image;
    if (token.tokenType === T.Identifier && !declared.has(token.image))
      return (
        respelt(token.image, is(index + 1, T.OpenParenthesis) || is(index + 1, T.OpenBracket)) ??
        T.spellingOf(token)
      );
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
    const style = styles.get(token) ?? {};
    const { before = "", text = spell(token, index), after = "" } = style;
    const xor = xors.get(token);
    return {
      text: before + (xor?.before ?? "") + (xor?.text ?? text) + (xor?.after ?? "") + after,
      isSpaced: style.isSpaced ?? isSpaced(token, index),
    };
  });
}

/** The canonical spelling of a built-in word. The draws of .pgcl files keep theirs. */
function respelt(word: string, isCalled: boolean): string | undefined {
  if (!isCalled) return word === "inf" ? canonicalWord(word) : undefined;
  if (LOGARITHMS.has(word)) return "(log";
  return isBuiltinCallee(word) && !word.startsWith("unif") ? canonicalWord(word) : undefined;
}

/** `a xor b` is `(a) != (b)`, but only between conditions: between numbers, that would hide an error. */
function xorStyles(
  terms: readonly Term[],
  tokens: readonly T.Token[],
  items: readonly Item[],
): Map<T.Token, Respelling> {
  const styles = new Map<T.Token, Respelling>();
  const at = (offset: number): Respelling =>
    entryOf(styles, tokens[T.tokenIndexAt(tokens, offset)]!, () => ({ before: "", after: "" }));
  const enclose = ({ start, end }: Span): void => {
    at(start).before += "(";
    at(end - 1).after += ")";
  };
  const isCondition = (term: Term): boolean => {
    if (term.kind === "group") return isCondition(term.inner);
    if (term.kind === "chain") return term.level <= LEVEL.comparison;
    if (term.kind !== "name") return term.kind === "prefix" && term.operator === "!";
    const owners = items.filter((item) =>
      [...item.declares, ...item.binds].some(({ text }) => text === term.text),
    );
    return owners.every((owner) => owner.kind === "var" && owner.type?.text === "bool");
  };
  for (const term of terms) {
    if (term.kind !== "chain" || term.level !== LEVEL.xor || !term.operands.every(isCondition)) continue;
    for (const [index, operand] of term.operands.entries()) {
      if (operand.kind === "chain" || operand.kind === "prefix") enclose(operand);
      if (index === term.operators.length) break;
      at(operand.end).text = "!=";
      if (index > 0) enclose(spanning(term, operand));
    }
  }
  return styles;
}
