import { describe, expect, test } from "vitest";
import { print } from "../../../server/src/algebra/print";
import { check, checkOne } from "../../support/check";

const GEOMETRIC =
  "var p: prob; var flip: bool; var z: nat; while (flip == 0) { { flip := 1; } [p] { z := z + 1; } }";

async function resultOf(text) {
  return (await check(text)).answers[0].result;
}

describe("answers read as a person would write them", () => {
  test.each([
    [`${GEOMETRIC} find wpe(z);`, "z + [flip == 0] * (1 - p) / p"],
    [`${GEOMETRIC} find wpe(z) when p == 1/4 && flip == 0;`, "z + 3"],
    ["var p: prob; var z: nat; { z := z + 1; } [p] { skip; } find wpe(z);", "z + p"],
    ["var p: prob; var x: nat; while (x > 0) { { x := x - 1; } [p] { skip; } } find ert;", "x / p"],
    ["var x, n, M: nat; while (n < M) { x := x + 2; n := n + 1; } find wpe(x);", "x + [n < M] * 2 * (M - n)"],
    ["var x: nat; x := x + 1; find wpe(x - x);", "0"],
    ["var x, y: nat; while (y > 0) { skip; } x := 1; find wpe(x);", "[y == 0]"],
    [
      "var p: prob; var n: nat; var ok: bool; while (n > 0 && ok) { { n := n - 1; } [p] { ok := 0; } } find wpe(ok);",
      "ok * p^n",
    ],
    [
      "var p: prob; var n: nat; var ok: bool; n := 8000000; ok := 1; while (n > 0) { { ok := 0; } [p] { skip; } n := n - 1; } find Pr(ok);",
      "(1 - p)^8000000",
    ],
    ["var x: nat; while (x >= 2) { { x := x - 2; } [1/2] { skip; } } find ert;", "2 * floor(x / 2)"],
  ])("%s", async (text, result) => {
    expect(await checkOne(text)).toMatchObject({ status: "proved", result });
  });
});

describe("claims", () => {
  test("a false equation is refuted at an allowed state", async () => {
    const result = await checkOne(`${GEOMETRIC} prove wpe(z) == z when z == 4 && p == 1/2;`);
    expect(result).toMatchObject({ status: "refuted", witness: { z: "4", p: "1/2", flip: "0" } });
    expect(result.reason).toContain("the true value is 5");
  });

  test("a claimed equation serves as the invariant where no template holds it", async () => {
    const result = await checkOne(`
      var x: nat; while (x > 0 && x < 40) { { x := 3 * x; } [1/2] { skip; } }
      prove ert == [x > 0] * 2 * ([x < 2] + [x < 5] + [x < 14] + [x < 40]);`);
    expect(result.status).toBe("proved");
  });

  test("a given invariant is proved", async () => {
    const result = await checkOne(`${GEOMETRIC} find wpe(z) with invariant = z + [flip == 0] * (1 / p - 1);`);
    expect(result).toMatchObject({ status: "proved", result: "z + [flip == 0] * (1 - p) / p" });
  });

  test("a given invariant that fails shows both sides, and refutes nothing", async () => {
    const { status, inductionFailures } = await resultOf(
      `${GEOMETRIC} find wpe(z) with invariant = z + [flip == 0];`,
    );
    expect(status).toBe("unknown");
    expect(print(inductionFailures[0].state.get("flip"))).toBe("0");
    expect(print(inductionFailures[0].invariant)).not.toBe(print(inductionFailures[0].afterOneStep));
  });

  test("a sound invariant that is too weak for a true claim refutes nothing", async () => {
    const result = await checkOne(
      `${GEOMETRIC} prove wpe(z) >= z + [flip == 0] * (1 - p) with invariant = z;`,
    );
    expect(result.status).toBe("unknown");
    expect(result.reason).toContain("does not give the claim");
  });
});

describe("where nothing is proved", () => {
  test("conditions that no initial state satisfies prove nothing", async () => {
    const result = await checkOne(`${GEOMETRIC} prove ert <= -1 when p >= 1;`);
    expect(result.status).toBe("unknown");
    expect(result.reason).toContain("No initial state");
  });

  test("a sum over every other number gets estimates that cover the true value", async () => {
    const { status, estimates } = await resultOf(
      "var x: nat; while (x > 1) { { x := x - 2; } [1 / x] { skip; } tick(1 / (x + 1)^2); } find ert;",
    );
    expect(status).toBe("unknown");
    for (const { state, mean, margin } of estimates) {
      let value = 0;
      for (let x = Number(print(state.get("x"))); x > 1; x -= 2)
        value += (x - 1) / (x + 1) ** 2 + 1 / (x - 1) ** 2;
      expect(Math.abs(mean - value)).toBeLessThanOrEqual(2 * margin + 1e-9);
    }
    expect(estimates).toHaveLength(3);
  });

  test("the fixed point of an infinite mean is not shown as the answer", async () => {
    const result = await checkOne(
      "var done: bool; var x: nat; while (!done) { { done := 1; } [1/2] { x := 3 * x; } } find wpe(x);",
    );
    expect(result.status).toBe("proved");
    expect(result.result).toBe("x + [done == 0 && x > 0] * infinity");
  });

  test("the parameters for which the value is infinite are named", async () => {
    const result = await checkOne(
      "var p: prob; var x: nat; while (x > 0) { { x := x - 1; } [p] { x := x + 1; } } find ert;",
    );
    expect(result).toMatchObject({
      status: "proved",
      result: "[p > 1/2 && x > 0] * x / (2 * p - 1) + [p <= 1/2 && x > 0] * infinity",
    });
  });

  test("a loop that never ends has the value 0 and no finite running time", async () => {
    const { results } = await check("var x: int; while (true) { x := x + 1; } find wpe(x); find ert;");
    expect(results.map(({ status }) => status)).toEqual(["proved", "proved"]);
    expect(results.map(({ result }) => result)).toEqual(["0", "infinity"]);
  });
});

describe("method = model_tree", () => {
  test.each([
    ["a product leaf", `${GEOMETRIC} find wpe(z)`, "z + [flip == 0] * (1 - p) / p"],
    [
      "a linear leaf with correlated terms",
      "var n, x, y: nat; while (n > 0) { { x := x + 1; } [0.5] { y := y + 1; } n := n - 1; } find wpe(x * y)",
      "x * y + n * (n + 2 * x + 2 * y - 1) / 4",
    ],
    [
      "a split",
      "var fast, done: bool; while (!done) { if (fast) { done ~ bernoulli(1/2); } else { done ~ bernoulli(1/5); } } find ert",
      undefined,
    ],
  ])("%s", async (_, query, closedForm) => {
    const { status, result, features, rounds } = await resultOf(`${query} with method = model_tree;`);
    expect(status).toBe("proved");
    if (closedForm) expect(print(result)).toBe(closedForm);
    expect(features.length).toBeGreaterThan(0);
    expect(rounds.at(-1).loss).toBeLessThan(2);
  });

  test("a wrong tree is retrained on several counterexamples, and a hint supplies the missing term", async () => {
    const query =
      "var n, x: nat; while (n > 0) { { x := x + 2^n; } [1/2] { skip; } n := n - 1; } find wpe(x)";
    const options = "method = model_tree, states = 60, runs = 200, sample_up_to = 8";
    const blind = await resultOf(`${query} with ${options};`);
    expect(blind.status).toBe("unknown");
    expect(blind.rounds.length).toBeGreaterThan(1);
    expect(blind.rounds[0].outcome).toMatch(/^\d+ counterexamples$/);
    const hinted = await checkOne(`${query} with ${options}, features = [2^n];`);
    expect(hinted).toMatchObject({ status: "proved", result: "x + 2^n - 1" });
  });
});
