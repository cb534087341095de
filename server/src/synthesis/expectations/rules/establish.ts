/** Claims about all the states of a region, tried on a few samples first. */
import { entryOf } from "../../../algebra/collections";
import { and, isTruth, TRUE, type Condition } from "../../../algebra/condition";
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import type { Expression } from "../../../algebra/expression";
import type * as Q from "../../../algebra/rational";
import { nodesOf, type Node } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import { Random } from "../../../core/random";
import { prove, type Effort } from "../../../provers/prove";
import { provedStep, type Proof } from "../proof";
import { sampleAtScales } from "../simulation/sample-states";
import type { Region } from "../../../program/states";

/** Proves a guess about a region. One that fails at a sampled state costs no call of a prover. */
export async function establish(
  region: Region,
  goal: Condition,
  description: string,
  context: Context,
  { premise = TRUE, effort = effortFor(goal) }: { premise?: Condition; effort?: Effort } = {},
): Promise<Proof | undefined> {
  const fails = (state: Valuation): boolean => holds(premise, state) === true && holds(goal, state) === false;
  if (!isTruth(goal, true) && samplesOf(region).some(fails)) return undefined;
  const claim = { variables: region.variables, assumption: and(region.condition, premise), goal };
  const verdict = await prove(claim, context, effort);
  return verdict.kind === "valid" ? provedStep(description, claim, verdict) : undefined;
}

/** The rational values of an expression at the sampled states, from which constants are guessed. */
export function sampledValues(region: Region, expression: Expression): Q.Rational[] {
  return samplesOf(region).flatMap((state) => rationalValue(expression, state) ?? []);
}

export function samplesOf(region: Region): readonly Valuation[] {
  return entryOf(samples, region, () => sampleAtScales(region, [3, 40], SAMPLES_PER_SCALE, new Random(1)));
}

/** A long search on a transcendental guess seldom ends in a proof, and can use up the time of the other rules. */
function effortFor(goal: Condition): Effort {
  const isTranscendental = (node: Node): boolean =>
    node.kind === "call" && ["exp", "log", "sin", "cos", "tan"].includes(node.name);
  return nodesOf(goal).some(isTranscendental) ? "quick" : "thorough";
}

const SAMPLES_PER_SCALE = 6;
const samples = new WeakMap<Region, readonly Valuation[]>();
