import { expect, test } from "vitest";
import { check, checkOne } from "../support/check";

test.each([
  [
    "cubes by differences",
    `var a: nat; var n: nat := 0; var x: nat := 0; var y: nat := 1; var z: nat := 6;
     while (n < a) { n += 1; x += y; y += z; z += 6; } assert(x == a^3);`,
  ],
  [
    "division by subtraction",
    `var x, y: nat; assume y >= 1; var q: nat := 0; var r: int := x;
     while (r >= y) { r -= y; q += 1; } assert(x == q * y + r && 0 <= r && r < y);`,
  ],
  ["a power of the limit", "var n: nat; var r: nat := 1; for (i in 1..n) { r *= 2; } assert(r == 2^n);"],
  [
    "a filter under any input",
    "var y: real := 0; var u: real := 0; while (true) { u := choose(-1, 1); y := 0.9 * y + u; assert(abs(y) <= 11); }",
  ],
  [
    "a sum that only a list of values shows",
    "var x: int := 0; var y: int := 50; while (x < 100) { x += 1; if (x > 50) { y += 1; } } assert(y == 100);",
  ],
  [
    "a line whose error term the tests confine",
    `var dx, dy: nat; assume 1 <= dx && dy <= dx; var y: nat := 0; var err: int := 2 * dy - dx;
     for (x in 1..dx) { if (err >= 0) { y += 1; err -= 2 * dx; } err += 2 * dy; } assert(y == dy);`,
  ],
  [
    "a total within a multiple of its counter",
    "var n: nat in [0, 20000]; var t: nat := 0; for (i in 1..n) { t += uniform_int(1, 3); assert(t <= 60000); }",
  ],
  [
    "a filter of second order",
    `var x: real := 0; var y: real := 0; var u: real := 0;
     while (true) { u := choose(-1, 1); x, y := x - y / 2 + u, x; assert(x <= 20); }`,
  ],
  [
    "a lock with unbounded tickets",
    `var next: nat := 0; var served: nat := 0; var pc[1..2]: nat := 0; var own[1..2]: nat := 0; var i: nat := 1;
     while (true) {
       i := choose(1, 2);
       if (pc[i] == 0) { own[i] := next; next += 1; pc[i] := 1; }
       else if (pc[i] == 1) { if (own[i] == served) { pc[i] := 2; } }
       else { served += 1; pc[i] := 0; }
       assert(pc[1] + pc[2] < 4);
     }`,
  ],
  [
    "a walk that keeps its parity",
    `var x: int := 0; var y: int := 0;
     while (true) { { x += 1; } [] { x -= 1; } { y += 1; } [] { y -= 1; } assert(x != 1 || y != 0); }`,
  ],
  [
    "a product from the top",
    "var n: nat; var f: nat := 1; var k: nat := n; while (k > 0) { f *= k; k -= 1; } assert(f == factorial(n));",
  ],
  [
    "a bound that needs what is still to come",
    "var n: nat; assume n >= 1; var m: nat := n; var b: nat := 0; while (m > 1) { m := floor(m / 2); b += 1; } assert(2^b <= n);",
  ],
  [
    "one orbit on an ellipse",
    "var x: real := 1; var v: real := 0; while (true) { v -= x / 10; x += v / 10; assert(x <= 1.1); }",
  ],
  [
    "casting out nines",
    `var n: nat; var m: nat := n; var s: nat := 0;
     while (m > 0) { s += m % 10; m := floor(m / 10); } assert((n - s) % 9 == 0);`,
  ],
])("%s is safe", async (_, text) => {
  expect(await checkOne(`${text} prove safe;`)).toMatchObject({
    status: "proved",
    rule: "inductive-assertions",
  });
});

test("a refutation shows the failing run, without the variables that lowering adds", async () => {
  const { status, witness, trace } = await checkOne(`var n: nat;
    var total: nat := 0;
    for (i in 1..n) { total += i; if (total > 99) { break; } }
    assert(total != 6);
    prove safe;`);
  expect({ status, witness }).toEqual({ status: "refuted", witness: { n: "3" } });
  expect(trace.at(-1)).toMatchObject({ line: 4, state: { n: "3", total: "6" } });
  expect(Object.keys(trace.at(-1).state).sort()).toEqual(["i", "n", "total"]);
});

test.each([
  ["r ~ normal(0, 1); assert(r < 30);", "refuted"],
  ["r ~ uniform(0, 1); assert(r != 503 / 1009);", "unknown"],
])("a continuous draw refutes only with positive probability: %s", async (text, status) => {
  expect((await checkOne(`var r: real; ${text} prove safe;`)).status).toBe(status);
});

test("a fault comes with the run that reaches it", async () => {
  const { answers } = await check("var x: nat; x := 2; while (true) { x := x - 1; } find ert;");
  const values = answers[0].result.faults[0].trace
    .slice(1)
    .map(({ state }) => Number(state.get("x").value.numerator));
  expect(values).toEqual([2, 2, 1, 1, 0, 0]);
});

test("a probability that is out of range only in unreachable states raises no alarm", async () => {
  const result = await checkOne(`var days: nat; assume days >= 1; var i: nat := 0; var clash: bool := false;
    while (!clash) { clash := bernoulli(i / days); i += 1; } prove E(i) <= days + 1;`);
  expect(result.status).toBe("proved");
});

test("a queue that stops at 0 has a bound on its chance to spill", async () => {
  const program =
    "var q: nat := 0; for (t in 1..200) { { q += 1; } [0.3] { q := max(q - 1, 0); } assert(q <= 20); }";
  expect((await checkOne(`${program} bound Pr(fails);`)).status).toBe("proved");
});

test("a loop that only a failure ends gets a bound below 1", async () => {
  const program = "var x: int := 20; while (true) { x += 2 - 3 * bernoulli(1/2); assert(x >= 0); }";
  expect((await checkOne(`${program} bound Pr(fails);`)).result).toBe("(sqrt(5) / 2 - 1/2)^21");
});

test("a deadline for a walk with continuous steps gets an exponential bound", async () => {
  const { status, result } = await checkOne(`var x: real := 0; var t: nat := 0;
    while (x < 100) { x += uniform(-1, 3); t += 1; assert(t <= 200); } bound Pr(fails);`);
  expect(status).toBe("proved");
  expect(Number(result)).toBeLessThan(1e-8);
});

test("Hoeffding's bound holds for every number of draws", async () => {
  const program =
    "var n: nat; var s: real := 0; for (i in 1..n) { s += uniform(-1, 1); } assert(s <= n / 2);";
  expect((await checkOne(`${program} prove Pr(fails) <= exp(-n / 8);`)).status).toBe("proved");
});

test("a claim about a binomial tail is proved by a bound, though the exact sum is known", async () => {
  const program =
    "var n: nat; var h: nat := 0; for (i in 1..n) { h += bernoulli(1/2); } assert(4 * h <= 3 * n);";
  expect((await checkOne(`${program} prove Pr(fails) <= exp(-n / 8);`)).status).toBe("proved");
});
