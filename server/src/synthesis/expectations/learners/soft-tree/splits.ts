/** Finds the splits of a tree T by training it with soft ones, and hardens them. */
import { addMultiple, dot } from "../../../../algebra/vectors";
import type { Random } from "../../../../core/random";
import { descend, type Loss } from "./descent";
import type { TrainingSet } from "./training-set";

/** Inner node i sends a state to node 2i + 2 where its input is above the threshold, and else to 2i + 1. */
export interface Split {
  readonly input: number;
  readonly threshold: number;
}

/** The splits of a full tree of the given depth. */
export function learnSplits(set: TrainingSet, depth: number, random: Random): Split[] {
  if (depth === 0) return [];
  const { means, deviations, standardised } = standardise(set.rows.map((row) => row.inputs));
  const [splitCount, gateSize] = [2 ** depth - 1, means.length + 1];
  const parameters = Float64Array.from(
    { length: splitCount * gateSize + (splitCount + 1) * set.featureScales.length },
    (_, index) => (index < splitCount * gateSize ? 0.5 * random.normal() : 0),
  );
  descend(softLoss(set, standardised, splitCount), parameters, {
    steps: 400,
    firstRate: 0.1,
    lastRate: 0.005,
  });
  return Array.from({ length: splitCount }, (_, node) => {
    const weights = parameters.subarray(node * gateSize, (node + 1) * gateSize - 1);
    const input = weights.reduce(
      (best, weight, at) => (Math.abs(weight) > Math.abs(weights[best]!) ? at : best),
      0,
    );
    const offset = -parameters[(node + 1) * gateSize - 1]! / weights[input]!;
    return { input, threshold: means[input]! + deviations[input]! * offset };
  });
}

/** The number of the leaf, from 0, that a state with these inputs reaches. */
export function leafOf(splits: readonly Split[], inputs: Float64Array): number {
  let node = 0;
  while (node < splits.length)
    node = 2 * node + (inputs[splits[node]!.input]! > splits[node]!.threshold ? 2 : 1);
  return node - splits.length;
}

/** Pulls the weights of a gate towards 0, so that one input comes to decide it. */
const GATE_PENALTY = 1e-4;
const LAST_SHARPNESS = 12;

/**
 * The hinge loss of a tree in which each split sends a share of every state each way. The parameters
 * are the weights of each gate, and then the coefficients of each leaf.
 */
function softLoss(set: TrainingSet, gateInputs: readonly Float64Array[], splitCount: number): Loss {
  const [gateSize, leafSize] = [gateInputs[0]!.length, set.featureScales.length];
  const leafAt = (node: number): number => splitCount * gateSize + (node - splitCount) * leafSize;
  const nodeCount = 2 * splitCount + 1;
  const shares = set.rows.map(() => new Float64Array(splitCount));
  const values = set.rows.map(() => new Float64Array(nodeCount));
  const slopes = new Float64Array(set.rows.length);
  const reaching = new Float64Array(nodeCount);
  return (parameters, gradient, progress) => {
    const sharpness = LAST_SHARPNESS ** progress;
    set.rows.forEach(({ features }, row) => {
      const [share, value] = [shares[row]!, values[row]!];
      for (let node = splitCount; node < nodeCount; node++)
        value[node] = dot(features, parameters, leafAt(node));
      for (let node = splitCount - 1; node >= 0; node--) {
        share[node] = 1 / (1 + Math.exp(-sharpness * dot(gateInputs[row]!, parameters, node * gateSize)));
        value[node] = share[node]! * value[2 * node + 2]! + (1 - share[node]!) * value[2 * node + 1]!;
      }
    });
    let loss = 0;
    slopes.fill(0);
    for (const { terms, constant } of set.constraints) {
      const excess = terms.reduce((total, { row, weight }) => total + weight * values[row]![0]!, constant);
      if (excess <= 0) continue;
      loss += excess / set.constraints.length;
      for (const { row, weight } of terms) slopes[row]! += weight / set.constraints.length;
    }
    set.rows.forEach(({ features }, row) => {
      if (slopes[row] === 0) return;
      const [share, value] = [shares[row]!, values[row]!];
      reaching[0] = slopes[row]!;
      for (let node = 0; node < splitCount; node++) {
        reaching[2 * node + 2] = reaching[node]! * share[node]!;
        reaching[2 * node + 1] = reaching[node]! * (1 - share[node]!);
        const gain = (value[2 * node + 2]! - value[2 * node + 1]!) * sharpness * (1 - share[node]!);
        addMultiple(gradient, reaching[2 * node + 2]! * gain, gateInputs[row]!, node * gateSize);
      }
      for (let node = splitCount; node < nodeCount; node++)
        addMultiple(gradient, reaching[node]!, features, leafAt(node));
    });
    for (let index = 0; index < splitCount * gateSize; index++) {
      if ((index + 1) % gateSize !== 0) gradient[index]! += GATE_PENALTY * Math.sign(parameters[index]!);
    }
    return loss;
  };
}

/** Each column with mean 0 and deviation 1, and a last column of ones. */
function standardise(rows: readonly Float64Array[]): {
  means: Float64Array;
  deviations: Float64Array;
  standardised: Float64Array[];
} {
  const meanOf = (value: (row: Float64Array) => number): number =>
    rows.reduce((total, row) => total + value(row), 0) / rows.length;
  const means = rows[0]!.map((_, column) => meanOf((row) => row[column]!));
  const deviations = means.map((mean, column) => Math.sqrt(meanOf((row) => (row[column]! - mean) ** 2)) || 1);
  const standardised = rows.map((row) =>
    Float64Array.of(...row.map((value, column) => (value - means[column]!) / deviations[column]!), 1),
  );
  return { means, deviations, standardised };
}
