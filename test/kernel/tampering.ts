/** The kernel must accept a true proof object, and refuse it once one of its parts is made false. */
import { expect } from "vitest";
import { FALSE, not, TRUE } from "../../server/src/algebra/condition";
import { add, number, ONE, ZERO } from "../../server/src/algebra/expression";
import { isCondition } from "../../server/src/algebra/traverse";
import { isAccepted } from "./support";

const HUGE = 10n ** 30n;

/** Far to the wrong side of any true value. */
const shifted = (value, direction) => add(value, number(direction === "upper" ? -HUGE : HUGE));
const always =
  (...values) =>
  () =>
    values;

/** False values for a field of a proof object, by its name. `owner` has the field. */
const FALSIFIERS = {
  result: (value, { owner, goal }) => [
    shifted(
      value,
      owner.value?.direction ??
        (goal.relation?.startsWith(">") || goal.fromBelow || goal.kind === "find" ? "lower" : "upper"),
    ),
  ],
  invariant: (value, { owner }) => [shifted(value, owner.direction)],
  // A point of a long nonlinear unrolling is slow to find, so there the other side is made to fail.
  interpolant: (value, { problem: { phi, psi } }) => [
    phi.variables.length > 4 * psi.variables.length ? TRUE : not(value),
  ],
  termination: always(undefined),
  modes: always([]),
  comparison: (value) => [not(value)],
  moves: (moves) => (moves.length > 0 ? [[]] : []),
  limit: always(number(-1)),
  postLimit: always(number(-1)),
  variance: always(number(-1)),
  steps: (value) => (typeof value === "number" ? [] : [number(-1)]),
  floor: always(number(HUGE)),
  least: (_, { owner }) => [ZERO, number(owner.iterations ? 2 : HUGE)],
  drift: always(ZERO, number(HUGE)),
  stride: always(ZERO),
  share: always(ZERO, number(HUGE)),
  factor: always(ONE),
  slack: always(number(-HUGE)),
  rank: always(ZERO),
  ranks: always([]),
  kurtosis: always(ZERO),
  threshold: always(ZERO),
  margin: always(number(-HUGE)),
  weight: always(ZERO),
  within: always(FALSE),
  divergences: (own) => (own.length > 0 ? [[]] : []),
  iterations: (_, { owner }) => (owner.least ? [0] : []),
  cases: always([]),
  terms: (terms) => (terms.length > 0 ? [terms.slice(1)] : []),
  supports: (supports) => [...supports.keys()].map((site) => new Map(supports).set(site, FALSE)).slice(0, 1),
  numerators: (own) =>
    Array.isArray(own[0])
      ? [[...own.slice(0, -1), own.at(-1).with(0, own.at(-1)[0] + 1n)], own.map((layer) => layer.slice(1))]
      : [own.with(0, own[0] + 1n), own.slice(1)],
  denominator: (own, { owner }) => (owner.numerators ? [0n] : []),
};

/** Copies of a part of a proof, each with one field falsified, and the path to that field. */
function* tampered(part, context, path = "proof") {
  if (typeof part !== "object" || part === null || isCondition(part)) return;
  const entries = part instanceof Map ? [...part] : Object.entries(part);
  const replacing = (key, value) =>
    part instanceof Map
      ? new Map(part).set(key, value)
      : Array.isArray(part)
        ? part.with(key, value)
        : { ...part, [key]: value };
  for (const [key, value] of entries) {
    if (value === undefined || key === "witness" || key === "starts") continue;
    const falsify = part instanceof Map ? undefined : FALSIFIERS[key];
    for (const wrong of falsify?.(value, { ...context, owner: part }) ?? [])
      yield [`${path}.${key}`, replacing(key, wrong)];
    if (EXPRESSIONS.has(value?.kind) || key === "numerators") continue;
    for (const [inner, copy] of tampered(
      value,
      { ...context, goal: part.goal ?? context.goal },
      `${path}.${key}`,
    ))
      yield [inner, replacing(key, copy)];
  }
}

const EXPRESSIONS = new Set([
  "number",
  "variable",
  "sum",
  "product",
  "quotient",
  "remainder",
  "power",
  "call",
  "bracket",
]);

/** Gives the names of the fields that were falsified. */
export async function expectTamperProof(problem, proof) {
  expect(await isAccepted(problem, proof)).toBe(true);
  const forgeries = [...tampered(proof, { goal: problem.goal, problem })];
  const accepted = [];
  for (const [path, forged] of forgeries) if (await isAccepted(problem, forged)) accepted.push(path);
  expect(accepted).toEqual([]);
  return forgeries.map(([path]) => path.split(".").at(-1));
}
