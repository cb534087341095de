/** Fixes for the notation of papers: `|x|`, `√x`, `x^{2}`, `sin x`, `sin²(x)`, `½` and `x ∈ [0, 1]`. */
import { FUNCTION_NAMES } from "../../algebra/functions/table";
import { errorAt, replacement, type Diagnostic, type Fix } from "./diagnostic";
import { endsOperand, groupStarts, operandEnd, partnerOf, runEnd, sideStart, startsOperand } from "./factors";
import { hasLineBreak, type Span } from "./source";
import * as T from "./tokens";
import { LEVEL } from "./tree";

/** For a character that the language does not use. */
export function characterFixes(source: T.Tokenised, index: number): Fix[] {
  const { image } = source.tokens[index]!;
  if (image === "|") return barFixes(source, index);
  if (image === "√") return applications(source, index, index + 1, `${joint(source, index)}sqrt`);
  return /[¼-¾⅐-⅞]/.test(image) ? fractionFixes(source, index) : [];
}

/** The bar of `Pr(a | b)`, which is no “or”. */
export function isConditioningBar(source: T.Tokenised, index: number): boolean {
  const { tokens } = source;
  if (tokens[index]!.image !== "|" || !endsOperand(tokens[index - 1])) return false;
  const statement = tokens.slice(
    tokens.findLastIndex(({ image }, at) => at < index && image === ";") + 1,
    index,
  );
  return statement.some(({ image }) => /^(Pr?|E|wpe?)$/.test(image));
}

/** `sin x` and `sin²(x)`, where the operand starts at this index. */
export function bareFunction(source: T.Tokenised, operand: number): Diagnostic | undefined {
  const { tokens } = source;
  const power = tokens[operand - 1]!;
  const powerLength =
    tokens[operand - 2]?.tokenType === T.Caret ? 2 : Number(power.tokenType === T.Superscript);
  const first = operand - 1 - powerLength;
  if (!tokens[first] || !isFunction(tokens[first])) return undefined;
  const name = tokens[first].image;
  const exponent = powerLength > 0 ? `^${T.spellingOf(power)}` : "";
  // sin⁻¹ is the inverse function more often than a power.
  const fixes = exponent.includes("-") ? [] : applications(source, first, operand, name, exponent);
  const message = `A function takes its operand in parentheses, as in \`${name}(x)${exponent}\`.`;
  return errorAt(tokenSpan(source, first, operand + 1), "syntax", message, fixes);
}

export function bracedExponent(source: T.Tokenised, brace: number): Fix[] {
  const closer = partnerOf(source, brace);
  if (closer <= brace + 1) return [];
  const inner = textOf(source, brace + 1, closer);
  const isSimple = closer === brace + 2 && !startsOperand(source.tokens[closer + 1]);
  return [replacement(tokenSpan(source, brace, closer + 1), isSimple ? inner : `(${inner})`)];
}

/** `x ∈ [0, 1)`, with the index of its `∈`. */
export function membershipFixes(source: T.Tokenised, index: number): Fix[] {
  const { tokens } = source;
  if (!endsOperand(tokens[index - 1]) || !/^[[(]$/.test(tokens[index + 1]?.image ?? "")) return [];
  const closer = partnerOf(source, index + 1);
  let comma = index + 2;
  while (comma < closer && tokens[comma]!.tokenType !== T.Comma)
    comma = 1 + (/^[[(]$/.test(tokens[comma]!.image) ? Math.max(comma, partnerOf(source, comma)) : comma);
  if (comma === index + 2 || comma + 1 >= closer) return [];
  const first = sideStart(source, index - 1, LEVEL.sum);
  const [low, high] = [index + 1, closer].map((end) => (/[()]/.test(tokens[end]!.image) ? "<" : "<="));
  const chain = [
    textOf(source, index + 2, comma),
    low,
    textOf(source, first, index),
    high,
    textOf(source, comma + 1, closer),
  ];
  return [replacement(tokenSpan(source, first, closer + 1), chain.join(" "))];
}

/** A function from `first` on, applied to each stretch from `operand` on that may be meant: `sin 2x` and `√x/2` have two. */
function applications(
  source: T.Tokenised,
  first: number,
  operand: number,
  name: string,
  exponent = "",
): Fix[] {
  const { tokens } = source;
  const apply = (past: number, text: string): Fix =>
    replacement(tokenSpan(source, first, past), name + text + exponent);
  const closer = tokens[operand]?.tokenType === T.OpenParenthesis ? partnerOf(source, operand) : -1;
  if (closer > 0) return [apply(closer + 1, textOf(source, operand, closer + 1))];
  const run = runEnd(source, operand, isFunction);
  const quotient = run > 0 && tokens[run]?.tokenType.LABEL === "/" ? runEnd(source, run + 1, isFunction) : 0;
  return [...new Set([run, operandEnd(source, operand), quotient])]
    .filter((past) => past > 0)
    .map((past) => apply(past, `(${textOf(source, operand, past)})`));
}

function barFixes(source: T.Tokenised, index: number): Fix[] {
  const { text, tokens } = source;
  const bar = tokens[index]!;
  let closer = index + 1;
  const isInside = (token?: T.Token): boolean =>
    token !== undefined &&
    token.tokenType !== T.Semicolon &&
    !hasLineBreak(text, bar.startOffset, token.startOffset);
  let open = 1;
  for (; isInside(tokens[closer]); closer++) {
    if (tokens[closer]!.image !== "|") continue;
    open += endsOperand(tokens[closer - 1]) || tokens[closer - 1]!.image === "|" ? -1 : 1;
    if (open === 0) break;
  }
  const absolute = (): Fix =>
    replacement(
      tokenSpan(source, index, closer + 1),
      `${joint(source, index)}abs(${textOf(source, index + 1, closer)})`,
    );
  const either = endsOperand(tokens[index - 1]) ? [replacement(T.spanOf(bar), "||")] : [];
  return open === 0 ? [absolute(), ...either] : either;
}

function fractionFixes(source: T.Tokenised, index: number): Fix[] {
  const [before, token, after] = [source.tokens[index - 1], source.tokens[index]!, source.tokens[index + 1]];
  const fraction = token.image.normalize("NFKC").replace("⁄", "/");
  if (before?.tokenType === T.Numeral) {
    const span = tokenSpan(source, index - 1, index + 1);
    return ["+", "*"].map((operator) => replacement(span, `(${before.image} ${operator} ${fraction})`));
  }
  const isTight =
    endsOperand(before) ||
    [before, after].some((other) => /^([/%^]|an exponent)$/.test(other?.tokenType.LABEL ?? ""));
  const text = isTight
    ? `${joint(source, index)}(${fraction})`
    : startsOperand(after)
      ? `${fraction} * `
      : fraction;
  return [replacement(T.spanOf(token), text)];
}

/** What joins a new factor at this index to the one before it. Where `*` has two readings, the next error offers both. */
function joint(source: T.Tokenised, index: number): string {
  const before = source.tokens[index - 1];
  if (!endsOperand(before)) return "";
  return isFunction(before!) || groupStarts(source, index - 1).length > 0 ? " " : " * ";
}

function isFunction({ image }: T.Token): boolean {
  return image === "ln" || (FUNCTION_NAMES as readonly string[]).includes(image);
}

function tokenSpan({ tokens }: T.Tokenised, first: number, past: number): Span {
  return { start: tokens[first]!.startOffset, end: T.endOf(tokens[past - 1]!) };
}

function textOf(source: T.Tokenised, first: number, past: number): string {
  const { start, end } = tokenSpan(source, first, past);
  return source.text.slice(start, end);
}
