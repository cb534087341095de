/** How each dialect divides the assertions into the parts of a tree. */
import { all, type Condition } from "../algebra/condition";
import { enforceLimit } from "../core/limits";
import type { Assertion, Snapshot } from "./assertions";
import type { Interpolation } from "./requests";
import {
  argumentsOf,
  headOf,
  itemsOf,
  ScriptError,
  symbolOf,
  type List,
  type SExpression,
} from "./s-expression";
import type { Proposition } from "./value";

export interface Part {
  readonly condition: Condition;
  /** Their places in the post-order. */
  readonly children: readonly number[];
}

/**
 * SMTInterpol: a part is a name or an `and` of names, a list is a subtree beside the one before it, and the other
 * assertions join every part. Princess: with no arguments, each assertion is a part.
 */
export function byNames(command: List, { assertions, hasGap }: Snapshot): { nodes: Part[] } {
  const terms = argumentsOf(command, 0, Infinity);
  if (terms.length === 0 && hasGap) throw new ScriptError(command, "syntax", "One of the parts was refused.");
  const parts =
    terms.length > 0
      ? []
      : assertions.map((own, place) => ({ own: [own], children: place > 0 ? [place - 1] : [] }));
  const read = (items: readonly SExpression[], depth: number): number[] => {
    enforceLimit("scriptNesting", depth);
    let children: number[] = [];
    for (const item of items) {
      if (item.kind === "list" && headOf(item) !== "and") children.push(...read(item.items, depth + 1));
      else children = [parts.push({ own: namedIn(item, assertions), children }) - 1];
    }
    return children;
  };
  if (read(terms, 0).length > 1)
    throw new ScriptError(terms.at(-1)!, "syntax", "A tree ends with its root, which is no list.");
  if (parts.length < 2) throw new ScriptError(command, "syntax", "Interpolants need at least two parts.");
  const named = new Set(parts.flatMap(({ own }) => own));
  const background = assertions.filter((assertion) => !named.has(assertion));
  enforceLimit("expressionSize", parts.length * background.length);
  return {
    nodes: parts.map(({ own, children }) => ({
      condition: conjunctionOf([...background, ...own]),
      children,
    })),
  };
}

/** MathSAT: the listed groups against all other assertions. Requests with growing lists form a sequence. */
export function byGroups(
  groups: SExpression,
  { assertions }: Snapshot,
  previous: Interpolation | undefined,
): Pick<Interpolation, "nodes" | "continues"> {
  const membersOf = (list: SExpression): Set<Assertion> =>
    new Set(itemsOf(list).flatMap((label) => labelled("groups", label, assertions)));
  const first = membersOf(groups);
  const before = previous?.dialect === "mathsat" ? membersOf(previous.command.items[1]!) : undefined;
  const added = [...first].filter((assertion) => !before?.has(assertion));
  const isNext = before && added.length > 0 && before.size + added.length === first.size;
  return {
    nodes: pair(
      conjunctionOf([...first]),
      conjunctionOf(assertions.filter((assertion) => !first.has(assertion))),
    ),
    continues: isNext ? { previous: previous!, added: conjunctionOf(added) } : undefined,
  };
}

/** cvc5: the assertions against the negation of a conjecture. */
export function byConjecture(conjecture: Proposition, { assertions }: Snapshot): Part[] {
  return pair(conjunctionOf(assertions), conjecture.fails);
}

export function pair(first: Condition, second: Condition): Part[] {
  return [
    { condition: first, children: [] },
    { condition: second, children: [0] },
  ];
}

export function conjunctionOf(parts: readonly { readonly condition: Condition }[]): Condition {
  return all(parts.map(({ condition }) => condition));
}

function namedIn(part: SExpression, assertions: readonly Assertion[]): Assertion[] {
  const labels = [part];
  for (const label of labels)
    if (label.kind === "list" && headOf(label) === "and") labels.push(...argumentsOf(label, 1, Infinity));
  return labels.flatMap((label) => (headOf(label) === "and" ? [] : labelled("names", label, assertions)));
}

function labelled(
  kind: "names" | "groups",
  label: SExpression,
  assertions: readonly Assertion[],
): Assertion[] {
  const text = label.kind === "number" ? label.text : symbolOf(label);
  const found = assertions.filter((assertion) => assertion[kind].includes(text));
  if (found.length > 0) return found;
  const attribute = kind === "names" ? ":named" : ":interpolation-group";
  throw new ScriptError(label, "undeclared", `No assertion is marked ${attribute} ${text}.`);
}
