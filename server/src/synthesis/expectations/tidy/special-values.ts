/** Shorter ways to write roots, sums and other special terms. Sampled states say which side of an `abs` holds. */
import { at, cancelled, termOf, termsIn } from "../../../algebra/calculus/integrand";
import { entryOf } from "../../../algebra/collections";
import { compileExpression, type Compiled } from "../../../algebra/compile";
import { all, compare } from "../../../algebra/condition";
import type { Valuation } from "../../../algebra/evaluate";
import * as E from "../../../algebra/expression";
import type { Expression, Series } from "../../../algebra/expression";
import * as F from "../../../algebra/fraction";
import type { Fraction } from "../../../algebra/fraction";
import { FUNCTIONS } from "../../../algebra/functions/table";
import { simplify } from "../../../algebra/guarded-sum";
import { isPiecewiseLinear } from "../../../algebra/piecewise";
import * as P from "../../../algebra/polynomial";
import { mergedPowers } from "../../../algebra/power-forms";
import { print, withoutMinus } from "../../../algebra/print";
import { namesIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { readable } from "../../../algebra/readable";
import { series } from "../../../algebra/series";
import { nodesOf, rewrite, type Node } from "../../../algebra/traverse";
import { tryClosedForm } from "../../../algebra/work";
import type { Variables } from "../../../core/variables";
import { isIntegerValued } from "../../../program/form/evident";
import { Field } from "../sums/field";
import { piecesOf } from "../sums/first-order";

type Call = Extract<Expression, { kind: "call" }>;

export function hasSpecialTerms(expression: Expression): boolean {
  const isSpecial = (node: Node): boolean =>
    node.kind === "call"
      ? !isPiecewiseLinear(node.name)
      : node.kind === "series" || (node.kind === "power" && !E.constantOf(node.exponent));
  return nodesOf(expression).some(isSpecial);
}

/** The value in doubles, for states at which exact arithmetic gives none. */
export function approximator(expression: Expression): (state: Valuation) => number {
  const names = [...namesIn(expression)];
  const valueAt = entryOf(compiled, expression, () => compileExpression(expression, names));
  return (state) => valueAt(names.map((name) => Q.toNumber(state.get(name)!)));
}

const compiled = new WeakMap<Expression, Compiled<number>>();

/** With shifted sums and factorials, powers and squares of roots cancelled: as one fraction, and term by term. */
export function cancelledForms(expression: Expression): Expression[] {
  const field = new Field();
  const pieces = tryClosedForm(() => piecesOf(expression, field)) ?? [];
  const written = (write: (value: Fraction) => Expression): Expression =>
    E.sum(
      pieces.map(({ guards, value }) =>
        E.multiply(E.bracket(all(guards)), write(field.of(cancelled(field.written(value))))),
      ),
    );
  const byTerms = ({ numerator, denominator }: Fraction): Expression => {
    const isPower = (name: string): boolean =>
      field.atoms.get(name)?.kind === "power" || print(field.atoms.get(name) ?? E.ONE).startsWith("exp(");
    const terms = [...P.collect(numerator.values(), isPower).values()].map(({ monomial, coefficient }) =>
      field.written(
        F.of(P.multiply(coefficient, P.fromTerms([{ monomial, coefficient: Q.ONE }])), denominator),
      ),
    );
    const shown = terms.map((term) => mergedPowers(readable(term)));
    return E.sum([...shown.filter((term) => !withoutMinus(term)), ...shown.filter(withoutMinus)]);
  };
  return pieces.length === 0 ? [] : [written((value) => field.written(value)), written(byTerms)];
}

export function withSpecialValues(
  expression: Expression,
  variables: Variables,
  states: readonly Valuation[],
): Expression {
  const simpler = (node: Expression): Expression =>
    node.kind === "power" && print(node.base) === "0"
      ? E.bracket(compare(node.exponent, "==", E.ZERO))
      : node.kind === "call"
        ? simplerCall(node, variables, states)
        : node.kind === "series"
          ? print(node.low) === print(node.high)
            ? rewrite(simplify(at(node.term, node.index, node.low)), { expression: simpler })
            : simplerSeries(node)
          : node;
  return rewrite(expression, { expression: simpler });
}

function simplerCall(node: Call, variables: Variables, states: readonly Valuation[]): Expression {
  const { name } = node;
  const [first, second] = node.operands as [Expression, Expression];
  if (name === "floor" || name === "ceil") return isIntegerValued(first, variables) ? first : node;
  if (name === "sqrt" && print(mergedPowers(node)) !== print(node) && E.constantOf(first))
    return mergedPowers(node);
  if (name === "abs") {
    const values = states.map(approximator(first));
    const sign = [1, -1].find((own) => values.length > 0 && values.every((value) => own * value >= 0));
    return sign ? E.multiply(E.number(sign), first) : node;
  }
  if (name === "comb") {
    const fewer = [second, simplify(E.subtract(first, second))].map(print);
    return fewer.includes("0") ? E.ONE : fewer.includes("1") ? first : node;
  }
  const value = E.constantOf(first);
  if (name === "log" && value?.numerator === 1n)
    return E.negate(E.call("log", [E.number(value.denominator)]));
  const { parity } = FUNCTIONS[name];
  const isNegated = parity && E.termsOf(first).every(withoutMinus);
  return isNegated
    ? E.multiply(E.number(parity === "odd" ? -1 : 1), E.call(name, [simplify(E.negate(first))]))
    : node;
}

/** Factors without the index leave a sum of one term, and that of the reciprocals is a harmonic number. */
function simplerSeries(node: Series): Expression {
  const { operator, index, low, high, term } = node;
  const hasBrackets = nodesOf(term).some(({ kind }) => kind === "bracket");
  const [only, ...others] = operator === "sum" && !hasBrackets ? termsIn(term, index) : [];
  if (!only || others.length > 0) return node;
  const own = mergedPowers(termOf({ ...only, coefficient: E.ONE }, index));
  const isHarmonic = print(own) === `1 / ${index}` && print(low) === "1";
  return E.multiply(
    only.coefficient,
    isHarmonic ? E.call("harmonic", [high]) : series(operator, index, low, high, own),
  );
}
