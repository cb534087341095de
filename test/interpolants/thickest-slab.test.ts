import fc from "fast-check";
import { expect, test } from "vitest";
import { Deadline } from "../../server/src/core/deadline";
import { DEFAULT_INTERPOLATION_OPTIONS } from "../../server/src/core/problem";
import { Random } from "../../server/src/core/random";
import { thickestSlab } from "../../server/src/synthesis/interpolants/learning/thickest-slab";
import { solveLinearProgram } from "../../server/src/provers/linear-program";

const deadline = new Deadline(Infinity);

test("row generation finds the gap of the whole of program (12), or that it has none", async () => {
  const property = fc.asyncProperty(
    fc.nat(),
    fc.integer({ min: 2, max: 5 }),
    fc.double({ min: 0.3, max: 2, noNaN: true }),
    async (seed, width, shift) => {
      const random = new Random(seed);
      const [count, phiCount] = [700, 300];
      const rows = Array.from({ length: count }, (_, index) => {
        const point = Array.from({ length: width - 1 }, () => random.next());
        return index < phiCount
          ? [1, ...point.map((value) => value + shift)]
          : [-1, ...point.map((value) => -value)];
      });
      const examples = {
        width,
        count,
        phiCount,
        rows: Float64Array.from(rows.flat()),
        demands: new Float64Array(count).fill(1, 0, phiCount),
      };
      const slab = thickestSlab(examples, DEFAULT_INTERPOLATION_OPTIONS, deadline);
      const whole = await solveLinearProgram(
        {
          maximise: [...Array(width).fill(0), 1],
          unknowns: [...Array(width).fill({ lower: -10, upper: 10 }), { lower: 0, upper: 10 }],
          rows: rows.map((row, index) => ({ coefficients: [...row, -1], lower: index < phiCount ? 0.1 : 0 })),
        },
        deadline,
      );
      if (whole.kind === "optimal") expect(slab.gap).toBeCloseTo(whole.objective, 4);
      else expect([whole.kind, slab]).toEqual(["infeasible", expect.stringContaining("No combination")]);
    },
  );
  await fc.assert(property, { numRuns: 30 });
});
