import fc from "fast-check";
import { expect, test } from "vitest";
import { approximate } from "../../server/src/algebra/compile";
import { decimalOf, withShortNumbers } from "../../server/src/algebra/decimal";
import { rationalValue } from "../../server/src/algebra/evaluate";
import { expand } from "../../server/src/algebra/expand";
import * as E from "../../server/src/algebra/expression";
import { simplify } from "../../server/src/algebra/guarded-sum";
import { print } from "../../server/src/algebra/print";
import * as Q from "../../server/src/algebra/rational";
import { NoClosedForm } from "../../server/src/algebra/work";
import { isNonNegative } from "../../server/src/program/form/evident";
import { check } from "../support/check";
import { withAnswersAsClaims } from "../support/read-back";

const x = E.variable("x");
const ODD = E.number(2n ** 53n + 1n);
const decimal = (text) => E.number(Q.fromDecimal(text));

test("an exponent past 2^53 keeps its parity", () => {
  expect(isNonNegative(E.power(x, ODD), new Map([["x", "int"]]))).toBe(false);
  expect(print(E.power(E.number(-1), ODD))).toBe("-1");
  expect(approximate(E.power(E.negate(E.call("exp", [decimal("1e-30")])), ODD))).toBe(-1);
});

test("a degree past 2^53 is not rounded to an even one", () => {
  const tower = [9999, 399, 399, 399, 399, 399].reduce((base, exponent) => E.power(base, exponent), x);
  expect(() => expand(tower, new Map())).toThrow(NoClosedForm);
  expect(rationalValue(simplify(tower), new Map([["x", Q.MINUS_ONE]]))).toEqual(Q.MINUS_ONE);
});

test.each([
  ["x^9007199254740993 >= 0", "refuted"],
  ["(((x^9999)^9999)^9999)^9999 >= 0", "not proved"],
  ["x^9007199254740992 >= 0", "proved"],
  ["0.999^10000 < 0.0000452", "proved"],
  ["0.999^10000 < 0.0000451", "refuted"],
  ["0.5^1000000 < 1e-9000", "proved"],
  ["(-2)^1000001 < 0", "proved"],
  ["10^10^10 > 1e9999", "proved"],
])("%s is %s", async (claim, status) => {
  const { results } = await check(`var x: int in [-1, 1]; prove wpe([${claim}]) == 1;`);
  expect(results[0].status).toMatch(status === "not proved" ? /unknown|refuted/ : status);
});

test.each([
  [E.power(decimal("0.999"), 100), "0.904792"],
  [E.subtract(E.ONE, E.power(decimal("0.9999999999"), 8_000_000)), "0.00079968"],
  [E.power(decimal("0.5"), 100_000), "1.001e-30103"],
  [E.power(E.number(-3), 50_001), "-3.46623e23856"],
  [E.divide(E.number(4), E.PI), "1.27324"],
  [E.number(0), "0"],
  [x, undefined],
  [E.call("log", [E.number(-1)]), undefined],
  [E.subtract(E.call("exp", [decimal("1e-30")]), E.ONE), undefined],
])("the decimal of constant %#", (constant, text) => {
  expect(decimalOf(constant)).toBe(text);
});

test("a long number is shown as a power, with the same value", () => {
  const shown = (value) => withShortNumbers(E.number(value));
  const power = Q.power(Q.of(999, 1000), 100);
  expect([power, Q.subtract(Q.ONE, power), Q.multiply(Q.of(7), power)].map(shown).map(print)).toEqual([
    "0.999^100",
    "1 - 0.999^100",
    "7 * 0.999^100",
  ]);
  const small = fc.integer({ min: 1, max: 100_000 });
  fc.assert(
    fc.property(
      small,
      small,
      fc.integer({ min: -50, max: 50 }),
      fc.nat(200),
      (top, bottom, factor, exponent) => {
        const value = Q.multiply(Q.of(factor), Q.power(Q.of(top, bottom), exponent));
        expect(rationalValue(shown(value), new Map())).toEqual(value);
      },
    ),
    { numRuns: 40 },
  );
});

test("the answers about eight million packets are read back and proved", async () => {
  const text = `var sent, failed: nat;
sent := 0;
failed := 0;
while (failed < 5 && sent < 8000000) { { failed := 0; sent := sent + 1; } [0.99] { failed := failed + 1; } }
bound ert;
find Pr(failed == 5);`;
  const { results } = await check(text);
  expect(results[1].result).toBe("1 - 0.9999999999^8000000");
  const again = await check(withAnswersAsClaims(text, results));
  expect(again.results.map(({ status }) => status)).toEqual(["proved", "proved"]);
});
