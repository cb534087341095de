/** The few initial states from which a chain can start. */
import type { Valuation } from "../../../algebra/evaluate";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import { coverage } from "../../../kernel/chains/values";
import { discharge } from "../../../kernel/verification-condition";
import { stateKey } from "../../../program/states";
import { sampleStates, spaceAround } from "../simulation/sample-states";

/** The values that the named variables can have at the start: found by sampling, and proved to be all. */
export async function startsOf(
  problem: ExpectationProblem,
  names: readonly string[],
  context: Context,
): Promise<Valuation[] | undefined> {
  if (names.length === 0) return [new Map()];
  const space = spaceAround(names, problem.variables, problem.initial, 10 * MOST_STARTS);
  const found = new Map<string, Valuation>();
  for (let size = -1; size < found.size;) {
    size = found.size;
    for (const drawn of sampleStates(space, 2 * MOST_STARTS, context.random)) {
      const state = new Map(names.map((name) => [name, drawn.get(name)!]));
      found.set(stateKey(state), state);
    }
    if (found.size === 0 || found.size > MOST_STARTS) return undefined;
  }
  const starts = [...found]
    .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
    .map(([, state]) => state);
  return (await discharge(coverage(problem, starts), context, "quick")).kind === "discharged"
    ? starts
    : undefined;
}

const MOST_STARTS = 24;
