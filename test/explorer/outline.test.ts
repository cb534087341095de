import fc from "fast-check";
import { expect, test } from "vitest";
import { outlinesOf } from "../../server/src/explorer/outline";

const WINDOW = [-4, 4];

/** By the shoelace formula, in which a hole counts as negative. */
function areaOf(contains) {
  const doubled = outlinesOf(contains, WINDOW, WINDOW).flatMap((outline) =>
    outline.map(([x, y], index) => outline.at(index - 1)[0] * y - outline.at(index - 1)[1] * x),
  );
  return doubled.reduce((a, b) => a + b, 0) / 2;
}

test("the outlines of a ring enclose its area", () => {
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  const property = fc.property(between(-1, 1), between(0.5, 1.5), between(2, 3), (centre, inner, outer) => {
    const area = areaOf((x, y) => Math.hypot(x - centre, y) >= inner && Math.hypot(x - centre, y) <= outer);
    expect(area).toBeCloseTo(Math.PI * (outer ** 2 - inner ** 2), 1);
  });
  fc.assert(property, { numRuns: 10 });
});

test("a region that leaves the window is closed along its edge", () => {
  expect([areaOf(() => true), areaOf(() => false)].map(Math.round)).toEqual([64, 0]);
  expect(areaOf((x, y) => x * y > 0)).toBeCloseTo(32, 1);
});
