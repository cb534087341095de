import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compileExpression } from "../../server/src/algebra/compile";
import { complement, definedWhere, undefinedWhere } from "../../server/src/algebra/definedness";
import { evaluate, holds } from "../../server/src/algebra/evaluate";
import { constantOf, number } from "../../server/src/algebra/expression";
import { factor } from "../../server/src/algebra/factor";
import * as P from "../../server/src/algebra/polynomial";
import { commonDivisor, exactQuotient } from "../../server/src/algebra/polynomial-division";
import { print, printNumber } from "../../server/src/algebra/print";
import * as Q from "../../server/src/algebra/rational";
import { readable } from "../../server/src/algebra/readable";
import { substitute } from "../../server/src/algebra/traverse";
import { conditions, expressions, NAMES, polynomials, valuations } from "../support/arbitraries";

const law = (...parts) => fc.assert(fc.property(...parts), { numRuns: 1000 });
const fractions = fc.tuple(fc.bigInt(), fc.bigInt({ min: 1n })).map(([top, bottom]) => Q.of(top, bottom));

describe("rationals", () => {
  it("stay in lowest terms", () =>
    law(fractions, fractions, (a, b) => {
      const bottom = a.denominator * b.denominator;
      expect(Q.add(a, b)).toEqual(Q.of(a.numerator * b.denominator + b.numerator * a.denominator, bottom));
      expect(Q.multiply(a, b)).toEqual(Q.of(a.numerator * b.numerator, bottom));
    }));

  it("hold every double exactly", () =>
    law(
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      (value) => Q.toNumber(Q.fromNumber(value)) === value,
    ));

  it("read decimals exactly", () =>
    expect(["0.1", ".5", "-2.50", "1e-12", "1.5E3"].map(Q.fromDecimal).map(Q.toString)).toEqual([
      "1/10",
      "1/2",
      "-5/2",
      "1/1000000000000",
      "1500",
    ]));

  it("print as a decimal only where that is exact", () =>
    law(
      fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n }),
      fc.integer({ min: -45, max: 25 }),
      (digits, exponent) => {
        const value = Q.multiply(Q.of(digits), Q.power(Q.of(10), exponent));
        const [top, bottom = "1"] = printNumber(value).split("/");
        expect(Q.divide(Q.fromDecimal(top), Q.fromDecimal(bottom))).toEqual(value);
      },
    ));

  it("find the simplest fraction near a double", () =>
    expect([2.62, -0.333, 0.004].map((value) => Q.toString(Q.simplestNear(value, 0.0051)))).toEqual([
      "21/8",
      "-1/3",
      "0",
    ]));
});

describe("expressions", () => {
  it("fold to their value when every variable is replaced", () =>
    law(expressions, valuations, (expression, point) => {
      const folded = substitute(
        expression,
        new Map([...point].map(([name, value]) => [name, number(value)])),
      );
      const value = evaluate(expression, point);
      expect(evaluate(folded, point)).toEqual(value);
      if (value === "undefined") expect(constantOf(folded)).toBeUndefined();
    }));

  it("keep their value, or the lack of one, when one variable is replaced", () =>
    law(expressions, expressions, valuations, (expression, replacement, point) => {
      const value = evaluate(replacement, point);
      if (typeof value !== "object") return;
      const expected = evaluate(expression, new Map(point).set("x", value));
      for (const put of [replacement, number(value)]) {
        expect(evaluate(substitute(expression, new Map([["x", put]])), point)).toEqual(expected);
      }
    }));

  it("are defined exactly where definedWhere says", () =>
    law(expressions, valuations, (expression, point) => {
      const isDefined = evaluate(expression, point) !== "undefined";
      expect([holds(definedWhere(expression), point), holds(undefinedWhere(expression), point)]).toEqual([
        isDefined,
        !isDefined,
      ]);
    }));

  it("split every point between a condition and its complement", () =>
    law(
      conditions,
      valuations,
      (condition, point) => holds(complement(condition), point) === !holds(condition, point),
    ));

  it("compile to their value", () =>
    law(
      expressions.filter((expression) => !/%|floor|ceil/.test(print(expression))),
      valuations,
      (expression, point) => {
        const value = evaluate(expression, point);
        const compiled = compileExpression(expression, NAMES)([...point.values()].map(Q.toNumber));
        if (value === "undefined") expect(compiled).toBeNaN();
        else expect(compiled).toBeCloseTo(Q.toNumber(value), 6);
      },
    ));

  it("keep their value when made readable", () =>
    law(expressions, valuations, (expression, point) => {
      const value = evaluate(expression, point);
      if (value !== "undefined") expect(evaluate(readable(expression, new Set(["x"])), point)).toEqual(value);
    }));
});

describe("polynomials", () => {
  const nonzero = polynomials.filter((polynomial) => polynomial.size > 0);

  it("give back a common factor", () =>
    law(nonzero, nonzero, nonzero, (a, b, common) => {
      const [left, right] = [P.multiply(a, common), P.multiply(b, common)];
      const found = commonDivisor(left, right);
      return [exactQuotient(found, common), exactQuotient(left, found), exactQuotient(right, found)].every(
        Boolean,
      );
    }));

  it("are the product of their factors", () =>
    law(polynomials, polynomials, (a, b) => {
      const { coefficient, factors } = factor(P.multiply(a, b));
      const whole = factors.reduce(
        (rest, { base, exponent }) => P.multiply(rest, P.power(base, exponent)),
        P.constant(coefficient),
      );
      return P.equals(whole, P.multiply(a, b));
    }));
});
