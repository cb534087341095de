/**
 * A variable that only counts need not be part of a chain's states. If the post is a polynomial in such counters,
 * so is the value of each state, and the coefficients of each monomial obey equations of their own.
 */
import { groupedBy, reachedFrom } from "../algebra/collections";
import { expand, expressionOf, type Atoms } from "../algebra/expand";
import { ONE, power, product, variable, ZERO, type Expression } from "../algebra/expression";
import * as P from "../algebra/polynomial";
import { mentions } from "../algebra/queries";
import * as Q from "../algebra/rational";
import { variablesOf } from "../algebra/traverse";
import { changedBy, operandsOf, statementsOf, type Statement } from "../core/program";
import type { Chain, Measured } from "./chain";
import { binomialCoefficient } from "./distributions/moments";
import { toRational } from "./layout";

export interface Layer {
  /** Of each counter. */
  readonly exponents: readonly number[];
  /** That of the monomial in the post. */
  readonly coefficient: Expression;
  /** The monomial's value at the program's start, where a counter that the program sets is 0. */
  readonly atStart: Expression;
}

/** The variables in which the post is a polynomial, which nothing else reads, and which are only added to once set. */
export function countersOf({ program, post }: Measured): string[] {
  const statements = statementsOf(program);
  return [...variablesOf(post)].filter((name) => {
    const setting = settingOf(name, program);
    const coefficients = coefficientsIn(post, name);
    return (
      coefficients &&
      coefficients.length <= MOST_POWERS &&
      statements.every((part) => part === setting || onlyAdds(part, name))
    );
  });
}

/** The post's monomials in the counters, and their divisors. Each comes before its divisors, so 1 is the last. */
export function layersOf({ program, post }: Measured, counters: readonly string[]): Layer[] {
  if (counters.length === 0) return [{ exponents: [], coefficient: post, atStart: ONE }];
  const atoms: Atoms = new Map();
  const groups = groupedBy(expand(post, atoms).values(), ({ monomial }) =>
    counters.map((name) => new Map(monomial).get(name) ?? 0).join(),
  );
  const exponentsOf = (key: string): number[] => key.split(",").map(Number);
  const divisors = reachedFrom([...groups.keys(), counters.map(() => 0).join()], (key) =>
    exponentsOf(key).map((exponent, at, all) => all.with(at, Math.max(0, exponent - 1)).join()),
  );
  const degreeOf = (exponents: readonly number[]): number => exponents.reduce((a, b) => a + b);
  const starts = counters.map((name) => (settingOf(name, program) ? ZERO : variable(name)));
  return [...divisors]
    .map(exponentsOf)
    .sort((a, b) => degreeOf(b) - degreeOf(a))
    .map((exponents) => {
      const terms = (groups.get(exponents.join()) ?? []).map((term) => ({
        ...term,
        monomial: term.monomial.filter(([name]) => !counters.includes(name)),
      }));
      const atStart = product(starts.map((start, at) => power(start, exponents[at]!)));
      return { exponents, coefficient: expressionOf(P.fromTerms(terms), atoms), atStart };
    });
}

/**
 * The rewards of the layer after the solved ones: a state's value there is its reward plus the mean value of the next
 * state. The solved values and the result are multiplied by `scale`. Nothing where the post is not known at an end.
 */
export function rewardsOf(
  chain: Chain,
  layers: readonly Layer[],
  solved: readonly (readonly bigint[])[],
  scale: bigint,
): Q.Rational[] | undefined {
  const { exponents, coefficient } = layers[solved.length]!;
  const atEnd = chain.atEnds(coefficient);
  const hasCosts = solved.length === layers.length - 1;
  const rewards = chain.costs.map((cost, index) =>
    chain.isEnd(index) ? atEnd(index) : (hasCosts && cost) || Q.ZERO,
  );
  if (!rewards.every((reward) => reward !== undefined)) return undefined;
  const scaled = scale === 1n ? rewards : rewards.map((reward) => Q.multiply(reward, Q.of(scale)));
  solved.forEach((values, layer) => {
    // By the binomial theorem, what a gain adds to a higher monomial has a part in this one.
    const higher = layers[layer]!.exponents;
    if (higher.some((exponent, counter) => exponent < exponents[counter]!)) return;
    const ways = higher.reduce(
      (total, exponent, counter) => total * binomialCoefficient(exponent, exponents[counter]!),
      1n,
    );
    for (let index = 0; index < chain.size; index++) {
      for (let edge = chain.firstEdges[index]!; edge < chain.lastEdges[index]!; edge++) {
        const share = higher.reduce(
          (total, exponent, counter) =>
            Q.multiply(
              total,
              Q.power(toRational(chain.gains[counter]![edge]!), exponent - exponents[counter]!),
            ),
          chain.probabilities[edge]!,
        );
        if (!Q.isZero(share))
          scaled[index] = Q.add(
            scaled[index]!,
            Q.multiply(share, Q.of(ways * values[chain.targets[edge]!]!)),
          );
      }
    }
  });
  return scaled;
}

const MOST_POWERS = 9;

/** By rising exponent; nothing unless the expression is a polynomial in the variable. */
function coefficientsIn(expression: Expression, name: string): Expression[] | undefined {
  const atoms: Atoms = new Map();
  const polynomial = expand(expression, atoms);
  if ([...atoms.values()].some((atom) => mentions(atom, name))) return undefined;
  return P.coefficientsIn(polynomial, name).map((own) => expressionOf(own, atoms));
}

/** The first statement that changes the variable, if every run that ends takes it once and it sets a new value. */
function settingOf(name: string, program: Statement): Statement | undefined {
  if (program.kind === "sequence") {
    const first = program.statements.find((part) => changedBy(part).has(name));
    return first && settingOf(name, first);
  }
  const isUpdate = program.kind === "assign" || program.kind === "draw";
  return isUpdate && program.target === name && ignores(program, name) ? program : undefined;
}

function ignores(statement: Statement, name: string): boolean {
  return !operandsOf(statement).some((operand) => mentions(operand, name));
}

function onlyAdds(statement: Statement, name: string): boolean {
  if (!("target" in statement) || statement.target !== name) return ignores(statement, name);
  const [, slope, ...higher] = (statement.kind === "assign" && coefficientsIn(statement.value, name)) || [];
  return slope?.kind === "number" && Q.equals(slope.value, Q.ONE) && higher.length === 0;
}
