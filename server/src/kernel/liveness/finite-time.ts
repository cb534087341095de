/**
 * Claim: `ert` is finite if runs come to each loop in finitely many states, each loop makes finitely many iterations in
 * the mean, and each of those has a bounded cost. So only the last loop can do without a bound on its iterations.
 */
import type { ExpectationProblem } from "../../core/problem";
import { changedBy, loopsOf, statementsOf, type Loop, type Site, type Statement } from "../../core/program";
import { isIntegerType, type Variables } from "../../core/variables";
import { isBounded } from "../../program/form/boundedness";
import { hasFewOutcomes } from "../../program/updates";
import { wholeView, type Scope } from "../loop-view";
import { terminationConditions, type Strength, type Termination } from "../termination/termination";
import { judged, type VerificationCondition } from "../verification-condition";
import { restAfter } from "./entry";

export function timeIsFinite(
  { program, quantity }: ExpectationProblem,
  scope: Scope,
  witnesses: ReadonlyMap<Site, Termination>,
): VerificationCondition[] {
  const isTame = quantity.kind === "ert" && hasTameShape(program, quantity.counts === "ticks", scope);
  return [
    judged(
      "finite running time",
      "Runs come to each loop in finitely many states, and each iteration has a bounded cost.",
      isTame,
    ),
    ...loopsOf(program).flatMap((loop) =>
      terminationConditions(witnesses.get(loop.site), strengthFor(loop, program), wholeView(scope, loop)),
    ),
  ];
}

export function strengthFor(loop: Loop, program: Statement): Strength {
  return loop === loopsOf(program).at(-1) && restAfter(loop, program) ? "finite-mean" : "bounded";
}

export function hasTameShape(program: Statement, countsTicks: boolean, scope: Scope): boolean {
  const statements = statementsOf(program);
  const open = loopsOf(program).find((loop) => strengthFor(loop, program) !== "bounded");
  const rest = open && restAfter(open, program)!;
  const later = new Set(open ? [...statementsOf(open), ...statementsOf(rest!)] : []);
  if (!statements.every((part) => later.has(part) || isFinite(part, scope.variables))) return false;
  if (!open || !countsTicks) return true;
  const { throughout } = wholeView(scope, open);
  const unknown = { ...throughout, changed: changedBy(program), sides: new Set<string>() };
  const hasBoundedCosts = (statement: Statement, bounds: typeof throughout): boolean =>
    statementsOf(statement).every((part) => part.kind !== "tick" || isBounded(part.cost, bounds));
  return hasBoundedCosts(open, throughout) && hasBoundedCosts(rest!, unknown);
}

function isFinite(statement: Statement, variables: Variables): boolean {
  return statement.kind === "choose"
    ? isIntegerType(variables.get(statement.target)!)
    : hasFewOutcomes(statement);
}
