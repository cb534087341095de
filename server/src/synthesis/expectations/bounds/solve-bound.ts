/** Answers `bound Q` and `prove Q REL e`, by the cheapest means that settles the query. */
import type { Expression } from "../../../algebra/expression";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { exactAnswer } from "../answers/exact-answer";
import type { Setting } from "../task";
import { createSetting } from "../values/setting";
import { signOfPost, type Query } from "./query";
import { settleClaim } from "./settle-claim";
import { cheapBound, tightestBound } from "./tightest-bound";

export async function solveBound(
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
): Promise<Answer> {
  const query = await queryFor(problem, setting, context);
  return problem.goal.kind === "prove" ? settleClaim(query, problem.goal) : tightestBound(query);
}

export async function queryFor(
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
): Promise<Query> {
  const exactly: Query["exactly"] = (effort) => exactAnswer(problem, setting, context, effort);
  return { problem, setting, context, exactly, nonNegative: await signOfPost(problem, context) };
}

/** For a `find` with no closed form: the bounds that a little work proves on each side. */
export async function boundsAround(
  problem: ExpectationProblem,
  { safety }: Setting,
  context: Context,
): Promise<Pick<Answer, "lower" | "upper">> {
  const quiet = { ...context, offer: () => undefined };
  const boundOn = async (fromBelow: boolean): Promise<Expression | undefined> => {
    const own = { ...problem, goal: { kind: "bound", fromBelow } as const };
    return (await cheapBound(await queryFor(own, createSetting(own, safety, quiet), quiet)))?.result as
      Expression | undefined;
  };
  return { upper: await boundOn(false), lower: await boundOn(true) };
}
