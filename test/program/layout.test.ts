import fc from "fast-check";
import { expect, test } from "vitest";
import { holds, rationalValue } from "../../server/src/algebra/evaluate";
import * as Q from "../../server/src/algebra/rational";
import { Layout, toValue } from "../../server/src/program/layout";
import { conditions, expressions, NAMES, rationals } from "../support/arbitraries";

const layout = new Layout(NAMES);
const nearTheLastSafeInteger = fc
  .tuple(fc.constantFrom(-(2n ** 53n), 2n ** 26n, 2n ** 52n, 2n ** 53n), fc.bigInt({ min: -3n, max: 3n }))
  .map(([base, offset]) => Q.of(base + offset));
const value = fc.oneof(rationals, rationals, nearTheLastSafeInteger);
const points = fc
  .tuple(value, value, value)
  .map((values) => new Map(NAMES.map((name, at) => [name, values[at]])));
const law = (...parts) => fc.assert(fc.property(...parts), { numRuns: 1000 });

test("a state's reading of an expression is its exact value", () =>
  law(expressions, points, (expression, point) => {
    const exact = rationalValue(expression, point);
    expect(layout.value(expression)(layout.stateOf(point))).toEqual(exact && toValue(exact));
  }));

test("a state's reading of a condition is its exact outcome", () =>
  law(conditions, points, (condition, point) => {
    expect(layout.test(condition)(layout.stateOf(point))).toBe(holds(condition, point));
  }));

test("what is read without a variable is the same for each of its values", () =>
  law(expressions, conditions, points, (expression, condition, point) => {
    const [whole, partial] = [layout.stateOf(point), layout.stateOf(point).with(0, undefined)];
    for (const read of [layout.value(expression), layout.test(condition)])
      expect(read(partial) ?? read(whole)).toEqual(read(whole));
  }));
