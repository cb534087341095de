/** Finds out, modulo the prime, whether a template holds a fixed point and which of its terms that needs. */
import type { Valuation } from "../../../../algebra/evaluate";
import type { Expression } from "../../../../algebra/expression";
import { Echelon, reduce } from "../../../../provers/linear-systems/modular";
import type { Batch } from "./batch";
import { residueAt } from "./residues";
import type { Template } from "./templates";

/** The part of a template that one solution uses. Its last divisor has the coefficient 1. */
export interface Selection extends Template {
  /** The states at which the equation was tried. */
  readonly states: readonly Valuation[];
  /** Sets of terms with a combination, in which the last has the coefficient 1, that can be added to any solution. */
  readonly freedoms: () => (readonly Expression[])[];
}

/** Batches are taken until they stop telling anything new. */
export async function selectTerms(
  template: Template,
  batchAt: (index: number) => Batch,
): Promise<Selection | undefined> {
  const { terms, divisors } = template;
  const width = terms.length + divisors.length;
  const divisorColumns = divisors.map((_, index) => terms.length + index);
  const echelon = new Echelon(width);
  const states: Valuation[] = [];
  for (let index = 0, idle = 0; idle <= Math.floor(width / COLUMNS_PER_IDLE_BATCH); index++) {
    if (index > width + 8) return undefined;
    const batch = batchAt(index);
    const found = await batch.columnsOf(terms);
    if (found.includes(undefined))
      return selectTerms({ terms: terms.filter((_, at) => found[at]), divisors }, batchAt);
    const columns = [
      ...(found as Float64Array[]),
      ...divisors.map((divisor) => divisorColumn(divisor, batch)),
    ];
    idle++;
    for (let at = 0; at < batch.states.length; at++) {
      const row = new Float64Array(width);
      for (let column = 0; column < width; column++) row[column] = columns[column]![at]!;
      if (row.includes(NaN)) continue;
      states.push(batch.states[at]!);
      if (!echelon.insert(row)) continue;
      idle = 0;
      if (divisorColumns.every((column) => echelon.isPivot(column))) return undefined;
    }
  }
  const isZeroAt = (
    factors: Map<number, number>,
    functions: readonly Expression[],
    offset: number,
    state: Valuation,
  ): boolean =>
    reduce(
      functions.reduce(
        (total, own, at) =>
          total + (factors.has(offset + at) ? factors.get(offset + at)! * residueAt(own, state) : 0),
        0,
      ),
    ) === 0;
  const dependencies = (columns: readonly number[]): Map<number, number>[] =>
    columns.filter((column) => !echelon.isPivot(column)).map((column) => echelon.dependency(column));
  const solution = dependencies(divisorColumns).find(
    (factors) => !states.some((state) => isZeroAt(factors, divisors, terms.length, state)),
  );
  if (!solution || states.length === 0) return undefined;
  return {
    terms: terms.filter((_, at) => solution.has(at)),
    divisors: divisors.filter((_, at) => solution.has(terms.length + at)),
    states,
    freedoms: () =>
      dependencies([...terms.keys()])
        .filter((factors) => !states.every((state) => isZeroAt(factors, terms, 0, state)))
        .map((factors) => terms.filter((_, at) => factors.has(at))),
  };
}

const COLUMNS_PER_IDLE_BATCH = 60;

function divisorColumn(divisor: Expression, { states, exitValues }: Batch): Float64Array {
  return exitValues.map((exitValue, at) => reduce(-exitValue * residueAt(divisor, states[at]!)));
}
