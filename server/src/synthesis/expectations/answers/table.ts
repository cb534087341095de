/** A distribution with few values, written as one term for each. */
import { compare } from "../../../algebra/condition";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import { comparisonsIn, mentions, mentionsOnly } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { substitute } from "../../../algebra/traverse";
import type { Outcome } from "../../../core/expectation-details";
import type { Variables } from "../../../core/variables";
import { axesOf } from "../boundaries";
import { tidy } from "../tidy/tidy";

const MOST_ROWS = 1000n;

/** A guess that the chance is 0 outside the numbers that it compares the value with. */
export function asTable(chance: Expression, name: string, variables: Variables): Expression | undefined {
  const tests = comparisonsIn(simplify(chance)).filter((test) => mentions(test, name));
  if (tests.length === 0 || !tests.every((test) => mentionsOnly(test, new Set([name])))) return undefined;
  const ends = axesOf(tests).flatMap(({ thresholds }) => thresholds);
  if (ends.length === 0) return undefined;
  const [low, high] = [Q.floor(ends.reduce(Q.min)), Q.ceil(ends.reduce(Q.max))];
  const values = tests.every(({ relation }) => relation === "==")
    ? [...new Set(ends.map(Q.floor))].sort((a, b) => (a < b ? -1 : 1))
    : Array.from(
        { length: high - low < MOST_ROWS ? Number(high - low) + 1 : 0 },
        (_, index) => low + BigInt(index),
      );
  const rows = values.flatMap((own) => {
    const value = E.number(own);
    const probability = tidy(substitute(chance, new Map([[name, value]])), variables);
    const isZero = Q.isZero(E.constantOf(probability) ?? Q.ONE);
    return isZero ? [] : [E.multiply(E.bracket(compare(E.variable(name), "==", value)), probability)];
  });
  return E.sum(rows);
}

/** The rows of a result that is a table, in numeric order. */
export function tableOf(result: Expression, name: string): Outcome[] | undefined {
  const rows: Outcome[] = [];
  for (const term of E.termsOf(result)) {
    const [test, ...others] = comparisonsIn(term).filter((own) => mentions(own, name));
    const isRow = test?.relation === "==" && test.left.kind === "variable" && E.constantOf(test.right);
    if (!isRow || others.length > 0 || !E.guardsOf(term).includes(test)) return undefined;
    rows.push({ value: test.right, probability: substitute(term, new Map([[name, test.right]])) });
  }
  const order = (a: Outcome, b: Outcome): number => Q.compare(E.constantOf(a.value)!, E.constantOf(b.value)!);
  rows.sort(order);
  return rows.every((row, index) => index === 0 || order(rows[index - 1]!, row) < 0) ? rows : undefined;
}
