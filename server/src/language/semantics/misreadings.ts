/** Warns of a program that is valid, but probably means something else than its author thinks. */
import { warningAt, type Diagnostic } from "../syntax/diagnostic";
import type { Parsed } from "../syntax/parse";
import { hasLineBreak } from "../syntax/source";
import { CloseParenthesis, endOf, Identifier, Numeral, spanOf, tokenIndexAt } from "../syntax/tokens";
import { assignedNames, sequencesOf, type Item } from "../syntax/tree";

const OPERAND_ENDS = new Set([Identifier, Numeral, CloseParenthesis]);

export function misreadingsOf(source: Parsed): Diagnostic[] {
  return [
    ...earlyQueries(source.items),
    ...aliases(source.items),
    ...missingElses(source),
    ...commentedDivisors(source),
  ];
}

function earlyQueries(items: readonly Item[]): Diagnostic[] {
  const isStatement = ({ kind }: Item): boolean => !["var", "let", "assume", "query"].includes(kind);
  const message = "A query is about the whole program wherever it stands, so the statements below count too.";
  return items
    .slice(items.findIndex(isStatement) + 1, Math.max(0, items.findLastIndex(isStatement)))
    .filter(({ kind }) => kind === "query")
    .map((query) => warningAt(query, "early-query", message));
}

/** `let start = x` looks as if it kept the value that x has here. */
function aliases(items: readonly Item[]): Diagnostic[] {
  const candidates = items.flatMap((item) =>
    item.kind === "let" && item.value.kind === "name" ? [{ item, variable: item.value.text }] : [],
  );
  if (candidates.length === 0) return [];
  const lastChanges = new Map(assignedNames(items).map(({ text, start }) => [text, start]));
  return candidates
    .filter(({ item, variable }) => (lastChanges.get(variable) ?? 0) > item.start)
    .map(({ item, variable }) =>
      warningAt(
        item,
        "alias",
        `\`${item.name.text}\` is another name for \`${variable}\`, and changes with it. ` +
          "To keep a value, declare a variable and assign it.",
      ),
    );
}

/** Only a .pgcl file reads `if (c) { … } { … }` as two branches. */
function missingElses({ items }: Parsed): Diagnostic[] {
  const message = "This block runs whichever way the `if` goes. For a second branch, write `else` before it.";
  return sequencesOf(items).flatMap((sequence) =>
    sequence
      .filter(({ kind }, index) => {
        const before = sequence[index - 1];
        return kind === "block" && before?.kind === "if" && !before.alternative;
      })
      .map(({ start }) => warningAt({ start, end: start + 1 }, "missing-else", message)),
  );
}

/** `x := n // 2` is a division in Python. */
function commentedDivisors({ text, tokens, comments }: Parsed): Diagnostic[] {
  return comments
    .filter(({ image, startOffset }) => {
      const before = tokens[tokenIndexAt(tokens, startOffset) - 1];
      return (
        /^\/\/ ?(\d+ *$|\w+ *;)/.test(image) &&
        before !== undefined &&
        OPERAND_ENDS.has(before.tokenType) &&
        !hasLineBreak(text, endOf(before), startOffset)
      );
    })
    .map((comment) =>
      warningAt(
        spanOf(comment),
        "commented-divisor",
        "`//` starts a comment. To divide and round down, write `floor(a / b)`.",
      ),
    );
}
