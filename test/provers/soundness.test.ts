import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as C from "../../server/src/algebra/condition";
import { definedWhere } from "../../server/src/algebra/definedness";
import { holds, rationalValue } from "../../server/src/algebra/evaluate";
import { expressionOf } from "../../server/src/algebra/expand";
import * as E from "../../server/src/algebra/expression";
import * as I from "../../server/src/algebra/interval";
import * as P from "../../server/src/algebra/polynomial";
import { print } from "../../server/src/algebra/print";
import * as Q from "../../server/src/algebra/rational";
import { substitute } from "../../server/src/algebra/traverse";
import { boundsOfTypes, isIntegerType, toPoint, VARIABLE_TYPES } from "../../server/src/core/variables";
import { premisesOf } from "../../server/src/provers/positivstellensatz/premises";
import { refuteBySquares, refuteLinearly } from "../../server/src/provers/positivstellensatz/degrees";
import { Inquiry } from "../../server/src/provers/inquiry";
import { placesOf } from "../../server/src/provers/intervals/box";
import { Enclosure } from "../../server/src/provers/intervals/enclosure";
import { factsAbout, opaqueTermsOf } from "../../server/src/provers/opaque-terms/global-facts";
import { localFactsOf } from "../../server/src/provers/opaque-terms/local-facts";
import { holdsAt } from "../../server/src/provers/points/point-check";
import { prove } from "../../server/src/provers/prove";
import { decideByZ3 } from "../../server/src/provers/smt/z3";
import { conjunctionsOf } from "../../server/src/provers/conjunctions/conjunction";
import { conditions, expressions, NAMES, polynomials, rationals, valuations } from "../support/arbitraries";
import { newContext } from "./claims";

const REALS = new Map(NAMES.map((name) => [name, "real"]));
const relations = fc.constantFrom(...Object.keys(C.NEGATED));

const curves = fc
  .tuple(polynomials, polynomials, polynomials)
  .map(([a, b, c]) => expressionOf(P.add(P.multiply(a, b), c)));
const smallCurves = polynomials.map((polynomial) => expressionOf(polynomial));
const opaqueTerms = fc.oneof(
  fc
    .tuple(fc.constantFrom("sin", "cos", "tan", "exp", "log", "sqrt"), smallCurves)
    .map(([name, operand]) => E.call(name, [operand])),
  fc
    .tuple(
      fc.constantFrom(E.variable("x"), E.variable("z"), E.number(2), E.PI),
      fc.constantFrom(E.ZERO, E.variable("y"), E.variable("z")),
      fc.constantFrom(0, 1, -1, 0.5, -1.5),
    )
    .map(([base, exponent, shift]) => E.power(base, E.add(exponent, E.number(Q.fromNumber(shift))))),
);

const squares = polynomials.map((polynomial) =>
  substitute(expressionOf(polynomial), new Map([["z", E.power(E.variable("z"), 2)]])),
);

const graphs = fc
  .tuple(opaqueTerms, smallCurves, rationals)
  .map(([term, curve, slope]) =>
    E.add(
      substitute(E.add(term, curve), new Map([["y", E.variable("x")]])),
      E.multiply(E.number(slope), E.variable("y")),
    ),
  );

/** A condition with a known solution that lies on the boundary of each part, or just inside it. */
const touchedConditions = (terms) =>
  fc
    .tuple(
      valuations,
      fc.array(fc.tuple(terms, fc.constantFrom(">=", "<=", "==", ">")), { minLength: 1, maxLength: 4 }),
    )
    .map(([point, parts]) => ({
      point,
      condition: C.all(
        parts.map(([term, relation]) => {
          const value = substitute(term, toPoint(point));
          return C.compare(
            term,
            relation,
            relation === ">" ? E.subtract(value, E.number(Q.of(1, 10n ** 12n))) : value,
          );
        }),
      ),
    }))
    .filter(({ point, condition }) => holdsAt(condition, toPoint(point)) === true);

describe("no prover rules out a conjunction with a known solution", () => {
  test.each([
    ["polynomials", fc.oneof(curves, smallCurves), 30],
    ["squares", squares, 30],
    ["graphs of functions", graphs, 30],
    ["piecewise terms", expressions, 30],
    ["transcendental terms", fc.tuple(opaqueTerms, smallCurves).map(E.sum), 30],
  ])("%s", (_, terms, runs) => {
    const { deadline } = newContext();
    fc.assert(
      fc.property(touchedConditions(terms), ({ condition }) => {
        // No point is a counterexample to this claim, so the search does not stop at one.
        const claim = { variables: REALS, assumption: C.FALSE, goal: C.TRUE };
        const survives = (conjunction) => {
          const inquiry = new Inquiry(conjunction, claim);
          if (inquiry.search(20_000, deadline)) return false;
          return inquiry.remainders
            .map(premisesOf)
            .some(
              (premises) =>
                !refuteLinearly(premises, 1e5, deadline) && !refuteBySquares(premises, 1e5, deadline),
            );
        };
        expect([...conjunctionsOf(condition, REALS, deadline)].some(survives)).toBe(true);
      }),
      { numRuns: runs },
    );
  });
});

test("the facts about opaque terms are never false", () => {
  fc.assert(
    fc.property(fc.array(opaqueTerms, { minLength: 2, maxLength: 4 }), valuations, (terms, point) => {
      for (const fact of factsAbout(opaqueTermsOf(...terms)))
        expect(holdsAt(fact, toPoint(point))).not.toBe(false);
    }),
    { numRuns: 300 },
  );
});

test("local facts are never false", () => {
  const x = E.variable("x");
  const bases = [E.number(2), E.number(Q.of(3, 4)), E.variable("y")];
  const terms = [
    ...["sin", "cos", "tan", "exp", "log"].map((name) => E.call(name, [x])),
    ...bases.map((base) => E.power(base, x)),
  ];
  const places = placesOf(["x", "y"]);
  const values = [-40, -7, -1, -0.75, -0.5, -0.125, 0, 0.125, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 7, 40, 300];
  let checked = 0;
  for (const [term, at, base] of terms.flatMap((term) =>
    values.flatMap((at) => [0, 0.875, 1.5].map((base) => [term, at, base])),
  )) {
    const point = toPoint(
      new Map([
        ["x", Q.fromNumber(at)],
        ["y", Q.fromNumber(base)],
      ]),
    );
    if (!holdsAt(definedWhere(term), point)) continue;
    for (const side of [I.of(at), I.hull(I.of(at), I.of(at / 2)), I.hull(I.of(at), I.of(-at))]) {
      const rangeOf = (part) => new Enclosure(part, places).range([side, I.of(base)]);
      for (const fact of localFactsOf(term, rangeOf, 3)) {
        expect(holdsAt(fact, point), `${print(fact)} at ${at}, ${base}`).not.toBe(false);
        checked++;
      }
    }
  }
  expect(checked).toBeGreaterThan(1000);
});

describe("on random claims, exact sampling never contradicts a proof, and counterexamples are real", () => {
  const types = fc
    .array(fc.constantFrom("real", ...VARIABLE_TYPES), { minLength: 3, maxLength: 3 })
    .map((list) => new Map(NAMES.map((name, at) => [name, list[at]])));
  const curved = fc
    .tuple(fc.oneof(curves, smallCurves), relations)
    .map(([curve, relation]) => C.compare(curve, relation, E.ZERO));
  const piecewiseClaims = fc.record({ variables: types, assumption: conditions, goal: conditions });
  const curvedClaims = fc.record({
    variables: fc.constant(REALS),
    assumption: fc.array(curved, { maxLength: 3 }).map(C.all),
    goal: curved,
  });
  const samples = fc.sample(valuations, 150);

  const failsAt = ({ variables, assumption, goal }, point) =>
    [...variables].every(([name, type]) => !isIntegerType(type) || Q.isInteger(point.get(name))) &&
    holds(C.and(boundsOfTypes(variables), assumption), point) &&
    holds(goal, point) === false;

  test.each([
    ["piecewise claims", piecewiseClaims, (claim) => prove(claim, newContext(), "quick"), 80],
    ["polynomial claims", curvedClaims, (claim) => prove(claim, newContext(), "quick"), 80],
    ["Z3 alone", piecewiseClaims, (claim) => decideByZ3(claim, newContext().deadline), 12],
  ])("%s", async (_, claims, decide, runs) => {
    const seen = new Set();
    await fc.assert(
      fc.asyncProperty(claims, async (claim) => {
        const verdict = await decide(claim);
        seen.add(verdict.kind);
        if (verdict.kind === "valid") expect(samples.filter((point) => failsAt(claim, point))).toEqual([]);
        if (verdict.kind !== "counterexample") return;
        const point = new Map(
          [...verdict.point].map(([name, value]) => [name, rationalValue(value, new Map())]),
        );
        if ([...point.values()].every(Boolean)) expect(failsAt(claim, point)).toBe(true);
      }),
      { numRuns: runs },
    );
    expect([...seen]).toEqual(expect.arrayContaining(["valid", "counterexample"]));
  });
});
