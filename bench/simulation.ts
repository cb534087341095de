import type { ExpectationProblem } from "../server/src/core/problem";
import { Random } from "../server/src/core/random";
import { compileRun } from "../server/src/synthesis/expectations/simulation/compile-run";
import { summarise } from "../server/src/synthesis/expectations/simulation/estimate";
import { sampleStates } from "../server/src/synthesis/expectations/simulation/sample-states";
import { toVector } from "../server/src/program/states";
import { analyse } from "../server/src/language/semantics/analyse";
import { medianTime } from "./timing";
import { example } from "./workloads";

/** Milliseconds to compile Geo0, sample its initial states and average the runs from each, in this process. */
export function measureSimulation(states: number, runs: number): Promise<number> {
  const { queries } = analyse(example("loops/geometric.prob", "find wpe(z);"), "prob");
  const problem = queries[0]!.problem as ExpectationProblem;
  const { variables, initial, options } = problem;
  return medianTime(15, (seed) => {
    const random = new Random(seed);
    const run = compileRun(problem, random);
    const starts = sampleStates({ variables, condition: initial, upTo: options.sampleUpTo }, states, random);
    return starts.map((state) => summarise(run, toVector(state, variables), { runs }));
  });
}
