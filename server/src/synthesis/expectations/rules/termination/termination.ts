/** Finds and proves a witness that a loop ends, as quickly as a rule needs. Each search is made once. */
import { entryOf } from "../../../../algebra/collections";
import { constantOf, type Expression } from "../../../../algebra/expression";
import * as Q from "../../../../algebra/rational";
import type { Context } from "../../../../core/context";
import type { LoopView } from "../loop-view";
import { proveSign } from "../magnitudes/proofs";
import { joinEvidence, shown, type Candidate, type Evidence } from "../rule";
import { boundedVariant, chanceToExit, fallingVariant } from "./progress";
import { noisyDistance, rankingDistance, restlessDistance, tailFromMean } from "./supermartingales";

/** Each implies the later ones. `bounded` is by a function of the first state. */
const STRENGTHS = ["bounded", "exponential-tail", "finite-mean", "almost-sure"] as const;
export type Strength = (typeof STRENGTHS)[number];

export async function proveTermination(
  candidate: Candidate,
  needed: Strength,
  context: Context,
): Promise<Evidence | undefined> {
  const suffices = (strength: Strength): boolean => STRENGTHS.indexOf(strength) <= STRENGTHS.indexOf(needed);
  const { view } = candidate;
  for (const [strength, search] of SEARCHES) {
    const evidence = suffices(strength) ? await once(view, search, context) : undefined;
    if (evidence) return evidence;
  }
  if (needed === "bounded") return undefined;
  const mean = await runningTime(candidate, context);
  if (!mean || suffices("finite-mean")) return mean?.evidence;
  const tail = await tailFromMean(view, mean.time, context);
  return tail && joinEvidence(mean.evidence, tail);
}

type Search = (view: LoopView, context: Context) => Promise<Evidence | undefined>;

const MOST_LOOKAHEAD = 5;

/** From the cheapest to the dearest. */
const SEARCHES: readonly (readonly [Strength, Search])[] = [
  ["bounded", fallingVariant],
  ["exponential-tail", rankingDistance],
  ["exponential-tail", chanceToExit],
  ["exponential-tail", boundedVariant],
  ["finite-mean", noisyDistance],
  ["almost-sure", restlessDistance],
  ["exponential-tail", (view, context) => chanceToExit(view, context, MOST_LOOKAHEAD)],
  ["exponential-tail", (view, context) => boundedVariant(view, context, MOST_LOOKAHEAD)],
];

const outcomes = new WeakMap<LoopView, Map<Search, Evidence | undefined>>();

async function once(view: LoopView, search: Search, context: Context): Promise<Evidence | undefined> {
  const known = entryOf(outcomes, view, () => new Map());
  if (!known.has(search)) known.set(search, await search(view, context));
  return known.get(search);
}

/** A bound on the mean number of iterations. A fixed point for their count that is not negative is one, by Park induction. */
async function runningTime(
  { task, view, invariant, direction, solveRunningTime }: Candidate,
  context: Context,
): Promise<{ time: Expression; evidence: Evidence } | undefined> {
  const bound = (time: Expression): Evidence =>
    shown("The mean number of iterations has an upper bound", time);
  if (task.cost === "iterations") {
    const sign =
      direction === "lower"
        ? undefined
        : await proveSign("the invariant", invariant, ">=", view.atHead, context);
    const postSign = sign && (await proveSign("the post", task.post, ">=", view.ended, context));
    if (postSign) return { time: invariant, evidence: joinEvidence(sign, postSign, bound(invariant)) };
    // The solver would be asked for the very value that is being proved.
    if (Q.isZero(constantOf(task.post) ?? Q.ONE)) return undefined;
  }
  const solved = await solveRunningTime();
  return solved && { time: solved.value, evidence: joinEvidence(solved, bound(solved.value)) };
}
