import fc from "fast-check";
import { expect, test } from "vitest";
import { rationalValue } from "../../server/src/algebra/evaluate";
import { rangeOf } from "../../server/src/algebra/expression-range";
import { extremeSigns } from "../../server/src/algebra/range";
import * as Q from "../../server/src/algebra/rational";
import { expressions, NAMES, valuations } from "../support/arbitraries";

/** How far an end lies from the value, if there is one. At a distance it may be open. */
const ends = fc.option(fc.tuple(fc.constantFrom(0, 1, 4), fc.boolean()), { nil: undefined, freq: 4 });

test("the range of an expression holds its value", () => {
  const endAt = (value, end, side) =>
    end && { value: Q.add(value, Q.of(side * end[0], 4)), isOpen: end[0] > 0 && end[1] };
  fc.assert(
    fc.property(expressions, valuations, fc.array(ends, { minLength: 6 }), (expression, point, around) => {
      const value = rationalValue(expression, point);
      fc.pre(value !== undefined);
      const range = rangeOf(expression, (name) => ({
        lower: endAt(point.get(name), around[2 * NAMES.indexOf(name)], -1),
        upper: endAt(point.get(name), around[2 * NAMES.indexOf(name) + 1], 1),
      }));
      const [least, greatest] = extremeSigns(range, value);
      expect(least <= 0 && greatest >= 0).toBe(true);
    }),
    { numRuns: 3000 },
  );
});
