/** The last resort for a termination witness: the engine's own solver bounds the mean number of iterations. */
import { ZERO } from "../../../algebra/expression";
import { namesIn } from "../../../algebra/queries";
import { Random } from "../../../core/random";
import type { LoopProof } from "../../../kernel/loop-proof";
import { atWorst, viewOf, type LoopView } from "../../../kernel/loop-view";
import { meanChange } from "../../../kernel/steps";
import { suffices, type Strength, type Termination } from "../../../kernel/termination/termination";
import { toVector } from "../../../program/states";
import { sampledLimit } from "../rules/constants";
import { samplesOf } from "../rules/establish";
import { compileRun } from "../simulation/compile-run";
import type { LoopTask } from "../task";

export async function solvedRunningTime(task: LoopTask): Promise<LoopProof | undefined> {
  if (seemsEndless(viewOf(task))) return undefined;
  return (
    await task.setting.solveLoop(
      { ...task, setting: atWorst(task.setting, task.loop), post: ZERO, cost: "iterations" },
      "upper",
    )
  )?.proof;
}

export function* timeWitnesses(time: LoopProof, needed: Strength, view: LoopView): Generator<Termination> {
  if (suffices({ kind: "running-time" }, needed)) return yield { kind: "running-time", time };
  yield { kind: "running-time-tail", time };
  yield { kind: "running-time-tail", time, steps: "by form" };
  const step = meanChange(view, time.invariant, "absolute");
  if (step) yield { kind: "running-time-tail", time, steps: sampledLimit(step, view.running) };
}

const RUNS_PER_STATE = 100;
const LONGEST_RUN = 200_000;

/** A search for a bound that does not exist is slow, and a very long run from a small state shows that cheaply. */
export function seemsEndless(
  { setting: { variables }, loop, running }: LoopView,
  longest = LONGEST_RUN,
): boolean {
  const run = compileRun({ variables, program: loop, quantity: { kind: "wpe", post: ZERO } }, new Random(1));
  const deciding = [...namesIn(loop.guard)].map((name) => [...variables.keys()].indexOf(name));
  return samplesOf(running).some((state) => {
    const start = toVector(state, variables);
    for (let done = 0, work = 0; done < RUNS_PER_STATE && work < longest; done++) {
      const { isCut, iterations, state: last } = run(start, longest);
      if (isCut || deciding.some((slot) => !Number.isFinite(last[slot]))) return true;
      work += iterations;
    }
    return false;
  });
}
