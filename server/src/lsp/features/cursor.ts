/** What leads up to the cursor. It is read from the tokens, since a statement being typed seldom parses. */
import type { Parsed } from "../../language/syntax/parse";
import { QUERY_VERBS } from "../../language/forms/query";
import { CONNECTIVES } from "../../language/forms/table";
import { hasLineBreak } from "../../language/syntax/source";
import * as T from "../../language/syntax/tokens";

export interface Cursor {
  /** The tokens of the statement that end at or before the offset. */
  readonly before: readonly T.Token[];
  /** The parentheses and square brackets among them that are still open, outermost first. */
  readonly open: readonly Opener[];
}

interface Opener {
  /** An index into `before`. */
  readonly index: number;
  commas: number;
}

const SEPARATORS = new Set([T.Semicolon, T.OpenBrace, T.CloseBrace, T.Else]);
const TERM_ENDINGS = new Set([
  T.Identifier,
  T.Numeral,
  T.Superscript,
  T.CloseParenthesis,
  T.CloseBracket,
  T.True,
  T.False,
  T.Skip,
]);
const UNFINISHED_AFTER = new Set([...QUERY_VERBS, ...CONNECTIVES]);

const KEYWORDS_BEFORE_A_TERM = new Set(["assume", "assert", "observe", "return", "flow", "jump"]);

export function cursorAt({ text, tokens }: Parsed, offset: number): Cursor {
  const past = T.tokenIndexAt(tokens, offset);
  let first = past;
  while (first > 0 && !SEPARATORS.has(tokens[first - 1]!.tokenType)) first--;
  let before: T.Token[] = [];
  let open: Opener[] = [];
  // With its semicolon left out, a statement ends at a line break where it could be complete.
  const endsBefore = (next: number): boolean => {
    const last = before.at(-1);
    if (!last || open.length > 0 || UNFINISHED_AFTER.has(last.image)) return false;
    return TERM_ENDINGS.has(last.tokenType) && hasLineBreak(text, last.startOffset, next);
  };
  for (const token of tokens.slice(first, past)) {
    const type = token.tokenType;
    const continues = T.levelOf(token) >= 0 || CONNECTIVES.has(token.image);
    if (!continues && endsBefore(token.startOffset)) [before, open] = [[], []];
    if (type === T.OpenParenthesis || type === T.OpenBracket) open.push({ index: before.length, commas: 0 });
    if (type === T.CloseParenthesis || type === T.CloseBracket) open.pop();
    if (type === T.Comma && open.length > 0) open.at(-1)!.commas++;
    before.push(token);
  }
  return endsBefore(offset) ? { before: [], open: [] } : { before, open };
}

export function isInComment({ comments }: Parsed, offset: number): boolean {
  return (comments[T.tokenIndexAt(comments, offset - 1)]?.startOffset ?? offset) < offset;
}

/** Whether an operator, and not an operand, would come after this token. */
export function endsTerm(token: T.Token): boolean {
  return (
    TERM_ENDINGS.has(token.tokenType) &&
    !UNFINISHED_AFTER.has(token.image) &&
    !KEYWORDS_BEFORE_A_TERM.has(token.image)
  );
}
