/** What the provers are asked, and the points that they answer with. */
import { approximate } from "../../algebra/compile";
import { and, FALSE, not, type Condition } from "../../algebra/condition";
import { print } from "../../algebra/print";
import type { Claim, Obligation, Verdict } from "../../core/claim";
import type { Context } from "../../core/context";
import { Deadline, OutOfTime } from "../../core/deadline";
import type { InterpolationProblem } from "../../core/problem";
import type { Point } from "../../core/variables";
import { prove, type Effort } from "../../provers/prove";
import { allVariables, SIDES, type Side } from "../../core/sides";

export type Separation =
  | {
      readonly kind: "valid";
      readonly provers: readonly string[];
      readonly obligations: readonly Obligation[];
    }
  | { readonly kind: "counterexample"; readonly side: Side; readonly point: Point }
  | {
      readonly kind: "unknown";
      readonly side: Side;
      readonly reason: string;
      readonly suspects: readonly Float64Array[];
    };

/** Whether the condition is true on phi and false on psi. This alone decides the status `proved`. */
export async function checkSeparation(
  problem: InterpolationProblem,
  condition: Condition,
  decide: (claim: Claim) => Promise<Verdict>,
): Promise<Separation> {
  const provers = new Set<string>();
  const obligations: Obligation[] = [];
  let open: Separation | undefined;
  for (const side of SIDES) {
    const { name, variables } = problem[side];
    const claim = sideClaim(problem, side, condition);
    const verdict = await decide(claim);
    if (verdict.kind === "counterexample") return { ...verdict, side };
    if (verdict.kind === "valid") {
      verdict.provers.forEach((prover) => provers.add(prover));
      obligations.push({
        description: `${print(condition)} is ${side === "phi"} at every point of ${name}.`,
        claim,
      });
    } else {
      const suspects = (verdict.suspects ?? []).map((point) =>
        Float64Array.from(variables, (variable) => point.get(variable) ?? 0),
      );
      open ??= { kind: "unknown", side, reason: verdict.reason, suspects };
    }
  }
  return open ?? { kind: "valid", provers: [...provers], obligations };
}

/** A thorough attempt gets only part of the time that is left, so that one hard claim does not end the search. */
export async function proveInTime(claim: Claim, context: Context, effort: Effort): Promise<Verdict> {
  if (effort === "quick") return prove(claim, context, effort);
  try {
    return await prove(
      claim,
      { ...context, deadline: new Deadline(context.deadline.remainingMs / 3) },
      effort,
    );
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    context.deadline.check();
    return { kind: "unknown", reason: "The provers ran out of time." };
  }
}

export function sideClaim(problem: InterpolationProblem, side: Side, condition: Condition): Claim {
  return realClaim(
    problem[side].variables,
    problem[side].condition,
    side === "phi" ? condition : not(condition),
  );
}

/** Its counterexamples are the common points. */
export function disjointness(problem: InterpolationProblem): Claim {
  return realClaim(allVariables(problem), and(problem.phi.condition, problem.psi.condition), FALSE);
}

export function realClaim(names: readonly string[], assumption: Condition, goal: Condition): Claim {
  return { variables: new Map(names.map((name) => [name, "real"])), assumption, goal };
}

export function coordinatesOf(point: Point, names: readonly string[]): Float64Array {
  return Float64Array.from(names, (name) => approximate(point.get(name)!));
}
