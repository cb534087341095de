/**
 * Finitely many functions of a loop's data that one iteration takes to combinations of each other. The coefficients
 * may depend on a counter, and on all that the loop never changes.
 */
import { at } from "../../../algebra/calculus/integrand";
import { entryOf } from "../../../algebra/collections";
import { all, compare, not, type Condition } from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import { expressionOf } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { factor } from "../../../algebra/factor";
import * as F from "../../../algebra/fraction";
import * as G from "../../../algebra/guarded-sum";
import * as P from "../../../algebra/polynomial";
import { print } from "../../../algebra/print";
import { mentions, mentionsAny, mentionsOnly } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { nodesOf, rewrite, substitute } from "../../../algebra/traverse";
import { atomsForWork, NoClosedForm } from "../../../algebra/work";
import { isIntegerType } from "../../../core/variables";
import { afterIteration } from "../calculus";
import type { CountedLoop } from "./counted-loop";
import { INDEX, type Field } from "./field";
import { piecesOf } from "./first-order";
import { forked, indicatorOf, withoutSeams } from "./indicators";

/** A coefficient for each of some terms, by their numbers. */
export type Row = ReadonlyMap<number, Expression>;

/** Where the loop goes on, its value is a combination of the terms. */
export interface TermSystem {
  readonly terms: readonly Expression[];
  /** The cost of an iteration, plus the post where the data then end the loop. */
  readonly gain: Row;
  /** The post once the counter has run out. */
  readonly last: Row;
  /** The mean of each term over the runs that go on: where the counter stays, and where it moves. */
  readonly stay: readonly Row[];
  readonly move: readonly Row[];
}

const MOST_TERMS = 48;
/** A guard that shifts, as `x < 3` does under `x := x - 1`, gives a new term at each step for ever. */
const MOST_STEPS = 14;
const HIGHEST_DEGREE = 8;
/** Each guard may double the pieces of a value. */
const MOST_GUARDS = 4;
const MOST_PIECES = 40;
const MOST_WORK = 20_000;
const MOST_GUARDS_IN_TERM = 2;

/** A divisor that shifts never comes back, nor does the power beside an `exp` that each integral raises. */
function mostStepsTo(term: Expression): number {
  const isFleeting = nodesOf(term).some(
    (node) => node.kind === "quotient" || (node.kind === "call" && node.name === "exp"),
  );
  return isFleeting ? 2 : MOST_STEPS;
}

/** With `isWhole`, the post is one term, and not taken apart. */
export async function closureOf(loop: CountedLoop, field: Field, isWhole: boolean): Promise<TermSystem> {
  const { task, counter, goesOn } = loop;
  const terms: { term: Expression; steps: number }[] = [];
  const numbers = new Map<string, number>();
  const rowOf = (value: Expression, steps: number, isLast = false): Row => {
    const row = new Map<number, Expression>();
    const parts = separated(substitute(value, loop.values), loop, field, isLast);
    for (const { term, coefficient } of isWhole
      ? asMultiple(parts, task.post, separated(task.post, loop, field, true), field)
      : parts) {
      const number = entryOf(numbers, print(term), () => terms.push({ term, steps }) - 1);
      row.set(number, E.add(row.get(number) ?? E.ZERO, coefficient));
    }
    if (terms.length > MOST_TERMS || terms.some((own) => own.steps > mostStepsTo(own.term)))
      throw new NoClosedForm();
    return row;
  };
  const mean = async (value: Expression, cost = task.cost): Promise<Expression> => {
    loop.context.deadline.check();
    const found = await afterIteration({ ...task, cost }, value);
    if (!found) throw new NoClosedForm();
    return found.value;
  };
  const last = counter ? rowOf(task.post, 0, true) : new Map();
  const gain = rowOf(await mean(E.multiply(E.bracket(complement(goesOn)), task.post)), 0);
  const [stay, move]: [Row[], Row[]] = [[], []];
  for (const { term, steps } of terms) {
    const kept = E.multiply(E.bracket(goesOn), term);
    const total = await mean(kept, "none");
    // The counter moves by 0 or 1, so its mean fall singles out the runs in which it moves.
    const moved = !counter
      ? E.ZERO
      : counter.alwaysMoves
        ? total
        : E.subtract(E.multiply(counter.left, total), await mean(E.multiply(kept, counter.left), "none"));
    stay.push(moved === total ? new Map() : rowOf(E.subtract(total, moved), steps + 1));
    move.push(rowOf(moved, steps + 1));
  }
  return { terms: terms.map(({ term }) => term), gain, last, stay, move };
}

interface Part {
  readonly term: Expression;
  readonly coefficient: Expression;
}

/** A value of the running states as a combination of functions of the data alone. */
function separated(value: Expression, loop: CountedLoop, field: Field, isLast: boolean): Part[] {
  const { data, variables } = loop;
  const isData = (name: string): boolean => mentionsAny(field.atoms.get(name) ?? E.variable(name), data);
  const settled = (guard: Condition): Expression => {
    if (isLast && mentions(guard, INDEX)) return E.bracket(guard);
    if (loop.isSure(guard)) return E.ONE;
    if (loop.isSure(not(guard))) return E.ZERO;
    if (guard.kind !== "comparison" || !mentionsAny(guard, data) || !mentions(guard, INDEX))
      return E.bracket(guard);
    // A bracket on both the data and the counter is no term. If it changes only at an edge, the value seldom does.
    if (loop.isSure(compare(guard.left, "<=", guard.right))) return E.ZERO;
    return loop.isSure(compare(E.add(guard.left, E.ONE), ">=", guard.right)) ? E.ONE : E.bracket(guard);
  };
  const byBrackets = (node: Expression): Expression => {
    if (node.kind === "variable")
      return data.has(node.name) && variables.get(node.name) === "bool"
        ? E.bracket(compare(node, ">=", E.ONE))
        : node;
    return mentionsAny(node, data) ? forked(node) : node;
  };
  let current = G.simplify(value);
  for (let round = 0, before = ""; round < 4 && print(current) !== before; round++) {
    before = print(current);
    loop.context.deadline.check();
    const atoms = atomsForWork(MOST_WORK);
    const given = [...G.fromExpression(current, atoms).values()];
    if (given.length > MOST_PIECES || given.some(({ guards }) => guards.length > MOST_GUARDS))
      throw new NoClosedForm();
    const pieces = given.map(({ guards, polynomial }) => {
      const indicators = guards.map((guard) =>
        rewrite(indicatorOf(guard, variables), {
          expression: (node) =>
            node.kind === "bracket" && !E.constantOf(node) ? settled(node.condition) : node,
        }),
      );
      const values = new Map(
        [...P.indeterminatesOf(polynomial)].map((name) => [
          name,
          byBrackets(atoms.get(name) ?? E.variable(name)),
        ]),
      );
      return E.multiply(...indicators, expressionOf(polynomial, values));
    });
    const simplified = G.fromExpression(E.sum(pieces), atoms);
    if (simplified.size > MOST_PIECES) throw new NoClosedForm();
    current = G.toExpression(simplified, atoms);
  }
  if (!isLast)
    current = withoutSeams(current, loop, (test) => mentionsAny(test, data) && !mentionsOnly(test, data));
  return piecesOf(loop.counter ? withoutLowProducts(current, loop) : current, field).flatMap(
    ({ guards, value: { numerator, denominator } }) => {
      const bracket = (ofData: boolean): Expression =>
        E.bracket(all(guards.filter((guard) => mentionsAny(guard, data) === ofData)));
      const below = factor(denominator).factors.filter(({ base }) =>
        [...P.indeterminatesOf(base)].some(isData),
      );
      const divisor = below.map(({ base, exponent }) => P.power(base, exponent)).reduce(P.multiply, P.ONE);
      return [...P.collect(numerator.values(), isData).values()].map(({ monomial, coefficient }) => {
        const term = E.multiply(
          bracket(true),
          field.written(F.of(P.fromTerms([{ monomial, coefficient: Q.ONE }]), divisor)),
        );
        if (
          guards.filter((guard) => mentionsAny(guard, data)).length > MOST_GUARDS_IN_TERM ||
          mentionsAny(term, loop.madeUp) ||
          P.monomialDegree(monomial) > HIGHEST_DEGREE
        )
          throw new NoClosedForm();
        return {
          term,
          coefficient: E.multiply(
            bracket(false),
            field.written(F.of(P.multiply(coefficient, divisor), denominator)),
          ),
        };
      });
    },
  );
}

const MOST_LOW_VALUES = 12;

/** For an integer x with few values below a, x * [x >= a] is x less brackets alone, so it need not be a term. */
function withoutLowProducts(value: Expression, { data, variables, isSure }: CountedLoop): Expression {
  const atoms = atomsForWork();
  const pieces = [...G.fromExpression(value, atoms).values()].map(({ guards, polynomial }) => {
    const plain = expressionOf(polynomial, atoms);
    for (const guard of guards) {
      if (guard.kind !== "comparison" || guard.relation !== ">=" || guard.left.kind !== "variable") continue;
      const [x, level] = [guard.left, E.constantOf(guard.right)];
      if (!level || !data.has(x.name) || !isIntegerType(variables.get(x.name)!) || !mentions(plain, x.name))
        continue;
      const from = (below: number): Condition => compare(x, ">=", E.number(Q.subtract(level, Q.of(below))));
      if (!isSure(from(MOST_LOW_VALUES))) continue;
      const lower: Expression[] = [];
      for (let below = 1; !isSure(from(below - 1)); below++) {
        const isThere = E.subtract(
          isSure(from(below)) ? E.ONE : E.bracket(from(below)),
          E.bracket(from(below - 1)),
        );
        lower.push(E.multiply(isThere, at(plain, x.name, E.number(Q.subtract(level, Q.of(below))))));
      }
      return E.multiply(
        E.bracket(all(guards.filter((other) => other !== guard))),
        E.subtract(plain, E.sum(lower)),
      );
    }
    return E.multiply(E.bracket(all(guards)), plain);
  });
  return E.sum(pieces);
}

/** Parts that are a multiple of the post's, but for a constant. */
function asMultiple(parts: readonly Part[], post: Expression, ofPost: readonly Part[], field: Field): Part[] {
  const coefficientIn = (own: readonly Part[], term: Expression): Expression =>
    E.sum(own.filter((part) => print(part.term) === print(term)).map(({ coefficient }) => coefficient));
  const leading = ofPost.find(({ term }) => !E.constantOf(term))?.term ?? E.ONE;
  const multiple = field.written(
    field.of(E.divide(coefficientIn(parts, leading), coefficientIn(ofPost, leading))),
  );
  const rest = (term: Expression): Expression =>
    E.subtract(coefficientIn(parts, term), E.multiply(multiple, coefficientIn(ofPost, term)));
  if ([...parts, ...ofPost].some(({ term }) => !E.constantOf(term) && !F.isZero(field.of(rest(term)))))
    throw new NoClosedForm();
  return [
    { term: post, coefficient: multiple },
    { term: E.ONE, coefficient: rest(E.ONE) },
  ];
}
