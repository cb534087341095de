/** A support that lists the few control states of a loop, for programs whose other variables stay symbolic. */
import { all, any, compare, conjunctsOf, type Condition } from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import { number, variable } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { variablesOf } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import { changedBy, loopsOf } from "../../../core/program";
import { isIntegerType } from "../../../core/variables";
import { compileRun } from "../simulation/compile-run";
import { sampleStates } from "../simulation/sample-states";
import { decidingVariables } from "../slice";
import { toVector } from "../../../program/states";
import type { SafetyProof } from "../../../kernel/safety";
import { houdini } from "./houdini";

/** For a program with one loop. Simulated runs suggest the list, and it is then proved like any other fact. */
export async function listedSupport(
  problem: ExpectationProblem,
  known: SafetyProof,
  context: Context,
): Promise<SafetyProof | undefined> {
  const [loop, ...others] = loopsOf(problem.program);
  if (!loop || others.length > 0) return undefined;
  const { variables } = problem;
  const changed = changedBy(loop);
  const deciding = decidingVariables(loop);
  const names = [...deciding].filter((name) => changed.has(name) && isIntegerType(variables.get(name)!));
  const rows = rowsSeen(problem, names, context);
  if (!rows || [...variablesOf(...rows)].every((name) => variables.get(name) === "bool")) return undefined;
  const facts = [
    ...conjunctsOf(known.supports.get(loop.site) ?? all([])),
    any([complement(loop.guard), ...rows]),
  ];
  const supports = await houdini(problem, new Map([[loop.site, facts]]), context);
  const isStronger = print(supports.get(loop.site)!).length > print(all(facts.slice(0, -1))).length;
  return isStronger ? { ...known, supports } : undefined;
}

const MOST_ROWS = 40;
const STATES = 40;
const RUNS = 50;
const ITERATIONS_PER_RUN = 200;

/** The valuations of the names with which simulated iterations start, if they are few. */
function rowsSeen(
  problem: ExpectationProblem,
  names: readonly string[],
  { random }: Context,
): Condition[] | undefined {
  const { variables, initial, options } = problem;
  const slots = names.map((name) => [...variables.keys()].indexOf(name));
  const seen = new Map<string, number[]>();
  const run = compileRun(problem, random, (state) => {
    const values = slots.map((slot) => state[slot]!);
    seen.set(values.join(), values);
  });
  for (const state of sampleStates(
    { variables, condition: initial, upTo: 10 * options.sampleUpTo },
    STATES,
    random,
  )) {
    for (let count = 0; count < RUNS; count++) {
      run(toVector(state, variables), ITERATIONS_PER_RUN);
      if (seen.size > MOST_ROWS) return undefined;
    }
  }
  if (![...seen.values()].flat().every(Number.isSafeInteger)) return undefined;
  return [...seen.values()].map((values) =>
    all(names.map((name, at) => compare(variable(name), "==", number(values[at]!)))),
  );
}
