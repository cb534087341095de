/** Finds where operands start and end among tokens that do not parse, so that a fix can offer each reading. */
import { combined, insertion, type Fix } from "./diagnostic";
import { applyEdits, hasLineBreak } from "./source";
import * as T from "./tokens";
import { LEVEL } from "./tree";

const OPERAND_ENDS = new Set([T.Identifier, T.Numeral, T.Superscript, T.CloseParenthesis, T.CloseBracket]);
const OPERAND_STARTS = new Set([T.Identifier, T.Numeral, T.OpenParenthesis]);

/** These stand beside an operand without being a factor. */
const QUERY_WORDS =
  /^(interpolate|prove|find|bound|assume|separates|when|with|along|after|from|do|then|return)$/;

export function endsOperand(token: T.Token | undefined): boolean {
  return token !== undefined && OPERAND_ENDS.has(token.tokenType) && !QUERY_WORDS.test(token.image);
}

/** Whether the token at this index starts an operand that stands beside another. */
function isJuxtaposed({ text, tokens }: T.Tokenised, index: number): boolean {
  const [before, token] = [tokens[index - 1], tokens[index]];
  return (
    endsOperand(before) &&
    startsOperand(token) &&
    !hasLineBreak(text, before!.startOffset, token!.startOffset)
  );
}

export function startsOperand(token: T.Token | undefined): boolean {
  return token !== undefined && OPERAND_STARTS.has(token.tokenType) && !QUERY_WORDS.test(token.image);
}

/** The index of the bracket that matches this one, in either direction, or -1. */
export function partnerOf({ tokens }: T.Tokenised, bracket: number): number {
  const step = T.OPENERS.has(tokens[bracket]!.tokenType) ? 1 : -1;
  let depth = 0;
  for (let index = bracket; tokens[index] && tokens[index]!.tokenType !== T.Semicolon; index += step) {
    depth +=
      Number(T.OPENERS.has(tokens[index]!.tokenType)) - Number(T.CLOSERS.has(tokens[index]!.tokenType));
    if (depth === 0) return index;
  }
  return -1;
}

/** The index past the operand that starts here, with its sign and its exponents, or 0 if none does. */
export function operandEnd(source: T.Tokenised, first: number): number {
  const is = (index: number, type: unknown): boolean => source.tokens[index]?.tokenType === type;
  for (let past = first; ; past++) {
    if (is(past, T.Minus)) past++;
    if (!startsOperand(source.tokens[past])) return 0;
    if (is(past, T.Identifier) && (is(past + 1, T.OpenParenthesis) || is(past + 1, T.OpenBracket))) past++;
    past = 1 + (T.OPENERS.has(source.tokens[past]!.tokenType) ? partnerOf(source, past) : past);
    if (past === 0 || !is(past, T.Caret)) return past > 0 && is(past, T.Superscript) ? past + 1 : past;
  }
}

/** The index past the operands that stand side by side from here on. */
export function runEnd(source: T.Tokenised, first: number, stopsAt?: (token: T.Token) => boolean): number {
  let past = operandEnd(source, first);
  while (isJuxtaposed(source, past) && !stopsAt?.(source.tokens[past]!) && operandEnd(source, past) > 0)
    past = operandEnd(source, past);
  return past;
}

/** The first index of the term that ends at `last`, and has no operator looser than this level. */
export function sideStart(source: T.Tokenised, last: number, level: number): number {
  return runStarts(source, last, (operator) => T.levelOf(operator) >= level).at(-1)!;
}

/**
 * The readings of factors that stand side by side, of which the first ends at `last`. `fix` puts the `*` in. In
 * `1/2x` and `e^2x`, the whole product may be meant as the divisor or the exponent.
 */
export function productFixes(source: T.Tokenised, last: number, fix: Fix): Fix[] {
  const { text, tokens } = source;
  const starts = groupStarts(source, last);
  const lastToken = tokens[runEnd(source, atomStart(source, last)) - 1];
  if (starts.length === 0 || !lastToken) return [fix];
  const end = T.endOf(lastToken);
  const grouped = starts.map((first) =>
    combined("", insertion(tokens[first]!.startOffset, "("), fix, insertion(end, ")")),
  );
  const from = tokens[sideStart(source, last, LEVEL.product)]!.startOffset;
  return [fix, ...grouped].map(({ edits }) => ({
    title: `Change to ${applyEdits(text.slice(0, end), edits).slice(from)}`,
    edits,
  }));
}

/** Where a divisor or an exponent starts that the factor after `last` may be part of. */
export function groupStarts(source: T.Tokenised, last: number): number[] {
  const isTight = (first: number): boolean => /^[/%^]$/.test(source.tokens[first - 1]?.tokenType.LABEL ?? "");
  return runStarts(source, last, () => false).filter(isTight);
}

/** Where each run of factors starts, going left from `last` across every `^` and the operators that bind. */
function runStarts(source: T.Tokenised, last: number, binds: (operator: T.Token) => boolean): number[] {
  const { tokens } = source;
  const starts: number[] = [];
  for (let first = atomStart(source, last); ; first = atomStart(source, first - 2)) {
    while (isJuxtaposed(source, first)) first = atomStart(source, first - 1);
    if (tokens[first - 1]?.tokenType === T.Minus && !endsOperand(tokens[first - 2])) first--;
    starts.push(first);
    const operator = tokens[first - 1]!;
    if (!endsOperand(tokens[first - 2]) || !(operator.tokenType === T.Caret || binds(operator)))
      return starts;
  }
}

/** The first index of the name, number, element or group that ends at `last`. */
function atomStart(source: T.Tokenised, last: number): number {
  const { tokens } = source;
  const index = last > 0 && tokens[last]!.tokenType === T.Superscript ? last - 1 : last;
  const opener = T.CLOSERS.has(tokens[index]!.tokenType) ? partnerOf(source, index) : -1;
  if (opener < 0) return index;
  return tokens[opener]!.tokenType === T.OpenBracket && endsOperand(tokens[opener - 1]) ? opener - 1 : opener;
}
