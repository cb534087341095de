/** Finds an inequality that passes the test on fresh samples. */
import type { Comparison } from "../../../algebra/condition";
import type { Context } from "../../../core/context";
import type { InterpolationProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { bySide } from "../../../core/sides";
import type { PacTest, Samplers } from "../../../kernel/interpolation/pac";
import { FeatureSpace, type Points } from "../learning/feature-space";
import { softFit } from "../learning/soft-fit";
import { stagesOf, type Stage } from "../learning/stages";
import type { Candidate } from "./cegis";

/** Tries the given inequalities, then learned ones, with the spare ones after the first template. */
export function pacAnswer(
  problem: InterpolationProblem,
  test: PacTest,
  given: readonly Candidate[],
  spare: () => readonly Comparison[],
  context: Context,
): Answer | undefined {
  context.progress("Testing on fresh samples");
  for (const { result, features } of candidatesOf(problem, test.samplers, given, spare, context)) {
    const answer = test.check(result);
    if (answer) return { ...answer, features };
  }
  return undefined;
}

const MOST_STAGES = 5;
const MOST_TRAINING_VALUES = 600_000;
const MOST_TRAINING_POINTS = 100_000;

function* candidatesOf(
  problem: InterpolationProblem,
  samplers: Samplers,
  given: readonly Candidate[],
  spare: () => readonly Comparison[],
  context: Context,
): Generator<Candidate> {
  yield* given;
  const { epsilon } = problem.options;
  const disjuncts = samplers.phi.length + samplers.psi.length;
  const draw = (count: number): Points =>
    bySide((side) =>
      samplers[side].flatMap((sampler) => Array.from({ length: count }, () => sampler.draw())),
    );
  const firstPoints = draw(Math.ceil(100 / disjuncts));
  const fitted = function* ({ template }: Stage): Generator<Candidate> {
    const space = FeatureSpace.definedOn(template, problem, firstPoints);
    const width = Math.max(template.length, problem.phi.variables.length, problem.psi.variables.length);
    const count = Math.ceil(
      Math.min(
        (4 * (template.length + 7)) / epsilon,
        MOST_TRAINING_VALUES / width / disjuncts,
        MOST_TRAINING_POINTS / disjuncts,
      ),
    );
    const result = softFit(space, draw(count), 0.5 * epsilon * count, context.deadline);
    if (result) yield { result, features: template };
  };
  const { first, quadratic, higher } = stagesOf(problem, firstPoints);
  for (const stage of first) yield* fitted(stage);
  yield* spare().map((result) => ({ result }));
  for (const stage of [...quadratic(), ...higher()].slice(0, MOST_STAGES)) yield* fitted(stage);
}
