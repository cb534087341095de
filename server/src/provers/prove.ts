/** The one entry point to the provers, which it tries from the cheapest to the dearest. */
import { FALSE } from "../algebra/condition";
import { isCondition, nodesOf, variablesOf, type Node } from "../algebra/traverse";
import type { Claim, Verdict } from "../core/claim";
import type { Context } from "../core/context";
import type { Deadline } from "../core/deadline";
import { decideByArithmetic } from "./arithmetic/decide";
import { premisesOf } from "./positivstellensatz/premises";
import { refuteBySquares, refuteLinearly } from "./positivstellensatz/degrees";
import { decideByDigits } from "./opaque-terms/fenced-constants";
import { isOpaque } from "./opaque-terms/global-facts";
import { boundsAtCuts, stepsOf } from "./cuts";
import { Inquiry } from "./inquiry";
import { byLogarithms } from "./logarithms";
import { failureOf } from "./points/point-check";
import { countDisjuncts } from "./points/region";
import { decideLinearly } from "./linear/decide";
import { decideByZ3, FEW_STEPS } from "./smt/z3";
import { conditionOf, conjunctionsOf } from "./conjunctions/conjunction";

/** `quick` suits a guess that may well be wrong. `thorough` works longer, and may load Z3. */
export type Effort = "quick" | "thorough";

interface Stage {
  readonly prover: string;
  /** Whether it showed the conjunction to be empty. It may leave a counterexample with the inquiry instead. */
  readonly closes: (inquiry: Inquiry, deadline: Deadline) => boolean | Promise<boolean>;
}

const GLANCE = intervals(2_000);
const QUICK = [
  certificates(refuteLinearly, 3e7),
  certificates(refuteBySquares, 1e4),
  intervals(50_000),
  certificates(refuteBySquares, 3e5),
  intervals(500_000),
  localCertificates(3e5),
];
const EARLY = [intervals(20_000), certificates(refuteLinearly, 1e5), intervals(500_000)];
const THOROUGH = [
  ...QUICK,
  certificates(refuteBySquares, 4e7),
  intervals(5e6),
  localCertificates(1e7),
  { prover: "z3", closes: closeByZ3 },
  intervals(3e7),
];
/** Conjunctions go through the stages this many at a time: one that stays open makes work on the rest useless. */
const BATCH = 4;
/** With more, a prover that learns from its conflicts is the quicker. */
const FEW_CASES = 16;

/** With the goal `FALSE`, this looks for a point that satisfies the assumption. */
export async function prove(claim: Claim, context: Context, effort: Effort): Promise<Verdict> {
  const { deadline } = context;
  const cases = countDisjuncts(failureOf(claim));
  const needsLearning = cases > FEW_CASES || hasRemainders(claim);
  const linear = needsLearning ? decideLinearly(claim, deadline, effort) : undefined;
  if (linear && linear.kind !== "unknown") return linear;
  const [shape, stronger] = [shapeOf(claim), byLogarithms(claim)];
  const isCurved = shape === "bent" || (shape === "smooth" && stronger);
  const early = isCurved ? await proveByStages(claim, context, "quick", EARLY) : undefined;
  if (early && early.kind !== "unknown") return early;
  if (stronger && decideByArithmetic({ ...claim, goal: stronger }, context, "quick").kind === "valid")
    return { kind: "valid", provers: ["arithmetic"] };
  const exact = shape === "smooth" ? undefined : decideByArithmetic(claim, context, effort);
  if (exact && exact.kind !== "unknown") return exact;
  const late = exact && !needsLearning ? decideLinearly(claim, deadline, effort) : linear;
  if (late) return late.kind === "unknown" && effort === "thorough" ? decideByZ3(claim, deadline) : late;
  // Intervals add up such a sum term by term on every box, which takes seconds and seldom decides.
  if (exact && effort === "quick" && hasOpenSeries(claim)) return exact;
  const steps = stepsOf(failureOf(claim));
  if (steps && (await boundsAtCuts(steps, claim.variables, (step) => proveByStages(step, context, "quick"))))
    return { kind: "valid", provers: ["cuts"] };
  const isPolynomial = (): boolean =>
    !nodesOf(claim.assumption, claim.goal).some((node) => !isCondition(node) && isOpaque(node));
  const whole =
    effort === "thorough" && cases > FEW_CASES && isPolynomial()
      ? await decideByZ3(claim, deadline, FEW_STEPS)
      : undefined;
  return whole && whole.kind !== "unknown" ? whole : proveByStages(claim, context, effort);
}

/** Takes each conjunction of the claim's failure through the stages. */
async function proveByStages(
  claim: Claim,
  context: Context,
  effort: Effort,
  stages: readonly Stage[] = effort === "quick" ? QUICK : THOROUGH,
): Promise<Verdict> {
  const { deadline } = context;
  const provers = new Set<string>();
  /** The inquiries that the stages leave open, or just one that has found a counterexample. */
  const pursue = async (
    inquiries: Iterable<Inquiry>,
    [stage, ...later]: readonly Stage[],
  ): Promise<Inquiry[]> => {
    if (!stage) return [...inquiries];
    const open: Inquiry[] = [];
    for (const inquiry of inquiries) {
      deadline.check();
      if (await stage.closes(inquiry, deadline)) provers.add(stage.prover);
      else if (inquiry.counterexample) return [inquiry];
      else open.push(inquiry);
    }
    return pursue(open, later);
  };
  const waiting = await pursue(inquiriesInto(claim, deadline), [GLANCE]);
  while (waiting.length > 0) {
    const own = waiting[0]!.counterexample ? [] : stages;
    const open = await pursue(waiting.splice(0, BATCH), own);
    const point = open[0]?.counterexample;
    if (point) return { kind: "counterexample", point };
    if (open.length === 0) continue;
    const precise = effort === "thorough" ? await decideByDigits(claim, context) : undefined;
    if (precise) return precise;
    const suspects = open.flatMap((inquiry) => inquiry.suspects());
    return { kind: "unknown", reason: open[0]!.obstacle(), suspects };
  }
  return { kind: "valid", provers: provers.size > 0 ? [...provers] : ["arithmetic"] };
}

/** For a question whose proof is not kept. `false` says only that none was found. */
export async function provesQuickly(claim: Claim, context: Context): Promise<boolean> {
  return (await prove(claim, context, "quick")).kind === "valid";
}

function hasOpenSeries({ goal }: Claim): boolean {
  return nodesOf(goal).some((node) => node.kind === "series" && variablesOf(node.low, node.high).size > 0);
}

function hasRemainders({ assumption, goal }: Claim): boolean {
  return nodesOf(assumption, goal).some(
    (node) => node.kind === "remainder" || (node.kind === "call" && node.name === "floor"),
  );
}

/**
 * Exact arithmetic is the best prover for cases, integers and quotients, and slow on curved sets. A curved set over
 * the reals is `smooth`, or `bent` if it has corners or quotients.
 */
function shapeOf({ variables, assumption, goal }: Claim): "smooth" | "bent" | "other" {
  if (![...variables.values()].every((type) => type === "real")) return "other";
  const nodes = nodesOf(assumption, goal);
  const isBend = (node: Node): boolean =>
    node.kind === "quotient" || (node.kind === "call" && !isOpaque(node));
  const isNonlinear = (node: Node): boolean =>
    node.kind === "product"
      ? node.factors.at(-2)!.kind !== "number"
      : node.kind === "power" || node.kind === "call";
  // Intervals never show that two transcendental terms are equal.
  const isEquation = goal.kind === "comparison" && goal.relation === "==";
  if (isEquation && nodes.some(({ kind }) => kind === "call")) return "other";
  if (nodes.some(({ kind }) => ["bracket", "remainder", "series"].includes(kind))) return "other";
  if (!nodes.some(isBend)) return nodes.some(isNonlinear) ? "smooth" : "other";
  return !isEquation && nodesOf(assumption).some((node) => isNonlinear(node) && !isBend(node))
    ? "bent"
    : "other";
}

function* inquiriesInto(claim: Claim, deadline: Deadline): Generator<Inquiry> {
  for (const conjunction of conjunctionsOf(failureOf(claim), claim.variables, deadline))
    yield new Inquiry(conjunction, claim);
}

function intervals(mostWork: number): Stage {
  return { prover: "intervals", closes: (inquiry, deadline) => inquiry.search(mostWork, deadline) };
}

function certificates(refute: typeof refuteLinearly, mostCost: number): Stage {
  return {
    prover: "certificate",
    closes: ({ whole }, deadline) => refute(premisesOf(whole), mostCost, deadline),
  };
}

function localCertificates(mostCost: number): Stage {
  return {
    prover: "certificate",
    closes: ({ remainders }, deadline) =>
      remainders
        .map(premisesOf)
        .every(
          (premises) =>
            refuteLinearly(premises, mostCost, deadline) || refuteBySquares(premises, mostCost, deadline),
        ),
  };
}

async function closeByZ3(inquiry: Inquiry, deadline: Deadline): Promise<boolean> {
  for (const { conjunction } of inquiry.remainders) {
    const verdict = await decideByZ3(
      { variables: conjunction.variables, assumption: conditionOf(conjunction), goal: FALSE },
      deadline,
    );
    if (verdict.kind === "counterexample") inquiry.inspectExact(verdict.point);
    if (verdict.kind === "unknown")
      verdict.suspects?.some((suspect) => inquiry.inspect([...suspect.values()]));
    if (verdict.kind !== "valid") return false;
  }
  return true;
}
