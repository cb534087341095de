/** Claim: a claim holds if the initial states fall into cases, in each of which it holds. */
import { and, any, compare, type Condition } from "../algebra/condition";
import type { Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import type { ExpectationProblem } from "../core/problem";
import { conditions, directionOf, type ProgramProof } from "./check";
import { noValue, type Derived } from "./derived";
import { claimed } from "./verification-condition";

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
  if (goal.kind !== "prove" || cases.some(({ proof }) => proof.witness))
    return noValue("The cases prove no claim.");
  const covers = { variables, assumption: initial, goal: any(cases.map(({ condition }) => condition)) };
  const inCases = cases.flatMap((own) => {
    const part = problemIn(own, problem);
    const isSame = { variables, assumption: part.initial, goal: compare(own.bound, "==", goal.bound) };
    return [
      claimed(`Where ${print(own.condition)}, the claim's bound is ${print(own.bound)}.`, isSame),
      ...conditions(part, own.proof),
    ];
  });
  const isCovered = claimed("One of the cases holds at the start.", covers);
  return { value: goal.bound, direction: directionOf(problem), conditions: [isCovered, ...inCases] };
}
