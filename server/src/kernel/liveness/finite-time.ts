/**
 * Claim: `ert` is finite if runs come to each loop in finitely many states, each loop makes finitely many iterations in
 * the mean, and each of those has a bounded cost. So only the last loop can do without a bound on its iterations.
 */
import type { ExpectationProblem } from "../../core/problem";
import { changedBy, loopsOf, statementsOf, type Loop, type Site, type Statement } from "../../core/program";
import { isBounded } from "../../program/form/boundedness";
import { areFinite, restAfter, statementsBeside } from "../integrability";
import { wholeView, type Scope } from "../loop-view";
import { terminationConditions, type Strength, type Termination } from "../termination/termination";
import { judged, type VerificationCondition } from "../verification-condition";

export function timeIsFinite(
  { program, quantity }: ExpectationProblem,
  scope: Scope,
  witnesses: ReadonlyMap<Site, Termination>,
): VerificationCondition[] {
  const isTame = quantity.kind === "ert" && hasTameShape(program, quantity.counts === "ticks", scope);
  const description =
    "Runs come to each loop in finitely many states, and each iteration has a bounded cost.";
  return [
    judged("finite running time", description, isTame),
    ...loopsOf(program).flatMap((loop) =>
      terminationConditions(witnesses.get(loop.site), strengthFor(loop, program), wholeView(scope, loop)),
    ),
  ];
}

export function strengthFor(loop: Loop, program: Statement): Strength {
  return loop === loopsOf(program).at(-1) && restAfter(loop, program) ? "finite-mean" : "bounded";
}

export function hasTameShape(program: Statement, countsTicks: boolean, scope: Scope): boolean {
  const open = loopsOf(program).find((loop) => strengthFor(loop, program) !== "bounded");
  if (!areFinite(open ? statementsBeside(open, program) : statementsOf(program), scope.variables))
    return false;
  if (!open || !countsTicks) return true;
  const { throughout } = wholeView(scope, open);
  const unknown = { ...throughout, changed: changedBy(program), sides: new Set<string>() };
  const hasBoundedCosts = (statement: Statement, bounds: typeof throughout): boolean =>
    statementsOf(statement).every((part) => part.kind !== "tick" || isBounded(part.cost, bounds));
  return hasBoundedCosts(open, throughout) && hasBoundedCosts(restAfter(open, program)!, unknown);
}
