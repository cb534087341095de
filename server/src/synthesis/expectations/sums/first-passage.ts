/** A walk that falls by single steps reaches its limit with a chance r^distance, where r may be an irrational root. */
import { at } from "../../../algebra/calculus/integrand";
import { linearDifference } from "../../../algebra/comparison";
import { approximate } from "../../../algebra/compile";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { factor } from "../../../algebra/factor";
import { simplify } from "../../../algebra/guarded-sum";
import * as P from "../../../algebra/polynomial";
import { mergedPowers } from "../../../algebra/power-forms";
import { mentionsAny, namesIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { tryClosedForm } from "../../../algebra/work";
import type { Context } from "../../../core/context";
import { changedBy, loopsOf } from "../../../core/program";
import { preExpectation } from "../../../kernel/calculus/pre-expectation";
import { isIntegerValued } from "../../../program/form/evident";
import { distanceOf, isInequality } from "../distances";
import { postAtExit, type LoopTask } from "../task";
import { judgeInvariant, type LoopValue } from "../values/loop-value";
import { Field } from "./field";

const BASE = "'base";

/** Nothing unless it is proved. Rational roots are left to the templates. */
export async function valueByFirstPassage(task: LoopTask, context: Context): Promise<LoopValue | undefined> {
  const { loop, post, variables } = task;
  const { guard } = loop;
  const changed = changedBy(loop);
  const [name, ...others] = [...namesIn(guard)].filter((own) => changed.has(own));
  if (!name || others.length > 0 || task.cost !== "none" || loopsOf(loop.body).length > 0) return undefined;
  if (guard.kind !== "comparison" || !isInequality(guard) || !linearDifference(guard)) return undefined;
  const distance = simplify(distanceOf(guard, variables));
  const slope = E.constantOf(simplify(E.subtract(at(distance, name, E.ONE), at(distance, name, E.ZERO))))!;
  const reward = simplify(at(post, name, E.subtract(E.variable(name), E.divide(distance, E.number(slope)))));
  if (!isIntegerValued(distance, variables) || mentionsAny(reward, changed)) return undefined;
  const power = E.power(E.variable(BASE), distance);
  const mean = preExpectation(loop.body, power, {
    variables: new Map(variables).set(BASE, "prob"),
    cost: "none",
  });
  const equation =
    mean && tryClosedForm(() => new Field().of(E.subtract(E.divide(mean, power), E.ONE)).numerator);
  const root =
    equation &&
    equation.size > 0 &&
    factor(equation)
      .factors.flatMap(({ base }) => rootsOf(base))
      .find((own) => approximate(own) > 0 && approximate(own) < 1);
  if (!root) return undefined;
  const invariant = E.add(postAtExit(task), E.multiply(E.bracket(guard), reward, E.power(root, distance)));
  const judged = await judgeInvariant(task, invariant, "exact", context);
  return judged.status === "established" ? judged : undefined;
}

/** Of a quadratic in the base with numbers for coefficients. */
function rootsOf(polynomial: P.Polynomial): Expression[] {
  const [c, b, a, ...higher] = P.coefficientsIn(polynomial, BASE).map(P.constantOf);
  if (!a || !b || !c || higher.length > 0) return [];
  const centre = Q.divide(b, Q.multiply(Q.of(-2), a));
  const spread = mergedPowers(E.call("sqrt", [E.number(Q.subtract(Q.power(centre, 2), Q.divide(c, a)))]));
  return [E.subtract(E.number(centre), spread), E.add(spread, E.number(centre))];
}
