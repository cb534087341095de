/** The mean of a guarded value over a density or a mass function. */
import { integral } from "../../algebra/calculus/integral";
import { at, coefficientsOf, termOf, termsIn, type Span, type Term } from "../../algebra/calculus/integrand";
import { ratiosOf, sumOfTerm } from "../../algebra/calculus/summation";
import {
  all,
  and,
  compare,
  conjunctsOf,
  isTruth,
  MIRRORED,
  not,
  type Comparison,
  type Condition,
  type Relation,
} from "../../algebra/condition";
import { definedWhere } from "../../algebra/definedness";
import { expressionOf, type Atoms } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import * as G from "../../algebra/guarded-sum";
import { implies } from "../../algebra/guards";
import * as P from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import { freshIndex, series, withIndexNamed } from "../../algebra/series";
import { apartFromPi, type Variables } from "../../core/variables";
import type { DensityLaw, Stretch } from "../../program/distributions/family";
import { isEvident, isIntegerValued } from "../../program/form/evident";
import { casesOf, DRAWN, hasDraw } from "./cases";

export interface Draw {
  readonly law: DensityLaw;
  readonly variables: Variables;
  readonly atoms: Atoms;
  /** Whether a finite sum with no closed form may stay a sum. */
  readonly allowsSeries?: boolean;
}

export function isPolynomialInDraw({ guards, polynomial }: G.Piece, atoms: Atoms): boolean {
  return !guards.some(hasDraw) && coefficientsInDraw(polynomial, atoms) !== undefined;
}

export function integrate(piece: G.Piece, draw: Draw, depth = 0): G.GuardedSum | undefined {
  const { law, variables, atoms } = draw;
  const outer = piece.guards.filter((guard) => !hasDraw(guard));
  const guarded = (value: Expression): G.GuardedSum => G.where(all(outer), G.fromExpression(value, atoms));
  const inner = piece.guards.filter(hasDraw) as Comparison[];
  const coefficients = inner.length === 0 ? coefficientsInDraw(piece.polynomial, atoms) : undefined;
  if (coefficients)
    return guarded(
      E.sum(coefficients.map((own, order) => E.multiply(own, apartFromPi(law.moment(order), variables)))),
    );
  const types = new Map(variables).set(DRAWN, law.kind === "integer" ? "int" : "real");
  const cases = depth < DEEPEST && casesOf(piece, atoms, types);
  if (cases) {
    const means: G.GuardedSum[] = [];
    for (const part of G.fromExpression(cases, atoms).values()) {
      const mean = integrate(part, draw, depth + 1);
      if (!mean) return undefined;
      means.push(mean);
    }
    return G.sum(means);
  }
  const value = expressionOf(piece.polynomial, atoms);
  const means = law.stretches?.flatMap((stretch) => {
    const spans = spansOf(inner, stretch, law.kind, variables);
    if (!spans)
      return [
        law.kind === "integer"
          ? asSeries(E.multiply(E.bracket(all(inner)), value, weightOn(stretch, draw)), stretch, draw)
          : undefined,
      ];
    return spans.map(({ condition, low, high }) => {
      const known = conjunctsOf(G.normalCondition(and(...outer, condition)));
      if (known.some((fact) => isTruth(fact, false))) return E.ZERO;
      const span = { name: DRAWN, low, high, isKnown: (goal: Condition) => isKnown(goal, known, draw) };
      const mean =
        law.kind === "integer"
          ? sumOver(value, stretch, span, draw)
          : integralOver(value, stretch, span, draw);
      return mean && E.multiply(E.bracket(condition), mean);
    });
  });
  if (!means?.every((mean) => mean !== undefined)) return undefined;
  const overRanges = guarded(E.sum(means));
  if (!law.degenerate) return overRanges;
  const atOnePoint = G.assign(G.fromPieces([piece]), DRAWN, law.degenerate.value, atoms);
  return G.select(not(law.degenerate.when), overRanges, atOnePoint);
}

/** Each case is simpler than its piece, so this only stops a piece with very many of them. */
const DEEPEST = 60;

/** By the types, or by the form of one guard. */
function isKnown(goal: Condition, guards: readonly Condition[], { variables }: Draw): boolean {
  return conjunctsOf(goal).every((part) => {
    if (isEvident(part, variables)) return true;
    if (part.kind !== "comparison") return false;
    const normal = G.normalCondition(part);
    return isEvident(normal, variables) || guards.some((guard) => implies(guard, normal));
  });
}

/** The parameter, in a form that later integrals can see is not negative. */
function magnitudeOf(parameter: Expression, variables: Variables): Expression {
  return isEvident(compare(parameter, ">=", E.ZERO), variables)
    ? parameter
    : E.call("abs", [G.simplify(parameter)]);
}

function weightOn({ density, rate }: Stretch, { variables }: Draw, value = E.variable(DRAWN)): Expression {
  return density(value, rate ? magnitudeOf(rate, variables) : E.ONE);
}

function integralOver(value: Expression, stretch: Stretch, span: Span, draw: Draw): Expression | undefined {
  const { centre, scale } = stretch.standard ?? { centre: E.ZERO, scale: E.ONE };
  const [low, high] = [span.low, span.high].map((end) => end && E.divide(E.subtract(end, centre), scale));
  const moved = stretch.standard
    ? at(value, DRAWN, E.add(centre, E.multiply(scale, E.variable(DRAWN))))
    : value;
  const positive = stretch.rate && magnitudeOf(stretch.rate, draw.variables);
  const mean = integral(E.multiply(moved, weightOn(stretch, draw)), { ...span, low, high, positive });
  return mean && apartFromPi(mean, draw.variables);
}

function sumOver(value: Expression, stretch: Stretch, span: Span, draw: Draw): Expression | undefined {
  const weight = weightOn(stretch, draw);
  if (isOnePoint(span)) return E.multiply(at(value, DRAWN, span.high!), weightOn(stretch, draw, span.high));
  const between = (
    own: Expression,
    low: Expression,
    high: Expression | undefined,
  ): (Expression | undefined)[] =>
    termsIn(E.multiply(own, weight), DRAWN).map(
      (term) =>
        sumOfTerm(term, { ...span, low, high, fading: stretch.fading }) ??
        seriesOf(term, { low, high }, draw),
    );
  const parts = termsIn(value, DRAWN).flatMap((term) => {
    const own = termOf(term, DRAWN);
    const whole = span.high === stretch.high ? overAll(term, span, draw) : undefined;
    if (!whole || span.low === stretch.low) return whole ? [whole] : between(own, span.low!, span.high);
    if (stretch.high && !E.constantOf(span.low!)) return between(own, span.low!, span.high);
    const isCut = E.bracket(compare(span.low!, ">", stretch.low!));
    return [
      whole,
      ...between(own, stretch.low!, E.subtract(span.low!, E.ONE)).map(
        (part) => part && E.multiply(isCut, E.negate(part)),
      ),
    ];
  });
  return parts.every((part) => part !== undefined) ? E.sum(parts) : undefined;
}

/** Between ceil(e) and floor(e) there is at most one integer too. */
function isOnePoint({ low, high }: Ends): boolean {
  const isRounded =
    low?.kind === "call" &&
    low.name === "ceil" &&
    high &&
    print(high) === print(E.call("floor", low.operands));
  return !!isRounded || (!!low && !!high && print(G.simplify(E.subtract(high, low))) === "0");
}

/** The mean of a power of the draw times a geometric sequence, which must have a value from 0 on. */
function overAll(term: Term, span: Span, { law }: Draw): Expression | undefined {
  const ratios = law.tilted && ratiosOf(term, span);
  const isDefined = term.powers.every(
    ({ base, exponent }) => span.isKnown(compare(base, "!=", E.ZERO)) || print(exponent) === DRAWN,
  );
  if (!ratios || !isDefined) return undefined;
  return E.multiply(
    at(termOf({ ...term, degree: 0 }, DRAWN), DRAWN, E.ZERO),
    law.tilted!(E.product(ratios), term.degree),
  );
}

function seriesOf(term: Term, ends: Ends, draw: Draw): Expression | undefined {
  const total = asSeries(termOf({ ...term, coefficient: E.ONE }, DRAWN), ends, draw);
  return total && E.multiply(term.coefficient, total);
}

function asSeries(
  term: Expression,
  { low, high }: Ends,
  { allowsSeries, variables }: Draw,
): Expression | undefined {
  return allowsSeries && low && high
    ? withIndexNamed(freshIndex(variables), series("sum", DRAWN, low, high, term))
    : undefined;
}

/** Where the condition holds, the guards hold just for the draws that are within all of these ends. */
interface Range {
  readonly condition: Condition;
  readonly lows: readonly Expression[];
  readonly highs: readonly Expression[];
}

function coefficientsInDraw(polynomial: P.Polynomial, atoms: Atoms): Expression[] | undefined {
  if ([...P.indeterminatesOf(polynomial)].some((name) => hasDraw(atoms.get(name) ?? E.ONE))) return undefined;
  return P.coefficientsIn(polynomial, DRAWN).map((coefficient) => expressionOf(coefficient, atoms));
}

/** Disjoint cases, in each of which linear guards hold just between two ends within the given ones, and somewhere there. */
export function spansOf(
  guards: readonly Comparison[],
  within: Ends,
  kind: DensityLaw["kind"],
  variables: Variables,
): (Ends & { condition: Condition })[] | undefined {
  return rangesOf(guards, kind, variables)?.flatMap((range) => tightestEnds(range, within, kind));
}

type Ends = Pick<Span, "low" | "high">;

function rangesOf(
  guards: readonly Comparison[],
  lawKind: DensityLaw["kind"],
  variables: Variables,
): Range[] | undefined {
  let ranges: Range[] = [{ condition: all([]), lows: [], highs: [] }];
  for (const { kind, left, relation, right } of guards) {
    if (kind !== "comparison" || relation === "!=") return undefined;
    const defined = and(definedWhere(left), definedWhere(right));
    const [offset, slope] = coefficientsOf(E.subtract(left, right), DRAWN, 1) ?? [];
    if (!offset || !slope || hasDraw(defined)) return undefined;
    const end = G.simplify(E.divide(E.negate(offset), slope));
    const limited = (sign: "<" | ">", solved: Relation): Range => ({
      condition: compare(slope, sign, E.ZERO),
      ...(lawKind === "integer" ? integerEnds(end, solved, variables) : endsOf(end, end, solved)),
    });
    const level = {
      condition: and(compare(slope, "==", E.ZERO), compare(offset, relation, E.ZERO)),
      lows: [],
      highs: [],
    };
    const cases = [limited(">", relation), limited("<", MIRRORED[relation]), level];
    ranges = ranges.flatMap((range) =>
      cases
        .filter(({ condition }) => !isTruth(condition, false))
        .map(({ condition, lows, highs }) => ({
          condition: and(range.condition, defined, condition),
          lows: [...range.lows, ...lows],
          highs: [...range.highs, ...highs],
        })),
    );
  }
  return ranges;
}

function endsOf(low: Expression, high: Expression, relation: Relation): Omit<Range, "condition"> {
  return { lows: relation[0] === "<" ? [] : [low], highs: relation[0] === ">" ? [] : [high] };
}

function integerEnds(end: Expression, relation: Relation, variables: Variables): Omit<Range, "condition"> {
  const rounded = (name: "floor" | "ceil"): Expression =>
    isIntegerValued(end, variables) ? end : E.call(name, [end]);
  const low = relation === ">" ? E.add(rounded("floor"), E.ONE) : rounded("ceil");
  const high = relation === "<" ? E.subtract(rounded("ceil"), E.ONE) : rounded("floor");
  return endsOf(low, high, relation);
}

/** The cases of which low end is the greatest and which high end the least. A tie goes to the earlier one. */
function tightestEnds(
  { condition, lows, highs }: Range,
  stretch: Ends,
  lawKind: DensityLaw["kind"],
): { condition: Condition; low?: Expression; high?: Expression }[] {
  const winners = (ends: readonly Expression[], beats: "<" | ">"): [Condition, Expression?][] =>
    ends.length === 0
      ? [[all([])]]
      : ends.map((end, own) => [
          all(
            ends.flatMap((other, index) =>
              index === own ? [] : compare(end, index < own ? beats : `${beats}=`, other),
            ),
          ),
          end,
        ]);
  return winners(stretch.low ? [stretch.low, ...lows] : lows, ">").flatMap(([isLow, low]) =>
    winners(stretch.high ? [stretch.high, ...highs] : highs, "<").map(([isHigh, high]) => ({
      condition: and(
        condition,
        isLow,
        isHigh,
        low && high ? compare(low, lawKind === "integer" ? "<=" : "<", high) : all([]),
      ),
      low,
      high,
    })),
  );
}
