/** The least provable upper bound on a value, by bisection. Each counterexample moves the low end up to its own value. */
import { approximate } from "../algebra/compile";
import { compare, FALSE } from "../algebra/condition";
import { number, type Expression } from "../algebra/expression";
import * as Q from "../algebra/rational";
import { substitute } from "../algebra/traverse";
import type { Claim, Verdict } from "../core/claim";
import type { Point } from "../core/variables";

export interface Bisection {
  readonly decide: (claim: Claim, isLastResort: boolean) => Promise<Verdict>;
  /** Relative to the size of the bound. */
  readonly precision: number;
  readonly pick: (low: number, high: number) => Q.Rational;
  readonly onProved?: (found: Supremum) => Promise<void>;
}

export interface Supremum {
  /** That the value stands in the relation to it was proved. */
  bound?: Q.Rational;
  /** The point of the set that came nearest. */
  witness?: Point;
  /** A point of the set where the value has none. */
  hole?: Point;
}

const FARTHEST = 1e18;
/** So many trials that the provers leave open end the search. */
const MOST_DOUBTS = 4;

/** With `>=` it is the infimum. */
export async function supremum(
  set: Omit<Claim, "goal">,
  value: Expression,
  relation: "<=" | ">=",
  { decide, precision, pick, onProved }: Bisection,
): Promise<Supremum> {
  // These numbers are about the value times the sign.
  const sign = relation === "<=" ? 1 : -1;
  let [reached, failed, proved, doubts] = [-Infinity, -Infinity, Infinity, 0];
  const found: Supremum = {};
  const visit = (verdict: Verdict): void => {
    if (verdict.kind !== "counterexample") return;
    const own = sign * approximate(substitute(value, verdict.point));
    if (Number.isNaN(own)) found.hole = verdict.point;
    if (own > reached) [reached, failed, found.witness] = [own, Math.max(own, failed), verdict.point];
  };
  const attempt = async (low: number, high: number): Promise<void> => {
    const bound = sign > 0 ? pick(low, high) : pick(-high, -low);
    const isLastResort = !found.bound && doubts === MOST_DOUBTS;
    const verdict = await decide({ ...set, goal: compare(value, relation, number(bound)) }, isLastResort);
    if (verdict.kind === "valid") [found.bound, proved] = [bound, sign * Q.toNumber(bound)];
    else failed = Math.max(failed, sign * Q.toNumber(bound));
    if (verdict.kind === "unknown") doubts++;
    if (verdict.kind === "valid") await onProved?.(found);
    visit(verdict);
  };
  visit(await decide({ ...set, goal: FALSE }, false));
  for (let stride = 1; !found.bound; stride *= stride > 1e4 ? stride : 8) {
    const low = Number.isFinite(failed) ? failed + stride : 0;
    if (found.hole || low > FARTHEST) return found;
    await attempt(low, low + stride);
  }
  const scale = (): number =>
    Math.max(Math.abs(proved), Number.isFinite(failed) ? Math.abs(failed) : 0, 1e-3);
  for (doubts = 0; doubts < MOST_DOUBTS && proved - failed > precision * scale() && proved > -FARTHEST;) {
    const gap = Number.isFinite(failed) ? proved - failed : 16 * (1 + Math.abs(proved));
    await attempt(proved - 0.6 * gap, proved - 0.4 * gap);
  }
  // The optimum is often a simple number, which bisection only comes near.
  if (Number.isFinite(reached) && reached < proved) await attempt(reached - 1e-12 * scale(), proved);
  return found;
}
