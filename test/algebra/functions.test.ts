/** Each field of each built-in function, against its value in 60 digits. */
import fc from "fast-check";
import { all, create } from "mathjs";
import { describe, expect, test } from "vitest";
import { compileCondition, compileExpression } from "../../server/src/algebra/compile";
import { derivativeOf } from "../../server/src/algebra/derivative";
import * as E from "../../server/src/algebra/expression";
import { FUNCTION_NAMES, FUNCTIONS, rangeOfCall } from "../../server/src/algebra/functions/table";
import * as I from "../../server/src/algebra/interval";
import * as Q from "../../server/src/algebra/rational";

const math = create(all, { number: "BigNumber", precision: 60 });
const big = (value) => math.bignumber(value.toPrecision(60));
const total = (count, term) =>
  Array.from({ length: count }, (_, k) => term(k)).reduce((a, b) => a.add(b), big(0));
const whole = (value) => (value.isInt() && value.gte(0) ? value.toNumber() : undefined);
const NO_VALUE = math.bignumber(NaN);
const REFERENCES = {
  log: (x) => (x.gt(0) ? x.ln() : NO_VALUE),
  min: (a, b) => math.min(a, b),
  max: (a, b) => math.max(a, b),
  atan2: (y, x) => (y.isZero() && x.isZero() ? NO_VALUE : math.atan2(y, x)),
  erf: (x) => {
    let [term, sum] = [x, x];
    for (let k = 1; k < 300; k++)
      sum = sum.add(
        (term = term
          .mul(x.pow(2))
          .mul(2)
          .div(2 * k + 1)),
      );
    return sum.mul(x.pow(2).neg().exp()).mul(2).div(math.pi.sqrt());
  },
  harmonic: (n) => (whole(n) === undefined ? NO_VALUE : total(whole(n), (k) => big(1).div(k + 1))),
  factorial: (n) => (whole(n) === undefined ? NO_VALUE : math.factorial(n)),
  comb: (n, k) =>
    !n.isInt() || !k.isInt() ? NO_VALUE : k.lt(0) || k.gt(n) ? big(0) : math.combinations(n, k).round(),
};

describe.each(FUNCTION_NAMES)("%s", (name) => {
  const entry = FUNCTIONS[name];
  const names = entry.parameters;
  const call = E.call(name, names.map(E.variable));
  const operand = fc.oneof(
    fc.integer({ min: -64, max: 64 }).map((count) => count / 64),
    fc.integer({ min: -448, max: 448 }).map((count) => count / 64),
    fc.integer({ min: -3, max: /harmonic|factorial|comb/.test(name) ? 160 : 3 }),
  );
  const points = fc.array(operand, { minLength: names.length, maxLength: names.length });
  const trueValue = (point) => (REFERENCES[name] ?? ((x) => x[name]()))(...point.map(big));

  test("has one value in every evaluator, and its range holds it", () => {
    const widths = fc.constantFrom(0, 0, 1 / 8, 3, Infinity);
    fc.assert(
      fc.property(points, widths, widths, (point, below, above) => {
        const value = trueValue(point);
        const exact = entry.exact(...point.map(Q.fromNumber));
        const box = point.map((own) => I.of(own - below, own + above));
        expect([exact === "undefined", Number.isNaN(entry.double(...point))]).toEqual([
          value.isNaN(),
          value.isNaN(),
        ]);
        if (entry.domain)
          expect(compileCondition(entry.domain(...call.operands), names)(point)).toBe(!value.isNaN());
        if (value.isNaN()) return void expect(entry.isDefinedOn(...box)).toBe(false);
        const { low, high } = rangeOfCall(name, box);
        expect(value.gte(big(low)) && value.lte(big(high))).toBe(true);
        for (const near of [entry.double(...point), ...(exact === "inexact" ? [] : [Q.toNumber(exact)])])
          expect(Math.abs(near - value.toNumber())).toBeLessThanOrEqual(1e-13 * Math.abs(near));
      }),
      { numRuns: 120 },
    );
  });

  test("has true facts, series and slopes", () => {
    const facts = (entry.facts?.(call, ...call.operands) ?? []).map((fact) => compileCondition(fact, names));
    fc.assert(
      fc.property(points, (point) => {
        const value = entry.double(...point);
        fc.pre(!Number.isNaN(value));
        // Doubles round erf to 1 from 6 on, and the square of a root off its radicand.
        if (
          name !== "sqrt" &&
          !(name === "erf" && Math.abs(point[0]) > 5) &&
          !(name === "harmonic" && point[0] < 2)
        )
          expect(facts.every((fact) => fact(point))).toBe(true);
        if (entry.parity)
          expect(entry.double(-point[0]) + 0).toBe((entry.parity === "odd" ? -value : value) + 0);
        const t = point[0] - (entry.series?.centre ?? 0);
        if (entry.series && t !== 0 && Math.abs(t) <= entry.series.radius) {
          const { leading, power, factor } = entry.series;
          const share = (value - compileExpression(leading(E.variable("t")), ["t"])([t])) / t ** power;
          expect(share >= Q.toNumber(factor[0]) && share <= Q.toNumber(factor[1])).toBe(true);
        }
        names.forEach((own, place) => {
          const slope = entry.derivative && compileExpression(derivativeOf(call, own), names)(point);
          if (!(Math.abs(slope) < 1e3)) return;
          const at = (step) => entry.double(...point.with(place, point[place] + step));
          expect(Math.abs((at(1e-6) - at(-1e-6)) / 2e-6 - slope)).toBeLessThan(1e-4 * (1 + Math.abs(slope)));
          const box = point.map((centre) => I.of(centre - 1e-3, centre + 1e-3));
          expect(I.contains(I.widen(entry.slopes(rangeOfCall(name, box), ...box)[place]), slope)).toBe(true);
        });
      }),
      { numRuns: 200 },
    );
  });
});
