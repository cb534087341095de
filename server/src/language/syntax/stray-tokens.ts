/** Explains a token that stands where a statement should start, and starts none. */
import { openingWords } from "../forms/table";
import { QUANTITIES } from "../semantics/builtins";
import { errorAt, insertion, replacement, type Diagnostic } from "./diagnostic";
import { hasLineBreak, type Language } from "./source";
import { unknownWord } from "./spelling";
import { unexpected, USE_BRACES } from "./syntax-errors";
import * as T from "./tokens";

const USE_WHILE = "Write a loop with `while`, `do` or `for`.";
const USE_ENDLESS_LOOP = "Write `while (true) { skip; }`.";
const USE_ELSE_IF = "Write `else if`.";
const USE_WHEN = "Restrict the initial states of a query with `when`.";

/** The keywords of other languages. Here they are ordinary names, but never the start of a statement. */
export const FOREIGN_WORDS: ReadonlyMap<string, string> = new Map([
  ["od", USE_BRACES],
  ["fi", USE_BRACES],
  ["end", USE_BRACES],
  ["begin", USE_BRACES],
  ["repeat", USE_WHILE],
  ["until", USE_WHILE],
  ["abort", USE_ENDLESS_LOOP],
  ["diverge", USE_ENDLESS_LOOP],
  ["mod", "Write a remainder as `a % b`."],
  ["div", "To divide and round down, write `floor(a / b)`."],
  ["elseif", USE_ELSE_IF],
  ["switch", USE_ELSE_IF],
  ["print", "Ask for a value with a query, as in `find E(x)`."],
  ["where", USE_WHEN],
  ["given", "Write a condition on the final state after a bar, as in `Pr(a | b)`."],
]);

const BOUNDARIES = new Set([T.Semicolon, T.OpenBrace, T.CloseBrace]);

export function strayToken(
  source: T.Tokenised,
  language: Language,
  [previous, token, next]: readonly [T.Token, T.Token, T.Token],
): Diagnostic {
  const { text } = source;
  const span = T.spanOf(token);
  const isProgram = language !== "pint";
  if (token.tokenType === T.Identifier)
    return isProgram ? strayProgramWord(token, next) : strayFormulaWord(token, next);
  if (token.tokenType === T.Else) return errorAt(span, "syntax", "This `else` follows no `if`.");
  if (token.tokenType === T.CloseBrace)
    return errorAt(span, "syntax", "This `}` closes no `{`.", [replacement(span, "", "Remove it")]);
  if (token.tokenType === T.CloseParenthesis)
    return errorAt(span, "syntax", "This `)` closes no `(`.", [replacement(span, "", "Remove it")]);
  if (token.image === "!" && T.endOf(previous) === span.start)
    return errorAt(span, "syntax", "Write a factorial as `factorial(n)`.");
  if (token.image === "%" || text.startsWith("--", span.start))
    return errorAt(span, "syntax", "Start a comment with `//`.");
  const continuesLine =
    previous.image !== "" &&
    !BOUNDARIES.has(previous.tokenType) &&
    !hasLineBreak(text, previous.startOffset, token.startOffset);
  if (!continuesLine) return unexpected(source, expectedItem(language), token);
  if (
    token.tokenType === T.Comma &&
    previous.tokenType === T.Numeral &&
    next.startOffset === span.end &&
    next.tokenType === T.Numeral
  ) {
    return errorAt(
      span,
      "syntax",
      "Write a number with a decimal point and no other separator, as in `1000.5`.",
    );
  }
  if (token.tokenType === T.Comma)
    return errorAt(span, "syntax", "Expected `;`, but found `,`. Join conditions with `&&`.");
  return unexpected(source, "`;`", token);
}

function expectedItem(language: Language): string {
  return language === "pint" ? "`var`, `let`, `interpolate` or `prove`" : "a statement";
}

function strayFormulaWord(token: T.Token, next: T.Token): Diagnostic {
  const name = { ...T.spanOf(token), text: token.image };
  const message = `Expected ${expectedItem("pint")}, but found ${T.quoted(token)}.`;
  if (/^['′’]$/.test(next.image)) {
    const fixes = ["flow ", "jump "].map((word) => insertion(name.start, word));
    return errorAt(name, "syntax", "Equations follow `flow` or `jump`, with commas between them.", fixes);
  }
  if (next.tokenType !== T.Equals && next.tokenType !== T.Assign)
    return unknownWord(name, openingWords("pint"), "syntax", message);
  return errorAt(name, "syntax", "Name a formula with `let`.", [
    replacement(name, `let ${name.text}`, "Insert let"),
  ]);
}

function strayProgramWord(token: T.Token, next: T.Token): Diagnostic {
  const name = { ...T.spanOf(token), text: token.image };
  if (/^(procedure|def|fun|func|function|void)$/.test(name.text))
    return errorAt(name, "syntax", "Define a procedure with `proc`.", [replacement(name, "proc")]);
  const advice = FOREIGN_WORDS.get(name.text);
  if (advice) return errorAt(name, "syntax", `\`${name.text}\` is no keyword here. ${advice}`);
  if (QUANTITIES.has(name.text)) {
    const message = "A query starts with `find`, `prove` or `bound`.";
    return errorAt(name, "query", message, [insertion(name.start, "find ")]);
  }
  const message = `Expected \`:=\` or \`~\` after ${T.quoted(token)}.`;
  if (T.levelOf(next) >= 0) return errorAt(name, "syntax", message);
  const misspelt = unknownWord(
    name,
    [...openingWords("prob"), "else"],
    "syntax",
    `Expected a statement, but found ${T.quoted(token)}.`,
  );
  if (misspelt.fixes || next.tokenType === T.Identifier) return misspelt;
  const advised = `\`${name.text}\` is no procedure. Define it above with \`proc\`.`;
  return errorAt(name, "syntax", next.tokenType === T.OpenParenthesis ? advised : message);
}
