/** Decides `prove C separates phi, psi`. */
import { not, type Condition } from "../../algebra/condition";
import type { Verdict } from "../../core/claim";
import type { Context } from "../../core/context";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { bySide, SIDES, type Side } from "../../core/sides";
import { checkSeparation, sideClaim, unsharedVariable } from "../../kernel/interpolation/separation";
import type { Witness } from "../../kernel/interpolation/witness";
import { settled, type Theorem } from "../../kernel/theorem";
import { decide } from "../../kernel/verification-condition";
import { holdsAt } from "../../provers/points/point-check";
import { isWithinDisjunctLimit, regionsOf } from "../../provers/points/region";
import type { Effort } from "../../provers/prove";
import { witnessAgainst } from "./common-point";
import { pooledSamples } from "./plot-samples";
import { samplePool } from "./sample-pool";
import { emptyFormulaAnswer } from "./slips";

export async function checkSeparator(
  problem: InterpolationProblem,
  separator: Condition,
  context: Context,
): Promise<Answer> {
  const stranger = unsharedVariable(problem, separator);
  if (stranger !== undefined) {
    const reason = `The condition mentions ${stranger}, which ${problem.phi.name} and ${problem.psi.name} do not share. Write it in their shared variables.`;
    return { status: "unknown", reason };
  }
  const regions = bySide((side) =>
    isWithinDisjunctLimit(problem[side].condition) ? regionsOf(problem[side]) : [],
  );
  const pool = samplePool(regions, context);
  const samples = pooledSamples(problem, pool, context.random);
  context.progress("Proving the condition");
  const empty = await emptyFormulaAnswer(problem, pool, context, "thorough");
  if (empty) return { ...empty, samples };
  const outcome = await trySeparator(problem, separator, context, "thorough");
  if (outcome.kind === "theorem") return settled(outcome, { samples });
  const { name } = problem[outcome.side];
  if (outcome.kind === "unknown") {
    const witness = witnessAgainst(sideClaim(problem, outcome.side, separator), outcome, context);
    if (witness)
      return refutation(problem, witness, context, { reason: `The point satisfies ${name}.`, samples });
    const reason = `The condition could not be proved ${outcome.side === "phi"} on ${name}. ${outcome.reason}`;
    return { status: "unknown", result: separator, reason, samples };
  }
  const isDefined = holdsAt(outcome.side === "phi" ? not(separator) : separator, outcome.point);
  const reason = `The point satisfies ${name}, and the condition is ${isDefined ? outcome.side === "psi" : "undefined"} there.`;
  return refutation(problem, { witness: outcome.point }, context, { reason, samples });
}

export type Setback = Exclude<Verdict, { kind: "valid" }> & { readonly side: Side };

/** Asks about both sides before the kernel does, since a counterexample on one says more than a doubt on the other. */
export async function trySeparator(
  problem: InterpolationProblem,
  interpolant: Condition,
  context: Context,
  effort: Effort,
): Promise<Theorem | Setback> {
  let doubt: Setback | undefined;
  for (const side of SIDES) {
    const verdict = await decide(sideClaim(problem, side, interpolant), context, effort);
    if (verdict.kind === "counterexample") return { ...verdict, side };
    if (verdict.kind === "unknown") doubt ??= { ...verdict, side };
  }
  if (doubt) return doubt;
  const outcome = await checkSeparation(problem, { kind: "interpolant", interpolant }, context, effort);
  return outcome.kind === "theorem"
    ? outcome
    : { kind: "unknown", side: "phi", reason: outcome.condition.description };
}

/** `refuted`, if the kernel accepts the witness. */
export async function refutation(
  problem: InterpolationProblem,
  witness: Witness,
  context: Context,
  details: Omit<Answer, "status">,
): Promise<Answer> {
  const outcome = await checkSeparation(problem, { kind: "witness", ...witness }, context);
  if (outcome.kind === "theorem") return settled(outcome, details);
  return {
    status: "unknown",
    reason: "The provers found a counterexample that could not be checked exactly.",
  };
}
