import { compileExpression } from "../algebra/compile";
import type { Context } from "../core/context";
import type { ExpectationProblem } from "../core/problem";
import { compileRun } from "../synthesis/expectations/simulation/compile-run";
import { summarise } from "../synthesis/expectations/simulation/estimate";
import { sampleStates } from "../synthesis/expectations/simulation/sample-states";
import { toVector } from "../program/states";
import { curvesOf } from "./curves";
import type { Subject } from "./exploration";

const ITERATIONS_IN_ALL = 100_000_000;

/** As CSV: sampled initial states, the simulated mean from each, and the answer there. A cut run leaves no mean. */
export function sampledTable(subject: Subject<ExpectationProblem>, { random, deadline }: Context): string {
  const { variables, initial, options } = subject.problem;
  const names = [...variables.keys()];
  const curves = curvesOf(subject);
  const compiled = curves.map(({ value }) => compileExpression(value, names));
  const run = compileRun(subject.problem, random);
  const states = sampleStates(
    { variables, condition: initial, upTo: options.sampleUpTo },
    options.states,
    random,
  );
  const rows = states.map((state) => {
    deadline.check();
    const start = toVector(state, variables);
    const { mean, margin, runs, cutRuns } = summarise(run, start, {
      runs: options.runs,
      iterations: ITERATIONS_IN_ALL / states.length,
    });
    const estimate = cutRuns === 0 ? [mean, margin] : ["", ""];
    return [...start, ...estimate, runs, cutRuns, ...compiled.map((valueAt) => valueAt(start))];
  });
  // A heading with a space in it is no variable's name.
  const header = [
    ...names,
    "simulated mean",
    "95% margin",
    "all runs",
    "cut runs",
    ...curves.map(({ label }) => (label.includes(" ") ? label : `value of ${label}`)),
  ];
  return [header, ...rows].map((row) => `${row.join(",")}\n`).join("");
}
