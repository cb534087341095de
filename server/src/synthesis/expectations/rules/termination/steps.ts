/** What one iteration does to a quantity, without solving inner loops. */
import { all, and, compare, conjunctsOf, type Condition } from "../../../../algebra/condition";
import { holds, rationalValue } from "../../../../algebra/evaluate";
import {
  bracket,
  multiply,
  number,
  ONE,
  subtract,
  variable,
  type Expression,
} from "../../../../algebra/expression";
import { mentionsAny } from "../../../../algebra/queries";
import * as Q from "../../../../algebra/rational";
import { substitute } from "../../../../algebra/traverse";
import type { Context } from "../../../../core/context";
import { changedBy, loopsOf, statementsOf } from "../../../../core/program";
import { Random } from "../../../../core/random";
import { boundsOfTypes } from "../../../../core/variables";
import { claimsFor } from "../../../../kernel/calculus/demands";
import { isEvident, isIntegerValued } from "../../../../kernel/calculus/evident";
import { simplifyWhere } from "../../../../algebra/guarded-sum";
import { preExpectation } from "../../../../kernel/calculus/pre-expectation";
import { joinProofs, NO_PROOF_NEEDED, type Proof } from "../../proof";
import { someOutcome } from "../../safety/possible-runs";
import { requirementsOf } from "../../../../kernel/requirements";
import type { LoopView } from "../loop-view";
import { establish, samplesOf } from "../establish";

/** Stands in a post for the value that a quantity had when the iteration began. No program has this name. */
export const BEFORE = variable("'before");

export function withBefore<T extends Expression | Condition>(
  node: T,
  value: Expression,
): ReturnType<typeof substitute<T>> {
  return substitute(node, new Map([["'before", value]]));
}

/** The least fall of a variant that counts as progress. */
export function strideOf(variant: Expression, view: LoopView): Expression {
  return isIntegerValued(variant, view.setting.variables) ? ONE : number(Q.of(1, 1_000_000));
}

/**
 * The mean of a post after one iteration, where it reads nothing that an inner loop changes. An inner
 * loop counts as if it ended; where it does not, the outer one makes no more iterations.
 */
export async function meanAfter(
  view: LoopView,
  post: Expression,
  { otherwise, mostWork }: { otherwise?: Expression; mostWork?: number } = {},
): Promise<Expression | undefined> {
  const setting: LoopView["setting"] = {
    ...view.setting,
    solveLoop: (inner) => {
      const isSkipped = !mentionsAny(inner.post, changedBy(inner.loop)) && hasPlainProbabilities(view);
      const value = isSkipped ? inner.post : otherwise;
      return Promise.resolve(value && { value, ...NO_PROOF_NEEDED });
    },
  };
  return (await preExpectation(view.loop.body, post, { setting, cost: "none", mostWork }))?.value;
}

/** Lower bounds on the chance that within 1, 2, 3... iterations the loop stops or the variant falls by a stride. */
export async function* chancesOfProgress(
  view: LoopView,
  variant: Expression | undefined,
): AsyncGenerator<Expression> {
  const inner = new Set(loopsOf(view.loop.body).flatMap((loop) => [...changedBy(loop)]));
  const goesOn = all(conjunctsOf(view.loop.guard).filter((test) => !mentionsAny(test, inner)));
  const isStuck = variant
    ? and(goesOn, compare(variant, ">", subtract(BEFORE, strideOf(variant, view))))
    : goesOn;
  const known = and(view.running.region.condition, boundsOfTypes(view.setting.variables));
  let stuck: Expression | undefined = ONE;
  for (let mostWork = FIRST_STEP_WORK; ; mostWork = LOOKAHEAD_WORK) {
    stuck = await meanAfter(view, multiply(bracket(isStuck), stuck), { otherwise: ONE, mostWork });
    if (!stuck) return;
    yield simplifyWhere(known, subtract(ONE, variant ? withBefore(stuck, variant) : stuck));
    // The calculus holds only where the whole guard does.
    if (mentionsAny(view.loop.guard, inner)) return;
  }
}

const FIRST_STEP_WORK = 100_000;
const LOOKAHEAD_WORK = 8_000;

/** Proves that almost every iteration ends where the goal holds, with BEFORE the quantity's value at its start. */
export async function alwaysAfter(
  view: LoopView,
  goal: Condition,
  quantity: Expression,
  description: string,
  context: Context,
): Promise<Proof | undefined> {
  const { variables, supports } = view.setting;
  const { region } = view.running;
  const random = new Random(1);
  const failsOnSomeRun = samplesOf(region).some((state) => {
    const [before, after] = [rationalValue(quantity, state), someOutcome(view.loop.body, state, random)];
    return before && after && holds(withBefore(goal, number(before)), after) === false;
  });
  if (failsOnSomeRun) return undefined;
  const claims = claimsFor(view.loop.body, {
    variables,
    supports,
    assumption: all([]),
    atEnd: [{ tag: 0, goal }],
  });
  const proofs: Proof[] = [];
  for (const { claim } of claims) {
    const own =
      claim.variables === variables ? region : { variables: claim.variables, condition: region.condition };
    const proof = await establish(own, withBefore(claim.goal, quantity), description, context, {
      premise: withBefore(claim.assumption, quantity),
    });
    if (!proof) return undefined;
    proofs.push(proof);
  }
  return joinProofs(...proofs);
}

/** Past a loop that never ends, safety says nothing of a probability, so its form must show that it is one. */
function hasPlainProbabilities({ loop, setting: { variables } }: LoopView): boolean {
  return statementsOf(loop.body)
    .flatMap((statement) => requirementsOf(statement, variables))
    .every(({ code, goal }) => code !== "bad-probability" || isEvident(goal, variables));
}
