/** Fixed points that are not the least, for each way in which a run can stop. No rule may take one for the value. */
import { expect, test } from "vitest";
import { ruleFor } from "./support";

const STOPS = ["b := 1", "assert(false)", "observe(false)", "while (true) skip", "b := 1 [] assert(false)"];

/** A body, and a quantity whose mean over the runs that go on stays the same. */
const MARTINGALES = [
  ["STOP [1/2] k := 2 * k", "k"],
  ["STOP [1 / (k + 2)] k += 1", "k + 1"],
  ["STOP [2 / (k + 3)] k += 1", "(k + 1) * (k + 2)"],
  ["STOP [1 / (k + 2)^2] k += 1", "(k + 1) / (k + 2)"],
  ["if (k == 0) STOP else { k += 1 [1/2] k -= 1 }", "k"],
  ["if (k == 0) STOP else { k += 1 [1/3] k -= 1 }", "2^k - 1"],
];

test.each(
  MARTINGALES.flatMap(([body, mean]) => STOPS.map((stop) => [body.replace("STOP", `{ ${stop} }`), mean])),
)("%s does not give %s", async (body, mean) => {
  const text = `var b: bool; var k: nat; while (b == 0) { ${body} } prove wpe(1) >= [b == 0] * (${mean})`;
  expect(await ruleFor(text)).toBe("inductive");
});
