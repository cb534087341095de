import { expect, test } from "vitest";
import { checkOne } from "../support/check";

const GEOMETRIC = "var p: prob; var done: bool; var z: nat; while (!done) { done := 1 [p] z := z + 1 }";
const ask = (program, claim) => checkOne(`${program} prove ${claim} with method = soft_tree;`);

test("proves a claim that is inductive once the post is added", async () => {
  expect(await ask(GEOMETRIC, "wpe(z) >= [!done] * (1 - p)")).toMatchObject({ status: "proved" });
});

test("strengthens a claim about one state, through the statements before the loop", async () => {
  const program = "var n, z: nat; n := 10; z := 0; while (n > 0) { z := z + 1 [1/2] skip; n := n - 1 }";
  expect(await ask(program, "wpe(z) >= 5")).toMatchObject({ status: "proved", result: "5" });
});

test("splits the states where no single leaf will do", async () => {
  const program = `var done: bool; var z, k: nat;
    k ~ uniform_int(0, 9); done := 0; z := 0;
    while (!done) { if (k > 4) { z := z + 1 } else { skip }; done := 1 [1/4] skip }`;
  const result = await ask(program, "wpe(z) >= 2");
  expect(result.status).toBe("proved");
  expect(result.invariant).toMatch(/k (>|<=) 4/);
});

test("bounds a running time from sampled successors", async () => {
  const program = "var n: nat; var x: real; while (n > 0) { x ~ uniform(0, 1); n := n - 1 }";
  expect(await ask(program, "ert >= n / 2")).toMatchObject({ status: "proved" });
});

test("a sub-invariant of a fair walk proves nothing", async () => {
  const walk = "var x: nat; while (x > 0) { x := x + 1 [1/2] x := x - 1 }";
  expect(await ask(walk, "wpe(x) >= x")).toMatchObject({ status: "inductive" });
});

test("says which queries it is for", async () => {
  const { status, reason } = await ask(GEOMETRIC, "wpe(z) <= z + 1 / p");
  expect([status, reason]).toEqual(["unknown", expect.stringContaining("only lower bounds")]);
});
