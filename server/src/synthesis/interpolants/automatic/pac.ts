/** Finds an inequality that passes the test on fresh samples. */
import type { Context } from "../../../core/context";
import type { InterpolationProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { isDecidedAccurately } from "../guarantees/accuracy";
import { countErrors, testOnFreshSamples } from "../../../kernel/interpolation/pac";
import { overlapBounds } from "../guarantees/overlap";
import type { Samplers } from "../covers";
import { FeatureSpace, type Points } from "../learning/feature-space";
import { softFit } from "../learning/soft-fit";
import { stagesOf, type Stage } from "../learning/stages";
import { bySide, haveSameVariables, SIDES } from "../../../core/sides";
import type { Candidate } from "./cegis";

/**
 * Tries the given inequalities, then learned ones, with the spare ones after the first template. Half of beta pays for the volumes in the
 * overlap bounds. Test number k gets 1/2^k of the other half, so call this at most once for a problem.
 */
export async function pacAnswer(
  problem: InterpolationProblem,
  samplers: Samplers,
  { given, spare }: { given: readonly Candidate[]; spare: readonly Candidate[] },
  context: Context,
): Promise<Answer | undefined> {
  const { epsilon, beta } = problem.options;
  const trials = Math.ceil(PILOT_ERRORS / epsilon);
  let share = beta / 2;
  context.progress("Testing on fresh samples");
  for await (const { result, features } of candidatesOf(problem, samplers, given, spare, context)) {
    const errors = countErrors(result, samplers, trials, HIGHEST_RATE * PILOT_ERRORS, context.deadline);
    if (errors > HIGHEST_RATE * PILOT_ERRORS) continue;
    if (!SIDES.every((side) => isDecidedAccurately(result, samplers[side], problem.options, context.random)))
      continue;
    share /= 2;
    const samples = testOnFreshSamples(
      result,
      samplers,
      { epsilon, beta: share, expectedRate: errors && (errors + 1) / trials },
      context.deadline,
    );
    if (samples === undefined) continue;
    const overlap = haveSameVariables(problem) ? overlapBounds(samplers, epsilon, beta / 2) : undefined;
    return { status: "pac", result, features, pac: { epsilon, beta, samples }, overlap };
  }
  return undefined;
}

/** A pilot run is long enough for this many errors at the rate epsilon, and may show this share of them. */
const PILOT_ERRORS = 40;
const HIGHEST_RATE = 0.65;
const MOST_STAGES = 5;
const MOST_TRAINING_VALUES = 600_000;
const MOST_TRAINING_POINTS = 100_000;

async function* candidatesOf(
  problem: InterpolationProblem,
  samplers: Samplers,
  given: readonly Candidate[],
  spare: readonly Candidate[],
  context: Context,
): AsyncGenerator<Candidate> {
  yield* given;
  const { epsilon } = problem.options;
  const disjuncts = samplers.phi.length + samplers.psi.length;
  const draw = (count: number): Points =>
    bySide((side) =>
      samplers[side].flatMap((sampler) => Array.from({ length: count }, () => sampler.draw())),
    );
  const firstPoints = draw(Math.ceil(100 / disjuncts));
  const fitted = async function* ({ template }: Stage): AsyncGenerator<Candidate> {
    const space = FeatureSpace.definedOn(template, problem, firstPoints);
    const width = Math.max(template.length, problem.phi.variables.length, problem.psi.variables.length);
    const count = Math.ceil(
      Math.min(
        (4 * (template.length + 7)) / epsilon,
        MOST_TRAINING_VALUES / width / disjuncts,
        MOST_TRAINING_POINTS / disjuncts,
      ),
    );
    const result = await softFit(space, draw(count), 0.5 * epsilon * count, context.deadline);
    if (result) yield { result, features: template };
  };
  const { first, quadratic, higher } = stagesOf(problem, firstPoints);
  for (const stage of first) yield* fitted(stage);
  yield* spare;
  for (const stage of [...quadratic(), ...higher()].slice(0, MOST_STAGES)) yield* fitted(stage);
}
