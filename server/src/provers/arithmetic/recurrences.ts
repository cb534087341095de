/**
 * Sums and products, known by their one-step recurrences. Those whose ends differ by a small integer are written in
 * terms of one atom, so that `harmonic(n + 1)` is `harmonic(n) + 1 / (n + 1)`.
 */
import { FUNCTIONS } from "../../algebra/functions/table";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { keyOfPolynomial } from "./formula";
import type { Terms } from "./terms";

/** T(0) is 0 for a sum and 1 for a product, and T(m) is T(m - 1) plus or times a term, for every integer m. */
export interface Sequence {
  /** The same only for sequences with the same terms. */
  readonly key: string;
  readonly operator: "sum" | "prod";
  /** Given m and the parameters. It is total, and in a product never 0. */
  readonly termAt: (operands: readonly P.Polynomial[]) => P.Polynomial;
  /** Whether no term is negative. */
  readonly isNonNegative: boolean;
  /** The function that it is from 0 on. Below 1 it then has the value T(0). */
  readonly name?: "harmonic" | "factorial";
}

const LONGEST_SHIFT = 12;
const MOST_WRITTEN_TERMS = 40;

/** T at the first operand. */
export function prefix(sequence: Sequence, operands: readonly P.Polynomial[], terms: Terms): P.Polynomial {
  const { key, operator, name, termAt } = sequence;
  const [end, ...parameters] = operands as [P.Polynomial, ...P.Polynomial[]];
  const value = P.constantOf(end);
  const exact = value && name && FUNCTIONS[name].exact(Q.max(value, Q.ZERO));
  if (typeof exact === "object") return P.constant(exact);
  if (operator === "sum" && parameters.some(P.constantOf)) {
    const term = termAt([terms.integer("#any"), ...parameters]);
    if (!terms.namesUnder([term]).has("#any")) return terms.multiply(end, term);
  }
  const shift = Q.floor(P.coefficientOf(end, []));
  const origin = P.subtract(end, P.constant(Q.of(shift)));
  const family = `${key} ${[origin, ...parameters].map(keyOfPolynomial).join()}`;
  const isWritten = origin.size === 0 && Math.abs(Number(shift)) <= MOST_WRITTEN_TERMS;
  const anchor =
    isWritten || Math.abs(Number(shift)) <= LONGEST_SHIFT
      ? 0n
      : terms.anchorNear(family, shift, LONGEST_SHIFT);
  const at = (offset: bigint): P.Polynomial[] => [P.add(origin, P.constant(Q.of(offset))), ...parameters];
  const neutral = operator === "sum" ? P.ZERO : P.ONE;
  let total = isWritten
    ? neutral
    : terms.named(`${family} ${anchor}`, { kind: "prefix", sequence, operands: at(anchor) });
  for (let offset = anchor + 1n; offset <= shift; offset++)
    total = operator === "sum" ? P.add(total, termAt(at(offset))) : terms.multiply(total, termAt(at(offset)));
  for (let offset = anchor; offset > shift; offset--) {
    const term = termAt(at(offset));
    total = operator === "sum" ? P.subtract(total, term) : terms.multiply(total, terms.reciprocal(term));
  }
  return total;
}
