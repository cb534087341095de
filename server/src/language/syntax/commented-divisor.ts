/** `x := n // 2` is a division in Python, and here would silently be `x := n`. */
import { combined, errorAt, insertion, MOST_DIAGNOSTICS, replacement, type Diagnostic } from "./diagnostic";
import { endsOperand, operandEnd, sideStart } from "./factors";
import type { Parsed } from "./parse";
import { hasLineBreak } from "./source";
import * as T from "./tokens";
import { allItems, LEVEL } from "./tree";

export function commentedDivisors(source: Omit<Parsed, "diagnostics">): Diagnostic[] {
  const { text, tokens, comments } = source;
  const found: Diagnostic[] = [];
  let names: Set<string> | undefined;
  for (const comment of comments) {
    const last = T.tokenIndexAt(tokens, comment.startOffset) - 1;
    if (!comment.image.startsWith("//") || !endsOperand(tokens[last]) || found.length >= MOST_DIAGNOSTICS)
      continue;
    const end = T.endOf(tokens[last]!);
    if (hasLineBreak(text, end, comment.startOffset)) continue;
    names ??= new Set(tokens.map(({ image }) => image));
    const length = divisorLength(comment.image.slice(2), names);
    const owner =
      length > 0 &&
      allItems(source.items).find(({ terms }) => terms.some((term) => term.start < end && end <= term.end));
    if (
      !owner ||
      (owner.parts.length > 0 && owner.terms.some((term) => term.kind === "group" && term.end === end))
    )
      continue;

    const { start } = owner.terms.find((term) => end <= term.end)!;
    const dividend = Math.max(start, tokens[sideStart(source, last, LEVEL.product)]!.startOffset);
    const slashes = { start: comment.startOffset, end: comment.startOffset + 2 };
    const message = "`//` starts a comment. To divide and round down, write `floor(a / b)`.";
    found.push(
      errorAt(T.spanOf(comment), "commented-divisor", message, [
        combined(
          "It is a division: use floor",
          insertion(dividend, "floor("),
          replacement(slashes, "/"),
          insertion(slashes.end + length, ")"),
        ),
        owner.end === end
          ? insertion(end, ";", "It is a comment: end the statement before it")
          : replacement(slashes, "#", "It is a comment: start it with #"),
      ]),
    );
  }
  return found;
}

/** How far the first operand reaches, if the comment would carry on an expression in the file's own names. Otherwise 0. */
function divisorLength(text: string, names: ReadonlySet<string>): number {
  const words = T.tokenise(text).tokens;
  const semicolon = words.findIndex(({ tokenType }) => tokenType === T.Semicolon);
  const source = { text, tokens: semicolon < 0 ? words : words.slice(0, semicolon) };
  const { tokens } = source;
  const first = operandEnd(source, 0);
  let past = first;
  while (past > 0 && past < tokens.length && T.levelOf(tokens[past]!) >= 0)
    past = operandEnd(source, past + 1);
  const isKnown = tokens.every(({ tokenType, image }) => tokenType !== T.Identifier || names.has(image));
  return past > 0 && past === tokens.length && isKnown ? T.endOf(tokens[first - 1]!) : 0;
}
