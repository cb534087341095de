import fc from "fast-check";
import { expect, test } from "vitest";
import { distinctBy, reachedFrom, remembered } from "../../server/src/algebra/collections";
import { compare } from "../../server/src/algebra/condition";
import { number, PI, variable } from "../../server/src/algebra/expression";
import { simplifyCondition } from "../../server/src/algebra/guarded-sum";
import { print } from "../../server/src/algebra/print";
import * as P from "../../server/src/algebra/polynomial";
import * as Q from "../../server/src/algebra/rational";
import { roundedUp } from "../../server/src/core/words";
import { NAMES, polynomials } from "../support/arbitraries";

test("the collected parts of a polynomial add up to it", () => {
  const property = fc.property(polynomials, fc.subarray(NAMES), (polynomial, chosen) => {
    const groups = [...P.collect(polynomial.values(), (name) => chosen.includes(name)).values()];
    const parts = groups.map(({ monomial, coefficient }) =>
      P.multiply(P.fromTerms([{ monomial, coefficient: Q.ONE }]), coefficient),
    );
    expect(P.equals(P.sum(parts), polynomial)).toBe(true);
    expect(
      groups.some(({ coefficient }) => chosen.some((name) => P.indeterminatesOf(coefficient).has(name))),
    ).toBe(false);
  });
  fc.assert(property);
});

test("monomials are counted without being listed", () => {
  for (const degree of [0, 1, 2, 7])
    expect(P.monomialCount(NAMES.length, degree)).toBe(P.monomialsUpTo(NAMES, degree).length);
  expect(P.monomialCount(10_000, 10_000)).toBe(Infinity);
});

test("the first item with a key is kept", () => {
  expect(distinctBy(["b1", "a1", "b2"], (item) => item[0])).toEqual(["b1", "a1"]);
});

test("a cycle is followed once", () => {
  expect([...reachedFrom([0], (item) => [(item + 2) % 6])]).toEqual([0, 2, 4]);
});

test("a result of undefined is remembered too", () => {
  let calls = 0;
  const lookUp = remembered(() => void calls++);
  lookUp("key");
  lookUp("key");
  expect(calls).toBe(1);
});

test.each([
  [0.12301, 0.124],
  [0.1 + 0.2, 0.3],
  [-1239, -1230],
  [999.1, 1000],
  [0, 0],
])("%d rounds up to %d", (value, rounded) => {
  expect(roundedUp(value, 3)).toBe(rounded);
});

test("what is remembered of the constant pi is not said of a variable of that name", () => {
  const [constant, named] = [PI, variable("pi")].map((pi) => simplifyCondition(compare(pi, ">", number(3))));
  expect([print(constant), print(named)]).toEqual(["true", "pi > 3"]);
});
