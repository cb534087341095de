/** The size and the bounding box of a formula, as Markdown. */
import * as I from "../../algebra/interval";
import { nodesOf } from "../../algebra/traverse";
import type { Formula } from "../../core/problem";
import { count, roundedUp } from "../../core/words";
import { countDisjuncts, isWithinDisjunctLimit, regionsOf } from "../../provers/points/region";

/** Disjuncts times operations: more than this takes too long while the pointer waits. */
const MOST_WORK = 20_000;
const MOST_ROWS = 8;

export function describeFormula(formula: Formula): string[] {
  const { condition, variables } = formula;
  const disjuncts = countDisjuncts(condition);
  const size = `${counted(variables.length, "variable")} and ${counted(disjuncts, "disjunct")}`;
  if (!isWithinDisjunctLimit(condition) || disjuncts * nodesOf(condition).length > MOST_WORK)
    return [`A formula with ${size}.`];
  const boxes = regionsOf(formula).map(({ box }) => box);
  if (boxes.length === 0) return [`A formula with ${size}. No point satisfies it.`];
  const empty = disjuncts - boxes.length;
  const summary = `A formula with ${size}${empty > 0 ? `, of which ${empty} cannot hold` : ""}.`;
  if (variables.length === 0) return [summary];
  const sides = variables.map((_, place) => intervalText(boxes.map((box) => box[place]!).reduce(I.hull)));
  return [`${summary} It lies within this box:`, rowsOf(variables, sides).join("\n")];
}

/** Neighbours with the same bounds share a row. */
function rowsOf(variables: readonly string[], sides: readonly string[]): string[] {
  const starts = [...sides.keys()].filter((place) => sides[place] !== sides[place - 1]);
  const rows = starts.slice(0, MOST_ROWS).map((start, row) => {
    const names = variables.slice(start, starts[row + 1]).map((name) => `\`${name}\``);
    return `- ${names.length > 4 ? `${names[0]} to ${names.at(-1)}` : names.join(", ")}: ${sides[start]}`;
  });
  return starts.length > MOST_ROWS ? [...rows, `- and ${variables.length - starts[MOST_ROWS]!} more`] : rows;
}

function intervalText({ low, high }: I.Interval): string {
  if (low === -Infinity && high === Infinity) return "no bound found";
  return `${low === -Infinity ? "(-∞" : `[${-upperEnd(-low)}`}, ${high === Infinity ? "∞)" : `${upperEnd(high)}]`}`;
}

/** Rounded up to four digits, but for the slivers that interval arithmetic adds. */
function upperEnd(value: number): number {
  return Math.abs(value) < 1e-150 ? 0 : roundedUp(value, 4, 1e-8);
}

function counted(amount: number, noun: string): string {
  return amount < 1e15 ? count(amount, noun) : `over 10^15 ${noun}s`;
}
