/**
 * A post of both signs has a mean only if its magnitude has one. The calculus cannot see that: a fair sign
 * times a value of infinite mean cancels to 0. So the whole program is checked once.
 */
import { compare } from "../../algebra/condition";
import { call, power, ZERO } from "../../algebra/expression";
import { print } from "../../algebra/print";
import type { Context } from "../../core/context";
import type { ExpectationProblem } from "../../core/problem";
import { changedBy, loopsOf, partsOf, statementsOf, type Statement } from "../../core/program";
import { prove } from "../../solvers/prove";
import { updatesOf } from "../calculus/changes";
import { claimsFor } from "../calculus/demands";
import { preExpectation } from "../calculus/pre-expectation";
import { isNonNegative } from "../calculus/syntax";
import { argument, joinProofs, NO_PROOF_NEEDED, type Proof, type Setting } from "../task";
import { isBounded, type Bounds } from "./magnitudes/bounds";
import { isPolynomiallyBounded, keepsMoments } from "./magnitudes/growth";

export async function checkIntegrable(
  {
    program,
    quantity,
    variables,
    initial,
  }: Pick<ExpectationProblem, "program" | "quantity" | "variables" | "initial">,
  setting: Setting,
  context: Context,
): Promise<Proof | undefined> {
  if (quantity.kind === "ert") return NO_PROOF_NEEDED;
  const { post } = quantity;
  const bounds: Bounds = { variables, changed: changedBy(program), sides: new Set() };
  if (isNonNegative(post, variables) || isBounded(post, bounds)) return NO_PROOF_NEEDED;
  const loops = loopsOf(program);
  const hasMoments =
    isPolynomiallyBounded(post, bounds) && updatesOf(program).every((update) => keepsMoments(update, bounds));
  if (loops.length === 0 && (hasMoments || hasFinitelyManyOutcomes(program))) {
    return argument(
      "The post is integrable, since the program has no loop and its values have every moment.",
    );
  }
  if (
    loops.length === 1 &&
    leavesAllToItsLoop(program) &&
    (hasMoments || hasFinitelyManyOutcomes(loops[0]!.body))
  ) {
    return argument("The post is integrable by the side conditions of the loop's proof rule.");
  }
  for (const relation of [">=", "<="] as const) {
    const atEnd = [{ tag: 0, goal: compare(post, relation, ZERO) }];
    const proofs: Proof[] = [];
    const claims = claimsFor(program, { variables, supports: setting.supports, assumption: initial, atEnd });
    for (const { claim } of claims) {
      const verdict = await prove(claim, context, "quick");
      if (verdict.kind !== "valid") break;
      proofs.push({
        obligations: [{ description: "The post has one sign at the program's end.", claim }],
        provers: verdict.provers,
      });
    }
    if (proofs.length === claims.length) return joinProofs(...proofs);
  }
  for (const magnitude of [power(post, 2), call("abs", [post])]) {
    const bound = await preExpectation(program, magnitude, { setting, cost: "none", direction: "upper" });
    if (bound)
      return joinProofs(
        bound,
        argument(
          `The post is integrable, since the mean of ${print(magnitude)} is at most ${print(bound.value)}.`,
        ),
      );
  }
  return undefined;
}

function hasFinitelyManyOutcomes(statement: Statement): boolean {
  return statementsOf(statement).every(
    (part) => part.kind !== "while" && !(part.kind === "draw" && CONTINUOUS.includes(part.distribution.kind)),
  );
}

const CONTINUOUS = ["uniform", "normal", "exponential"];

/** Whether the program's one loop has finitely many first states, and nothing random comes after it. */
function leavesAllToItsLoop(statement: Statement): boolean {
  if (statement.kind === "while") return true;
  const parts = partsOf(statement);
  const place = parts.findIndex((part) => loopsOf(part).length > 0);
  const isCertain = (part: Statement): boolean =>
    statementsOf(part).every(({ kind }) => kind !== "draw" && kind !== "choice");
  return parts.every((part, index) => {
    if (index === place) return leavesAllToItsLoop(part);
    return statement.kind === "sequence" && index > place ? isCertain(part) : hasFinitelyManyOutcomes(part);
  });
}
