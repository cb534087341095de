/** The exact solution of equations with no cycle through two states, as those of a loop that counts, row by row. */
import * as Q from "../../../algebra/rational";
import type { Budget } from "../../../core/budget";
import type { Fractions } from "./lifting";
import type { System } from "./system";

/** All values share one denominator, which grows as rows need it. A value catches up with it when it is read. */
export function bySubstitution(
  { starts, columns }: System,
  probabilities: readonly Q.Rational[],
  right: readonly Q.Rational[],
  budget: Budget,
): Fractions {
  let denominator = Q.commonDenominator(right);
  const [numerators, ages, factors]: [bigint[], number[], bigint[]] = [[], [], []];
  const current = (row: number): bigint => {
    while (ages[row]! < factors.length) numerators[row]! *= factors[ages[row]!++]!;
    return numerators[row]!;
  };
  right.forEach((reward, row) => {
    const chances = probabilities.slice(starts[row], starts[row + 1]);
    const scale = Q.commonDenominator(chances);
    let [total, leaving] = [reward.numerator * scale * (denominator / reward.denominator), scale];
    chances.forEach((chance, entry) => {
      const [column, weight] = [
        columns[starts[row]! + entry]!,
        chance.numerator * (scale / chance.denominator),
      ];
      if (column === row) leaving -= weight;
      else total += weight * current(column);
    });
    const missing = leaving / Q.gcd(total % leaving, leaving);
    if (missing > 1n) denominator *= factors[factors.push(missing) - 1]!;
    numerators.push((total * missing) / leaving);
    ages.push(factors.length);
    budget.spend((chances.length + 4) * (ROW_WORK + factors.length));
  });
  const later = [1n];
  for (const factor of factors.toReversed()) later.push(later.at(-1)! * factor);
  return { numerators: numerators.map((own, row) => own * later[factors.length - ages[row]!]!), denominator };
}

const ROW_WORK = 100;
