/** Finds programs that have a meaning, but probably not the one that their author has in mind. */
import type { Condition } from "../../algebra/condition";
import { variablesOf } from "../../algebra/traverse";
import { lacksElse } from "../forms/branches";
import { isStatement } from "../forms/table";
import {
  combined,
  errorAt,
  insertion,
  MOST_DIAGNOSTICS,
  replacement,
  warningAt,
  type Diagnostic,
  type Fix,
} from "../syntax/diagnostic";
import type { Parsed } from "../syntax/parse";
import { lineBreakOf, type Span } from "../syntax/source";
import { withSemicolon } from "../syntax/tokens";
import { allItems, allTerms, assignedNames, sequencesOf, type Item, type Term } from "../syntax/tree";
import { shapeOf } from "./query-shape";

export function misreadingsOf(source: Parsed, assumptions: ReadonlyMap<Item, Condition>): Diagnostic[] {
  return [
    ...lateAssumptions(source, assumptions),
    ...earlyQueries(source),
    ...aliases(source.items),
    ...shadows(source.items),
    ...missingElses(source),
    ...countdowns(source.items),
    ...splitFlows(source.items),
  ];
}

function lateAssumptions(source: Parsed, assumptions: ReadonlyMap<Item, Condition>): Diagnostic[] {
  if (assumptions.size === 0) return [];
  const firstChanges = new Map<string, Item>();
  for (const item of source.items.toReversed())
    for (const { text } of assignedNames([item])) firstChanges.set(text, item);
  const late = [...assumptions].flatMap(([item, condition]) => {
    const [first] = [...variablesOf(condition)]
      .map((name) => ({ name, change: firstChanges.get(name.replace(/\[.*/, "")) ?? item }))
      .sort((a, b) => a.change.start - b.change.start);
    return first && first.change.start < item.start ? [{ item, ...first }] : [];
  });
  return late.slice(0, MOST_DIAGNOSTICS).map(({ item, name, change }) => {
    const between = source.items.filter(({ start }) => change.start <= start && start < item.start);
    const used = new Set(allTerms(item.terms).map((term) => term.kind === "name" && term.text));
    const canMove = !between.some(({ declares }) => declares.some(({ text }) => used.has(text)));
    const message =
      `\`assume\` restricts the initial state wherever it stands, so this is about \`${name}\` before ` +
      "the statements above change it.";
    const moves =
      canMove && change.kind !== "var"
        ? [move(source, item, change, "It is about the initial state: move it up")]
        : [];
    const condition = source.text.slice(item.terms[0]!.start, item.end);
    const operand = item.terms[0]!.kind === "group" ? condition : `(${condition})`;
    return errorAt(item, "late-assume", message, [
      ...moves,
      replacement(item, `observe${operand}`, "Only runs in which it holds here count: use observe"),
      replacement(item, `assert${operand}`, "It ought to hold here: use assert"),
    ]);
  });
}

function earlyQueries(source: Parsed): Diagnostic[] {
  const { items, text } = source;
  const [first, last] = [items.findIndex(isStatement), items.findLastIndex(isStatement)];
  const message = "A query is about the whole program wherever it stands, so the statements below count too.";
  return items
    .slice(first + 1, Math.max(0, last))
    .filter(({ kind }) => kind === "query")
    .slice(0, MOST_DIAGNOSTICS)
    .map((query) => {
      const comments = items
        .filter((item) => item.start > query.start && isStatement(item))
        .map((item) => {
          const span = withSemicolon(source.tokens, item);
          const lineEnd = /^[^\S\n\r]*([\n\r#]|\/\/|$)/.test(text.slice(span.end)) ? "" : lineBreakOf(text);
          return replacement(span, text.slice(span.start, span.end).replace(/^.+/gm, "/// $&") + lineEnd);
        });
      return errorAt(query, "early-query", message, [
        move(source, query, items[last]!, "It is about the whole program: move it down"),
        {
          title: "It is about the statements above: comment out the rest",
          edits: comments.flatMap(({ edits }) => edits),
        },
      ]);
    });
}

/** Moves an item past another, and past all that lies between them. */
function move({ text, tokens }: Parsed, item: Item, other: Item, title: string): Fix {
  const { start, end } = withSemicolon(tokens, item);
  const [own, lineBreak] = [`${text.slice(start, item.end)};`, lineBreakOf(text)];
  const old: Span = { start, end: end + /^[^\S\n\r]*(\r\n|[\n\r])?/.exec(text.slice(end))![0].length };
  const copy =
    other.start < start
      ? insertion(other.start, own + lineBreak)
      : insertion(withSemicolon(tokens, other).end, lineBreak + own);
  return combined(title, replacement(old, ""), copy);
}

/** `let start = x` looks as if it kept the value that x has here. */
function aliases(items: readonly Item[]): Diagnostic[] {
  const candidates = items.flatMap((item) =>
    item.kind === "let" && !item.parameters && item.value.kind === "name"
      ? [{ item, variable: item.value.text }]
      : [],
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

/** After `for (i in …)`, a variable i of the file has not changed. */
function shadows(items: readonly Item[]): Diagnostic[] {
  const declarations = new Set(items.filter(({ kind }) => kind === "var"));
  const variables = new Set([...declarations].flatMap(({ declares }) => declares.map(({ text }) => text)));
  return allItems(items)
    .filter((item) => item.kind === "for" || (item.kind === "var" && !declarations.has(item)))
    .flatMap((item) => [...item.binds, ...item.declares])
    .filter(({ text }) => variables.has(text))
    .map((name) =>
      warningAt(
        name,
        "shadowed",
        `This is a new, local \`${name.text}\`. The file's own \`${name.text}\` does not change with it.`,
      ),
    );
}

/** Other languages may read `10..1` as counting down. */
function countdowns(items: readonly Item[]): Diagnostic[] {
  const valueOf = (term: Term): number => (term.kind === "number" ? Number(term.text) : NaN);
  return allItems(items)
    .filter((item) => item.kind === "for")
    .filter(({ range }) => valueOf(range.low) > valueOf(range.high))
    .map(({ range }) =>
      warningAt(range, "range", "This range is empty, so the loop never runs. A `for` only counts up."),
    );
}

/** `flow x' = v` and `flow v' = -x` on two lines look like one differential equation. */
function splitFlows(items: readonly Item[]): Diagnostic[] {
  const message =
    "Flows take turns, and each holds the other variables still. To move them together, join the equations with commas.";
  return sequencesOf(items).flatMap((sequence) => {
    const flows = sequence
      .filter((item) => item.kind === "transition")
      .filter(({ word }) => word.text === "flow");
    const moved = flows.flatMap(({ equations }) => equations.map(({ target }) => shapeOf(target)));
    const isSplit = flows[1] && flows.every(({ guard }) => !guard) && new Set(moved).size === moved.length;
    return isSplit ? warningAt(flows[1]!.word, "system", message) : [];
  });
}

/** A .pgcl file reads `if (c) { … } { … }` as two branches, unless its author has put a semicolon between them. */
function missingElses({ items, language }: Parsed): Diagnostic[] {
  if (language === "pgcl") return [];
  const message = "This block runs whichever way the `if` goes. For a second branch, write `else` before it.";
  return sequencesOf(items).flatMap((sequence) =>
    sequence.flatMap(({ kind, start }, index) => {
      const before = sequence[index - 1];
      if (kind !== "block" || !before || !lacksElse(before)) return [];
      return errorAt({ start, end: start + 1 }, "missing-else", message, [
        insertion(start, "else ", "It is the second branch: insert else"),
        insertion(before.end, " else { skip; }", "It always runs: give the if an empty else"),
      ]);
    }),
  );
}
