import fc from "fast-check";
import * as C from "../../server/src/algebra/condition";
import * as E from "../../server/src/algebra/expression";
import * as P from "../../server/src/algebra/polynomial";
import * as Q from "../../server/src/algebra/rational";

export const NAMES = ["x", "y", "z"];

export const rationals = fc
  .tuple(fc.integer({ min: -4, max: 4 }), fc.constantFrom(1, 1, 2, 4))
  .map(([top, bottom]) => Q.of(top, bottom));

export const valuations = fc
  .tuple(rationals, rationals, rationals)
  .map((values) => new Map(NAMES.map((name, index) => [name, values[index]])));

export const polynomials = fc
  .array(fc.record({ monomial: fc.constantFrom(...P.monomialsUpTo(NAMES, 2)), coefficient: rationals }), {
    maxLength: 4,
  })
  .map(P.fromTerms);

/** Expressions with rational values, which may be undefined in places, and conditions on them. */
export const { expressions, conditions } = fc.letrec((tie) => {
  const pair = () => fc.tuple(tie("expressions"), tie("expressions"));
  const depth = { maxDepth: 4, depthIdentifier: "expression", depthSize: "large" };
  return {
    expressions: fc.oneof(
      depth,
      fc.oneof(
        rationals.map(E.number),
        fc.constantFrom(...NAMES).map(E.variable),
        fc.constantFrom(...NAMES).map(E.variable),
      ),
      pair().map(E.sum),
      pair().map(E.product),
      pair().map(([a, b]) => E.subtract(a, b)),
      pair().map(([a, b]) => E.divide(a, b)),
      pair().map(([a, b]) => E.remainder(a, b)),
      fc
        .tuple(tie("expressions"), fc.integer({ min: -2, max: 3 }))
        .map(([base, exponent]) => E.power(base, exponent)),
      fc.tuple(fc.constantFrom("min", "max"), pair()).map(([name, operands]) => E.call(name, operands)),
      fc
        .tuple(fc.constantFrom("abs", "floor", "ceil"), tie("expressions"))
        .map(([name, operand]) => E.call(name, [operand])),
      fc
        .tuple(tie("conditions"), tie("expressions"))
        .map(([guard, value]) => E.multiply(E.bracket(guard), value)),
    ),
    conditions: fc.oneof(
      depth,
      {
        weight: 3,
        arbitrary: fc
          .tuple(pair(), fc.constantFrom(...Object.keys(C.NEGATED)))
          .map(([[a, b], relation]) => C.compare(a, relation, b)),
      },
      fc.tuple(tie("conditions"), tie("conditions")).map(C.all),
      fc.tuple(tie("conditions"), tie("conditions")).map(C.any),
    ),
  };
});
