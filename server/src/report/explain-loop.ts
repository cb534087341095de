/** One loop's part in a proof. */
import { isTruth } from "../algebra/condition";
import { withShortNumbers } from "../algebra/decimal";
import type { LoopOutline, Remark } from "../core/expectation-details";
import type { Problem } from "../core/problem";
import { loopsOf } from "../core/program";
import type { Answer } from "../core/result";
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

/** Those of the loops that the user wrote, and not of one that an `assert` or a horizon became. */
export function outlinesOf(problem: Problem, { loops = [] }: Answer): readonly LoopOutline[] {
  const sites = new Set(
    problem.kind === "expectation" ? loopsOf(problem.program).map(({ site }) => site) : [],
  );
  return loops.filter(({ site }) => sites.has(site));
}
