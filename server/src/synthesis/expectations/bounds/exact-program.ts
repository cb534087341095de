/**
 * Linear programs with exact solutions. glpk.js solves a scaled copy, and the exact simplex method repairs
 * that solution, taking in only the rows that it violates. A small program is quicker to solve exactly.
 */
import * as P from "../../../algebra/polynomial";
import { valueAt } from "../../../algebra/polynomial";
import * as Q from "../../../algebra/rational";
import type { Budget } from "../../../core/budget";
import type { Deadline } from "../../../core/deadline";
import { keyOfPolynomial } from "../../../provers/arithmetic/formula";
import { closed } from "../../../algebra/range";
import type { Model } from "../../../provers/arithmetic/relaxation";
import { Simplex } from "../../../provers/arithmetic/simplex";
import { solveLinearProgram } from "../../../provers/linear-program";
import type { LinearSum } from "../../../provers/linear-systems/linear-sum";

/** All its polynomials are linear in the unknowns. */
export interface Program {
  /** Each is to be at least 0. */
  readonly rows: readonly P.Polynomial[];
  /** Each is made as small as those before it allow. */
  readonly objectives: readonly P.Polynomial[];
  /** Where the objectives leave a trade between these, a solution is wanted that favours each. */
  readonly slopes: readonly P.Polynomial[];
}

export interface Solution {
  /** An optimum, perhaps with rounding errors. */
  readonly rough: Model;
  /** One or more solutions that meet every row exactly. Finding them may be much more work, and may fail. */
  readonly exactly: () => Promise<readonly Model[] | undefined>;
}

const SMALL = { unknowns: 48, work: 200_000 };
const MOST_REPAIR_WORK = 400_000;
const AFRESH = { unknowns: 128, work: 1_500_000 };
const MOST_SLOPES = 4;
/** The slack asked of scaled rows, so that rounding breaks few of them. */
const MARGIN = 1e-6;
/** The share by which a repair may make an objective worse. */
const ALLOWANCE = Q.of(1, 1000);
const ROWS_PER_ROUND = 12;

/** `ceiling` is a value of the first objective that is good enough; the room below it is spent on margins. */
export async function solveProgram(
  program: Program,
  ceiling: Q.Rational | undefined,
  budget: Budget,
  deadline: Deadline,
): Promise<Solution | undefined> {
  const rows = distinctRows(program.rows);
  const { objectives } = program;
  const unknowns = [
    ...new Set([...rows, ...objectives, ...program.slopes].flatMap((row) => [...P.indeterminatesOf(row)])),
  ];
  if (unknowns.length <= SMALL.unknowns) {
    const whole = { rows, objectives, slopes: distinctRows(program.slopes) };
    const models = budget.within(
      SMALL.work,
      (share) => solveExactly(whole, unknowns, () => Q.ZERO, share),
      [],
    );
    if (!models) return undefined;
    if (models.length > 0) return { rough: models[0]!, exactly: async () => models };
  }
  const inFloats = scaledSolver({ ...program, rows }, unknowns, budget, deadline);
  const rough = await inFloats(0);
  if (!rough) return undefined;
  const repair = (
    start: Model | undefined,
    caps: readonly P.Polynomial[],
    work = MOST_REPAIR_WORK,
  ): Model[] | undefined => {
    const capped = { rows: [...rows, ...caps], objectives: [], slopes: [] };
    return start && budget.within(work, (share) => solveExactly(capped, unknowns, start, share), undefined);
  };
  const exactly = async (): Promise<Model[] | undefined> => {
    if (ceiling === undefined) {
      const caps = objectives.map((objective) => {
        const least = valueAt(objective, rough);
        return P.subtract(P.constant(Q.add(least, Q.multiply(ALLOWANCE, Q.abs(least)))), objective);
      });
      return repair(rough, caps) ?? repair(await inFloats(MARGIN), caps);
    }
    const cap = P.subtract(P.constant(ceiling), objectives[0]!);
    const roomy = await inFloats(MARGIN);
    const repaired = repair(roomy && Q.sign(valueAt(cap, roomy)) >= 0 ? roomy : rough, [cap]);
    // Where terms of 1e-12 decide, the doubles may be no better a start than none.
    return (
      repaired ?? (unknowns.length <= AFRESH.unknowns ? repair(() => Q.ZERO, [cap], AFRESH.work) : undefined)
    );
  };
  return { rough, exactly };
}

function distinctRows(rows: readonly P.Polynomial[]): P.Polynomial[] {
  const needed = rows.filter((row) => Q.sign(P.constantOf(row) ?? Q.MINUS_ONE) < 0);
  return [
    ...new Map(
      needed.map((row) => [keyOfPolynomial(P.scale(row, Q.reciprocal(P.content(row)))), row]),
    ).values(),
  ];
}

function solveExactly(
  { rows, objectives, slopes }: Program,
  unknowns: readonly string[],
  start: Model,
  budget: Budget,
): Model[] | undefined {
  const simplex = new Simplex(budget);
  const numbers = new Map(unknowns.map((name) => [name, simplex.addUnknown({}, start(name))]));
  const sumOf = (row: P.Polynomial): LinearSum =>
    new Map(
      [...row.values()].flatMap(({ monomial, coefficient }) =>
        monomial.map(([name]) => [numbers.get(name)!, coefficient]),
      ),
    );
  const waiting = new Set(rows);
  const take = (taken: Iterable<P.Polynomial>): void => {
    for (const row of taken) {
      simplex.addSum(sumOf(row), { lower: closed(Q.negate(P.coefficientOf(row, []))) });
      waiting.delete(row);
    }
  };
  const minimise = (objective: P.Polynomial, isBinding: boolean): Model | undefined => {
    const sum = simplex.addSum(sumOf(objective), {});
    while (simplex.solve()) {
      const isBounded = simplex.minimise(sum);
      const values = simplex.values();
      const model: Model = (name) => (numbers.has(name) ? values[numbers.get(name)!]! : Q.ZERO);
      budget.spend(4 * waiting.size);
      const wanted = [...waiting].filter((row) => !isBounded || Q.sign(valueAt(row, model)) < 0);
      const stride = Math.ceil(wanted.length / ROWS_PER_ROUND);
      take(wanted.filter((_, index) => index % stride === 0));
      if (wanted.length > 0) continue;
      if (isBinding) simplex.cap(sum);
      return model;
    }
    return undefined;
  };
  if (!minimise(P.ZERO, false)) return undefined;
  const optimum = [...objectives, P.ZERO].map((objective) => minimise(objective, true)!).at(-1)!;
  const traded = slopes.length > MOST_SLOPES || slopes.length < 2 ? [] : slopes;
  const corners = traded.map((slope) => minimise(slope, false)!);
  const bySlopes = new Map(
    corners.map((model) => [traded.map((slope) => Q.toString(valueAt(slope, model))).join(), model]),
  );
  return bySlopes.size > 1 ? [...bySlopes.values()] : [optimum];
}

/** Solves with each column divided by its largest entry, and rounds to short fractions. Later objectives weigh less. */
function scaledSolver(
  { rows, objectives }: Program,
  unknowns: readonly string[],
  budget: Budget,
  deadline: Deadline,
): (margin: number) => Promise<Model | undefined> {
  const columns = new Map(unknowns.map((name, column) => [name, column]));
  const dense = (row: P.Polynomial): Float64Array => {
    const entries = new Float64Array(unknowns.length);
    for (const { monomial, coefficient } of row.values()) {
      for (const [name] of monomial) entries[columns.get(name)!] = Q.toNumber(coefficient);
    }
    return entries;
  };
  const matrix = rows.map(dense);
  const scales = unknowns.map(
    (_, column) => matrix.reduce((most, row) => Math.max(most, Math.abs(row[column]!)), 0) || 1,
  );
  const scaled = (entries: Float64Array): Float64Array =>
    entries.map((entry, column) => entry / scales[column]!);
  const maximise = objectives
    .map((objective, rank) => scaled(dense(objective)).map((entry) => -entry * 1e-3 ** rank))
    .reduce(
      (total, part) => total.map((entry, column) => entry + part[column]!),
      new Float64Array(unknowns.length),
    );
  return async (margin) => {
    budget.spend((rows.length * unknowns.length) / 4);
    const scaledRows = matrix.map(scaled).map((coefficients, index) => {
      const size = coefficients.reduce((most, entry) => Math.max(most, Math.abs(entry)), 0);
      const isSimple = P.indeterminatesOf(rows[index]!).size === 1 && size >= 1;
      return {
        coefficients,
        lower: (isSimple ? 0 : margin * size) - Q.toNumber(P.coefficientOf(rows[index]!, [])),
      };
    });
    const solution = await solveLinearProgram(
      { maximise, unknowns: unknowns.map(() => ({})), rows: scaledRows },
      deadline,
    );
    if (solution.kind !== "optimal") return undefined;
    const values = scales.map((scale, column) =>
      rounded(solution.values[column]! / scale, 1 / scale, margin),
    );
    return (name) => values[columns.get(name) ?? -1] ?? Q.ZERO;
  };
}

/** Within a margin, decimals keep sums short. Without one, the simplest fraction is the likeliest to be exact. */
function rounded(value: number, unit: number, margin: number): Q.Rational {
  if (margin === 0) return Q.simplestNear(value, 1e-10 * Math.abs(value) + 1e-13 * unit);
  const digits = Math.ceil(-Math.log10((margin * unit) / 100));
  return Q.multiply(Q.of(Math.round(value * 10 ** digits)), Q.power(Q.of(10), -digits));
}
