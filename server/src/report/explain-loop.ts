/** One loop's part in a proof. */
import { all, conjunctsOf, isTruth, TRUE } from "../algebra/condition";
import { withShortNumbers } from "../algebra/decimal";
import type { Expression } from "../algebra/expression";
import { mentionsAny } from "../algebra/queries";
import { readable } from "../algebra/readable";
import { substitute, type Node } from "../algebra/traverse";
import type { LoopOutline, Remark } from "../core/expectation-details";
import type { Problem, ProgramProblem } from "../core/problem";
import { hiddenGuardOf, loopsOf } from "../core/program";
import type { Answer } from "../core/result";
import { probabilitiesIn } from "../core/variables";
import { pinnedValues } from "../program/states";
import { fact, type Fact } from "./phrase";

export function loopFacts(
  { support, invariant, rule, termination = [], remarks = [] }: LoopOutline,
  { status }: Answer,
): Fact[] {
  return [
    ...(invariant
      ? [fact(status === "unknown" ? "Candidate invariant" : "Invariant", withShortNumbers(invariant))]
      : []),
    ...(isTruth(support, true) ? [] : [fact("Always here", support)]),
    ...termination.map((remark) => remarkFact("Why it ends", remark)),
    ...(rule ? [fact("Rule", rule)] : []),
    ...remarks.map((remark) => remarkFact("Premise", remark)),
  ];
}

export function remarkFact(label: string, { description, value }: Remark): Fact {
  return value ? fact(label, `${description}: `, value) : fact(label, description);
}

/** Each loop's outline as it is shown, in the user's own variables. */
export function outlinesOf(problem: Problem, answer: Answer): readonly LoopOutline[] {
  if (problem.kind !== "expectation") return [];
  const { program, helpers = new Set() } = problem;
  const loops = new Map(loopsOf(program).map((loop) => [loop.site, loop]));
  const isOwn = (node: Node | undefined): boolean => !node || !mentionsAny(node, helpers);
  return rawOutlinesOf(problem, answer)
    .filter(({ site }) => loops.has(site))
    .map((outline) => {
      if (helpers.size === 0) return outline;
      // What matters is the state in which the loop goes on.
      const pinned = pinnedValues(hiddenGuardOf(loops.get(outline.site)!, helpers));
      const invariant =
        outline.invariant &&
        readable(substitute(outline.invariant, pinned), probabilitiesIn(problem.variables));
      const plain = (remarks: readonly Remark[] = []): Remark[] =>
        remarks.map(({ description, value }) => {
          const own = value && substitute(value, pinned);
          return { description, value: isOwn(own) ? own : undefined };
        });
      return {
        ...outline,
        support: all(conjunctsOf(substitute(outline.support, pinned)).filter(isOwn)),
        invariant: isOwn(invariant) ? invariant : undefined,
        termination: plain(outline.termination),
        remarks: plain(outline.remarks),
      };
    });
}

/** An answer that no proof stands behind has only the invariant of the first loop. */
export function rawOutlinesOf(
  { program }: ProgramProblem,
  { loops = [], invariant }: Answer,
): readonly LoopOutline[] {
  const site = loopsOf(program)[0]?.site;
  return loops.length > 0 || !invariant || site === undefined ? loops : [{ site, support: TRUE, invariant }];
}

/** The invariant of the first loop that has one, as it is shown. */
export function firstInvariantOf(problem: Problem, answer: Answer): Expression | undefined {
  const hasHelpers =
    problem.kind === "expectation" &&
    answer.invariant &&
    problem.helpers &&
    mentionsAny(answer.invariant, problem.helpers);
  return hasHelpers
    ? outlinesOf(problem, answer).find(({ invariant, rule }) => invariant ?? rule)?.invariant
    : answer.invariant;
}
