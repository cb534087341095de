import { expect, test } from "vitest";
import { createContext } from "../../../server/src/core/context";
import { loopsOf } from "../../../server/src/core/program";
import { inductionIterate } from "../../../server/src/synthesis/expectations/bounds/k-induction";
import { checkInduction } from "../../../server/src/synthesis/expectations/rules/induction";
import { createSetting } from "../../../server/src/synthesis/expectations/values/setting";
import { loopTask } from "../../../server/src/synthesis/expectations/task";
import { analyse } from "../../../server/src/language/semantics/analyse";

/** For k from 1 to 3, whether the claim about a geometric loop is k-inductive. */
async function inductive(relation, claim) {
  const text = `var c: bool; var x: nat; while (c) { { c := 0; } [1/2] { x := x + 1; } } prove wpe(x) ${relation} ${claim};`;
  const { problem } = analyse(text, "prob").queries[0];
  const context = createContext(problem.options);
  const task = loopTask(
    createSetting(problem, { supports: new Map() }, context),
    loopsOf(problem.program)[0],
    problem.quantity.post,
    "none",
  );
  const side = relation === "<=" ? "upper" : "lower";
  const outcomes = [];
  for (const k of [1, 2, 3]) {
    const invariant = await inductionIterate(task, problem.goal.bound, side, k);
    outcomes.push((await checkInduction(task, invariant, side, context)).kind === "inductive");
  }
  return outcomes;
}

test("a true claim that is not inductive may be so after more steps", async () => {
  expect(await inductive("<=", "x + 1 + 2 * [x == 3]")).toEqual([false, true, true]);
  expect(await inductive(">=", "[x != 3] * (x + 1/2)")).toEqual([false, true, true]);
});

test("a false claim is never k-inductive", async () => {
  expect(await inductive("<=", "x + 0.99")).toEqual([false, false, false]);
});
