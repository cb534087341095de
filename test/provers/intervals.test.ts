import fc from "fast-check";
import { all, create } from "mathjs";
import { describe, expect, test } from "vitest";
import { evaluate, holds } from "../../server/src/algebra/evaluate";
import { expressionOf } from "../../server/src/algebra/expand";
import * as I from "../../server/src/algebra/interval";
import { rangeOfCall } from "../../server/src/algebra/functions/table";
import * as F from "../../server/src/algebra/interval-functions";
import * as P from "../../server/src/algebra/polynomial";
import * as Q from "../../server/src/algebra/rational";
import { balance } from "../../server/src/provers/intervals/balance";
import { placesOf } from "../../server/src/provers/intervals/box";
import { constraintOf, contract, Enclosure } from "../../server/src/provers/intervals/enclosure";
import { Frame } from "../../server/src/provers/intervals/taylor";
import { conditions, expressions, NAMES, polynomials, valuations } from "../support/arbitraries";

const math = create(all, { number: "BigNumber", precision: 80 });
const big = (value) => math.bignumber(value.toPrecision(80));

const doubles = (largest) =>
  fc.oneof(
    fc.double({ min: -largest, max: largest, noNaN: true }),
    fc.integer({ min: -1e9, max: 1e9 }).map((value) => value / 1e8),
    fc.integer({ min: -12, max: 12 }).map((value) => value / 4),
    fc.integer({ min: -8, max: 8 }).map((quarters) => (quarters * Math.PI) / 2),
  );

/** An interval and one of its members. */
const members = (largest) =>
  fc
    .tuple(doubles(largest), doubles(largest), fc.integer({ min: 0, max: 5 }))
    .map(([value, other, shape]) => {
      const ends = [other, other, value, value * (1 + 1e-9), Infinity, -Infinity];
      return { value: big(value), interval: I.hull(I.of(value), I.of(ends[shape])) };
    });

const exactly = (name) => (a, b) => {
  const [top, bottom] = [a, b].map((value) => Q.fromNumber(value.toNumber()));
  if (Q.isZero(bottom)) return math.bignumber(NaN);
  const { numerator, denominator } = Q[name](top, bottom);
  return math.bignumber(`${numerator}`).div(`${denominator}`);
};
const calls = (names, largest) =>
  Object.entries(names).map(([name, method]) => [
    name,
    largest,
    (a) => rangeOfCall(name, [a]),
    (a) => a[method](),
  ]);

const OPERATIONS = [
  ["add", 1e308, I.add, (a, b) => a.plus(b)],
  ["subtract", 1e308, I.subtract, (a, b) => a.minus(b)],
  ["multiply", 1e308, I.multiply, (a, b) => a.times(b)],
  ["divide", 1e308, I.divide, (a, b) => a.div(b)],
  ["remainder", 1e20, F.remainder, exactly("remainder")],
  ["power", 100, F.power, (a, b) => a.pow(b)],
  ["min", 1e308, (a, b) => rangeOfCall("min", [a, b]), (a, b) => (a.lt(b) ? a : b)],
  ["max", 1e308, (a, b) => rangeOfCall("max", [a, b]), (a, b) => (a.gt(b) ? a : b)],
  ["cube root", 1e308, (a) => F.root(a, 3), (a) => (a.isNeg() ? a.sqrt() : a.cbrt())],
  ...[-3, -2, 0, 2, 3, 7].map((n) => [`power ${n}`, 1e308, (a) => I.integerPower(a, n), (a) => a.pow(n)]),
  ...calls({ sin: "sin", cos: "cos" }, 1e18),
  ["tan", 1e18, (a) => rangeOfCall("tan", [a]), (a) => a.sin().div(a.cos())],
  ...calls({ exp: "exp" }, 800),
  ...calls({ log: "ln", sqrt: "sqrt", abs: "abs", floor: "floor", ceil: "ceil" }, 1e308),
];

describe("an interval operation encloses a high-precision evaluation", () => {
  test.each(OPERATIONS)("%s", (_, largest, onIntervals, onNumbers) => {
    fc.assert(
      fc.property(members(largest), members(largest), (a, b) => {
        const value = onNumbers(a.value, b.value);
        fc.pre(value.isFinite());
        const { low, high } = onIntervals(a.interval, b.interval);
        // The reference itself is rounded to 80 digits.
        const slack = value.abs().times(1e-70);
        expect(big(low).lte(value.plus(slack)) && big(high).gte(value.minus(slack))).toBe(true);
      }),
      { numRuns: 150 },
    );
  });

  test("a fraction", () => {
    const integers = fc.bigInt({ min: -(10n ** 400n), max: 10n ** 400n });
    fc.assert(
      fc.property(fc.oneof(integers, fc.bigInt()), fc.oneof(integers, fc.bigInt()), (top, bottom) => {
        fc.pre(bottom !== 0n);
        expect(encloses(I.fromRational(Q.of(top, bottom)), Q.of(top, bottom))).toBe(true);
      }),
    );
  });
});

function encloses({ low, high }, value) {
  const isAbove = low === -Infinity || (low < Infinity && Q.compare(Q.fromNumber(low), value) <= 0);
  return isAbove && (high === Infinity || (high > -Infinity && Q.compare(Q.fromNumber(high), value) >= 0));
}

const places = placesOf(NAMES);
const boxesAround = (reaches) =>
  fc
    .tuple(valuations, fc.array(fc.constantFrom(...reaches), { minLength: 6, maxLength: 6 }))
    .map(([point, reach]) => ({
      point,
      box: [...point.values()]
        .map(Q.toNumber)
        .map((value, at) => I.of(value - reach[at], value + reach[at + 3])),
    }));
const boxes = boxesAround([0, 0.1, 0.25, 1, 3, Infinity]);

test("the range of an expression holds its values, and it is defined where the enclosure says so", () => {
  fc.assert(
    fc.property(expressions, boxes, (expression, { point, box }) => {
      const enclosure = new Enclosure(expression, places);
      const range = enclosure.range(box);
      const value = evaluate(expression, point);
      if (value === "undefined") expect(enclosure.isDefined).toBe(false);
      else if (value !== "inexact") expect(encloses(range, value)).toBe(true);
    }),
    { numRuns: 2000 },
  );
});

test("contraction loses no solution, and a verdict on a box holds at its points", () => {
  fc.assert(
    fc.property(conditions, boxes, (condition, { point, box }) => {
      const constraint = constraintOf(condition, places);
      const truth = holds(condition, point);
      expect([truth, undefined]).toContain(constraint.holdsOn(box));
      if (!truth) return;
      const narrowed = contract(constraint, box);
      expect(NAMES.every((name, place) => encloses(narrowed[place], point.get(name)))).toBe(true);
    }),
    { numRuns: 2000 },
  );
});

describe("a Taylor model is within its error of the function", () => {
  const expectClose = (frame, model, expression, point) => {
    const offsets = NAMES.map((name, place) => {
      const offset = Q.subtract(point.get(name), Q.fromNumber(frame.centre[place]));
      return Q.isZero(offset) ? offset : Q.divide(offset, Q.fromNumber(frame.radius[place]));
    });
    expect(offsets.every((offset) => Q.compare(Q.abs(offset), Q.ONE) <= 0)).toBe(true);
    const modelled = frame.factors
      .map((factors, at) =>
        factors.map((place) => offsets[place]).reduce(Q.multiply, Q.fromNumber(model.coefficients[at])),
      )
      .reduce(Q.add);
    const distance = Q.abs(Q.subtract(modelled, evaluate(expression, point)));
    expect(Q.compare(distance, Q.fromNumber(model.error))).toBeLessThanOrEqual(0);
  };

  test("of a polynomial", () => {
    const around = boxesAround([0, 1e-7, 0.1, 3, 1e5]);
    fc.assert(
      fc.property(polynomials, polynomials, polynomials, around, (a, b, c, { point, box }) => {
        const polynomial = P.scale(P.multiply(P.multiply(a, b), c), Q.of(1, 3));
        const frame = new Frame(places);
        const modeller = frame.polynomialModeller(polynomial);
        frame.moveTo(box);
        expectClose(frame, modeller(), expressionOf(polynomial), point);
      }),
      { numRuns: 200 },
    );
  });

  test("of any expression", () => {
    fc.assert(
      fc.property(expressions, boxesAround([0, 0.01, 0.1, 0.25, 1]), (expression, { point, box }) => {
        const frame = new Frame(places);
        frame.moveTo(box);
        const model = frame.meanValueModeller(new Enclosure(expression, places), [0, 1, 2])();
        fc.pre(model !== undefined);
        expectClose(frame, model, expression, point);
      }),
      { numRuns: 1000 },
    );
  });
});

test("the point and the weights of a balance prove each other optimal", () => {
  const row = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 4, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 6 }), (rows) => {
      const { least, point, weights } = balance(rows.map((entries) => Float64Array.from(entries)));
      const values = rows.map(([constant, ...slopes]) => constant + math.dot(slopes, [...point]));
      const [constant, ...slopes] = math.multiply([...weights], rows);
      expect(Math.max(...point.map(Math.abs))).toBeLessThan(1 + 1e-9);
      expect(Math.min(...values)).toBeCloseTo(least, 8);
      expect(constant + math.norm(slopes, 1)).toBeCloseTo(least, 8);
    }),
  );
});
