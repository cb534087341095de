/** Conserved quantities: the combinations of simple functions that some transitions leave exactly as they are. */
import { integral } from "../../algebra/calculus/integral";
import { entryOf } from "../../algebra/collections";
import type { Condition } from "../../algebra/condition";
import { derivativeOf } from "../../algebra/derivative";
import { addMultiple, dot } from "../../algebra/vectors";
import { expand, expressionOf, monomialExpression, polynomialOf, type Atoms } from "../../algebra/expand";
import {
  call,
  constantOf,
  divide,
  multiply,
  number,
  ONE,
  power,
  subtract,
  sum,
  variable,
  ZERO,
  type Expression,
} from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import { exactQuotient } from "../../algebra/polynomial-division";
import { comparisonsIn, distinct, mentionsAny, mentionsOnly } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { lieDerivative } from "../../algebra/smoothness";
import { nodesOf, substitute, variablesOf } from "../../algebra/traverse";
import { tryClosedForm } from "../../algebra/work";
import type { Transition } from "../../core/system";
import type { Point } from "../../core/variables";
import { Elimination, RATIONALS, type Equation } from "../../provers/linear-systems/elimination";
import { combination, compileTemplate, degreeOf } from "../interpolants/learning/template";
import type { StateSpace } from "./state-space";
import { written } from "./writing";

const MOST_MONOMIALS = 40;
const HIGHEST_DEGREE = 4;

/** A basis, without those that are functions of simpler ones. */
export function conservedQuantities(
  space: StateSpace,
  transitions: readonly Transition[],
  mode: Point,
): Expression[] {
  const { names } = space;
  const fieldDegree = Math.max(
    ...transitions.flatMap(({ equations }) => [...equations.values()].map(degreeOf)),
  );
  const hasJump = transitions.some(({ kind }) => kind === "jump");
  let degree = hasJump
    ? fieldDegree > 4
      ? 1
      : fieldDegree === 2
        ? 3
        : 2
    : Math.min(HIGHEST_DEGREE, Math.max(2, fieldDegree + 1));
  while (degree > 1 && P.monomialCount(names.length, degree) > MOST_MONOMIALS) degree--;
  const monomials = P.monomialsUpTo(names, degree).slice(1);
  const integrals = hasJump ? new Map<Expression, Expression>() : antiderivatives(space);
  const features = [
    ...monomials.map((monomial) => monomialExpression(monomial)),
    ...(hasJump ? [] : potentials(space)),
    ...integrals.keys(),
  ];
  const elimination = new Elimination(RATIONALS, Infinity);
  for (const transition of transitions) {
    const [atoms, rows]: [Atoms, Map<string, Equation<Q.Rational>>] = [new Map(), new Map()];
    features.forEach((feature, column) => {
      for (const [key, { coefficient }] of changeOf(feature, transition, mode, atoms, integrals.get(feature)))
        entryOf(rows, key, () => new Map()).set(column, coefficient);
    });
    for (const row of rows.values()) elimination.add(row, "first");
  }
  const forms = features.map((_, column) => elimination.formOf(column));
  const basis = [...features.keys()].filter((free) => forms[free]!.has(free));
  return independent(
    basis.map((free) =>
      combination(
        features,
        forms.map((form) => form.get(free) ?? Q.ZERO),
      ),
    ),
    space,
  );
}

/**
 * A guard holds when its jump resets a clock. Where the flow is polynomial in time, the Lie series says what the guard's
 * function was that long ago, and the flow conserves this.
 */
export function guardsAsConserved(space: StateSpace, mode: Point): Condition[] {
  const [flow, other] = space.transitionsIn(mode, "flow");
  if (!flow || other) return [];
  const field = new Map([...flow.equations].map(([name, rate]) => [name, substitute(rate, mode)]));
  const jumps = new Set(
    space.modes.flatMap((from) =>
      space.transitionsIn(from, "jump").filter((jump) => space.targetsOf(jump, from)(mode)),
    ),
  );
  return [...jumps].flatMap(({ guard, equations }) => {
    const clock = [...field.keys()].find(
      (name) => constantOf(field.get(name)!) && constantOf(equations.get(name) ?? variable(name)),
    );
    if (!clock || Q.isZero(constantOf(field.get(clock)!)!)) return [];
    const ago = divide(subtract(equations.get(clock)!, variable(clock)), field.get(clock)!);
    const kept = comparisonsIn(guard).filter((part) => !mentionsAny(part, new Set(equations.keys())));
    return kept.flatMap((part) => {
      const terms = [subtract(part.left, part.right)];
      for (let [order, rate] = [1, terms[0]!]; order <= HIGHEST_DEGREE; order++) {
        const next = polynomialOf(divide(lieDerivative(rate, field) ?? ZERO, number(order)));
        if (!next) break;
        if (next.size === 0) return [written(sum(terms), part.relation)];
        terms.push(multiply((rate = expressionOf(next)), power(ago, order)));
      }
      return [];
    });
  });
}

/** Those whose gradient at a random point is no combination of the earlier ones. */
function independent(quantities: readonly Expression[], { names, context }: StateSpace): Expression[] {
  const point = names.map(() => context.random.between(0.5, 1.5));
  const directions: Float64Array[] = [];
  return quantities.filter((quantity) => {
    if (directions.length === names.length) return false;
    const gradient = new Float64Array(names.length);
    compileTemplate(
      names.map((name) => derivativeOf(quantity, name) ?? ZERO),
      names,
    )(point, gradient, 0);
    const size = dot(gradient, gradient);
    for (const earlier of directions)
      addMultiple(gradient, -dot(gradient, earlier) / dot(earlier, earlier), earlier);
    return dot(gradient, gradient) > 1e-16 * size && directions.push(gradient) > 0;
  });
}

/** The functions beside polynomials that an energy may have: those whose derivatives stand in the system. */
export function potentials({ system, names, box }: StateSpace): Expression[] {
  const values = system.transitions.flatMap(({ equations }) => [...equations.values()]);
  const own = nodesOf(...values).flatMap((node) => {
    if (node.kind !== "call" || !mentionsOnly(node, new Set(names))) return [];
    if (node.name === "sin" || node.name === "cos")
      return [call(node.name === "sin" ? "cos" : "sin", node.operands)];
    return node.name === "exp" ? [node] : [];
  });
  const logarithms = names.filter(
    (_, place) => box[place]!.low > 0 && values.some((value) => degreeOf(value) > 1),
  );
  return distinct([...own, ...logarithms.map((name) => call("log", [variable(name)]))]);
}

/** Of the quotients and roots of one variable in the system, each with the term itself. */
export function antiderivatives({ system, names }: StateSpace): Map<Expression, Expression> {
  const terms = nodesOf(...system.transitions.flatMap(({ equations }) => [...equations.values()])).filter(
    (node): node is Expression =>
      (node.kind === "quotient" || node.kind === "power" || (node.kind === "call" && node.name === "sqrt")) &&
      degreeOf(node) === Infinity,
  );
  return new Map(
    distinct(terms).flatMap((term) => {
      const [name, other] = variablesOf(term);
      if (other || !names.includes(name!)) return [];
      const span = { name: "$s", low: ONE, high: variable(name!), isKnown: () => true };
      const value =
        logarithmOf(term, name!) ??
        tryClosedForm(() => integral(substitute(term, new Map([[name!, variable(span.name)]])), span));
      return value && variablesOf(value).size > 0 ? [[value, term] as const] : [];
    }),
  );
}

/** The antiderivative of a multiple of f' / f. */
function logarithmOf(term: Expression, name: string): Expression | undefined {
  if (term.kind !== "quotient") return undefined;
  const [top, slope] = [term.dividend, derivativeOf(term.divisor, name) ?? ZERO].map(polynomialOf);
  const ratio = top && slope?.size && exactQuotient(top, slope);
  return ratio && P.degree(ratio) === 0
    ? multiply(expressionOf(ratio), call("log", [term.divisor]))
    : undefined;
}

/** Where it cannot be had, a new atom stands for it. `slope` is the derivative of a function of one variable, in the system's own terms. */
function changeOf(
  feature: Expression,
  { kind, equations }: Transition,
  mode: Point,
  atoms: Atoms,
  slope?: Expression,
): P.Polynomial {
  const expanded = (term: Expression): P.Polynomial => expand(substitute(term, mode), atoms);
  if (kind === "jump") return expanded(subtract(substitute(feature, equations), feature));
  if (slope) return expanded(multiply(slope, equations.get([...variablesOf(slope)][0]!) ?? ZERO));
  const isLogarithm = feature.kind === "call" && feature.name === "log";
  const rate = lieDerivative(isLogarithm ? feature.operands[0]! : feature, equations);
  const change =
    rate && (isLogarithm ? exactQuotient(expanded(rate), expanded(feature.operands[0]!)) : expanded(rate));
  return change ?? expand(call("abs", [feature]), atoms);
}
