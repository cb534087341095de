import fc from "fast-check";
import { expect, test } from "vitest";
import { gcd } from "../../server/src/algebra/rational";

const long = fc
  .array(fc.bigInt({ min: 0n, max: 2n ** 64n - 1n }), { minLength: 1, maxLength: 30, size: "max" })
  .map((digits) => digits.reduce((total, digit) => (total << 64n) + digit));

test("the greatest common divisor of long integers is Euclid's", () => {
  fc.assert(
    fc.property(long, long, long, (a, b, common) => {
      let [larger, smaller] = [a * common, b * common];
      while (smaller !== 0n) [larger, smaller] = [smaller, larger % smaller];
      expect(gcd(a * common, -b * common)).toBe(larger);
    }),
    { numRuns: 500 },
  );
});
