import fc from "fast-check";
import { expect, test } from "vitest";
import * as Q from "../../server/src/algebra/rational";
import { Elimination, RATIONALS, RIGHT_SIDE } from "../../server/src/provers/linear-systems/elimination";
import { Echelon, raise, reduce, residueOf } from "../../server/src/provers/linear-systems/modular";

const small = fc.integer({ min: -4, max: 4 });
const vector = fc.array(small, { minLength: 5, maxLength: 5 });
const matrix = fc.array(vector, { minLength: 1, maxLength: 7 });
const dot = (a, b) => a.reduce((total, entry, index) => total + entry * b[index], 0);

test("elimination solves every system that has a solution, and sees a contradiction", () => {
  fc.assert(
    fc.property(matrix, vector, (rows, known) => {
      const elimination = new Elimination(RATIONALS, Infinity);
      const equation = (row, offset) =>
        new Map([
          ...row.map((entry, index) => [index, Q.of(entry)]),
          [RIGHT_SIDE, Q.of(dot(row, known) + offset)],
        ]);
      for (const row of rows) expect(elimination.add(equation(row, 0))).toBe(true);
      const values = elimination.solution();
      for (const row of rows) {
        const terms = row.map((entry, index) => Q.multiply(Q.of(entry), values.get(index) ?? Q.ZERO));
        expect(terms.reduce(Q.add)).toEqual(Q.of(dot(row, known)));
      }
      expect(elimination.add(equation(rows[0], 1))).toBe(false);
    }),
  );
});

test("a column that is no pivot has a dependency on earlier columns", () => {
  fc.assert(
    fc.property(matrix, vector, (entries, factors) => {
      const rows = entries.map((row) => [...row, dot(row, factors)]);
      const echelon = new Echelon(6);
      for (const row of rows) echelon.insert(Float64Array.from(row));
      expect(echelon.isPivot(5)).toBe(false);
      const dependency = [...echelon.dependency(5)];
      for (const row of rows) {
        expect(reduce(dependency.reduce((total, [column, factor]) => total + factor * row[column], 0))).toBe(
          0,
        );
      }
    }),
  );
});

test("residues keep powers of fractions", () => {
  const positive = fc.integer({ min: 1, max: 1000 });
  fc.assert(
    fc.property(positive, positive, fc.integer({ min: -30, max: 30 }), (top, bottom, exponent) => {
      const base = Q.of(-top, bottom);
      expect(raise(residueOf(base), BigInt(exponent))).toBe(residueOf(Q.power(base, exponent)));
    }),
  );
});
