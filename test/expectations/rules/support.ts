import { createContext } from "../../../server/src/core/context";
import type { ExpectationProblem } from "../../../server/src/core/problem";
import { loopsOf } from "../../../server/src/core/program";
import { ZERO } from "../../../server/src/algebra/expression";
import { certify } from "../../../server/src/expectations/rules/certify";
import { createSetting } from "../../../server/src/expectations/setting";
import { supportsOf } from "../../../server/src/expectations/supports/supports";
import { loopTask } from "../../../server/src/expectations/task";
import { analyse } from "../../../server/src/semantics/analyse";

export function problemOf(text: string) {
  const { queries, diagnostics } = analyse(text, "prob");
  const problem = queries[0]?.problem;
  if (!problem) throw new Error(JSON.stringify(diagnostics));
  return problem as ExpectationProblem;
}

export async function prepared(text: string) {
  const problem = problemOf(text);
  const context = createContext({ seed: 1, timeout: 120 });
  const { supports } = await supportsOf(problem, context);
  return { problem, context, supports, setting: createSetting(problem, supports, context) };
}

/** Takes the bound of a `prove` query as the invariant of the first loop. Gives the rule, or else the outcome. */
export async function ruleFor(text: string) {
  const { problem, context, setting } = await prepared(text);
  const { goal, quantity, program } = problem;
  if (goal.kind !== "prove") throw new Error("The query must be a claim.");
  const [post, cost] = quantity.kind === "wpe" ? [quantity.post, "none" as const] : [ZERO, quantity.counts];
  const direction = ({ "==": "exact", "<=": "upper", ">=": "lower" } as const)[goal.relation];
  const certificate = await certify(
    loopTask(setting, loopsOf(program)[0]!, post, cost),
    goal.bound,
    direction,
    context,
  );
  return certificate.kind === "proved" ? certificate.rule : certificate.kind;
}
