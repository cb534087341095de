import type { Context } from "../core/context";
import type { ProgramProblem } from "../core/problem";
import { sampleStates } from "../synthesis/expectations/simulation/sample-states";
import { curvesOf } from "./curves";
import type { Subject } from "./exploration";
import { inputsOf } from "./initial-state";
import { measuresOf, simulatorOf, vectorOf } from "./simulator";

const ITERATIONS_IN_ALL = 100_000_000;
const NO_RUNS = { mean: NaN, margin: NaN, runs: 0, cutRuns: 0 };

/** As CSV: sampled initial states, the simulated mean from each, and the answer there. A cut run leaves no mean. */
export function sampledTable(subject: Subject<ProgramProblem>, { random, deadline }: Context): string {
  const { initial, options } = subject.problem;
  const variables = inputsOf(subject.problem);
  const measures = measuresOf(subject.problem);
  const simulator = measures ? simulatorOf(measures, random) : () => NO_RUNS;
  const curves = curvesOf(subject);
  const states = sampleStates(
    { variables, condition: initial, upTo: options.sampleUpTo },
    options.states,
    random,
  );
  const rows = states.map((state) => {
    deadline.check();
    const { mean, margin, runs, cutRuns } = simulator(state, {
      runs: options.runs,
      iterations: ITERATIONS_IN_ALL / states.length,
    });
    const estimate = runs > 0 && cutRuns === 0 ? [mean, margin] : ["", ""];
    return [
      ...vectorOf(state, variables),
      ...estimate,
      runs,
      cutRuns,
      ...curves.map(({ heightAt }) => heightAt(state)),
    ];
  });
  // A heading with a space in it is no variable's name.
  const header = [
    ...variables.keys(),
    "simulated mean",
    "95% margin",
    "all runs",
    "cut runs",
    ...curves.map(({ label }) => (label.includes(" ") ? label : `value of ${label}`)),
  ];
  return [header, ...rows].map((row) => `${row.join(",")}\n`).join("");
}
