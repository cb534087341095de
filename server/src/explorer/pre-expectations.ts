import type { Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { readable } from "../algebra/readable";
import type { ExpectationProblem } from "../core/problem";
import { loopsOf, type Site } from "../core/program";
import { preExpectation } from "../expectations/calculus/pre-expectation";
import type { Setting } from "../expectations/task";
import type { Subject } from "./exploration";

/** As source text: the pre-expectation of the invariant before each statement of its loop's body. */
export async function preExpectations({ problem, answer }: Subject<ExpectationProblem>): Promise<Map<Site, string>> {
  const { variables, program, quantity } = problem;
  const [loop] = loopsOf(program);
  const found = new Map<Site, string>();
  if (!loop || !answer.invariant) return found;
  const probabilities = new Set([...variables.keys()].filter((name) => variables.get(name) === "prob"));
  const listener = (site: Site, value: Expression): void => void found.set(site, print(readable(value, probabilities)));
  const setting: Setting = { variables, supports: new Map(), solveLoop: async () => undefined };
  await preExpectation(loop.body, answer.invariant, { setting, cost: quantity.kind === "ert" ? quantity.counts : "none", listener });
  return found;
}
