/**
 * Claim: where the moments of a loop close, a quantity after n iterations obeys a linear recurrence. A sequence that
 * obeys it too, and starts alike, is that quantity.
 */
import { all, and, any, compare, TRUE, type Condition } from "../../algebra/condition";
import { expressionOf } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import * as F from "../../algebra/fraction";
import { distinct, mentionsAny } from "../../algebra/queries";
import type { ExpectationProblem } from "../../core/problem";
import { changedBy, hasAdversary, sequence } from "../../core/program";
import { apartFromPi } from "../../core/variables";
import { count } from "../../core/words";
import { noValue, type Derived } from "../derived";
import { integrabilityConditions } from "../integrability";
import { postAndCost, type Scope } from "../loop-view";
import { claimed, isRefused, judged, type VerificationCondition } from "../verification-condition";
import { limitOf, type Limit } from "./limit";
import { combination, modesOf, type Factor } from "./modes";
import {
  applied,
  expressionOfFraction,
  firstValues,
  momentSystem,
  needsOf,
  type FiniteValues,
  type Moments,
  type MomentSystem,
} from "./moments";

export interface RecurrenceProof {
  readonly kind: "recurrence";
  readonly finite: FiniteValues;
  /** Of the recurrence's characteristic polynomial. */
  readonly factors: readonly Factor[];
  readonly solution: ClosedForm | Limit | { readonly kind: "iterated" };
}

export type ClosedForm =
  /** `factors` are the proof's, as they read in this case. Each of their modes has a weight. */
  | { readonly kind: "modes"; readonly factors: readonly Factor[]; readonly weights: readonly Expression[] }
  | {
      readonly kind: "split";
      readonly sides: readonly [Expression, Expression];
      readonly apart: ClosedForm;
      readonly equal: ClosedForm;
    };

/** What the conditions of a solution are derived from, and where they go. */
export interface Recurrence {
  readonly system: MomentSystem;
  readonly factors: readonly (readonly F.Fraction[])[];
  readonly steps: Expression;
  /** Adds a claim about the allowed initial states. */
  readonly claim: (description: string, goal: Condition, where?: Condition) => void;
}

export const MOST_ITERATED = 1000;

export function recurrenceValue(problem: ExpectationProblem, scope: Scope, proof: RecurrenceProof): Derived {
  const { cut, variables, initial, program } = problem;
  const { finite: values, solution } = proof;
  const changed = changedBy(program);
  const areFixed = [...values.values()].every((list) =>
    list.length === 1
      ? !mentionsAny(list[0]!, changed)
      : list.every(({ kind }) => kind === "number") && distinct(list).length === list.length,
  );
  const moments = cut && { ...cut, variables, ...postAndCost(problem.quantity) };
  const system = moments && areFixed && !hasAdversary(program) && momentSystem(moments, values);
  if (!system || cut.isLimit !== (solution.kind === "limit")) return noValue("The moments close.");
  const listed = [...values].map(([name, list]) =>
    any(list.map((own) => compare(E.variable(name), "==", own))),
  );
  const atHead = { variables, assumption: scope.supports.get(cut.loop.site) ?? TRUE, goal: all(listed) };
  const conditions = [
    claimed("At the loop's head, these variables have only the listed values.", atHead),
    ...integrability(problem, moments, scope, values),
  ];
  const claim: Recurrence["claim"] = (description, goal, where = TRUE) =>
    void conditions.push(claimed(description, { variables, assumption: and(initial, where), goal }));
  const needs = [...system.needs, ...proof.factors.flat().flatMap(needsOf)];
  claim("The coefficients of the recurrence have values.", all(distinct(needs)));
  const factors = proof.factors.map((factor) => factor.map((own) => F.fromExpression(own, system.atoms)));
  const value = solutionOf(solution, { system, factors, steps: cut.steps, claim });
  const isAnnihilated = (): boolean =>
    factors.reduce((row, factor) => applied(system, row, factor), system.post).size === 0;
  const solved = judged(
    "linear recurrence",
    `The means of ${count(system.rows.length - 1, "term")} are closed under one iteration. So the quantity obeys a linear recurrence, whose solution was checked exactly.`,
    value !== undefined && (solution.kind === "iterated" || isAnnihilated()),
  );
  return {
    value: apartFromPi(value ?? E.ZERO, variables),
    direction: "exact",
    conditions: [...conditions, solved],
  };
}

function solutionOf(solution: RecurrenceProof["solution"], recurrence: Recurrence): Expression | undefined {
  switch (solution.kind) {
    case "limit":
      return limitOf(solution, recurrence);
    case "iterated": {
      const { system, steps } = recurrence;
      const last = E.naturalExponent(steps) ?? Infinity;
      return last > MOST_ITERATED
        ? undefined
        : expressionOfFraction(firstValues(system, last + 1).at(-1)!, system.atoms);
    }
    case "modes":
    case "split":
      return closedFormOf(solution, recurrence, TRUE);
  }
}

/** It is 0 outside `where`. */
function closedFormOf(form: ClosedForm, recurrence: Recurrence, where: Condition): Expression | undefined {
  if (form.kind === "split") {
    const [left, right] = form.sides;
    recurrence.claim("The cases have a value.", all(form.sides.flatMap(needsOf)), where);
    const apart = closedFormOf(form.apart, recurrence, and(where, compare(left, "!=", right)));
    const equal = closedFormOf(form.equal, recurrence, and(where, compare(left, "==", right)));
    return apart && equal && E.add(apart, equal);
  }
  const { system, factors, steps, claim } = recurrence;
  const { atoms } = system;
  const shape = (list: readonly (readonly unknown[])[]): string => list.map(({ length }) => length).join();
  if (shape(form.factors) !== shape(factors) || !factors.every(({ length }) => length === 1 || length === 2))
    return undefined;
  const modes = modesOf(form.factors, steps, atoms);
  if (form.weights.length !== modes.length) return undefined;
  const weights = form.weights.map((weight) => F.fromExpression(weight, atoms));
  const gaps = [
    ...form.factors.flat().map((own, at) => F.subtract(F.fromExpression(own, atoms), factors.flat()[at]!)),
    ...firstValues(system, modes.length).map((value, step) =>
      modes.map(({ values }, at) => F.multiply(weights[at]!, values[step]!)).reduce(F.subtract, value),
    ),
  ];
  const needs = [...form.weights, ...form.factors.flat()].flatMap(needsOf);
  claim("The closed form has a value.", all(distinct(needs)), where);
  claim(
    "The closed form has the roots and the first values of the recurrence.",
    all(gaps.map(({ numerator }) => compare(expressionOf(numerator, atoms), "==", E.ZERO))),
    where,
  );
  return E.multiply(E.bracket(where), combination(modes, form.weights, steps));
}

/** Each iteration keeps all moments finite if one does. Otherwise the mean of the post's square must close too. */
function integrability(
  problem: ExpectationProblem,
  moments: Moments,
  scope: Scope,
  values: FiniteValues,
): VerificationCondition[] {
  const once = { ...problem, program: sequence(moments.prefix, moments.loop.body) };
  const byShape = integrabilityConditions(once, scope, { kind: "shape", short: new Map() });
  if (!byShape.some(isRefused)) return byShape;
  const squared = momentSystem({ ...moments, post: E.power(moments.post, 2) }, new Map(values));
  const { variables, initial } = problem;
  const description = "The post's square has a finite mean.";
  return squared
    ? [claimed(description, { variables, assumption: initial, goal: all(distinct(squared.needs)) })]
    : [judged("integrability", description, false)];
}
