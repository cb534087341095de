/** Finds the tightest provable bound by bisection. Each counterexample moves the near end up to its own value. */
import { approximate } from "../../algebra/compile";
import { FALSE } from "../../algebra/condition";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { substitute } from "../../algebra/traverse";
import type { Context } from "../../core/context";
import type { BoundGoal, FormulaProblem } from "../../core/formula-problem";
import type { Answer } from "../../core/result";
import { pointText, type Point } from "../../core/variables";
import { decimal } from "../../core/words";
import { boundClaim } from "../../kernel/interpolation/formulas";
import { claimOn } from "../../kernel/interpolation/separation";
import { decide } from "../../kernel/verification-condition";
import type { Effort } from "../../provers/prove";
import { shortestNumberBetween } from "../interpolants/learning/rounding";
import { checked } from "./checked";

const PRECISION = 1e-6;
const FARTHEST = 1e18;
/** So many trials that the provers leave open end the search. */
const MOST_DOUBTS = 4;

export async function solveBound(problem: FormulaProblem<BoundGoal>, context: Context): Promise<Answer> {
  const { goal } = problem;
  // The search is for an upper bound on the value times this.
  const sign = goal.relation === "<=" ? 1 : -1;
  let [reached, failed, doubts] = [-Infinity, -Infinity, 0];
  let [witness, best, proved]: [Point?, Answer?, number?] = [];
  const visit = (point: Point): number => {
    const value = sign * approximate(substitute(goal.value, point));
    if (value > reached) [reached, witness] = [value, point];
    failed = Math.max(failed, reached);
    return value;
  };
  /** Tries the simplest number in a range, and gives a point without a value if it meets one. */
  const attempt = async (low: number, high: number, effort: Effort): Promise<Point | undefined> => {
    const bound = sign > 0 ? shortestNumberBetween(low, high) : shortestNumberBetween(-high, -low);
    const verdict = await decide(boundClaim(goal, bound), context, effort);
    if (verdict.kind === "valid") {
      proved = sign * Q.toNumber(bound);
      context.offer((best = await checked(problem, { kind: "bound", bound, witness }, context)));
      return undefined;
    }
    failed = Math.max(failed, sign * Q.toNumber(bound));
    if (verdict.kind === "unknown") doubts++;
    return verdict.kind === "counterexample" && Number.isNaN(visit(verdict.point))
      ? verdict.point
      : undefined;
  };
  const start = await decide(claimOn(goal.set, FALSE), context, "quick");
  if (start.kind === "counterexample") visit(start.point);
  for (let stride = 1; proved === undefined; stride *= stride > 1e4 ? stride : 8) {
    const low = Number.isFinite(failed) ? failed + stride : 0;
    if (low > FARTHEST) return unbounded(goal, reached > FARTHEST ** 0.25 ? sign * reached : undefined);
    const hole = await attempt(low, low + stride, doubts === MOST_DOUBTS ? "thorough" : "quick");
    if (hole)
      return { status: "unknown", reason: `${print(goal.value)} has no value at ${pointText(hole)}.` };
  }
  const scale = (): number => Math.max(Math.abs(proved!), Math.abs(failed), 1e-3);
  for (doubts = 0; doubts < MOST_DOUBTS && proved - failed > PRECISION * scale();) {
    const gap = Number.isFinite(failed) ? proved - failed : 16 * (1 + Math.abs(proved));
    if (proved < -FARTHEST) break;
    await attempt(proved - 0.6 * gap, proved - 0.4 * gap, "quick");
  }
  // The optimum is often a simple number, which bisection only comes near.
  if (Number.isFinite(reached)) await attempt(reached - 1e-12 * scale(), proved, "quick");
  return checked(problem, { ...(best!.proof as { kind: "bound"; bound: Q.Rational }), witness }, context);
}

function unbounded({ value }: BoundGoal, reached: number | undefined): Answer {
  const reason =
    reached === undefined
      ? "No bound could be proved. Ranges for the variables may help."
      : `${print(value)} seems to have no such bound: it reaches ${decimal(reached)}.`;
  return { status: "unknown", reason };
}
