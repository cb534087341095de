/** Claim: a claim holds if the initial states fall into cases, in each of which it holds. */
import { and, any, compare, type Condition } from "../algebra/condition";
import { ZERO, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { mentionsOnly } from "../algebra/queries";
import type { ExpectationProblem } from "../core/problem";
import { conditions, directionOf, type ProgramProof } from "./check";
import type { Derived } from "./derived";
import { claimed, refusal } from "./verification-condition";

/** Where the condition holds, the claim's bound has a simpler form. */
export interface Case {
  readonly condition: Condition;
  readonly bound: Expression;
}

export interface CaseSplit {
  readonly kind: "case-split";
  readonly cases: readonly (Case & { readonly proof: ProgramProof })[];
}

export function problemIn({ condition, bound }: Case, problem: ExpectationProblem): ExpectationProblem {
  const { goal, initial } = problem;
  return {
    ...problem,
    initial: and(initial, condition),
    goal: goal.kind === "prove" ? { ...goal, bound } : goal,
  };
}

export function splitValue(problem: ExpectationProblem, { cases }: CaseSplit): Derived {
  const { goal, variables, initial } = problem;
  const direction = directionOf(problem);
  const isPlain = ({ condition, bound, proof }: CaseSplit["cases"][number]): boolean =>
    !proof.witness && mentionsOnly(condition, variables) && mentionsOnly(bound, variables);
  if (goal.kind !== "prove" || !cases.every(isPlain))
    return { value: ZERO, direction, conditions: [refusal("The cases prove no claim.")] };
  const covers = { variables, assumption: initial, goal: any(cases.map(({ condition }) => condition)) };
  const inCases = cases.flatMap((own) => {
    const part = problemIn(own, problem);
    const isSame = { variables, assumption: part.initial, goal: compare(own.bound, "==", goal.bound) };
    return [
      claimed(`Where ${print(own.condition)}, the claim's bound is ${print(own.bound)}.`, isSame),
      ...conditions(part, own.proof),
    ];
  });
  return {
    value: goal.bound,
    direction,
    conditions: [claimed("One of the cases holds at the start.", covers), ...inCases],
  };
}
