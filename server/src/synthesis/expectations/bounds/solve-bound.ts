/** Answers `bound Q` and `prove Q REL e`, by the cheapest means that settles the query. */
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import type { Setting } from "../task";
import { signOfPost, type Query } from "./query";
import { settleClaim } from "./settle-claim";
import { tightestBound } from "./tightest-bound";

export async function solveBound(
  problem: ExpectationProblem,
  setting: Setting,
  exactly: Query["exactly"],
  context: Context,
): Promise<Answer> {
  const query = { problem, setting, context, exactly, nonNegative: await signOfPost(problem, context) };
  return problem.goal.kind === "prove" ? settleClaim(query, problem.goal) : tightestBound(query);
}
