import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { holds, type Valuation } from "../../../server/src/algebra/evaluate";
import { variable, ZERO } from "../../../server/src/algebra/expression";
import * as Q from "../../../server/src/algebra/rational";
import { loopsOf, type Loop } from "../../../server/src/core/program";
import { Random } from "../../../server/src/core/random";
import { viewOf } from "../../../server/src/kernel/loop-view";
import { sideKey, SIDES } from "../../../server/src/program/form/boundedness";
import { polynomialGrowth } from "../../../server/src/program/form/growth";
import { findTermination } from "../../../server/src/synthesis/expectations/termination/termination";
import { stepFrom } from "../../../server/src/program/successors";
import { loopTask } from "../../../server/src/synthesis/expectations/task";
import { condition, DECLARATIONS, loopFree, state } from "./programs";
import { prepared } from "./support";

const program = fc
  .tuple(fc.oneof(fc.constant("true"), condition), condition, loopFree, loopFree)
  .map(
    ([initial, guard, first, second]) =>
      `${DECLARATIONS} assume ${initial}; while (${guard}) { ${first}; ${second} } find wpe(1)`,
  );

const magnitude = (at: Valuation, name: string) => Math.abs(Q.toNumber(at.get(name)!));

/** The states at the loop's head along one random run. */
function runOf(loop: Loop, start: Valuation, most: number, random: Random) {
  const states = [start];
  while (states.length <= most && holds(loop.guard, states.at(-1)!)) {
    const step = stepFrom(loop.body, states.at(-1)!);
    if (!step) break;
    let left = random.next();
    const next = step.successors.find(({ probability }) => (left -= Q.toNumber(probability)) < 0);
    states.push((next ?? step.successors[0]!).state);
  }
  return states;
}

/** Whether a run can reach a small set of states that it never leaves. */
function canBeTrapped(loop: Loop, start: Valuation) {
  const reached = new Map([[[...start.values()].map(Q.toString).join(), start]]);
  for (const at of reached.values()) {
    if (reached.size > 60 || !holds(loop.guard, at)) return false;
    for (const { state } of stepFrom(loop.body, at)!.successors)
      reached.set([...state.values()].map(Q.toString).join(), state);
  }
  return true;
}

describe("on random loops", () => {
  it("supports, bounds, growth and termination witnesses agree with exact runs", async () => {
    const seen = { bounds: 0, growth: 0, witnesses: 0 };
    await fc.assert(
      fc.asyncProperty(program, fc.array(state, { minLength: 3, maxLength: 3 }), async (text, starts) => {
        const { problem, context, setting: solving } = await prepared(text);
        const loop = loopsOf(problem.program)[0]!;
        const task = loopTask({ ...solving, solveLoop: async () => undefined }, loop, ZERO, "none");
        const view = viewOf(task);
        const isBounded = await findTermination(view, "bounded", context);
        const ends = await findTermination(view, "almost-sure", context);
        seen.witnesses += Number(ends !== undefined);
        for (const start of starts.filter((at) => holds(problem.initial, at))) {
          const run = runOf(loop, start, 120, new Random(1));
          const last = run.at(-1)!;
          expect(run.every((at) => holds(task.support, at))).toBe(true);
          if (isBounded) expect(holds(loop.guard, last)).toBe(false);
          if (ends) expect(canBeTrapped(loop, last)).toBe(false);
          for (const name of ["x", "y"]) {
            for (const side of SIDES.filter((side) => view.ranges.afterBody.sides.has(sideKey(name, side)))) {
              seen.bounds++;
              expect(side * Q.toNumber(last.get(name)!)).toBeLessThan(70);
            }
            if (!polynomialGrowth([variable(name)], loop.body, view.throughout)) continue;
            seen.growth++;
            expect(magnitude(last, name)).toBeLessThan(1e7);
          }
        }
      }),
      { numRuns: 25 },
    );
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(2);
  });
});
