/** Refuses indentation that shows another program than the grammar reads. */
import { errorAt, type Diagnostic } from "./diagnostic";
import { emptySpan, lineBreakOf } from "./source";
import { endOf, tokenIndexAt, withSemicolon, type Token } from "./tokens";
import { sequencesOf, type Item } from "./tree";

const DEEPEST_INDENT = 400;

/** A body without braces is one statement, however many are indented below its `while` or `if`. */
export function misleadingIndentation(
  text: string,
  tokens: readonly Token[],
  items: readonly Item[],
): Diagnostic[] {
  return sequencesOf(items).flatMap((sequence) =>
    sequence.flatMap((owner, index) => {
      const body = bareBodyOf(owner);
      const indent = body && indentOf(text, owner);
      if (!body || indent === undefined) return [];
      const isBelow = (item: Item | undefined): boolean => {
        const own = item && item.kind !== "query" ? indentOf(text, item) : undefined;
        return own !== undefined && own !== indent && own.startsWith(indent);
      };
      let last = index;
      while (isBelow(sequence[last + 1])) last++;
      if (last === index) return [];

      const edits = [
        { span: emptySpan(endOf(tokens[tokenIndexAt(tokens, body.start) - 1]!)), text: " {" },
        {
          span: emptySpan(withSemicolon(tokens, sequence[last]!).end),
          text: `${lineBreakOf(text)}${indent}}`,
        },
      ];
      const message =
        `This is indented as part of the \`${owner.kind}\` above, which without braces takes one statement only. ` +
        "Put its statements between `{` and `}`, or move this one to the left.";
      return [errorAt(sequence[index + 1]!, "indentation", message, [{ title: "Add braces", edits }])];
    }),
  );
}

/** The last part of a loop or of a chain of `else if`, unless it is in braces. */
function bareBodyOf(item: Item): Item | undefined {
  const part = item.parts.at(-1);
  if (!part || part.end < item.end || item.kind === "block" || item.kind === "choice") return undefined;
  if (item.kind === "if" && part === item.parts[1] && part.kind === "if") return bareBodyOf(part);
  return part.kind === "block" ? undefined : part;
}

/** Only of an item that starts its line. */
function indentOf(text: string, { start }: Item): string | undefined {
  const before = text.slice(Math.max(0, start - DEEPEST_INDENT), start);
  const line = before.slice(Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r")) + 1);
  return line.trim() === "" ? line.replace(/[^\t]/g, " ") : undefined;
}
