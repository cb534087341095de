import { createContext } from "../../../server/src/core/context";
import { loopsOf } from "../../../server/src/core/program";
import { directionOf } from "../../../server/src/kernel/check";
import { certify } from "../../../server/src/synthesis/expectations/rules/certify";
import { createSetting } from "../../../server/src/synthesis/expectations/values/setting";
import { checkSafety } from "../../../server/src/synthesis/expectations/safety/check-safety";
import { loopTask, postAndCost } from "../../../server/src/synthesis/expectations/task";
import { expectationProblem } from "../../support/problem";

export async function prepared(text: string) {
  const problem = expectationProblem(text);
  const context = createContext({ seed: 1, timeout: 120 });
  const safety = await checkSafety(problem, context);
  const supports = safety.proof?.supports;
  return {
    problem,
    context,
    safety,
    supports,
    setting: createSetting(problem, safety.proof ?? { supports: new Map() }, context),
  };
}

/** Takes the bound of a `prove` query as the invariant of the first loop. Gives the rule, or else the outcome. */
export async function ruleFor(text: string) {
  const { problem, context, setting } = await prepared(text);
  const { goal, quantity, program } = problem;
  if (goal.kind !== "prove") throw new Error("The query must be a claim.");
  const { post, cost } = postAndCost(quantity);
  const certificate = await certify(
    loopTask(setting, loopsOf(program)[0]!, post, cost),
    goal.bound,
    directionOf(problem),
    context,
  );
  return certificate.kind === "established" ? certificate.proof.rule.name : certificate.kind;
}
