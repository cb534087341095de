import { distinctBy } from "../algebra/collections";
import { compileExpression } from "../algebra/compile";
import type { Valuation } from "../algebra/evaluate";
import type { Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { mentionsOnly } from "../algebra/queries";
import { isCondition, type Node } from "../algebra/traverse";
import { asMeasured, type ProgramProblem } from "../core/problem";
import { statementsOf } from "../core/program";
import { INFINITY } from "../core/quantity";
import type { Variables } from "../core/variables";
import type { Subject } from "./exploration";
import { inputsOf } from "./initial-state";
import { vectorOf } from "./simulator";

/** A function of the initial state that can be held against simulated means. */
export interface Curve {
  readonly label: string;
  readonly value: Expression;
  readonly heightAt: (state: Valuation) => number;
}

export const BAND_ENDS = ["proved lower bound", "proved upper bound"] as const;

/** The invariant is one of them only where the program starts with its loop. No function comes twice. */
export function curvesOf({ problem, answer }: Subject<ProgramProblem>): Curve[] {
  const { program, goal } = problem;
  if (goal.kind === "distribution" || goal.kind === "terminates") return [];
  const startsWithLoop = statementsOf(program).find(({ kind }) => kind !== "sequence")?.kind === "while";
  const invariant = startsWithLoop && asMeasured(problem) ? answer.invariant : undefined;
  const { status, result, lower, upper } = answer;
  const isExact =
    goal.kind === "find" || (goal.kind === "prove" && (goal.relation === "==" || status === "refuted"));
  const finding = isExact ? "exact value" : goal.kind === "prove" ? "proved bound" : "bound";
  const candidates: [string, Node | undefined][] = [
    ["claim", goal.kind === "prove" ? goal.bound : undefined],
    [BAND_ENDS[0], lower],
    [BAND_ENDS[1], upper],
    [status === "proved" || status === "refuted" ? finding : "unproved candidate", result],
    [status === "unknown" ? "candidate invariant" : "invariant", invariant],
  ];
  const variables = inputsOf(problem);
  const names: Variables = new Map([...variables, [print(INFINITY), "real"]]);
  const curves = candidates.flatMap(([label, value]) => {
    if (!value || isCondition(value) || !mentionsOnly(value, names)) return [];
    const height = compileExpression(value, [...names.keys()]);
    return {
      label,
      value,
      heightAt: (state: Valuation) => height([...vectorOf(state, variables), Infinity]),
    };
  });
  return distinctBy(curves, ({ value }) => print(value));
}
