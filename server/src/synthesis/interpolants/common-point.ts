/** Looks for a point of both formulas in floating point, which is cheap and may miss one, and says what it means. */
import { type Comparison } from "../../algebra/condition";
import type { Context } from "../../core/context";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { allVariables, type BySide } from "../../core/sides";
import type { Point } from "../../core/variables";
import { decimal } from "../../core/words";
import { disjointness } from "../../kernel/interpolation/separation";
import { counterexampleNear } from "../../provers/points/exact-point";
import { framesOf } from "../../provers/points/frames";
import { PointFinder } from "../../provers/points/point-finder";
import { regionOf, type Region } from "../../provers/points/region";
import type { Patch } from "./sample-pool";
import { refutation } from "./separator";

/** `witness` passed the exact check. Without one, `near` is a place where doubles cannot tell the sets apart. */
export function findCommonPoint(
  problem: InterpolationProblem,
  regions: BySide<readonly Region[]>,
  context: Context,
): { witness?: Point; near?: ReadonlyMap<string, number> } {
  const claim = disjointness(problem);
  let near: Map<string, number> | undefined;
  for (const { finder, points } of meetings(problem, regions, (comparison) => [comparison], context)) {
    const witness = counterexampleNear(claim, finder.region, points, context.deadline);
    if (witness) return { witness };
    near ??= new Map(finder.region.variables.map((name, place) => [name, points[0]![place]!]));
  }
  return { near };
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
  witness: Point,
  context: Context,
  { pac, note, overlapEstimate }: { pac?: Answer; note?: string } & Pick<Answer, "overlapEstimate">,
): Promise<Answer> {
  const shared = `The point satisfies both ${problem.phi.name} and ${problem.psi.name}, so nothing separates them everywhere.`;
  const reason = [shared, note ?? (problem.asksForPac ? undefined : epsilonAdvice(pac))].join(" ").trim();
  if (pac && problem.asksForPac) return { ...pac, witness, overlapEstimate, reason };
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
function* meetings(
  problem: InterpolationProblem,
  { phi, psi }: BySide<readonly Region[]>,
  reading: (comparison: Comparison) => Comparison[],
  { deadline, random }: Context,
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
  const frames = framesOf([...phi, ...psi, ...regions]);
  for (const region of regions) {
    const finder = new PointFinder(region, frames, deadline);
    const attempts = Array.from({ length: Math.ceil(ATTEMPTS / Math.sqrt(regions.length)) }, () =>
      finder.randomPoint(random),
    );
    const points = attempts.filter((point) => point !== undefined);
    if (points.length > 0) yield { finder, points };
  }
}
