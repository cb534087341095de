/** True proofs by a linear recurrence, changed or offered for another program. */
import { expect, test } from "vitest";
import { solve } from "../../server/src/jobs/solve";
import { conditions } from "../../server/src/kernel/check";
import { singleMeasure } from "../../server/src/kernel/measures";
import { expression, failing, problemOf } from "./support";

const safety = { supports: new Map() };

/** What fails for the second query. The proof is tried on the first before, so that the kernel has seen it. */
async function misused(proved, asked, change = () => ({})) {
  const problem = problemOf(proved);
  const proof = { ...(await solve(problem)).proof, safety };
  expect(proof.value.kind).toBe("recurrence");
  expect(await failing(conditions(singleMeasure(problem), proof))).toBe("");
  const value = { ...proof.value, ...change(proof.value) };
  return failing(conditions(singleMeasure(problemOf(asked)), { ...proof, value }));
}

const limit = (body, when) => `while (true) { ${body} } find E(r) after infinity when ${when}`;
const after = (body) => `while (true) { ${body} } find E(r) after n`;
const HALVE = after("r := r / 2;");
const listing =
  (...values) =>
  () => ({ finite: new Map([["r", values.map(expression)]]) });
const solving =
  (change) =>
  ({ solution }) => ({ solution: { ...solution, ...change(solution) } });

test.each([
  [limit("r := r + u;", "u > 0"), limit("r := r + u;", "u >= 0"), undefined, /quantity grows/],
  [limit("r := r * u;", "0 < u < 1"), limit("r := r * u;", "0 < u <= 1"), undefined, /Each root/],
  [limit("r := r * u;", "-1 < u < 0"), limit("r := r * u;", "-1 <= u < 0"), undefined, /Each root/],
  [HALVE, after("r := r / 3;"), undefined, /closed under one iteration/],
  [HALVE, after("r := r / 2 [] r := r / 2;").replace("find", "find max"), undefined, /moments close/],
  [HALVE, HALVE, listing("r"), /moments close/],
  [HALVE, HALVE, listing("0", "u"), /moments close/],
  [HALVE, HALVE, listing("0", "1", "1"), /moments close/],
  [HALVE, HALVE, solving(() => ({ factors: [], weights: [] })), /closed under one iteration/],
  [
    HALVE,
    HALVE,
    solving(({ weights }) => ({ weights: [...weights, ...weights] })),
    /closed under one iteration/,
  ],
])("the proof of %s is refused for %s (%#)", async (proved, asked, change, failure) => {
  expect(await misused(proved, asked, change)).toMatch(failure);
});
