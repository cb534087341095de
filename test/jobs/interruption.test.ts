import { expect, test } from "vitest";
import { createContext } from "../../server/src/core/context";
import { enforceLimit } from "../../server/src/core/limits";
import { interruptionOf } from "../../server/src/jobs/interruption";

test.each([
  ["time", () => createContext({ seed: 1, timeout: 0 }).deadline.check()],
  ["limit", () => enforceLimit("samples", Infinity)],
  ["memory", () => "x".repeat(2 ** 30)],
  ["memory", () => 2n ** 2_000_000_000n],
  ["crash", () => undefined.field],
])("tells the cause %s from the error", (cause, fail) => {
  expect.assertions(1);
  try {
    fail();
  } catch (error) {
    expect(interruptionOf(error, { seed: 1, timeout: 1 }).cause).toBe(cause);
  }
});
