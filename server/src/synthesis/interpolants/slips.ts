/** What a person seldom means: a formula with no points, or one that a function's domain cuts. */
import { and, FALSE, TRUE } from "../../algebra/condition";
import { undefinedWhere } from "../../algebra/definedness";
import { isTotal, type Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import { distinct } from "../../algebra/queries";
import { isCondition, nodesOf, rewrite, variablesOf } from "../../algebra/traverse";
import type { Context } from "../../core/context";
import type { Formula, InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { SIDES } from "../../core/sides";
import { pointText } from "../../core/variables";
import { claimOn } from "../../kernel/interpolation/separation";
import { decide } from "../../kernel/verification-condition";
import type { Effort } from "../../provers/prove";
import type { Pool } from "./sample-pool";

/** The answer where a formula is proved empty. Only one of which the pool holds no point is suspected. */
export async function emptyFormulaAnswer(
  problem: InterpolationProblem,
  pool: Pool,
  context: Context,
  effort: Effort,
): Promise<Answer | undefined> {
  for (const side of problem.reportsSlips ? SIDES : []) {
    if (pool[side].some(({ points }) => points.length > 0)) continue;
    const empty = await emptyAnswer(problem[side], context, effort);
    if (empty) return empty;
  }
  return undefined;
}

export async function emptyAnswer(
  formula: Formula,
  context: Context,
  effort: Effort,
): Promise<Answer | undefined> {
  if ((await decide(claimOn(formula, FALSE), context, effort)).kind !== "valid") return undefined;
  const reason = `The formula ${formula.name} is empty: no point satisfies it within the ranges, so separating it would say nothing. Check its comparisons and units.`;
  return { status: "unknown", reason };
}

/** A sentence for each formula that lacks a point only because a term has no value there. */
export async function domainNotes(problem: InterpolationProblem, context: Context): Promise<string[]> {
  const notes: string[] = [];
  for (const side of problem.reportsSlips ? SIDES : [])
    notes.push(...(await domainNote(problem[side], context)));
  return notes;
}

const MOST_TERMS = 6;

async function domainNote(formula: Formula, context: Context): Promise<string[]> {
  const { name, condition } = formula;
  const partial = nodesOf(condition).filter(
    (node): node is Expression => !isCondition(node) && canFail(node),
  );
  for (const term of distinct(partial).slice(0, MOST_TERMS)) {
    const text = print(term);
    const relaxed = rewrite(condition, {
      condition: (part) =>
        part.kind === "comparison" &&
        nodesOf(part).some((node) => node.kind === term.kind && print(node) === text)
          ? TRUE
          : part,
    });
    const verdict = await decide(
      claimOn({ ...formula, condition: and(relaxed, undefinedWhere(term)) }, condition),
      context,
      "quick",
    );
    if (verdict.kind !== "counterexample") continue;
    const place = new Map([...verdict.point].filter(([variable]) => variablesOf(term).has(variable)));
    return [
      `${name} leaves out the points where ${text} has no value${place.size > 0 ? `, as at ${pointText(place)}` : ""}.`,
    ];
  }
  return [];
}

/** Sums and products lack a value only where a part does. */
function canFail(term: Expression): boolean {
  return term.kind !== "sum" && term.kind !== "product" && !isTotal(term);
}
