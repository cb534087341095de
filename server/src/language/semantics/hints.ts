/** Which of the loops' annotations a query takes. */
import { all } from "../../algebra/condition";
import { mentions } from "../../algebra/queries";
import { isCondition } from "../../algebra/traverse";
import { asMeasured, type ProgramProblem } from "../../core/problem";
import type { LoopHint, Site } from "../../core/program";
import { asArithmetic } from "../../core/quantity";
import type { QueryContext } from "./queries";
import { shapeOf } from "./query-shape";
import { fail, warningAt } from "../syntax/diagnostic";
import { LEVEL, type QueryNode } from "../syntax/tree";

/** Of several invariants that fit a query, that for its whole claim comes first, and then that for its quantity. */
export function withHints(
  problem: ProgramProblem,
  query: QueryNode,
  { program, diagnostics }: QueryContext,
): ProgramProblem {
  const options = { ...problem.options };
  const obstacle = obstacleToInvariant(problem);
  const option = query.options.find(({ name }) => name.text === "invariant");
  if (option && obstacle) {
    delete options.invariant;
    diagnostics.push(warningAt(option.name, "unused-invariant", `This is not used, since ${obstacle}.`));
  }
  let ignored: string | undefined;
  const claim = query.operands[0]!;
  const isComparison = claim.kind === "chain" && claim.level === LEVEL.comparison;
  const labels = [undefined, ...(isComparison ? claim.operands : []), claim].map(
    (term) => term && shapeOf(term),
  );
  const hints = new Map<Site, LoopHint>();
  for (const wanted of labels) {
    const given = new Set<string>();
    for (const { site, annotation, value } of program.annotations) {
      if ((annotation.label && shapeOf(annotation.label)) !== wanted) continue;
      const hint = hints.get(site);
      if (isCondition(value)) {
        hints.set(site, { ...hint, facts: all([...(hint?.facts ? [hint.facts] : []), value]) });
        continue;
      }
      if (given.has(`${site} ${annotation.word}`)) {
        fail(
          annotation,
          "option",
          `This loop has another \`${annotation.word}\` for the same query. Name its quantity, as in \`${annotation.word} E(x): …\`.`,
        );
      }
      given.add(`${site} ${annotation.word}`);
      if (annotation.word === "decreases") hints.set(site, { ...hint, ranking: value });
      else if (obstacle)
        ignored = `since ${obstacle}.${wanted ? "" : " Tie it to its own quantity, as in `invariant E(x): …`."}`;
      // One without a label is not meant for a claim that the program ends, or that a value is finite.
      else if (wanted || !isQualitative(problem)) hints.set(site, { ...hint, invariant: value });
    }
  }
  if (ignored)
    diagnostics.push(
      warningAt(claim, "unused-invariant", `This query does not use the loop's \`invariant\`, ${ignored}`),
    );
  return { ...problem, options: hints.size > 0 ? { ...options, hints } : options };
}

function obstacleToInvariant(problem: ProgramProblem): string | undefined {
  if (problem.horizon) return "with `after` the value also depends on the iterations that are left";
  const [quantity, ...others] = asArithmetic(problem.quantity).terms.values();
  const isMeasure = quantity && asMeasured({ ...problem, quantity, goal: { kind: "find" } });
  if (isMeasure && others.length === 0 && problem.goal.kind !== "distribution") return undefined;
  return "the quantity is made of other means, each with an invariant of its own";
}

function isQualitative({ goal }: ProgramProblem): boolean {
  return goal.kind === "terminates" || (goal.kind === "prove" && mentions(goal.bound, "infinity"));
}
