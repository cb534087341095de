/** Decides `prove C separates phi, psi`. */
import { not, type Condition } from "../../algebra/condition";
import { variablesOf } from "../../algebra/traverse";
import type { Context } from "../../core/context";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { holdsAt } from "../../provers/points/point-check";
import { prove } from "../../provers/prove";
import { checkSeparation } from "../../kernel/interpolation/separation";
import { pooledSamples } from "./plot-samples";
import { isWithinDisjunctLimit, regionsOf } from "../../provers/points/region";
import { samplePool } from "./sample-pool";
import { bySide, sharedVariables } from "../../core/sides";

export async function checkSeparator(
  problem: InterpolationProblem,
  separator: Condition,
  context: Context,
): Promise<Answer> {
  const shared = new Set(sharedVariables(problem));
  const stranger = [...variablesOf(separator)].find((name) => !shared.has(name));
  if (stranger !== undefined) {
    const reason = `The condition mentions ${stranger}, which ${problem.phi.name} and ${problem.psi.name} do not share. Write it in their shared variables.`;
    return { status: "unknown", reason };
  }
  const regions = bySide((side) =>
    isWithinDisjunctLimit(problem[side].condition) ? regionsOf(problem[side]) : [],
  );
  const common = { result: separator, samples: pooledSamples(problem, samplePool(regions, context)) };
  context.progress("Proving the condition");
  const outcome = await checkSeparation(problem, separator, (claim) => prove(claim, context, "thorough"));
  if (outcome.kind === "valid")
    return { ...common, status: "proved", provers: outcome.provers, obligations: outcome.obligations };
  const { name } = problem[outcome.side];
  if (outcome.kind === "unknown") {
    const reason = `The condition could not be proved ${outcome.side === "phi"} on ${name}. ${outcome.reason} Giving the variables ranges may help.`;
    return { ...common, status: "unknown", reason };
  }
  const isDefined = holdsAt(outcome.side === "phi" ? not(separator) : separator, outcome.point);
  const found = isDefined ? outcome.side === "psi" : "undefined";
  return {
    ...common,
    status: "refuted",
    witness: outcome.point,
    reason: `The point satisfies ${name}, and the condition is ${found} there.`,
  };
}
