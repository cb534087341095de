/** Answers a query on a system: with an inductive invariant, with a run that breaks the claim, or with a reason. */
import { and, FALSE, not, type Condition } from "../../algebra/condition";
import type { Verdict } from "../../core/claim";
import type { Context } from "../../core/context";
import type { Answer } from "../../core/result";
import type { SystemProblem } from "../../core/system";
import { checkSystem, exclusionClaims, forbidden, type SystemProof } from "../../kernel/systems/check";
import { regularity } from "../../kernel/systems/claims";
import { settled } from "../../kernel/theorem";
import { decide, discharge } from "../../kernel/verification-condition";
import type { Effort } from "../../provers/prove";
import { antiderivatives, potentials } from "./conserved";
import { openCondition, SafetySearch } from "./safety-search";
import { StateSpace } from "./state-space";

type Step = (search: SafetySearch) => Promise<Answer | undefined>;

/** Cheap steps come first. Each may add to the invariant, on which the later ones build. */
const STRATEGY: readonly Step[] = [
  (search) => search.strengthen((mode) => search.candidates.claimed(mode), !!search.space.problem.separator),
  ({ falsifier, hasJumps, space }) =>
    falsifier.explore(hasJumps ? 30 : 8, Math.max(100, 5 * space.modes.length)),
  (search) => search.learnConserved(),
  (search) => search.strengthen((mode) => search.candidates.evident(mode, search.hasJumps)),
  (search) => search.strengthen((mode) => search.candidates.preimages(mode), !search.hasFlows),
  (search) => search.learnOnSubsystems(),
  (search) => search.learn([1, 2]),
  (search) => search.learnLyapunov(),
  (search) => search.exploreNearObstacle(),
  (search) => search.falsifier.exploreTangents(40, 400),
  (search) => search.strengthen((mode) => search.candidates.evident(mode), !search.hasJumps),
  (search) => search.learn([2], { isPatient: true, reach: 0.6 }),
  (search) => search.learn([2], { reach: 1 }),
  (search) => search.learn([2], { isPatient: true, reach: 0.3 }),
  (search) => search.learn([1, 2], { isByMode: true }),
  (search) => search.strengthen((mode) => search.candidates.templates(mode), search.hasJumps),
  (search) => search.falsifier.climb(60, 400),
  (search) => search.learn([1, 2, 3, 4], { isPatient: true }),
  (search) => search.learn([4], { isPatient: true, reach: 0.6 }),
  (search) => search.learn([2, 4], { isPatient: true, reach: 3 }),
  (search) =>
    search.learn([2], { isPatient: true }, [
      ...potentials(search.space),
      ...antiderivatives(search.space).keys(),
    ]),
  (search) => search.exploreNearObstacle(),
  (search) => search.falsifier.explore(40, 2000),
  (search) => search.retryThoroughly(),
  (search) => search.falsifier.climb(200, 2000),
  (search) => search.strengthen((mode) => search.candidates.templates(mode)),
  (search) => search.learn([1, 2, 4], { isByMode: true, isPatient: true }),
  (search) => search.learn([5, 6, 8], { isPatient: true }),
  (search) => search.retryThoroughly(),
];

export async function solveSystem(problem: SystemProblem, context: Context): Promise<Answer> {
  const space = new StateSpace(problem, context);
  const early = await answerWithoutRuns(space);
  if (early) return early;
  const search = new SafetySearch(space);
  for (const step of STRATEGY) {
    const answer = await step(search);
    if (answer) return answer;
    context.offer(search.unknown());
  }
  return search.unknown();
}

/** A fault of the system, a set that is empty, or a claim that fails before anything moves. */
async function answerWithoutRuns(space: StateSpace): Promise<Answer | undefined> {
  const { problem, context } = space;
  const { system, phi, psi, separator } = problem;
  const regular = await discharge(regularity(system), context);
  if (regular.kind === "failure")
    return { status: "unknown", reason: `${openCondition(regular)} Narrow its \`when\` or the ranges.` };
  const pointOf = (condition: Condition, goal: Condition, effort: Effort): Promise<Verdict> =>
    decide({ variables: system.variables, assumption: and(system.ranges, condition), goal }, context, effort);
  const refuted = async (proof: SystemProof): Promise<Answer | undefined> => {
    const outcome = await checkSystem(problem, proof, context);
    return outcome.kind === "theorem" ? settled(outcome, outcome.details) : undefined;
  };
  for (const { name, condition } of [phi, psi]) {
    const isForbidden = condition === forbidden(problem);
    const hasPoint = space.modes.some(
      (mode) => (isForbidden ? space.unsafePatches(mode) : space.patches(condition, mode, 1)).length > 0,
    );
    if (!hasPoint && (await pointOf(condition, FALSE, "quick")).kind === "valid")
      return {
        status: "unknown",
        reason: `The formula ${name} is empty: no point satisfies it within the ranges. Check its comparisons and units.`,
      };
  }
  const excluded = await discharge(exclusionClaims(problem), context);
  if (excluded.kind === "failure") {
    const verdict = await pointOf(psi.condition, not(separator!), "thorough");
    const answer =
      verdict.kind === "counterexample" && (await refuted({ kind: "point", point: verdict.point }));
    return answer || { status: "unknown", reason: openCondition(excluded) };
  }
  const unsafeStart = and(phi.condition, forbidden(problem));
  const mayMeet = space.modes.some((mode) => space.regions(unsafeStart, mode).length > 0);
  const verdict = mayMeet ? await pointOf(unsafeStart, FALSE, "quick") : undefined;
  return verdict?.kind === "counterexample"
    ? refuted({ kind: "run", start: verdict.point, moves: [] })
    : undefined;
}
