import type { Context } from "../../core/context";
import type { FormulaProblem } from "../../core/formula-problem";
import type { Answer } from "../../core/result";
import { emptyAnswer } from "../interpolants/slips";
import { solveBound } from "./bound";
import { solveTree } from "./tree";
import { solveValidity } from "./validity";

export async function solveFormula(problem: FormulaProblem, context: Context): Promise<Answer> {
  const { goal, reportsSlips } = problem;
  const formulas = goal.kind === "tree" ? goal.nodes.map(({ formula }) => formula) : [goal.set];
  for (const formula of reportsSlips ? formulas : []) {
    const empty = await emptyAnswer(formula, context, "quick");
    if (empty && goal.kind !== "tree")
      return {
        status: "unknown",
        reason: "No point satisfies the `when` within the ranges, so an answer would say nothing.",
      };
    if (empty) return empty;
  }
  switch (goal.kind) {
    case "prove":
      return solveValidity({ ...problem, goal }, context);
    case "bound":
      return solveBound({ ...problem, goal }, context);
    case "tree":
      return solveTree({ ...problem, goal }, context);
  }
}
