/** Splits a case until each part is contradictory or one holds a counterexample. */
import * as P from "../../algebra/polynomial";
import { valueAt } from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { alternativesOf, narrowed, type Case } from "./cases";
import { isLinear, literalsOfFact, type Facts } from "./facts";
import * as F from "./formula";
import { functionLemmas, pairLemmas } from "./function-lemmas";
import { baseLemmas, lemmasOfAtom, monotonicityLemmas, orderLemmas, residueCases } from "./lemmas";
import { byFactors, failsOnBox, impliedEquation, nonlinearVariables, productsContradict } from "./nonlinear";
import type { Range } from "../../algebra/range";
import { signsAround } from "./signs-on-box";
import { relaxedModel, type Model } from "./relaxation";
import { Simplifier } from "./simplify";

/** `open`: some part could be neither contradicted nor satisfied. */
export type Outcome = "contradictory" | "satisfied" | "open";

export interface Splitting {
  /** Checks a proposed counterexample exactly, and keeps it if it is one. */
  readonly accepts: (model: Model, leaf: Case) => boolean;
  /** Counts the trial values so far. */
  readonly trials: { count: number };
  /** How many guessed splits of a nonlinear case may follow each other. */
  readonly mostGuesses: number;
  /** Set while variables have trial values, when only a counterexample is of use. */
  readonly isProbing?: boolean;
}

const MOST_INTEGER_SPLITS = 24;
/** How far trial values go. Far ones would make powers too long. */
const NEAR_STEPS = [1, 2, 3, 4, 10, 10];
const FAR_STEPS = [1000, 1e7];
const FIRST_PROBES = 3;
const LAST_PROBES = 8;

export function explore(start: Case, added: readonly F.Formula[], splitting: Splitting): Outcome {
  start.facts.terms.budget.spend(10);
  const current = narrowed(start, added);
  const model = current && relaxedModel(current.facts);
  if (!current || !model) return "contradictory";
  const [first, ...rest] = current.pending;
  if (!first) return exploreLeaf(current, model, splitting);
  if (first.kind === "literal")
    return split(current, new Simplifier(current.facts).splitFor(first), splitting);
  return exploreEach({ ...current, pending: rest }, alternativesOf(first.operands, current.facts), splitting);
}

function split(current: Case, formula: F.Formula, splitting: Splitting): Outcome {
  return exploreEach(current, [formula, F.negation(formula)], splitting);
}

function exploreEach(current: Case, alternatives: readonly F.Formula[], splitting: Splitting): Outcome {
  let result: Outcome = "contradictory";
  for (const alternative of alternatives) {
    const outcome = explore(current, [alternative], splitting);
    if (outcome === "satisfied" || (outcome === "open" && current.guesses > 0)) return outcome;
    if (outcome === "open") result = outcome;
  }
  return result;
}

/** A case that has only facts, of which the linear ones have a model. */
function exploreLeaf(leaf: Case, model: Model, splitting: Splitting): Outcome {
  const { facts } = leaf;
  const { terms } = facts;
  const names = [...terms.namesUnder([...facts.byForm.values()].map(({ form }) => form))];
  const atoms = names.filter((name) => terms.atoms.has(name));
  const nonlinear = [...facts.byForm.values()].filter((fact) => !isLinear(fact));
  if (nonlinear.some((fact) => failsOnBox(fact, facts))) return "contradictory";
  for (const name of atoms) {
    const cases = residueCases(name, terms);
    if (cases) return explore(leaf, [cases], splitting);
  }
  const stages = [
    () => orderLemmas(facts),
    () => monotonicityLemmas(atoms, facts),
    () => atoms.flatMap((name) => lemmasOfAtom(name, terms)),
    () => baseLemmas(atoms, terms),
    () => functionLemmas(atoms, terms),
    () => pairLemmas(atoms, terms),
  ];
  for (const lemmasOfStage of atoms.length > 0 ? stages : []) {
    const unused = lemmasOfStage().filter((lemma) => !leaf.used.has(F.keyOfFormula(lemma)));
    if (unused.length > 0) return explore(using(leaf, unused), unused, splitting);
  }

  const variables = nonlinearVariables(facts);
  if (variables.length > 0) {
    return splitting.isProbing
      ? probe(leaf, variables[0]!, model, splitting)
      : exploreNonlinear(leaf, variables, model, splitting);
  }
  const cut = integerCut(names, facts, model) ?? excludedCut(facts, model);
  if (cut) return leaf.guesses < MOST_INTEGER_SPLITS ? split(guessing(leaf), cut, splitting) : "open";
  if (splitting.accepts(model, leaf)) return "satisfied";
  return nonlinear.length > 0 && productsContradict(facts) ? "contradictory" : "open";
}

function exploreNonlinear(
  leaf: Case,
  variables: readonly string[],
  model: Model,
  splitting: Splitting,
): Outcome {
  const { facts } = leaf;
  const probes = (count: number): boolean =>
    Array.from({ length: count }).some(() => probe(leaf, variables[0]!, model, splitting) === "satisfied");
  const equation = impliedEquation(facts, model);
  if (equation && !leaf.used.has(F.keyOfFormula(equation)))
    return explore(using(leaf, [equation]), [equation], splitting);
  if (probes(1)) return "satisfied";
  const nonlinear = [...facts.byForm.values()].filter((fact) => !isLinear(fact));
  for (const literal of nonlinear.flatMap(literalsOfFact)) {
    const factored = !leaf.used.has(`factors of ${F.keyOfFormula(literal)}`) && byFactors(literal, facts);
    if (factored) return explore(using(leaf, [literal], "factors of "), [factored], splitting);
  }
  if (leaf.guesses === 0 && probes(FIRST_PROBES)) return "satisfied";
  if (nonlinear.length > 0 && productsContradict(facts)) return "contradictory";
  if (leaf.guesses >= splitting.mostGuesses) return "open";
  const outcome = split(guessing(leaf), excludedCut(facts, model) ?? guessedCut(leaf, variables), splitting);
  return outcome === "open" && leaf.guesses === 0 && probes(LAST_PROBES) ? "satisfied" : outcome;
}

/** Gives a variable a trial value, or else that of the model, and goes on until the facts are linear. */
function probe(leaf: Case, name: string, model: Model, splitting: Splitting): Outcome {
  const { facts } = leaf;
  const equals = (value: Q.Rational): F.Formula => against(name, value, F.ZERO);
  const isInteger = facts.terms.isInteger(name);
  const hasPowers = [...facts.terms.atoms.values()].some(
    ({ kind }) => kind === "exponential" || kind === "prefix",
  );
  const reaches = hasPowers ? NEAR_STEPS : [...NEAR_STEPS, ...FAR_STEPS];
  const trial = trialValue(facts.box(name), isInteger, reaches, ++splitting.trials.count);
  const fallback = isInteger ? Q.of(Q.ceil(model(name))) : model(name);
  const probing = { ...splitting, isProbing: true };
  const chosen = narrowed(leaf, [equals(trial)]);
  const outcome =
    chosen && relaxedModel(chosen.facts)
      ? explore(chosen, [], probing)
      : explore(leaf, [equals(fallback)], probing);
  return outcome === "satisfied" ? outcome : "open";
}

/**
 * A short number in the range, at most one of the reaches from an end. Each choice follows the fractional parts of
 * count^2 times a square root of its own, which spread evenly and, unlike those of a Weyl sequence, in runs too.
 */
function trialValue(
  { lower, upper }: Range,
  isInteger: boolean,
  reaches: readonly number[],
  count: number,
): Q.Rational {
  const below = (limit: number, prime: number): number =>
    Math.floor(limit * ((count ** 2 * Math.sqrt(prime)) % 1));
  const steps = reaches[below(reaches.length, 2)]!;
  if (lower && upper && !isInteger) {
    const share = Q.of([1, steps, 1 + below(steps, 3)][below(3, 5)]!, steps + 1);
    return Q.add(lower.value, Q.multiply(share, Q.subtract(upper.value, lower.value)));
  }
  const distance = isInteger
    ? Q.of(below(steps + 1, 3))
    : Q.of(1 + below(steps, 3), [1, 2, 10][below(3, 5)]!);
  if (lower) return upper ? Q.min(Q.add(lower.value, distance), upper.value) : Q.add(lower.value, distance);
  if (upper) return Q.subtract(upper.value, distance);
  return below(2, 7) === 0 ? distance : Q.negate(distance);
}

/** Cuts off a model that gives an integer a fractional value. */
function integerCut(names: readonly string[], { terms }: Facts, model: Model): F.Formula | undefined {
  const name = names.find((candidate) => terms.isInteger(candidate) && !Q.isInteger(model(candidate)));
  return name === undefined
    ? undefined
    : against(name, model(name), Q.sign(model(name)) > 0 ? F.NEGATIVE : F.POSITIVE);
}

/** Cuts off a model that takes an excluded value. */
function excludedCut(facts: Facts, model: Model): F.Formula | undefined {
  for (const { form, excluded } of facts.byForm.values()) {
    const value = excluded.find((candidate) => Q.equals(candidate, valueAt(form, model)));
    if (value) return F.literal(P.subtract(form, P.constant(value)), F.POSITIVE);
  }
  return undefined;
}

/** Settles a bool or a sign if one is open. Otherwise the variables take turns to lose an end or a half. */
function guessedCut({ facts, guesses }: Case, variables: readonly string[]): F.Formula {
  const { box, terms } = facts;
  const hasTwoValues = (name: string): boolean => {
    const { lower, upper } = box(name);
    return terms.isInteger(name) && !!lower && !!upper && Q.equals(Q.add(lower.value, Q.ONE), upper.value);
  };
  const unsigned = variables.find((name) => signsAround(box(name), Q.ZERO) === F.ANY_SIGN);
  if (unsigned !== undefined) return against(unsigned, Q.ZERO, F.AT_LEAST_ZERO);
  const name = variables.find(hasTwoValues) ?? variables[guesses % variables.length]!;
  const { lower, upper } = box(name);
  if (lower && upper)
    return against(name, Q.divide(Q.add(lower.value, upper.value), Q.of(2)), F.AT_MOST_ZERO);
  if (lower) return against(name, Q.add(lower.value, Q.ONE), F.NEGATIVE);
  return against(name, Q.subtract(upper!.value, Q.ONE), F.POSITIVE);
}

function against(name: string, value: Q.Rational, signs: F.Signs): F.Formula {
  return F.literal(P.subtract(P.indeterminate(name), P.constant(value)), signs);
}

function guessing(leaf: Case): Case {
  return { ...leaf, guesses: leaf.guesses + 1 };
}

function using(leaf: Case, formulas: readonly F.Formula[], prefix = ""): Case {
  return {
    ...leaf,
    used: new Set([...leaf.used, ...formulas.map((formula) => prefix + F.keyOfFormula(formula))]),
  };
}
