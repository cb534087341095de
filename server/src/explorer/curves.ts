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
  const doubt = answer.status === "unknown" ? " (unverified)" : "";
  const candidates = [
    { label: `invariant${doubt}`, value: invariant },
    { label: "claim", value: goal.kind === "prove" ? goal.bound : undefined },
    {
      label: `${goal.kind === "bound" ? "bound" : "answer"}${doubt}`,
      value: goal.kind === "prove" && invariant ? undefined : answer.result,
    },
  ];
  const curves = candidates.flatMap(({ label, value }) =>
    value && !isCondition(value) ? [{ label, value }] : [],
  );
  return distinctBy(curves, ({ value }) => print(value));
}
