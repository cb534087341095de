import { describe, expect, it } from "vitest";
import { print } from "../../../server/src/algebra/print";
import { findIntegrability } from "../../../server/src/synthesis/expectations/rules/integrability";
import { prepared } from "./support";

const DECLARED = "var x, y, i, n: nat; var k: int; var r, u: real; var b: bool; var p: prob;";

async function safetyOf(program: string, post = "1") {
  return (await prepared(`${DECLARED} ${program}; find wpe(${post})`)).safety;
}

describe("safety", () => {
  it.each([
    "while (x > 0) { x := x - 1 }",
    "if (x != 0 && 1 / x < 1) { r := 1 / x }",
    "while (x > 0) { { x := x - 1 } [x / (x + y)] { skip } }",
    "{ x := x - 1 } [min(x, 1) / 2] { skip }",
    "x ~ {x - 1: [x > 0] / 2, x: 1 - [x > 0] / 2}",
    "p ~ uniform(0, 1); u ~ exponential(p); r := 1 / u",
    "x ~ uniform_int(1, n + 1); x := x - 1; b := 1 - b",
    "while (x > 0) { x := x - 1 }; r := 1 / (1 - x)",
    "i := 0; x := n; while (i < n) { i := i + 1; x := x - 1 }",
    "i := 0; x := 2 * n; while (i < n) { i := i + 1; { x := x - 2 } [p] { skip } }",
    "x ~ uniform_int(1, n + 1); y := x; while (y == x) { y ~ uniform_int(1, n + 1) }; x := 2 * n + 2 - x - y",
    "x := 1; while (b) { b ~ bernoulli(p); n := n + 1; x := 2 * x % 7; r := 1 / (x - 3) }",
    "assume 1 <= x && x <= 2; while (b) { b ~ bernoulli(p); x := 2 * x % 7; r := 1 / (x - 3) }",
    "x := 10; while (x > 0) { x := x - 2 }",
    "r := 5; while (b) { b ~ bernoulli(p); u := 1 / r; r := r / 2 + 1 }",
    "assume y > 0; while (n > 0) { n := n - 1; i := 0; while (i < 3) { i := i + 1; r := 1 / y } }",
    Array.from({ length: 30 }, (_, index) => `if (k == ${index}) { x := x + 1 }`).join("; ") +
      "; x := x + 1; x := x - 1",
  ])("holds of %s", async (program) => {
    expect(await safetyOf(program)).toMatchObject({ kind: "safe" });
  });

  it.each([
    ["x := x - 1", "leaves-type", { x: "0" }],
    ["x := x / 2", "leaves-type", {}],
    ["b := b + 1", "leaves-type", { b: "1" }],
    ["p := 2 * p", "leaves-type", {}],
    ["k ~ exponential(1)", "leaves-type", {}],
    ["x ~ uniform_int(-1, 1)", "leaves-type", {}],
    ["r := 1 / (x - 1000003)", "undefined-value", { x: "1000003" }],
    ["while (1 / x > 1) { skip }", "undefined-value", { x: "0" }],
    ["r := log(r)", "undefined-value", {}],
    ["x ~ uniform_int(0, 1000000); r := 1 / (x - 777)", "undefined-value", {}],
    ["assume x == 900; while (b) { x := x - 1 }", "leaves-type", { x: "900", b: "1" }],
    [
      "assume 1 <= x && x <= 3; while (b) { x := 2 * x % 7; r := 1 / (x - 5) }",
      "undefined-value",
      { x: "3" },
    ],
    ["x := 1; while (b) { if (n == 3) { x := 3 }; x := 2 * x % 7; r := 1 / (x - 6) }", "undefined-value", {}],
    ["tick(k)", "negative-cost", {}],
    ["{ skip } [x / 100] { skip }", "bad-probability", {}],
    ["x ~ {0: p, 1: p}", "bad-probability", {}],
    ["x ~ uniform_int(1, n)", "bad-probability", { n: "0" }],
    ["u ~ normal(0, r)", "bad-probability", {}],
    ["u ~ exponential(x)", "bad-probability", { x: "0" }],
  ])("fails for %s", async (program, code, values) => {
    const safety = await safetyOf(program);
    if (safety.kind !== "faulty") return expect.fail(safety.kind);
    const [fault] = safety.faults;
    expect(fault!.code).toBe(code);
    expect(Object.fromEntries([...fault!.state].map(([name, value]) => [name, print(value)]))).toMatchObject(
      values,
    );
  });

  it("is in doubt where a fault is too far away to find", async () => {
    expect(await safetyOf("x := 1000000000; while (true) { x := x - 1 }")).toMatchObject({ kind: "unknown" });
  });

  it("needs the post to have a value at the end", async () => {
    expect(await safetyOf("while (x > 0) { x := x - 1 }", "1 / x")).toMatchObject({ kind: "unknown" });
    expect(await safetyOf("while (x < 1) { x := x + 1 }", "1 / x")).toMatchObject({ kind: "safe" });
  });
});

describe("supports", () => {
  it.each([
    ["assume x <= 5; while (x < 10) { x := x + 1 }", ["x <= 10"]],
    ["assume x <= 5; while (x < 10) { x := x + 2 }", ["true"]],
    ["assume y == 3; x := 1; while (b) { x := x + y }", ["x >= 1 && y == 3"]],
    ["assume y == 3; y := x; x := x + 1; while (b) { skip }", ["x == y + 1"]],
    ["{ x := 1 } [p] { x := 0 }; while (b) { skip }", ["x <= 1"]],
    ["assume y > 0; while (b) { while (x > 0) { x := x - 1 }; y := 0 }", ["true", "b == 1"]],
    ["while (n > 0) { while (x > 0) { x := x - 1 }; n := n - 1 }", ["true", "n > 0"]],
  ])("of %s", async (program, expected) => {
    const { supports } = await prepared(`${DECLARED} ${program}; find wpe(1)`);
    expect([...supports.values()].map(print)).toEqual(expected);
  });
});

describe("a signed post", () => {
  async function isIntegrable(program: string) {
    const { problem, setting, context } = await prepared(`${DECLARED} ${program}; find wpe(r)`);
    return (await findIntegrability(problem, setting, context)) !== undefined;
  }

  it.each([
    "u ~ normal(0, 1); r := r * u",
    "while (n > 0) { n := n - 1; r ~ normal(r, 1) }",
    "while (n > 0) { n := n - 1; r := r + 1 }; r ~ {r: 1/2, -r: 1/2}",
  ])("is integrable after %s", async (program) => {
    expect(await isIntegrable(program)).toBe(true);
  });

  it.each([
    "u ~ uniform(0, 1); r ~ {1 / u: 1/2, -1 / u: 1/2}",
    "while (b) { b ~ bernoulli(1/2); r := 3 * r }; r ~ {r: 1/2, -r: 1/2}",
  ])("is not taken as integrable after %s, though its mean cancels", async (program) => {
    expect(await isIntegrable(program)).toBe(false);
  });
});
