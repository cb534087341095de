/** Tries a guess by its verification conditions, at a few sampled states first. */
import { entryOf } from "../../../algebra/collections";
import type { Condition } from "../../../algebra/condition";
import { holds, type Valuation } from "../../../algebra/evaluate";
import { nodesOf } from "../../../algebra/traverse";
import type { Claim } from "../../../core/claim";
import type { Context } from "../../../core/context";
import { Random } from "../../../core/random";
import type { LoopView } from "../../../kernel/loop-view";
import { decide, isDecided, type VerificationCondition } from "../../../kernel/verification-condition";
import type { Region } from "../../../program/states";
import type { Effort } from "../../../provers/prove";
import { sampleAtScales } from "../simulation/sample-states";

/** Whether conditions about a loop are proved. One that fails at a sampled state costs no call of a prover. */
export async function establishes(
  conditions: readonly VerificationCondition[],
  { running, ended, atHead }: LoopView,
  context: Context,
  effort?: Effort,
): Promise<boolean> {
  if (conditions.some((own) => own.kind === "judgement" && !own.holds)) return false;
  const claims = conditions.flatMap((own) => (own.kind === "claim" ? [own.claim] : []));
  const failsAtSample = ({ variables, assumption, goal }: Claim): boolean => {
    const place = [ended, atHead].find(({ condition }) => condition === assumption) ?? running;
    const region = variables === place.variables ? place : { variables, condition: place.condition };
    return samplesOf(region).some(
      (state) => holds(goal, state) === false && holds(assumption, state) === true,
    );
  };
  if (claims.some((claim) => !isDecided(claim, context) && failsAtSample(claim))) return false;
  for (const claim of claims) {
    if ((await decide(claim, context, effort ?? effortFor(claim.goal))).kind !== "valid") return false;
  }
  return true;
}

export function samplesOf(region: Region): readonly Valuation[] {
  return entryOf(samples, region, () => sampleAtScales(region, [3, 40], SAMPLES_PER_SCALE, new Random(1)));
}

export function farSamplesOf(region: Region): readonly Valuation[] {
  return entryOf(farSamples, region, () =>
    sampleAtScales(region, [20_000], 2 * SAMPLES_PER_SCALE, new Random(1)),
  );
}

/** A long search on a transcendental guess seldom ends in a proof, and can use up the time of the other rules. */
function effortFor(goal: Condition): Effort {
  return isTranscendental(goal) ? "quick" : "thorough";
}

export function isTranscendental(goal: Condition): boolean {
  return nodesOf(goal).some(
    (node) => node.kind === "call" && ["exp", "log", "sin", "cos", "tan"].includes(node.name),
  );
}

const SAMPLES_PER_SCALE = 6;
const samples = new WeakMap<Region, readonly Valuation[]>();
const farSamples = new WeakMap<Region, readonly Valuation[]>();
