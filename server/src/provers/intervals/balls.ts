/**
 * Decides a condition throughout a tiny box, at nearly the speed of doubles. Generated code carries a centre and a
 * radius for each subterm (ball arithmetic), and leaves to intervals what that cannot decide.
 */
import { generate } from "../../algebra/compile";
import { signSatisfies, type Condition } from "../../algebra/condition";
import { guardsOf, naturalExponent, subtract, type Expression } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { nodesOf, variablesOf } from "../../algebra/traverse";
import { placesOf, type Box } from "./box";
import { constraintOf, Enclosure } from "./enclosure";

/** `true` if the condition holds at every point within the radii of this one, and `false` if at none. */
export type Decider = (centre: Float64Array) => boolean | undefined;

export function deciderOf(condition: Condition, names: readonly string[], radii: readonly number[]): Decider {
  const places = placesOf(names);
  const boxAround = (centre: Float64Array, used: readonly number[]): Box =>
    used.map((place) => I.add(I.of(centre[place]!), I.of(-radii[place]!, radii[place]!)));
  const steps: string[] = [];
  const enclosers: ((centre: Float64Array) => I.Interval)[] = [];
  const known = new Map<Expression, Ball>();

  /** Each new ball allows for the rounding of its own centre. */
  const ball = (centre: string, spread: string): Ball => {
    const [value, radius] = [`v${steps.length}`, `r${steps.length}`];
    steps.push(`const ${value} = ${centre}, ${radius} = ${spread} + ${ULPS} * Math.abs(${value}) + ${TINY};`);
    return [value, radius];
  };
  const times = ([a, ra]: Ball, [b, rb]: Ball): Ball =>
    ball(`${a} * ${b}`, `Math.abs(${a}) * ${rb} + (Math.abs(${b}) + ${rb}) * ${ra}`);
  /** No partial sum is larger than the sum of the magnitudes. */
  const total = (terms: readonly Ball[]): Ball =>
    ball(
      terms.map(([a]) => a).join(" + "),
      terms.map(([a, ra]) => `${ra} + ${terms.length * Number.EPSILON} * Math.abs(${a})`).join(" + "),
    );
  const raised = (base: Ball, exponent: number): Ball => {
    if (exponent === 1) return base;
    const half = raised(base, Math.floor(exponent / 2));
    return exponent % 2 === 0 ? times(half, half) : times(times(half, half), base);
  };
  const enclosed = (term: Expression): Ball => {
    const own = [...variablesOf(term)];
    const [enclosure, used] = [new Enclosure(term, placesOf(own)), own.map((name) => places.get(name)!)];
    const range = `i${enclosers.length}`;
    steps.push(`const ${range} = enclosers[${enclosers.length}](x);`);
    enclosers.push((centre) => {
      const value = enclosure.range(boxAround(centre, used));
      return enclosure.isDefined ? value : I.REALS;
    });
    return ball(`${range}.low`, `(${range}.high - ${range}.low)`);
  };
  const termBall = (term: Expression): Ball => {
    if (term.kind === "variable") return [`x[${places.get(term.name)}]`, `${radii[places.get(term.name)!]}`];
    if (term.kind === "number") {
      const { low, high } = I.fromRational(term.value);
      return [`(${low})`, `${high - low}`];
    }
    if (guardsOf(term).length > 0) return enclosed(term);
    if (term.kind === "product") return term.factors.map(ballOf).reduce(times);
    if (term.kind === "sum") return total(term.terms.map(ballOf));
    const exponent = term.kind === "power" ? (naturalExponent(term.exponent) ?? 0) : 0;
    if (term.kind === "power" && exponent > 0 && exponent <= 64) return raised(ballOf(term.base), exponent);
    if (term.kind !== "call" || !SLOPE_AT_MOST_1.includes(term.name)) return enclosed(term);
    const [operand, radius] = ballOf(term.operands[0]!);
    return ball(`Math.${term.name}(${operand})`, radius);
  };
  const ballOf = (term: Expression): Ball => known.get(term) ?? known.set(term, termBall(term)).get(term)!;

  /** 1, -1 or 0 for true, false and undecided. Doubling a radius covers the rounding of radii; NaN decides nothing. */
  const truthOf = (part: Condition): string => {
    if (part.kind === "truth") return part.value ? "1" : "-1";
    if (part.kind !== "comparison")
      return `Math.${part.kind === "and" ? "min" : "max"}(${part.operands.map(truthOf).join()})`;
    const [gap, radius] = ballOf(subtract(part.left, part.right));
    const [above, below] = [1, -1].map((sign) => (signSatisfies(sign, part.relation) ? 1 : -1));
    return `(${gap} > 2 * ${radius} ? ${above} : ${gap} < -2 * ${radius} ? ${below} : 0)`;
  };

  const truth = nodesOf(condition).length > MOST_NODES ? "0" : truthOf(condition);
  const body = `return (x) => { ${steps.join("")} return ${truth}; };`;
  const quickly = generate<(centre: Float64Array) => number>(body, { enclosers });
  const everyPlace = [...names.keys()];
  let constraint: ReturnType<typeof constraintOf> | undefined;
  return (centre) => {
    const outcome = quickly(centre);
    if (outcome !== 0) return outcome > 0;
    return (constraint ??= constraintOf(condition, places)).holdsOn(boxAround(centre, everyPlace));
  };
}

/** The JavaScript for a centre and for a radius. */
type Ball = readonly [centre: string, radius: string];

/** As for intervals, `Math` is taken to be right within 8 units in the last place. */
const ULPS = 8 * Number.EPSILON;
/** Larger than any error from underflow. */
const TINY = 1e-300;
const SLOPE_AT_MOST_1 = ["sin", "cos", "abs"];
/** Every subterm takes room on the stack. */
const MOST_NODES = 5_000;
