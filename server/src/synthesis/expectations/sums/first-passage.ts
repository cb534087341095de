/** A walk that falls by single steps reaches its limit with a chance r^distance, where r may be an irrational root. */
import { at } from "../../../algebra/calculus/integrand";
import { linearDifference } from "../../../algebra/comparison";
import { approximate } from "../../../algebra/compile";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { factor } from "../../../algebra/factor";
import * as F from "../../../algebra/fraction";
import { simplify } from "../../../algebra/guarded-sum";
import * as P from "../../../algebra/polynomial";
import { mergedPowers } from "../../../algebra/power-forms";
import { mentions, mentionsAny, namesIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { substitute } from "../../../algebra/traverse";
import { tryClosedForm } from "../../../algebra/work";
import type { Context } from "../../../core/context";
import { changedBy, loopsOf, statementsOf, withParts, type Statement } from "../../../core/program";
import { toPoint } from "../../../core/variables";
import { preExpectation } from "../../../kernel/calculus/pre-expectation";
import { isIntegerValued } from "../../../program/form/evident";
import { distanceOf, isInequality } from "../distances";
import { samplesOf } from "../rules/establish";
import { postAtExit, type LoopTask } from "../task";
import { judgeInvariant, type LoopValue } from "../values/loop-value";
import { Field } from "./field";

const BASE = "'base";

/** The limit is that of the guard, or else that of an assertion whose failure is counted. Nothing unless it is proved. */
export async function valueByFirstPassage(task: LoopTask, context: Context): Promise<LoopValue | undefined> {
  const { loop, post, cost, variables } = task;
  const changed = changedBy(loop);
  const kind = cost === "failures" ? "assert" : cost === "rejections" ? "observe" : undefined;
  const [stop] = statementsOf(loop.body).filter((part) => part.kind === kind);
  const limit = stop && "condition" in stop ? stop.condition : cost === "none" && loop.guard;
  if (!limit || limit.kind !== "comparison" || !isInequality(limit) || !linearDifference(limit))
    return undefined;
  const [name, ...others] = [...namesIn(limit)].filter((own) => changed.has(own));
  if (!name || others.length > 0 || loopsOf(loop.body).length > 0) return undefined;
  const distance = simplify(distanceOf(limit, variables));
  const slope = E.constantOf(simplify(E.subtract(at(distance, name, E.ONE), at(distance, name, E.ZERO))))!;
  const reward = stop
    ? E.ONE
    : simplify(at(post, name, E.subtract(E.variable(name), E.divide(distance, E.number(slope)))));
  if (!isIntegerValued(distance, variables) || mentionsAny(reward, changed)) return undefined;
  const free = (part: Statement): Statement =>
    part === stop ? { kind: "sequence", statements: [] } : withParts(part, free);
  const power = E.power(E.variable(BASE), distance);
  const mean = preExpectation(free(loop.body), power, {
    variables: new Map(variables).set(BASE, "prob"),
    cost: "none",
  });
  const field = new Field();
  const equation = mean && tryClosedForm(() => field.of(E.subtract(E.divide(mean, power), E.ONE)).numerator);
  const [state] = samplesOf({ variables, condition: task.support });
  const isChance = (root: Expression): boolean => {
    if (mentions(root, BASE)) return false;
    const value = approximate(substitute(root, toPoint(state!)));
    return value > 0 && value < 1;
  };
  const root =
    state &&
    equation &&
    equation.size > 0 &&
    factor(equation)
      .factors.flatMap(({ base }) => rootsOf(base, field))
      .find(isChance);
  if (!root) return undefined;
  const invariant = E.add(
    postAtExit(task),
    E.multiply(E.bracket(loop.guard), reward, E.power(root, distance)),
  );
  const judged = await judgeInvariant(task, invariant, "exact", context);
  return judged.status === "established" ? judged : undefined;
}

/** Of a polynomial that is linear in the base, or a quadratic with numbers for coefficients. */
function rootsOf(polynomial: P.Polynomial, field: Field): Expression[] {
  const coefficients = P.coefficientsIn(polynomial, BASE);
  if (coefficients.length === 2) return [field.written(F.of(P.negate(coefficients[0]!), coefficients[1]))];
  const [c, b, a, ...higher] = coefficients.map(P.constantOf);
  if (!a || !b || !c || higher.length > 0) return [];
  const centre = Q.divide(b, Q.multiply(Q.of(-2), a));
  const spread = mergedPowers(E.call("sqrt", [E.number(Q.subtract(Q.power(centre, 2), Q.divide(c, a)))]));
  return [E.subtract(E.number(centre), spread), E.add(spread, E.number(centre))];
}
