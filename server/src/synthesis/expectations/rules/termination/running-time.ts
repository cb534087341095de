/** The last resort for a termination witness: the engine's own solver bounds the mean number of iterations. */
import { ZERO } from "../../../../algebra/expression";
import { Random } from "../../../../core/random";
import type { Derivation } from "../../proof";
import { compileRun } from "../../simulation/compile-run";
import { toVector } from "../../../../program/states";
import { loopTask } from "../../task";
import type { LoopView } from "../loop-view";
import { samplesOf } from "../establish";

export async function solvedRunningTime(view: LoopView): Promise<Derivation | undefined> {
  const { setting, loop, support } = view;
  if (seemsEndless(view)) return undefined;
  return setting.solveLoop({ ...loopTask(setting, loop, ZERO, "iterations"), support }, "upper");
}

const RUNS_PER_STATE = 100;
const LONGEST_RUN = 200_000;

/** A search for a bound that does not exist is slow, and a very long run from a small state shows that cheaply. */
function seemsEndless({ setting: { variables }, loop, running }: LoopView): boolean {
  const run = compileRun({ variables, program: loop, quantity: { kind: "wpe", post: ZERO } }, new Random(1));
  return samplesOf(running.region).some((state) => {
    const start = toVector(state, variables);
    for (let done = 0, work = 0; done < RUNS_PER_STATE && work < LONGEST_RUN; done++) {
      const { isCut, iterations } = run(start, LONGEST_RUN);
      if (isCut) return true;
      work += iterations;
    }
    return false;
  });
}
