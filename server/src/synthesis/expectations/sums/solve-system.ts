/** The coefficients of a loop's value, from the recurrences that its terms give them. */
import { at } from "../../../algebra/calculus/integrand";
import { groupedBy } from "../../../algebra/collections";
import { and, compare, not, TRUE, type Comparison, type Condition } from "../../../algebra/condition";
import { holds, rationalValue } from "../../../algebra/evaluate";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as F from "../../../algebra/fraction";
import { print } from "../../../algebra/print";
import { comparisonsIn, mentions } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { freshIndex } from "../../../algebra/series";
import { NoClosedForm } from "../../../algebra/work";
import { spansOf } from "../../../kernel/calculus/integrate";
import { combination, modesOf } from "../../../kernel/recurrence/modes";
import { firstValues } from "../../../kernel/recurrence/moments";
import { isIntegerValued } from "../../../program/form/evident";
import { Elimination, FRACTIONS, RIGHT_SIDE } from "../../../provers/linear-systems/elimination";
import { characteristicFactors } from "../recurrences/characteristic";
import type { Row, TermSystem } from "./closure";
import type { CountedLoop } from "./counted-loop";
import { INDEX, K, PREVIOUS, type Field } from "./field";
import { cancelledPieces, solveFirstOrder } from "./first-order";
import { decided } from "./indicators";

export interface Solving {
  readonly loop: CountedLoop;
  readonly field: Field;
  /** The case in hand. */
  readonly where: Condition;
}

const MOST_WORK = 200_000;
const MOST_CASES = 4;

/** Guesses of the value where the loop goes on, the simplest first. Each is worked out when it is called. */
export function solutionsOf(system: TermSystem, solving: Solving): (() => Expression)[] {
  const { loop, where } = solving;
  const tests = comparisonsIn(
    ...system.terms.flatMap((_, own) =>
      [system.stay[own]!, system.move[own]!].flatMap((row) => row.get(own) ?? []),
    ),
  );
  const [fixed, varying] = [
    tests.filter((test) => !mentions(test, INDEX)),
    tests.filter((test) => mentions(test, INDEX)),
  ];
  if (tests.length > MOST_CASES) return [];
  if (fixed.length > 0) {
    const sides = [fixed[0]!, not(fixed[0]!)].filter((side) => !loop.isSure(not(side), where));
    const cases = sides.map((side) =>
      solutionsOf(given(system, fixed[0]!, side === fixed[0]), { ...solving, where: and(where, side) }),
    );
    return Array.from(
      { length: Math.max(...cases.map(({ length }) => length)) },
      (_, choice) => () =>
        E.sum(
          sides.map((side, place) =>
            E.multiply(E.bracket(side), (cases[place]![choice] ?? cases[place]![0] ?? fail)()),
          ),
        ),
    );
  }
  if (!loop.counter) return [() => combined(system, stationary(system, solving))];
  const whole =
    (own: TermSystem, within = solving): (() => Expression) =>
    () =>
      orderOf(own)
        ? combined(
            own,
            triangular(
              own,
              E.ZERO,
              own.terms.map((_, term) => at(own.last.get(term) ?? E.ZERO, INDEX, E.ZERO)),
              within,
            ),
          )
        : byModes(own, within);
  const [test, ...others] = varying;
  if (!test) return [whole(system)];
  // A closed form for one side of a threshold, such as a binomial coefficient, may be right on the other too.
  const sides = groupedBy(loop.statesWhere(where), (state) => varying.map((own) => holds(own, state)).join());
  const oneSided = [...sides.values()].map(([state]) =>
    whole(varying.reduce((own, each) => given(own, each, !!holds(each, state!)), system)),
  );
  return others.length > 0 ? oneSided : [...oneSided, () => inPhases(system, test, solving)];
}

function fail(): never {
  throw new NoClosedForm();
}

function combined({ terms }: TermSystem, coefficients: readonly Expression[]): Expression {
  return E.sum(terms.map((term, own) => E.multiply(term, coefficients[own]!)));
}

function given(system: TermSystem, test: Condition, outcome: boolean): TermSystem {
  const within = (row: Row): Row =>
    new Map([...row].map(([term, value]) => [term, decided(value, test, outcome)]));
  return {
    ...system,
    gain: within(system.gain),
    stay: system.stay.map(within),
    move: system.move.map(within),
  };
}

/** Without a counter, the coefficients are the solution of a linear system. */
function stationary({ terms, gain, stay }: TermSystem, { field }: Solving): Expression[] {
  const elimination = new Elimination(FRACTIONS, MOST_WORK);
  terms.forEach((_, own) => {
    const entries = stay.map(
      (row, other) =>
        [other, field.of(E.subtract(E.number(Number(own === other)), row.get(own) ?? E.ZERO))] as const,
    );
    if (!elimination.add(new Map([...entries, [RIGHT_SIDE, field.of(gain.get(own) ?? E.ZERO)]]), own)) fail();
  });
  // Where there is a choice, the value should not grow once all its thresholds are passed.
  const growthOf = (own: number): string =>
    print(E.product(E.factorsOf(terms[own]!).filter(({ kind }) => kind !== "bracket")));
  for (const [growth, alike] of groupedBy([...terms.keys()], growthOf))
    if (growth !== "1") elimination.add(new Map(alike.map((own) => [own, F.ONE])));
  const solution = elimination.solution();
  return terms.map((_, own) => field.written(solution.get(own) ?? F.ZERO));
}

/** Each term after those whose means hold it, if there is such an order. */
function orderOf({ terms, stay, move }: TermSystem): number[] | undefined {
  const order: number[] = [];
  const feeds = (from: number, to: number): boolean =>
    from !== to &&
    [stay, move].some(
      (rows) => !E.constantOf(rows[from]!.get(to) ?? E.ZERO) || print(rows[from]!.get(to) ?? E.ZERO) !== "0",
    );
  for (const left = new Set(terms.keys()); left.size > 0;) {
    const next = [...left].find((own) => ![...left].some((other) => feeds(other, own)));
    if (next === undefined) return undefined;
    order.push(next);
    left.delete(next);
  }
  return order;
}

/** One first-order recurrence for each term, from given values at one index. */
function triangular(
  system: TermSystem,
  start: Expression,
  firsts: readonly Expression[],
  { loop, field, where }: Solving,
): Expression[] {
  const { gain, stay, move } = system;
  const signsOf = (value: Expression): number[] | undefined =>
    isIntegerValued(value, loop.variables)
      ? loop.statesWhere(where).map((state) => Q.sign(rationalValue(value, state) ?? Q.ZERO))
      : undefined;
  const domain = { field, index: freshIndex(loop.variables), signsOf };
  const solved = new Map<number, Expression>();
  for (const own of orderOf(system) ?? fail()) {
    loop.context.deadline.check();
    const entry = (row: Row): Expression => row.get(own) ?? E.ZERO;
    const leaves = field.of(E.subtract(E.ONE, entry(stay[own]!)));
    if (F.isZero(leaves)) fail();
    const inflows = [...solved].flatMap(([other, value]) => [
      ...(stay[other]!.has(own) ? [E.multiply(entry(stay[other]!), value)] : []),
      ...(move[other]!.has(own) ? [E.multiply(entry(move[other]!), at(value, INDEX, PREVIOUS))] : []),
    ]);
    const source = cancelledPieces(E.divide(E.add(entry(gain), ...inflows), field.written(leaves)), field);
    const ratio = F.divide(field.of(entry(move[own]!)), leaves);
    solved.set(own, solveFirstOrder({ ratio, source, start, first: firsts[own]! }, domain, loop.variables));
  }
  return system.terms.map((_, own) => solved.get(own)!);
}

/** The counter crosses a threshold, so the value before it starts from the value after it. */
function inPhases(system: TermSystem, test: Comparison, solving: Solving): Expression {
  const { loop, where } = solving;
  const { low, high } =
    spansOf([test], {}, "integer", loop.variables)?.find((span) => span.low ?? span.high) ?? fail();
  if (low && high) fail();
  const edge = high ?? E.subtract(low!, E.ONE);
  const lasts = system.terms.map((_, own) => at(system.last.get(own) ?? E.ZERO, INDEX, E.ZERO));
  const phase = (
    isLate: boolean,
    condition: Condition,
    start: Expression,
    firsts: readonly Expression[],
  ): Expression[] =>
    triangular(given(system, test, isLate === !!high), start, firsts, {
      ...solving,
      where: and(where, condition),
    });
  const [isLate, isCrossing, isEarly] = [
    compare(K, "<=", edge),
    and(compare(K, ">", edge), compare(edge, ">", E.ZERO)),
    compare(edge, "<=", E.ZERO),
  ];
  const late = phase(true, isLate, E.ZERO, lasts);
  const cases: [Condition, Expression[]][] = [
    [isLate, late],
    [
      isCrossing,
      phase(
        false,
        isCrossing,
        edge,
        late.map((value) => at(value, INDEX, edge)),
      ),
    ],
    [isEarly, phase(false, isEarly, E.ZERO, lasts)],
  ];
  return E.sum(
    cases.map(([condition, values]) => E.multiply(E.bracket(condition), combined(system, values))),
  );
}

/** Terms that feed each other, with constant coefficients: by the roots of the characteristic polynomial. */
function byModes({ terms, gain, last, stay, move }: TermSystem, { loop, field }: Solving): Expression {
  const entries = [gain, ...move].flatMap((row) => [...row.values()]);
  if (stay.some((row) => row.size > 0) || entries.some((entry) => mentions(entry, INDEX))) fail();
  // One more term stands for the gains so far.
  const fractions = (row: Row): Map<number, F.Fraction> =>
    new Map([...row].map(([own, value]) => [own, field.of(at(value, INDEX, E.ZERO))]));
  const names = terms.map((_, own) => `'term${own}`);
  const moments = {
    atoms: field.atoms,
    needs: [TRUE],
    rows: [...move.map(fractions), fractions(gain).set(terms.length, F.ONE)],
    post: fractions(last).set(terms.length, F.ONE),
    starts: [...names.map((name) => field.of(E.variable(name))), F.ZERO],
  };
  const factors = characteristicFactors(moments, loop.context.deadline).map((monic) =>
    monic.map((own) => field.written(own)),
  );
  if (factors.some(({ length }) => length > 2)) fail();
  const modes = modesOf(factors, K, field.atoms);
  const elimination = new Elimination(FRACTIONS, MOST_WORK);
  firstValues(moments, modes.length).forEach((value, step) => {
    if (
      !elimination.add(
        new Map([...modes.map(({ values }, own) => [own, values[step]!] as const), [RIGHT_SIDE, value]]),
      )
    )
      fail();
  });
  const weights = elimination.solution();
  const value = combination(
    modes,
    modes.map((_, own) => field.written(weights.get(own) ?? F.ZERO)),
    K,
  );
  return names.reduce((result, name, own) => at(result, name, terms[own]!), value);
}
