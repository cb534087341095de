/**
 * A loop that makes a fixed number of passes, each of which adds an independent draw to one variable or takes the
 * greater or lesser of the two. The law of the final value is then known, and needs no invariant.
 */
import { integral } from "../algebra/calculus/integral";
import { at, coefficientsOf } from "../algebra/calculus/integrand";
import { all, and, compare, FALSE, or, TRUE, type Comparison, type Condition } from "../algebra/condition";
import { complement } from "../algebra/definedness";
import { derivativeOf } from "../algebra/derivative";
import * as E from "../algebra/expression";
import type { Expression } from "../algebra/expression";
import { simplify } from "../algebra/guarded-sum";
import { print } from "../algebra/print";
import { mentions, mentionsAny, mentionsOnly } from "../algebra/queries";
import { freshIndex, series, withIndexNamed } from "../algebra/series";
import { changedBy, contains, sequence, type Distribution, type Statement } from "../core/program";
import { apartFromPi, isIntegerType, type Variables } from "../core/variables";
import { familyOf, lawOf } from "../program/distributions/table";
import { isEvident, isIntegerValued, isNonNegative } from "../program/form/evident";
import { preExpectation } from "./calculus/pre-expectation";
import { postAtExit, viewOf, type LoopQuestion } from "./loop-view";
import { hasValue } from "./magnitudes";
import { alwaysAfter, BEFORE } from "./steps";
import { cited, claimed, refusal, type VerificationCondition } from "./verification-condition";

export interface Repetition {
  /** The only variable of the post that the loop changes. */
  readonly name: string;
  /** The number of passes that are left. */
  readonly count: Expression;
  readonly step: Addition | Extreme;
}

/** A pass adds `offset + scale * draw`. */
export interface Addition {
  readonly kind: "addition";
  readonly offset: Expression;
  readonly scale: Expression;
  readonly distribution: Distribution;
}

/** The variable only rises, or only falls, and no further than `limit`. It stays within `LEVEL` with the chance `stays`. */
export interface Extreme {
  readonly kind: "max" | "min";
  readonly stays: Expression;
  readonly limit?: Expression;
}

export interface RepetitionProof extends Repetition {
  readonly kind: "repetition";
  readonly invariant: Expression;
  readonly direction: "exact";
}

/** No program has these names. */
export const LEVEL = "'level";
const TOTAL = "'total";
const T = E.variable(LEVEL);

export function repetitionConditions(
  question: LoopQuestion,
  proof: RepetitionProof,
): VerificationCondition[] {
  const { loop, post, cost, support, setting } = question;
  const { name, count, step, invariant } = proof;
  const changed = changedBy(loop);
  const view = viewOf(question);
  const variables = withLevel(setting.variables, proof);
  const constants =
    step.kind === "addition"
      ? [step.offset, step.scale, ...step.distribution.parameters]
      : [step.limit ?? E.ZERO];
  const isPlain =
    cost === "none" &&
    !contains(loop.body, "while", "assert", "observe", "adversary", "choose") &&
    [...changed].every((other) => other === name || !mentions(post, other)) &&
    isIntegerValued(count, setting.variables) &&
    [count, ...constants].every((own) => mentionsOnly(own, setting.variables)) &&
    ![...constants, ...("stays" in step ? [step.stays] : [])].some((own) => mentionsAny(own, changed));
  const value = isPlain && repeatedValue(question, proof);
  if (!value)
    return [refusal("The loop is no repetition of one independent step, or its mean has no closed form.")];
  const claim = (description: string, assumption: Condition, goal: Condition): VerificationCondition =>
    claimed(description, { variables, assumption: and(support, assumption), goal });
  const mean = (statement: Statement, own: Expression): Expression | undefined =>
    preExpectation(statement, own, { variables: new Map(variables).set(TOTAL, "real"), cost: "none" });
  const agree = (first: Expression | undefined, second: Expression | undefined): Condition =>
    first && second ? compare(first, "==", second) : FALSE;
  const x = E.variable(name);
  const ofStep = (): VerificationCondition[] => {
    if (step.kind === "addition") {
      const generating = E.call("exp", [E.multiply(T, x)]);
      const isValid = all(lawOf(step.distribution).needs.map(({ goal }) => goal));
      const isSame = agree(
        mean(loop.body, generating),
        mean(adding(name, step, E.ONE, step.distribution), generating),
      );
      return [
        claim("The step's parameters are valid.", loop.guard, isValid),
        claim(`The change of ${name} has the step's moment generating function.`, loop.guard, isSame),
      ];
    }
    const [within, beyond] = step.kind === "max" ? (["<=", ">="] as const) : ([">=", "<="] as const);
    const isBounded = step.limit ? or(compare(x, within, step.limit), compare(x, "==", BEFORE)) : TRUE;
    const levels = and(compare(x, within, T), step.limit ? complement(compare(T, beyond, step.limit)) : TRUE);
    const moves = and(compare(x, beyond, BEFORE), isBounded);
    const stays = agree(mean(loop.body, E.bracket(compare(x, within, T))), step.stays);
    return [
      ...(step.limit ? hasValue(step.limit, view.running) : []),
      ...alwaysAfter(view, moves, x, `A pass moves ${name} one way only, and not past its limit.`),
      claim(
        `The chance that ${name} stays within a level depends on the level alone.`,
        and(loop.guard, levels),
        stays,
      ),
    ];
  };
  const isCounted = compare(count, "==", E.subtract(BEFORE, E.ONE));
  const outcome =
    step.kind === "addition" ? "its first value plus a sum of" : "an extreme of its first value and";
  return [
    claim("Where the guard holds, a pass is left.", loop.guard, compare(count, ">=", E.ONE)),
    claim("Where the guard fails, no pass is left.", complement(loop.guard), compare(count, "<=", E.ZERO)),
    ...alwaysAfter(view, isCounted, count, `Each pass lowers ${print(count)} by 1.`),
    ...ofStep(),
    claim("The invariant is the mean of the post after those passes.", TRUE, compare(invariant, "==", value)),
    cited("repetition", `${name} ends as ${outcome} ${print(count)} independent draws.`),
  ];
}

export function withLevel(
  variables: Variables,
  { name, step }: Pick<Repetition, "name"> & { step: Pick<Repetition["step"], "kind"> },
): Variables {
  return new Map(variables).set(
    LEVEL,
    step.kind !== "addition" && isIntegerType(variables.get(name)!) ? "int" : "real",
  );
}

/** The value of the loop, if it is such a repetition and that has a closed form. */
export function repeatedValue(question: LoopQuestion, repetition: Repetition): Expression | undefined {
  const { post, loop, setting } = question;
  const { name, count, step } = repetition;
  const inside =
    step.kind === "addition"
      ? afterAdditions(post, repetition, step, setting.variables)
      : afterExtremes(post, name, count, step, setting.variables);
  return (
    inside &&
    E.add(postAtExit(question), E.multiply(E.bracket(loop.guard), apartFromPi(inside, setting.variables)))
  );
}

function adding(
  name: string,
  { offset, scale }: Addition,
  count: Expression,
  distribution: Distribution,
): Statement {
  const value = E.add(E.variable(name), E.multiply(count, offset), E.multiply(scale, E.variable(TOTAL)));
  return sequence(
    { kind: "draw", site: -1, target: TOTAL, distribution },
    { kind: "assign", site: -1, target: name, value },
  );
}

function afterAdditions(
  post: Expression,
  { name, count }: Repetition,
  step: Addition,
  variables: Variables,
): Expression | undefined {
  const total = familyOf(step.distribution).sumOf?.(count, ...step.distribution.parameters);
  if (!total) return undefined;
  const types = new Map(variables).set(TOTAL, lawOf(total).kind === "continuous" ? "real" : "int");
  return preExpectation(adding(name, step, count, total), post, { variables: types, cost: "none" });
}

/** The variable ends within a level with the chance stays^count. The mean follows by parts. */
function afterExtremes(
  post: Expression,
  name: string,
  count: Expression,
  { kind, stays, limit }: Extreme,
  variables: Variables,
): Expression | undefined {
  const x = E.variable(name);
  const side = E.number(kind === "max" ? 1 : -1);
  const chance =
    stays.kind === "call" && stays.name === "exp"
      ? E.call("exp", [E.multiply(count, stays.operands[0]!)])
      : E.power(stays, count);
  const named = (node: Expression): Expression => withIndexNamed(freshIndex(variables), node);
  const slope = coefficientsOf(post, name) && derivativeOf(at(post, name, T), LEVEL);
  const isInteger = isIntegerType(variables.get(name)!);
  if (!limit) {
    // With F' = rate * (1 - F), the integral of 1 - F^r from x on is the sum of (1 - F(x)^k) / (rate * k).
    const decay = rateOf(stays);
    if (kind === "min" || isInteger || !slope || !mentionsOnly(slope, variables) || !decay) return undefined;
    const level = at(stays, LEVEL, x);
    const lost = named(
      series("sum", TOTAL, E.ONE, count, E.divide(E.power(level, E.variable(TOTAL)), E.variable(TOTAL))),
    );
    const gained = E.subtract(
      E.call("harmonic", [count]),
      E.multiply(E.bracket(compare(level, "!=", E.ZERO)), lost),
    );
    return E.add(post, E.divide(E.multiply(slope, gained), decay));
  }
  const [low, high] = kind === "max" ? [x, limit] : [limit, x];
  let shortfall: Expression | undefined;
  if (isInteger) {
    const rise = simplify(E.subtract(at(post, name, E.add(T, side)), at(post, name, T)));
    const ends = kind === "max" ? [low, E.subtract(high, E.ONE)] : [E.add(low, E.ONE), high];
    shortfall = isIntegerValued(limit, variables)
      ? named(series("sum", LEVEL, ends[0]!, ends[1]!, E.multiply(rise, chance)))
      : undefined;
  } else if (slope) {
    // The count is positive wherever the value is used.
    const isAtLeastCount = ({ left, right }: Comparison): boolean =>
      isNonNegative(simplify(E.subtract(E.subtract(left, right), count)), variables);
    const isKnown = (goal: Condition): boolean =>
      isEvident(goal, variables) ||
      (goal.kind === "comparison" && goal.relation === ">" && isAtLeastCount(goal));
    shortfall = integral(E.multiply(side, slope, chance), { name: LEVEL, low, high, isKnown });
  }
  const where = (relation: "<" | ">=", own: Expression): Expression =>
    E.multiply(E.bracket(compare(low, relation, high)), own);
  return shortfall && E.add(where(">=", post), where("<", E.subtract(at(post, name, limit), shortfall)));
}

/** For 1 - exp(c - rate * level). Since that is a chance at every level from some value on, the rate is not negative. */
function rateOf(stays: Expression): Expression | undefined {
  const tail = simplify(E.subtract(E.ONE, stays));
  const slope =
    tail.kind === "call" && tail.name === "exp"
      ? coefficientsOf(tail.operands[0]!, LEVEL, 1)?.[1]
      : undefined;
  return slope && E.negate(slope);
}
