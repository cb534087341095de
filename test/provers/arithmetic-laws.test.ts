import fc from "fast-check";
import { expect, test } from "vitest";
import * as C from "../../server/src/algebra/condition";
import { holds } from "../../server/src/algebra/evaluate";
import * as E from "../../server/src/algebra/expression";
import * as Q from "../../server/src/algebra/rational";
import { Deadline } from "../../server/src/core/deadline";
import { VARIABLE_TYPES } from "../../server/src/core/variables";
import { decideByArithmetic } from "../../server/src/provers/arithmetic/decide";
import { conditions, expressions, NAMES, rationals } from "../support/arbitraries";

const VALUES = {
  bool: [0, 1].map((value) => Q.of(value)),
  nat: [0, 1, 2, 3, 7].map((value) => Q.of(value)),
  int: [-3, -1, 0, 1, 2].map((value) => Q.of(value)),
  real: [Q.of(-2), Q.of(-1, 2), Q.ZERO, Q.of(1, 4), Q.ONE, Q.of(3)],
  prob: [Q.of(1, 4), Q.of(1, 2), Q.of(9, 10)],
};

const typedPoints = fc.tuple(
  ...NAMES.map((name) =>
    fc.constantFrom(...VARIABLE_TYPES).chain((type) =>
      fc.record({
        name: fc.constant(name),
        type: fc.constant(type),
        value: fc.constantFrom(...VALUES[type]),
      }),
    ),
  ),
);

const small = fc.oneof(rationals.map(E.number), fc.constantFrom(...NAMES).map(E.variable));
const linear = fc.tuple(small, small).map(([a, b]) => E.subtract(a, b));
const powers = fc
  .tuple(fc.oneof(small, linear), fc.oneof(small, linear))
  .map(([base, exponent]) => E.power(base, exponent));
const products = fc.array(fc.oneof(small, linear), { minLength: 1, maxLength: 3 }).map(E.product);
const comparisonsOf = (sides) =>
  fc
    .tuple(sides, fc.constantFrom(...Object.keys(C.NEGATED)), sides)
    .map(([left, relation, right]) => C.compare(left, relation, right));
const RUNS = 150;

test.each([
  ["piecewise", conditions],
  ["polynomial", comparisonsOf(fc.oneof(products, linear))],
  ["exponential", comparisonsOf(fc.oneof(powers, linear, expressions))],
])("a %s claim that fails at a known point is never valid, and is mostly refuted", (_, parts) => {
  let refuted = 0;
  fc.assert(
    fc.property(typedPoints, fc.array(parts, { minLength: 1, maxLength: 4 }), (typed, drawn) => {
      const point = new Map(typed.map(({ name, value }) => [name, value]));
      const variables = new Map(typed.map(({ name, type }) => [name, type]));
      const [last, ...others] = drawn;
      const assumption = C.all(
        others.flatMap((part) => [part, C.not(part)]).filter((part) => holds(part, point)),
      );
      const goal = [last, C.not(last), C.FALSE].find((part) => holds(part, point) === false);
      const verdict = decideByArithmetic(
        { variables, assumption, goal },
        { deadline: new Deadline(60_000) },
        "quick",
      );
      expect(verdict.kind).not.toBe("valid");
      if (verdict.kind === "counterexample") refuted++;
    }),
    { numRuns: RUNS },
  );
  expect(refuted).toBeGreaterThan(0.85 * RUNS);
});
