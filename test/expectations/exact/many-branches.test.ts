import { expect, test } from "vitest";
import { checkOne } from "../../support/check";

const chain = (branch) => Array.from({ length: 30 }, (_, index) => branch(index)).join(" else ");

test("a loop that branches on a parameter gains the same in each iteration", async () => {
  const program = `var k, z: nat; var done: bool;
    while (!done) { ${chain((k) => `if (k == ${k}) { z += ${k * k}; }`)} done ~ bernoulli(1/2); }`;
  const result = await checkOne(`${program} prove E(z) == z + [!done && k < 30] * 2 * k^2;`);
  expect(result.status).toBe("proved");
});

test("a state machine from any state is solved by its moments", async () => {
  const program = `var s, z: nat;
    while (s < 30) { ${chain((s) => `if (s == ${s}) { { s := ${s + 1}; } [1/2] { z += ${s}; } }`)} }`;
  const result = await checkOne(`${program} prove E(z) == z + [s < 30] * (435 - s * (s - 1) / 2);`);
  expect(result.status).toBe("proved");
});

test("a loop that branches on its own counter is solved backwards from its end", async () => {
  const program = `var i, z: nat;
    while (i < 30) { ${chain((i) => `if (i == ${i}) { z += ${i} * bernoulli(1/2); }`)} i += 1; }`;
  const result = await checkOne(`${program} prove E(z) == z + [i < 30] * (435 - i * (i - 1) / 2) / 2;`);
  expect(result.status).toBe("proved");
});
