/** Each feature on an input of the usual size, and on one about ten times as large. */
import { readFileSync } from "node:fs";
import type { Language } from "../server/src/language/syntax/source";
import { scaledWorkloads, times } from "./models";

export interface Workload {
  readonly feature: string;
  readonly input: string;
  readonly language: Language;
  readonly text: string;
}

export function workloads(): Workload[] {
  const scenario = (epsilon: number, beta: number, degree: number): string =>
    `interpolate phi, psi with method = scenario, degree = ${degree}, epsilon = ${epsilon}, beta = ${beta};`;
  const pint = (feature: string, input: string, text: string): Workload => ({
    feature,
    input,
    language: "pint",
    text,
  });
  const prob = (feature: string, input: string, text: string): Workload => ({
    feature,
    input,
    language: "prob",
    text,
  });
  const parabolas = (query: string): string => example("interpolants/parabolas.pint", query);
  const geometric = (query: string): string => example("loops/geometric.prob", query);
  return [
    pint("scenario", "Example 1", parabolas(scenario(0.01, 0.01, 2))),
    pint("scenario", "Example 1, 10x the samples", parabolas(scenario(0.001, 0.01, 2))),
    pint("scenario", "Example 2", example("interpolants/sine.pint", scenario(0.001, 0.001, 2))),
    pint("scenario", "Example 3", example("interpolants/hundred-dimensions.pint", scenario(0.01, 1e-12, 1))),
    pint("interpolate", "Example 1", parabolas("interpolate phi, psi;")),
    pint("interpolate", "Example 2", example("interpolants/sine.pint", "interpolate phi, psi;")),
    ...[10, 100].map((size) =>
      pint("interpolate", `ball and half-space, ${size} dimensions`, ballAndHalfSpace(size)),
    ),
    prob("find", "Geo0", geometric("find wpe(z);")),
    ...[2, 20].map((size) => prob("find", `${size} coin flips in the body`, coinFlips(size))),
    ...[4, 40].map((size) => prob("find", `${size} counters`, counters(size))),
    ...[10, 100].map((size) => prob("find", `${size} queries in a file`, geometric(manyQueries(size)))),
    ...[500, 5000].map((states) =>
      prob(
        "model_tree",
        `Geo0, ${states} states`,
        geometric(`find wpe(z) with method = model_tree, states = ${states};`),
      ),
    ),
    ...[500, 5000].map((states) =>
      prob(
        "soft_tree",
        `Geo0, ${states} states`,
        geometric(`${LOWER_BOUND} with method = soft_tree, states = ${states};`),
      ),
    ),
    prob("prove", "Geo0, lower bound", geometric(`${LOWER_BOUND};`)),
    ...[8e6, 8e9].map((size) =>
      prob("prove", `retransmission, ${size.toExponential()} packets`, retransmission(size)),
    ),
    ...scaledWorkloads(),
  ];
}

/** A bundled example with another query in place of its own. */
export function example(file: string, query: string): string {
  const text = readFileSync(`examples/${file}`, "utf8");
  return text.slice(0, text.search(/^(interpolate|find|prove)/m)) + query;
}

const LOWER_BOUND = "prove wpe(z) >= z + [flip == 0] * (1 - p)";

function ballAndHalfSpace(dimensions: number): string {
  return `var x[1..${dimensions}]: real;
    interpolate sum(i in 1..${dimensions}, x[i]^2) <= 1, sum(i in 1..${dimensions}, x[i]) >= ${dimensions};`;
}

function coinFlips(count: number): string {
  const flips = times(count, (index) => `{ z := z + ${index}; } [1/${index + 1}] { skip; }`);
  return `var n, z: nat; while (n > 0) { ${flips.join("\n")} n := n - 1; } find wpe(z^2);`;
}

function counters(count: number): string {
  const names = times(count, (index) => `c${index}`);
  const steps = names.map((name, index) => `{ ${name} := ${name} + 1; } [1/${index + 2}] { skip; }`);
  return `var p: prob; var done: bool; var ${names.join(", ")}: nat;
    while (!done) { ${steps.join("\n")} done ~ bernoulli(p); } find wpe(${names.join(" + ")});`;
}

function manyQueries(count: number): string {
  return times(count, (index) => `find wpe(z^2 + ${index} * z);`).join("\n");
}

function retransmission(packets: number): string {
  return `var sent: nat in [0, ${packets}]; var failed: nat in [0, 8];
    while (failed < 8 && sent < ${packets}) { { failed := 0; sent := sent + 1; } [0.99] { failed := failed + 1; } }
    prove wpe([failed == 8]) <= ${packets} * 2e-16 when sent == 0 && failed == 0;`;
}
