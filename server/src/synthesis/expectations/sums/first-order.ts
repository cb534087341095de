/** Solves f(k) = ratio(k) * f(k - 1) + source(k) by a product and a sum. */
import { at } from "../../../algebra/calculus/integrand";
import { all, compare, type Comparison, type Condition } from "../../../algebra/condition";
import { expressionOf } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as F from "../../../algebra/fraction";
import * as G from "../../../algebra/guarded-sum";
import { mentions } from "../../../algebra/queries";
import { atomsForWork, NoClosedForm } from "../../../algebra/work";
import type { Variables } from "../../../core/variables";
import { spansOf } from "../../../kernel/calculus/integrate";
import { antidifference, antiproduct, seriesOver, type Domain } from "./antidifference";
import { INDEX, K, type Field } from "./field";
import { indicatorOf } from "./indicators";

export interface Recurrence {
  readonly ratio: F.Fraction;
  /** It may have brackets. */
  readonly source: Expression;
  /** f(start) is `first`. */
  readonly start: Expression;
  readonly first: Expression;
}

const LAST = "'last";

export function solveFirstOrder(
  { ratio, source, start, first }: Recurrence,
  domain: Domain,
  variables: Variables,
): Expression {
  const { field } = domain;
  if (F.isZero(ratio))
    return E.add(
      E.multiply(E.bracket(compare(K, ">", start)), source),
      E.multiply(E.bracket(compare(K, "==", start)), first),
    );
  const product = antiproduct(ratio, start, domain);
  const inverse = F.divide(F.ONE, product);
  const types = new Map(variables).set(INDEX, "int").set(LAST, "int");
  const sums = piecesOf(source, field).flatMap(({ guards, value }) => {
    const { closed, rest } = antidifference(F.multiply(value, inverse), domain);
    const varying = guards.filter((guard) => mentions(guard, INDEX));
    const fixed = E.bracket(all(guards.filter((guard) => !varying.includes(guard))));
    const indicator = G.fromExpression(indicatorOf(all(varying), types), atomsForWork());
    return [...indicator.values()].flatMap((part) => {
      const spans = spansOf(
        part.guards as Comparison[],
        { low: E.add(start, E.ONE), high: E.variable(LAST) },
        "integer",
        types,
      );
      if (!spans) throw new NoClosedForm();
      return spans.map(({ condition, low, high }) => {
        const across = F.subtract(field.at(closed, high!), field.at(closed, E.subtract(low!, E.ONE)));
        const open = rest.map((term) => seriesOver("sum", low!, high!, field.written(term), domain));
        const where = part.guards.length > 0 ? E.bracket(condition) : E.ONE;
        return E.multiply(fixed, where, expressionOf(part.polynomial), E.add(field.written(across), ...open));
      });
    });
  });
  const total = E.add(E.multiply(first, field.written(field.at(inverse, start))), at(E.sum(sums), LAST, K));
  return cancelledPieces(E.multiply(field.written(product), total), field);
}

export function piecesOf(
  expression: Expression,
  field: Field,
): { guards: readonly Condition[]; value: F.Fraction }[] {
  const atoms = atomsForWork();
  return [...G.fromExpression(expression, atoms).values()]
    .map(({ guards, polynomial }) => ({ guards, value: field.of(expressionOf(polynomial, atoms)) }))
    .filter(({ value }) => !F.isZero(value));
}

export function cancelledPieces(expression: Expression, field: Field): Expression {
  return E.sum(
    piecesOf(expression, field).map(({ guards, value }) =>
      E.multiply(E.bracket(all(guards)), field.written(value)),
    ),
  );
}
