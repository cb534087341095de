import fc from "fast-check";
import { expect, test } from "vitest";
import * as P from "../../server/src/algebra/polynomial";
import * as Q from "../../server/src/algebra/rational";
import { isRefutation, leastValue } from "../../server/src/provers/positivstellensatz/check";

const lowerHalf = (matrix) => matrix.map((row, i) => row.slice(0, i + 1).map((entry) => Q.of(entry, 3)));

test("a sum of outer products is semidefinite, and is not once a null vector is made negative", () => {
  const vectors = fc.array(fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 4, maxLength: 4 }), {
    maxLength: 6,
  });
  fc.assert(
    fc.property(vectors, (tails) => {
      // Each vector is orthogonal to (1, 1, 1, 1, 1).
      const full = tails.map((tail) => [-tail.reduce((a, b) => a + b), ...tail]);
      const indices = [0, 1, 2, 3, 4];
      const shifted = (shift) =>
        lowerHalf(
          indices.map((i) =>
            indices.map((j) => full.reduce((total, v) => total + 1e6 * v[i] * v[j], i + j === 0 ? shift : 0)),
          ),
        );
      expect([-1, 0, 1].map((shift) => leastValue(shifted(shift)))).toEqual([
        "indefinite",
        "zero",
        "positive",
      ]);
    }),
  );
});

test("a zero on the diagonal needs a row of zeros", () => {
  expect(
    leastValue(
      lowerHalf([
        [5, 1],
        [1, 0],
      ]),
    ),
  ).toBe("indefinite");
});

test("a certificate needs its identity, its signs and a strict premise", () => {
  const x = P.indeterminate("x");
  const square = (polynomial, relation, weight) => ({
    premise: { polynomial, relation },
    basis: [[]],
    gram: [[Q.of(weight)]],
  });
  const accepts = (squares, multiples = []) => isRefutation({ squares, multiples });
  const minusX = (relation) => ({ premise: { polynomial: x, relation }, multiplier: P.negate(P.ONE) });
  expect(accepts([square(x, ">", 1), square(P.negate(x), ">=", 1)])).toBe(true);
  expect(accepts([square(x, ">", 1)], [minusX("==")])).toBe(true);
  expect(accepts([square(x, ">", 1), square(P.negate(x), ">=", 2)])).toBe(false);
  expect(accepts([square(x, ">=", 1), square(P.negate(x), ">=", 1)])).toBe(false);
  expect(accepts([square(x, ">", 1), square(x, ">=", -1)])).toBe(false);
  expect(accepts([square(x, ">", 0)])).toBe(false);
  expect(accepts([square(x, ">", 1)], [minusX(">=")])).toBe(false);
});
