/** Answers a query about a program, by way of queries about single measures. */
import { all, conjunctsOf } from "../../algebra/condition";
import type { Expression } from "../../algebra/expression";
import { mentionsOnly } from "../../algebra/queries";
import type { Node } from "../../algebra/traverse";
import type { Context } from "../../core/context";
import type { Remark } from "../../core/expectation-details";
import { asMeasured, claimsSafety, type ProgramProblem } from "../../core/problem";
import { hasAdversary } from "../../core/program";
import type { Answer } from "../../core/result";
import { decompose, singleMeasure } from "../../kernel/measures";
import { solveByParts } from "./answers/by-parts";
import { withHintsOnLoops } from "./hints";
import { solveLiveness } from "./liveness/solve";
import { solveExpectation } from "./solve";

export async function solveProgram(asked: ProgramProblem, context: Context): Promise<Answer> {
  const problem = withHintsOnLoops(asked);
  const liveness = await solveLiveness(problem, context);
  if (liveness) return liveness;
  const measured = needsBothExtremes(problem) ? undefined : singleMeasure(problem);
  if (measured === problem) return solveExpectation(measured, context);
  if (measured) return withoutCounters(await solveExpectation(measured, context), problem);
  const whole = decompose(problem);
  if (typeof whole === "string") return { status: "unknown", reason: whole };
  return withoutCounters(await solveByParts(problem, whole, context), problem);
}

/** An equation about every adversary is settled by the greatest and the least value, unless it only claims safety. */
function needsBothExtremes(problem: ProgramProblem): boolean {
  const { goal, program } = problem;
  const measured = asMeasured(problem);
  if (measured && claimsSafety(measured)) return false;
  return goal.kind === "prove" && goal.relation === "==" && hasAdversary(program);
}

/** An answer speaks only of the problem's own variables, and not of the counters that a tail or a horizon adds. */
function withoutCounters(answer: Answer, { variables }: ProgramProblem): Answer {
  const { witness, invariant, loops, measures, ruleWitness } = answer;
  const isOwn = (node: Node | undefined): boolean => !node || mentionsOnly(node, variables);
  const own = <T extends { readonly invariant?: Expression }>(part: T): T =>
    isOwn(part.invariant) ? part : { ...part, invariant: undefined };
  const remarks = (list?: readonly Remark[]): Remark[] | undefined =>
    list?.map((remark) => (isOwn(remark.value) ? remark : { description: remark.description }));
  return {
    ...(isOwn(invariant)
      ? answer
      : { ...answer, invariant: undefined, features: undefined, rounds: undefined }),
    witness: witness && new Map([...witness].filter(([name]) => variables.has(name))),
    ruleWitness: remarks(ruleWitness),
    measures: measures?.map(own),
    loops: loops?.map((loop) => ({
      ...own(loop),
      support: all(conjunctsOf(loop.support).filter(isOwn)),
      termination: remarks(loop.termination),
    })),
  };
}
