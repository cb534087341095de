/** Guesses of quantities that a loop drives down. None is trusted. */
import { conjunctsOf, type Condition } from "../../../../algebra/condition";
import { call, negate, subtract, sum, variable, ZERO, type Expression } from "../../../../algebra/expression";
import { distinct, mentions, mentionsAny } from "../../../../algebra/queries";
import { neverMoves } from "../../../../kernel/calculus/changes";
import { simplify, simplifyCondition } from "../../../../algebra/guarded-sum";
import type { LoopView } from "../loop-view";
import { isBounded, SIDES } from "../../../../kernel/form/boundedness";

/** How far the guard is from failing: for each of its conjuncts, and for all of them together. */
export function exitDistancesOf({ loop, ranges }: LoopView): Expression[] {
  const { changed, variables } = ranges.running;
  const isFlag = (node: Expression): boolean =>
    node.kind === "variable" && variables.get(node.name) === "bool";
  const perConjunct = conjunctsOf(simplifyCondition(loop.guard))
    .filter((test) => mentionsAny(test, changed) && !(test.kind === "comparison" && isFlag(test.left)))
    .map(distancesTo)
    .filter((distances) => distances.length > 0);
  const together = perConjunct.length > 1 ? [sum(perConjunct.map((distances) => distances[0]!))] : [];
  return moving([...perConjunct.flat(), ...together], changed);
}

/** The distances, the bounded variables that move one way only taken together, and each bounded variable. */
export function variantsOf(view: LoopView): Expression[] {
  const { loop, ranges } = view;
  const { changed, variables } = ranges.running;
  const bounded = [...changed].filter((name) => isBounded(variable(name), ranges.running));
  const oneWay = bounded.flatMap((name) =>
    SIDES.filter((side) => neverMoves(loop, name, side, variables)).map((side) =>
      side > 0 ? variable(name) : negate(variable(name)),
    ),
  );
  const guarding = bounded.filter((name) => variables.get(name) !== "bool" && mentions(loop.guard, name));
  const singles = guarding.flatMap((name) => [variable(name), negate(variable(name))]);
  return moving([...exitDistancesOf(view), sum(oneWay), ...singles], changed);
}

function distancesTo(test: Condition): Expression[] {
  if (test.kind === "truth") return [];
  if (test.kind === "comparison") {
    const gap = subtract(test.left, test.right);
    if (test.relation === "!=") return [gap, negate(gap), call("abs", [gap])];
    return test.relation === "==" ? [] : [test.relation[0] === ">" ? gap : negate(gap)];
  }
  const parts = test.operands.flatMap((operand) => distancesTo(operand).slice(0, 1));
  if (parts.length === 0) return [];
  return [sum(parts), sum(parts.map((part) => call("max", [part, ZERO])))];
}

function moving(variants: readonly Expression[], changed: ReadonlySet<string>): Expression[] {
  return distinct(variants.map(simplify).filter((variant) => mentionsAny(variant, changed)));
}
