/** Searches for the reason why a post of both signs has a mean. */
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import { loopsOf, type Site } from "../../../core/program";
import { integrabilityConditions, magnitudeOf, type Integrability } from "../../../kernel/integrability";
import { atWorst, wholeView } from "../../../kernel/loop-view";
import type { Termination } from "../../../kernel/termination/termination";
import { discharge } from "../../../kernel/verification-condition";
import { preExpectation } from "../calculus";
import { postAndCost, type Setting } from "../task";
import { findTermination } from "../termination/termination";

export async function findIntegrability(
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
): Promise<Integrability | undefined> {
  for await (const guess of guesses(problem, setting, context)) {
    const outcome = await discharge(integrabilityConditions(problem, setting, guess), context, "quick");
    if (outcome.kind === "discharged") return guess;
  }
  return undefined;
}

async function* guesses(
  { program, quantity }: ExpectationProblem,
  setting: Setting,
  context: Context,
): AsyncGenerator<Integrability> {
  yield { kind: "shape", short: new Map() };
  const short = new Map<Site, Termination>();
  for (const loop of loopsOf(program)) {
    const witness = await findTermination(wholeView(setting, loop), "bounded", context);
    if (witness) short.set(loop.site, witness);
  }
  yield { kind: "shape", short };
  yield { kind: "sign", sign: ">=" };
  yield { kind: "sign", sign: "<=" };
  for (const measure of ["squared", "absolute"] as const) {
    const magnitude = magnitudeOf(postAndCost(quantity).post, measure);
    const bound = await preExpectation(program, magnitude, {
      setting: atWorst(setting, program),
      cost: "none",
      direction: "upper",
    });
    if (bound) yield { kind: "magnitude", measure, loops: bound.loops };
  }
}
