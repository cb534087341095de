/**
 * A post of both signs has a mean only if its magnitude has one. The calculus cannot see that: a fair sign
 * times a value of infinite mean cancels to 0. So the whole program is checked once.
 */
import { compare } from "../../../algebra/condition";
import { call, power, ZERO, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import { changedBy, loopsOf, partsOf, statementsOf, type Loop, type Statement } from "../../../core/program";
import { isContinuousDraw } from "../../../program/updates";
import { prove } from "../../../provers/prove";
import { updatesOf } from "../../../kernel/calculus/changes";
import { claimsFor } from "../../../kernel/calculus/demands";
import { isNonNegative } from "../../../kernel/calculus/evident";
import { preExpectation } from "../../../kernel/calculus/pre-expectation";
import { argument, joinProofs, NO_PROOF_NEEDED, provedStep, type Proof } from "../proof";
import { loopTask, type Setting } from "../task";
import { viewOf } from "./loop-view";
import { isBounded, type Bounds } from "../../../kernel/form/boundedness";
import { isPolynomiallyBounded, keepsMoments } from "../../../kernel/form/growth";
import { fallingVariant } from "./termination/progress";

type Query = Pick<ExpectationProblem, "program" | "quantity" | "variables" | "initial">;

/** The query's value must come from the calculus and the proof rules, whose side conditions this may lean on. */
export async function checkIntegrable(
  query: Query,
  setting: Setting,
  context: Context,
): Promise<Proof | undefined> {
  const { program, quantity, variables } = query;
  if (quantity.kind === "ert") return NO_PROOF_NEEDED;
  const { post } = quantity;
  const bounds: Bounds = { variables, changed: changedBy(program), sides: new Set() };
  if (isNonNegative(post, variables) || isBounded(post, bounds)) return NO_PROOF_NEEDED;
  const hasMoments =
    isPolynomiallyBounded(post, bounds) && updatesOf(program).every((update) => keepsMoments(update, bounds));
  return (
    (await byShape(program, hasMoments, setting, context)) ??
    (await bySign(query, post, setting, context)) ??
    byMagnitude(program, post, setting)
  );
}

/**
 * Loop-free statements and loops with a bounded number of iterations have finitely many outcomes, if their
 * draws are discrete. One more loop may follow them, whose proof rule shows the rest.
 */
async function byShape(
  program: Statement,
  hasMoments: boolean,
  setting: Setting,
  context: Context,
): Promise<Proof | undefined> {
  const loops = loopsOf(program);
  if (loops.length === 0) {
    return hasMoments || isDiscrete(program)
      ? argument("The post has every moment, since the program has no loop.")
      : undefined;
  }
  const proofs: Proof[] = [];
  const open: Loop[] = [];
  for (const loop of loops) {
    const isShort =
      loops.length > 1 && (await fallingVariant(viewOf(loopTask(setting, loop, ZERO, "none")), context));
    if (isShort) proofs.push(isShort);
    else open.push(loop);
  }
  const [last, ...others] = open;
  if (!last) {
    return isDiscrete(program)
      ? joinProofs(...proofs, argument("The post has finitely many outcomes from each state."))
      : undefined;
  }
  const hasTameBody = isDiscrete(last) || (hasMoments && loopsOf(last.body).length === 0);
  if (others.length > 0 || !hasTameBody || !leavesAllTo(last, program)) return undefined;
  return joinProofs(
    ...proofs,
    argument("The post is integrable by the side conditions of the loop's proof rule."),
  );
}

async function bySign(
  { program, variables, initial }: Query,
  post: Expression,
  { supports }: Setting,
  context: Context,
): Promise<Proof | undefined> {
  for (const relation of [">=", "<="] as const) {
    const atEnd = [{ tag: 0, goal: compare(post, relation, ZERO) }];
    const claims = claimsFor(program, { variables, supports, assumption: initial, atEnd });
    const proofs: Proof[] = [];
    for (const { claim } of claims) {
      const verdict = await prove(claim, context, "quick");
      if (verdict.kind !== "valid") break;
      proofs.push(provedStep("The post has one sign at the program's end.", claim, verdict));
    }
    if (proofs.length === claims.length) return joinProofs(...proofs);
  }
  return undefined;
}

async function byMagnitude(
  program: Statement,
  post: Expression,
  setting: Setting,
): Promise<Proof | undefined> {
  for (const magnitude of [power(post, 2), call("abs", [post])]) {
    const bound = await preExpectation(program, magnitude, { setting, cost: "none", direction: "upper" });
    if (!bound) continue;
    return joinProofs(
      bound,
      argument(`The post is integrable: the mean of ${print(magnitude)} is at most ${print(bound.value)}.`),
    );
  }
  return undefined;
}

function isDiscrete(statement: Statement): boolean {
  return !statementsOf(statement).some(isContinuousDraw);
}

/** Whether the loop is an outermost one, with only discrete draws before it and nothing random after it. */
function leavesAllTo(loop: Loop, statement: Statement): boolean {
  if (statement.kind === "while") return statement === loop;
  const parts = partsOf(statement);
  const place = parts.findIndex((part) => loopsOf(part).includes(loop));
  const isCertain = (part: Statement): boolean =>
    statementsOf(part).every(({ kind }) => kind !== "draw" && kind !== "choice" && kind !== "while");
  return parts.every((part, index) => {
    if (index === place) return leavesAllTo(loop, part);
    return statement.kind === "sequence" && index > place ? isCertain(part) : isDiscrete(part);
  });
}
