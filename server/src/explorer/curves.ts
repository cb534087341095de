import { distinctBy } from "../algebra/collections";
import type { Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { isCondition } from "../algebra/traverse";
import type { ExpectationProblem } from "../core/problem";
import { statementsOf } from "../core/program";
import type { Subject } from "./exploration";

/** A function of the initial state that can be held against simulated means. */
export interface Curve {
  readonly label: string;
  readonly value: Expression;
}

/** The invariant is one of them only where the program starts with its loop. No function comes twice. */
export function curvesOf({ problem: { program, goal }, answer }: Subject<ExpectationProblem>): Curve[] {
  const startsWithLoop = statementsOf(program).find(({ kind }) => kind !== "sequence")?.kind === "while";
  const invariant = startsWithLoop ? answer.invariant : undefined;
  const { status, result } = answer;
  const isExact =
    goal.kind === "find" || (goal.kind === "prove" && (goal.relation === "==" || status === "refuted"));
  const finding = isExact ? "exact value" : goal.kind === "prove" ? "proved bound" : "bound";
  const candidates = [
    { label: "claim", value: goal.kind === "prove" ? goal.bound : undefined },
    { label: status === "proved" || status === "refuted" ? finding : "unproved candidate", value: result },
    { label: status === "unknown" ? "candidate invariant" : "invariant", value: invariant },
  ];
  const curves = candidates.flatMap(({ label, value }) =>
    value && !isCondition(value) ? [{ label, value }] : [],
  );
  return distinctBy(curves, ({ value }) => print(value));
}
