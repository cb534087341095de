/** Interpolants that are Boolean combinations of comparisons. Each function gives nothing where it finds none. */
import { all, any, not, type Comparison, type Condition } from "../../algebra/condition";
import { print } from "../../algebra/print";
import { distinct } from "../../algebra/queries";
import { Budget, OutOfWork } from "../../core/budget";
import type { Verdict } from "../../core/claim";
import type { Context } from "../../core/context";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { bySide, sharedVariables, typedVariables, type BySide, type Side } from "../../core/sides";
import type { Point } from "../../core/variables";
import { disjointness, sideClaim } from "../../kernel/interpolation/separation";
import { settled } from "../../kernel/theorem";
import { decide } from "../../kernel/verification-condition";
import { tidied } from "../../provers/linear/conditions";
import { pointOf } from "../../provers/linear/decide";
import { LinearSolver } from "../../provers/linear/solver";
import { holdsAt, isCounterexample } from "../../provers/points/point-check";
import { regionsOf } from "../../provers/points/region";
import type { Effort } from "../../provers/prove";
import { boundsOfTypes } from "../../core/variables";
import { Cegis } from "./automatic/cegis";
import { trySimpleForms } from "./automatic/steps";
import { meetingAnswer } from "./common-point";
import { eliminationCandidates, projected, readableCondition } from "./elimination";
import { linearInterpolant } from "./linear";
import { samplePool } from "./sample-pool";
import { trySeparator } from "./separator";

/** A linear problem may take all the time there is. Any other gets a glance, with its products as unknowns. */
const GLANCE = 300_000;
const MOST_CANDIDATES = 8;
const LONGEST_CANDIDATE = { quick: 100, thorough: 1000 };
const MOST_PAIRS = 40;

export async function byLinearArithmetic(
  problem: InterpolationProblem,
  context: Context,
): Promise<Answer | undefined> {
  const { phi, psi } = problem;
  const variables = typedVariables(phi, psi);
  const shared = new Set(sharedVariables(problem));
  const budget = new Budget(Infinity, context.deadline);
  const solver = new LinearSolver(variables, budget);
  for (const { condition } of [phi, psi]) solver.formulaOf(condition);
  if (!solver.isExact) budget.limitTo(GLANCE);
  try {
    const model = solver.solve(phi.condition, psi.condition, boundsOfTypes(variables));
    if (model) {
      const point = pointOf(solver, model);
      return isCounterexample(disjointness(problem), point)
        ? meetingAnswer(problem, { witness: point }, context, {})
        : undefined;
    }
    const [second, first] = [psi, phi].map(({ condition }) =>
      solver.isExact ? projected(condition, shared, variables) : undefined,
    );
    const own = [second && not(second), first].filter((condition) => condition !== undefined);
    const known = own.map((condition) => tidied(condition, solver));
    const interpolant = linearInterpolant(phi.condition, psi.condition, shared, known, solver);
    return await provedAnswer(problem, interpolant, context, "thorough");
  } catch (error) {
    if (error instanceof OutOfWork) return undefined;
    throw error;
  }
}

/** What comes from the second formula is sure to exclude it, so only the first needs a proof that may be hard. */
export async function byElimination(
  problem: InterpolationProblem,
  context: Context,
  { from = "both", effort = "quick" }: { from?: "second" | "both"; effort?: Effort } = {},
): Promise<Answer | undefined> {
  const short = eliminationCandidates(problem, from).filter(
    (candidate) => candidate.kind !== "truth" && print(candidate).length <= LONGEST_CANDIDATE[effort],
  );
  for (const candidate of short.slice(0, MOST_CANDIDATES)) {
    const answer = await provedAnswer(problem, candidate, context, effort);
    if (answer) return answer;
  }
  return undefined;
}

/** Separates the implicants around two counterexamples, and repeats. So it never writes out a disjunctive form. */
export async function byCombination(
  problem: InterpolationProblem,
  context: Context,
): Promise<Answer | undefined> {
  context.progress("Combining comparisons");
  const exact = await byLinearArithmetic(problem, context);
  if (exact) return exact;
  const failure = (side: Side, candidate: Condition): Promise<Verdict> =>
    decide(sideClaim(problem, side, candidate), context, "quick");
  const cubes: Condition[] = [];
  const pieces: Condition[] = [];
  let pairs = 0;
  for (let missed; (missed = await failure("phi", any(cubes))).kind !== "valid";) {
    const phi = missed.kind === "counterexample" && implicantAt(problem.phi.condition, missed.point);
    if (!phi) return undefined;
    let cube: Condition[] = [];
    for (let caught; (caught = await failure("psi", all(cube))).kind !== "valid";) {
      const psi = caught.kind === "counterexample" && implicantAt(problem.psi.condition, caught.point);
      const piece = psi && ++pairs <= MOST_PAIRS && (await separated(problem, { phi, psi }, pieces, context));
      if (!piece) return undefined;
      if (!pieces.includes(piece)) pieces.push(piece);
      cube.push(piece);
    }
    for (const piece of cube.slice(0, -1)) {
      const rest = cube.filter((own) => own !== piece);
      if ((await failure("psi", all(rest))).kind === "valid") cube = rest;
    }
    cubes.push(all(cube));
  }
  let needed = cubes;
  for (const cube of cubes.slice(0, -1)) {
    const rest = needed.filter((own) => own !== cube);
    if ((await failure("phi", any(rest))).kind === "valid") needed = rest;
  }
  return provedAnswer(problem, any(needed), context, "quick");
}

/** An interpolant for two implicants, if possible one of those found before. */
async function separated(
  whole: InterpolationProblem,
  implicants: BySide<readonly Comparison[]>,
  earlier: readonly Condition[],
  context: Context,
): Promise<Condition | undefined> {
  const sides = bySide((side) => ({ ...whole[side], condition: all(implicants[side]) }));
  const problem = { ...whole, ...sides, reportsSlips: false, needsProof: true };
  for (const piece of earlier) if (await provedAnswer(problem, piece, context, "quick")) return piece;
  const exact = (await byLinearArithmetic(problem, context)) ?? (await byElimination(problem, context));
  if (exact) return exact.status === "proved" ? (exact.result as Condition) : undefined;
  const cegis = new Cegis(
    problem,
    samplePool(
      bySide((side) => regionsOf(sides[side])),
      context,
    ),
    context,
  );
  await trySimpleForms(cegis);
  return cegis.interpolant && readableCondition(cegis.interpolant, problem);
}

/** Comparisons that hold at the point and imply the condition, with the side of each `!=` that the point is on. */
function implicantAt(condition: Condition, point: Point): Comparison[] | undefined {
  if (condition.kind === "truth") return condition.value ? [] : undefined;
  if (condition.kind === "comparison") {
    const relations = condition.relation === "!=" ? (["<", ">"] as const) : [condition.relation];
    const own = relations
      .map((relation) => ({ ...condition, relation }))
      .find((side) => holdsAt(side, point));
    return own && [own];
  }
  const parts = condition.operands.map((operand) => implicantAt(operand, point));
  if (condition.kind === "or") return parts.find((part) => part);
  return parts.every((part) => part !== undefined) ? distinct(parts.flat()) : undefined;
}

export async function provedAnswer(
  problem: InterpolationProblem,
  candidate: Condition,
  context: Context,
  effort: Effort,
): Promise<Answer | undefined> {
  const outcome = await trySeparator(problem, candidate, context, effort);
  return outcome.kind === "theorem" ? settled(outcome) : undefined;
}
