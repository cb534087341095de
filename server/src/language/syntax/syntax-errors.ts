/** Puts a syntax error in a user's words. */
import { EOF, type IParserErrorMessageProvider } from "chevrotain";
import { errorAt, insertion, replacement, type Diagnostic } from "./diagnostic";
import { endsOperand, productFixes } from "./factors";
import { bareFunction, bracedExponent, characterFixes, isConditioningBar, membershipFixes } from "./notation";
import { hasLineBreak, type Span } from "./source";
import * as T from "./tokens";

/** Makes the message of each of Chevrotain's exceptions a bare description of what was expected. */
export const EXPECTATIONS: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) =>
    expected === T.Identifier ? "a name" : `\`${expected.LABEL}\``,
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? "",
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? "",
  buildNotAllInputParsedMessage: () => "",
};

export const USE_BRACES = "Put the statements of a loop or a branch between `{` and `}`.";
export const NO_BOUND = "For no bound, leave the range out and write the other bound as a condition.";

const ADVICE_ON_CHARACTERS: readonly (readonly [RegExp, string])[] = [
  [/\|/, "Write `||` for “or”, and `abs(x)` for an absolute value."],
  [/√/, "Write `sqrt(x)`."],
  [/[∑∏]/, "Write `sum(i in 1..n, …)` or `prod(i in 1..n, …)`."],
  [/[∀∃]/, "Write `all(i in 1..n, …)` or `any(i in 1..n, …)`."],
  [/[↔⇔⟺]/, "Between two conditions, `==` is “if and only if”."],
  [/[¼-¾⅐-⅞]/, "Write a fraction with `/`."],
  [/⊕/, "Write a probabilistic choice as `{ … } [p] { … }`."],
  [/[⌊⌋⌈⌉]/, "Write `floor(x)` or `ceil(x)`."],
  [/[ʰ-˿ⁱⁿ⁺⁻]/, "Write a power with `^`."],
  [/['′’]/, "A name has only letters, digits and `_`."],
  [/`/, "Leave out the backticks of Markdown."],
  [/["“”]/, "There are no strings. Put words in a comment, after `//`."],
  [/[\\$]/, "LaTeX is not read: write the formula as plain text."],
  [/[\0\ufffd]/, "Save the file as UTF-8 text."],
];

/** By the token that was found and the one before it. */
const ADVICE_ON_PAIRS: readonly (readonly [RegExp, string])[] = [
  [/^% [)\],;]$/, "`%` is a remainder. Write 50% as `0.5`."],
  [/^] \[$/, "An array has one index. For a table of m columns, write `a[m * i + j]`."],
];

/** `previous` is the token before the one that was found, if the statement has begun. */
export function unexpected(
  source: T.Tokenised,
  expected: string,
  found: T.Token,
  previous?: T.Token,
): Diagnostic {
  const { text, tokens } = source;
  const index = T.tokenIndexAt(tokens, found.startOffset);
  if (found.tokenType === T.Unknown) return unknownCharacter(source, index);
  if (found.tokenType === T.Question && (!previous || !endsOperand(previous)))
    return errorAt(T.spanOf(found), "syntax", "Write a query with `find`, `prove` or `bound`.");
  const isAtEnd = found.tokenType === EOF;
  const isCutShort = previous && (isAtEnd || hasLineBreak(text, T.endOf(previous), found.startOffset));
  const span = T.spanOf(isCutShort ? previous : found);
  const closer = /^`([)\]}])`$/.exec(expected)?.[1];
  const fixes = closer && previous ? [insertion(T.endOf(previous), closer)] : [];
  if (isCutShort) return errorAt(span, "syntax", `Expected ${expected} after ${T.quoted(previous)}.`, fixes);
  if (previous?.tokenType === T.Caret && found.tokenType === T.OpenBrace)
    return errorAt(
      span,
      "syntax",
      "Write an exponent in parentheses, not in braces, as in `x^(n + 1)`.",
      bracedExponent(source, index),
    );
  if (found.tokenType === T.In && expected !== "a name" && !expected.includes("type"))
    return errorAt(
      span,
      "syntax",
      "In a condition, write a range as comparisons, as in `0 <= x <= 1`.",
      membershipFixes(source, index),
    );
  const advice =
    previous && ADVICE_ON_PAIRS.find(([pattern]) => pattern.test(`${previous.image} ${found.image}`));
  if (advice) return errorAt(span, "syntax", advice[1]);
  if (expected === "a statement" && found.tokenType === T.Colon) return errorAt(span, "syntax", USE_BRACES);
  const pair = previous && text.slice(previous.startOffset, T.endOf(found));
  if (previous && (pair === "=>" || pair === "->" || pair === "=<" || pair === "<>")) {
    return misspeltOperator({ start: previous.startOffset, end: span.end }, pair);
  }
  const isReserved = expected === "a name" && /^[a-z]+$/.test(found.image);
  const message = `Expected ${expected}, but found ${T.quoted(found)}${isReserved ? ", which is a reserved word" : ""}.`;
  return errorAt(span, "syntax", message, fixes);
}

export function missingOperator(source: T.Tokenised, before: T.Token, after: T.Token): Diagnostic {
  const index = T.tokenIndexAt(source.tokens, after.startOffset);
  const gap = { start: T.endOf(before), end: after.startOffset };
  const message = `Expected an operator between ${T.quoted(before)} and ${T.quoted(after)}. To multiply, write \`*\`.`;
  const span = { start: before.startOffset, end: T.endOf(after) };
  if (before.tokenType === T.Numeral && /^(\.?\d|_\d+$)/.test(after.image)) {
    return errorAt(
      span,
      "syntax",
      "Write a number with one decimal point at most, and no spaces or other separators.",
    );
  }
  if (before.image === "exists" || before.image === "forall") {
    const advice = "A variable that only one formula mentions is in effect existential there.";
    return errorAt(span, "syntax", `There are no quantifiers over numbers. ${advice}`);
  }
  const fixes = productFixes(source, index - 1, replacement(gap, " * ", "Insert *"));
  return bareFunction(source, index) ?? errorAt(span, "missing-operator", message, fixes);
}

export function smtLibSyntax(text: string): Diagnostic | undefined {
  const command = /^\((set-(logic|option|info)|declare-(fun|const))\b/m.exec(text);
  if (!command) return undefined;
  return errorAt(
    { start: command.index, end: command.index + command[0].length },
    "syntax",
    "This is an SMT-LIB script. Answer it with `pinvar smt`, or convert it with `pinvar smt --to-pint`.",
  );
}

function misspeltOperator(span: Span, written: string): Diagnostic {
  const meant = new Map([
    ["=>", ">="],
    ["=<", "<="],
    ["<>", "!="],
  ]).get(written);
  const advice = [
    meant && `To compare, write \`${meant}\`.`,
    /^[-=]>/.test(written) && "Write an implication as `a ==> b`.",
  ];
  const message = [`\`${written}\` is not an operator.`, ...advice].filter(Boolean).join(" ");
  return errorAt(span, "syntax", message, meant ? [replacement(span, meant)] : []);
}

function unknownCharacter(source: T.Tokenised, index: number): Diagnostic {
  const token = source.tokens[index]!;
  const code = `U+${token.image.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;
  const shown = /[\p{C}\p{M}`]/u.test(token.image) ? code : `\`${token.image}\` (${code})`;
  if (isConditioningBar(source, index))
    return errorAt(
      T.spanOf(token),
      "character",
      "The bar of `Pr(a | b)` stands once, outside any inner parentheses.",
    );
  const advice = ADVICE_ON_CHARACTERS.find(([pattern]) => pattern.test(token.image))?.[1] ?? "";
  const message = `The character ${shown} has no meaning here. ${advice}`.trim();
  return errorAt(T.spanOf(token), "character", message, characterFixes(source, index));
}
