/** A loop whose counter takes few values has a formula for each, which follows from that of the next. */
import { at } from "../../../algebra/calculus/integrand";
import { compare, conjunctsOf } from "../../../algebra/condition";
import { holds, rationalValue } from "../../../algebra/evaluate";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import { mentionsOnly } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { withParts, type Statement } from "../../../core/program";
import { typeBounds } from "../../../core/variables";
import { preExpectation, withIterationCost } from "../../../kernel/calculus/pre-expectation";
import { postAtExit, type LoopTask } from "../task";
import { counterOf } from "./counted-loop";
import { INDEX } from "./field";

const MOST_VALUES = 400;

/** A guess of the invariant, for a loop that only its counter ends. */
export function tabulated(task: LoopTask): Expression | undefined {
  const { loop, post, cost, variables, support } = task;
  const counter = counterOf(loop, variables);
  if (!counter?.alwaysMoves || counter.test !== loop.guard) return undefined;
  if (!mentionsOnly(counter.value, new Set([INDEX]))) return undefined;
  const { name } = counter;
  const valueAt = (left: number): Q.Rational | undefined =>
    rationalValue(counter.value, new Map([[INDEX, Q.of(left)]]));
  const limits = [typeBounds(E.variable(name), variables.get(name)!), ...conjunctsOf(support)];
  const cases: Expression[] = [];
  let later = post;
  for (let left = 1, value; left <= MOST_VALUES && (value = valueAt(left)); left++) {
    const state = new Map([[name, value]]);
    if (limits.some((limit) => mentionsOnly(limit, state) && !holds(limit, state)))
      return E.add(postAtExit(task), ...cases);
    let hasMoved = false;
    const taken = (part: Statement): Statement => {
      hasMoved ||= part.kind === "assign" && part.target === name;
      if (part.kind !== "if" || hasMoved || !mentionsOnly(part.condition, state))
        return withParts(part, taken);
      return taken(holds(part.condition, state) ? part.consequent : part.alternative);
    };
    const mean = preExpectation(taken(loop.body), later, { variables, cost });
    if (!mean) return undefined;
    later = simplify(at(withIterationCost(cost, mean), name, E.number(value)));
    cases.push(E.multiply(E.bracket(compare(E.variable(name), "==", E.number(value))), later));
  }
  return undefined;
}
