/** The kernel accepts each proof object from the corpus, and refuses it once one of its parts is made false. */
import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { entryOf } from "../../server/src/algebra/collections";
import { FALSE, not, TRUE } from "../../server/src/algebra/condition";
import { add, number, ONE, ZERO } from "../../server/src/algebra/expression";
import { isCondition } from "../../server/src/algebra/traverse";
import { solve } from "../../server/src/jobs/solve";
import { analyse } from "../../server/src/language/semantics/analyse";
import { withinWork } from "../support/work";
import { isAccepted } from "./support";

const HUGE = 10n ** 30n;
const SEARCH_WORK = 3000;

/** Far to the wrong side of any true value. */
const shifted = (value, direction) => add(value, number(direction === "upper" ? -HUGE : HUGE));
const always =
  (...values) =>
  () =>
    values;

/** False values for a field of a proof object, by its name. `owner` has the field, and `root` is the whole. */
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

const proofs = new Map();

/** The problems of a file that are settled with little work, each with its proof. */
function proofsIn(file) {
  return entryOf(proofs, file, async () => {
    const found = [];
    for (const { problem } of analyse(readFileSync(file, "utf8"), extname(file).slice(1)).queries) {
      const { proof, status, obligations } = await withinWork(SEARCH_WORK, () => solve(problem));
      if (proof) found.push({ problem, proof, status, obligations });
    }
    return found;
  });
}

const FILES = globSync("test/corpus/*/*.{pint,prob}").sort();

test.each(FILES)("%s", async (file) => {
  for (const { problem, proof } of await proofsIn(file)) {
    expect(await isAccepted(problem, proof)).toBe(true);
    const accepted = [];
    for (const [path, forged] of tampered(proof, { root: proof, goal: problem.goal, problem }))
      if (await isAccepted(problem, forged)) accepted.push(path);
    expect(accepted).toEqual([]);
  }
});

async function allProofs() {
  const found = [];
  for (const file of FILES) found.push(...(await proofsIn(file)));
  return found;
}

test("most files have a proof, and the usual fields are tampered with", async () => {
  const found = await allProofs();
  const paths = found.flatMap(({ problem, proof }) => [
    ...tampered(proof, { root: proof, goal: problem.goal, problem }),
  ]);
  const fields = new Set(paths.map(([path]) => path.split(".").at(-1)));
  expect(found.length).toBeGreaterThan(FILES.length * 0.9);
  const usual = [
    "result",
    "invariant",
    "interpolant",
    "termination",
    "limit",
    "floor",
    "least",
    "drift",
    "numerators",
  ];
  expect(usual.filter((field) => !fields.has(field))).toEqual([]);
});

test("the proofs about programs have at most two steps on average that no solver can check", async () => {
  const proved = (await allProofs()).filter(
    ({ problem, status }) => problem.kind === "expectation" && status === "proved",
  );
  const unchecked = proved.flatMap(({ obligations }) => obligations.filter(({ kind }) => kind !== "claim"));
  expect(unchecked.length / proved.length).toBeLessThanOrEqual(2);
});
