/** Looks for a point of both formulas in floating point, which is cheap and may miss one, and says what it means. */
import { type Comparison } from "../../algebra/condition";
import type { Claim, Verdict } from "../../core/claim";
import type { Context } from "../../core/context";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { allVariables, type BySide } from "../../core/sides";
import { decimal } from "../../core/words";
import { disjointness } from "../../kernel/interpolation/separation";
import type { Witness } from "../../kernel/interpolation/witness";
import { enclosedCounterexample, WITNESS_RADIUS } from "../../provers/points/enclosed-point";
import { failureOf } from "../../provers/points/point-check";
import { counterexampleNear } from "../../provers/points/exact-point";
import { framesOf, type Frame } from "../../provers/points/frames";
import { PointFinder } from "../../provers/points/point-finder";
import { isWithinDisjunctLimit, regionOf, regionsOf, type Region } from "../../provers/points/region";
import type { Patch } from "./sample-pool";
import { refutation } from "./separator";

/** `witness` passed its check. Without one, `near` is a place where doubles cannot tell the sets apart. */
export function findCommonPoint(
  problem: InterpolationProblem,
  regions: BySide<readonly Region[]>,
  context: Context,
): { witness?: Witness; near?: Guess } {
  return witnessAmong(
    disjointness(problem),
    meetings(problem, regions, (comparison) => [comparison], context),
    context,
  );
}

/** The provers' counterexample, or else one near their suspects or from a local search. */
export function witnessAgainst(claim: Claim, verdict: Verdict, context: Context): Witness | undefined {
  if (verdict.kind !== "unknown") return verdict.kind === "valid" ? undefined : { witness: verdict.point };
  const condition = failureOf(claim);
  const variables = [...claim.variables.keys()];
  const regions = isWithinDisjunctLimit(condition)
    ? regionsOf({ condition, variables }).slice(0, MOST_PAIRS)
    : [];
  const { witness } = witnessAmong(claim, patchesIn(regions, framesOf(regions), context), context);
  return witness ?? enclosedWitness(claim, verdict.suspects ?? []);
}

type Guess = ReadonlyMap<string, number>;

/** An exact witness is better than an enclosed one. */
function witnessAmong(
  claim: Claim,
  patches: Iterable<Patch>,
  { deadline }: Context,
): { witness?: Witness; near?: Guess } {
  const guesses: Guess[] = [];
  for (const { finder, points } of patches) {
    const witness = counterexampleNear(claim, finder.region, points, deadline);
    if (witness) return { witness: { witness } };
    for (const point of points)
      guesses.push(new Map(finder.region.variables.map((name, place) => [name, point[place]!])));
  }
  return { witness: enclosedWitness(claim, guesses), near: guesses[0] };
}

function enclosedWitness(claim: Claim, guesses: readonly Guess[]): Witness | undefined {
  for (const guess of guesses.slice(0, 2 * ATTEMPTS)) {
    const witness = enclosedCounterexample(claim, guess);
    if (witness) return { witness, witnessRadius: WITNESS_RADIUS };
  }
  return undefined;
}

/** Whether the formulas seem to share a point once their boundaries are included. */
export function seemToTouch(
  problem: InterpolationProblem,
  regions: BySide<readonly Region[]>,
  context: Context,
): boolean {
  const closure = (comparison: Comparison): Comparison[] => {
    const { relation } = comparison;
    if (relation === "!=") return [];
    return [{ ...comparison, relation: relation === "<" ? "<=" : relation === ">" ? ">=" : relation }];
  };
  return !meetings(problem, regions, closure, context).next().done;
}

/** A PAC interpolant stands beside the point, and sets the status only where the query asks for one. */
export async function meetingAnswer(
  problem: InterpolationProblem,
  witness: Witness,
  context: Context,
  { pac, note, overlapEstimate }: { pac?: Answer; note?: string } & Pick<Answer, "overlapEstimate">,
): Promise<Answer> {
  const shared = `The point satisfies both ${problem.phi.name} and ${problem.psi.name}, so nothing separates them everywhere.`;
  const reason = [shared, note ?? (problem.asksForPac ? undefined : epsilonAdvice(pac))].join(" ").trim();
  if (pac && problem.asksForPac) return { ...pac, ...witness, overlapEstimate, reason };
  return {
    ...(await refutation(problem, witness, context, { ...pac, overlapEstimate, reason })),
    result: pac?.result,
  };
}

function epsilonAdvice(pac: Answer | undefined): string | undefined {
  return pac?.pac && `To accept the PAC interpolant, write "with epsilon = ${decimal(pac.pac.epsilon)}".`;
}

const MOST_PAIRS = 200;
const ATTEMPTS = 8;

/** The points found in the intersection of two disjuncts, for each pair that has some. */
function meetings(
  problem: InterpolationProblem,
  { phi, psi }: BySide<readonly Region[]>,
  reading: (comparison: Comparison) => Comparison[],
  context: Context,
): Generator<Patch> {
  const variables = allVariables(problem);
  const pairs = phi
    .slice(0, MOST_PAIRS)
    .flatMap((first) =>
      psi
        .slice(0, Math.ceil(MOST_PAIRS / phi.length))
        .map((second) => [...first.comparisons, ...second.comparisons]),
    );
  const regions = pairs.flatMap((comparisons) => regionOf(comparisons.flatMap(reading), variables) ?? []);
  return patchesIn(regions, framesOf([...phi, ...psi, ...regions]), context);
}

function* patchesIn(
  regions: readonly Region[],
  frames: Map<string, Frame>,
  { deadline, random }: Context,
): Generator<Patch> {
  for (const region of regions) {
    const finder = new PointFinder(region, frames, deadline);
    const attempts = Array.from({ length: Math.ceil(ATTEMPTS / Math.sqrt(regions.length)) }, () =>
      finder.randomPoint(random),
    );
    const points = attempts.filter((point) => point !== undefined);
    if (points.length > 0) yield { finder, points };
  }
}
