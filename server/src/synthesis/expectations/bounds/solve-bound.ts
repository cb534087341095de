/** Answers `bound Q` and `prove Q REL e`, by the cheapest means that settles the query. */
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { exactAnswer } from "../answers/exact-answer";
import type { Setting } from "../task";
import { signOfPost, type Query } from "./query";
import { settleClaim } from "./settle-claim";
import { tightestBound } from "./tightest-bound";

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
