/**
 * Decides a condition throughout a tiny box, at the speed of doubles. Each subterm is a ball: generated code for its
 * centre, and a radius that is worked out once for all points (a static filter). Intervals decide what is left.
 */
import { generate } from "../../algebra/compile";
import { signSatisfies, type Condition } from "../../algebra/condition";
import { guardsOf, naturalExponent, subtract, type Expression } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { variablesOf } from "../../algebra/traverse";
import { placesOf, type Box } from "./box";
import { constraintOf, Enclosure } from "./enclosure";

/** `true` if the condition holds at every point within the radii of this one, and `false` if at none. */
export type Decider = (centre: Float64Array) => boolean | undefined;

/** For centres that lie in the box. */
export function deciderOf(
  condition: Condition,
  names: readonly string[],
  box: Box,
  radii: readonly number[],
): Decider {
  const places = placesOf(names);
  const boxAround = (centre: Float64Array, used: readonly number[]): Box =>
    used.map((place) => I.add(I.of(centre[place]!), I.of(-radii[place]!, radii[place]!)));
  const steps: string[] = [];
  const enclosers: ((centre: Float64Array) => number)[] = [];
  const known = new Map<Expression, Ball>();

  const numbers: number[] = [];
  /** Conditions that differ only in their numbers get the same code, which is then optimised once. */
  const slotOf = (value: number): string => `numbers[${numbers.push(value) - 1}]`;
  const named = (own: Ball): Ball => ({
    ...own,
    code: `v${steps.push(`const v${steps.length} = ${own.code};`) - 1}`,
  });
  const raised = (base: Ball, exponent: number): Ball => {
    if (exponent === 1) return base;
    const half = named(raised(base, Math.floor(exponent / 2)));
    return exponent % 2 === 0 ? times(half, half) : times(times(half, half), base);
  };
  /** The centre is NaN where the term's enclosure does not fit the ball. */
  const enclosed = (term: Expression): Ball => {
    const own = [...variablesOf(term)];
    const [enclosure, used] = [new Enclosure(term, placesOf(own)), own.map((name) => places.get(name)!)];
    const largest = I.magnitude(enclosure.range(used.map((place) => box[place]!)));
    const size = largest > 0 && largest < LARGEST_ENCLOSED ? largest : LARGEST_ENCLOSED;
    const radius = ENCLOSED_RADIUS * size;
    enclosers.push((centre) => {
      const { low, high } = enclosure.range(boxAround(centre, used));
      return enclosure.isDefined && low <= high && high - low <= radius && Math.abs(low) <= size ? low : NaN;
    });
    return named(ball(`enclosers[${enclosers.length - 1}](x)`, size, radius));
  };
  const termBall = (term: Expression): Ball => {
    if (term.kind === "variable") {
      const place = places.get(term.name)!;
      return { code: `x[${place}]`, size: I.magnitude(box[place]!), radius: radii[place]! };
    }
    if (term.kind === "number") {
      const { low, high } = I.fromRational(term.value);
      return { code: slotOf(low), size: Math.abs(low), radius: high - low };
    }
    if (guardsOf(term).length > 0) return enclosed(term);
    if (term.kind === "product") return term.factors.map(ballOf).reduce(times);
    if (term.kind === "sum") return total(term.terms.map(ballOf));
    const exponent = term.kind === "power" ? (naturalExponent(term.exponent) ?? 0) : 0;
    if (term.kind === "power" && exponent > 0 && exponent <= 64)
      return raised(named(ballOf(term.base)), exponent);
    if (term.kind !== "call" || !SLOPE_AT_MOST_1.includes(term.name)) return enclosed(term);
    const { code, size, radius } = ballOf(term.operands[0]!);
    return ball(`Math.${term.name}(${code})`, term.name === "abs" ? size : 1, radius);
  };
  const ballOf = (term: Expression): Ball => known.get(term) ?? known.set(term, termBall(term)).get(term)!;

  /** 1, -1 or 0 for true, false and undecided. Doubling a radius covers the rounding of sizes and radii; NaN decides nothing. */
  const truthOf = (part: Condition): string => {
    if (part.kind === "truth") return part.value ? "1" : "-1";
    if (part.kind !== "comparison")
      return `Math.${part.kind === "and" ? "min" : "max"}(${part.operands.map(truthOf).join()})`;
    const { code, radius } = named(ballOf(subtract(part.left, part.right)));
    const [above, below] = [1, -1].map((sign) => (signSatisfies(sign, part.relation) ? 1 : -1));
    return `(${code} > ${slotOf(2 * radius)} ? ${above} : ${code} < ${slotOf(-2 * radius)} ? ${below} : 0)`;
  };

  const truth = truthOf(condition);
  const body =
    steps.length > MOST_STEPS ? "return () => 0;" : `return (x) => { ${steps.join("")} return ${truth}; };`;
  const quickly = generate<(centre: Float64Array) => number>(body, {
    enclosers,
    numbers: Float64Array.from(numbers),
  });
  const everyPlace = [...names.keys()];
  let constraint: ReturnType<typeof constraintOf> | undefined;
  return (centre) => {
    const outcome = quickly(centre);
    if (outcome !== 0) return outcome > 0;
    return (constraint ??= constraintOf(condition, places)).holdsOn(boxAround(centre, everyPlace));
  };
}

interface Ball {
  /** The JavaScript for the centre, which is at most `size` in magnitude. */
  readonly code: string;
  readonly size: number;
  readonly radius: number;
}

/** It allows for the rounding of its own centre, and decides nothing where that may overflow. */
function ball(code: string, size: number, spread: number): Ball {
  return { code, size: size + TINY, radius: size < 1e300 ? spread + ULPS * size + TINY : Infinity };
}

function times(a: Ball, b: Ball): Ball {
  return ball(`(${a.code} * ${b.code})`, a.size * b.size, a.size * b.radius + (b.size + b.radius) * a.radius);
}

/** No partial sum is larger than the sum of the sizes. */
function total(terms: readonly Ball[]): Ball {
  const size = terms.reduce((sum, term) => sum + term.size, 0);
  const spread = terms.reduce((sum, term) => sum + term.radius, terms.length * Number.EPSILON * size);
  return ball(`(${terms.map(({ code }) => code).join(" + ")})`, size, spread);
}

/** As for intervals, `Math` is taken to be right within 8 units in the last place. */
const ULPS = 8 * Number.EPSILON;
/** Larger than any error from underflow. */
const TINY = 1e-300;
const SLOPE_AT_MOST_1 = ["sin", "cos", "abs"];
const LARGEST_ENCLOSED = 1e6;
/** As a share of the size. */
const ENCLOSED_RADIUS = 1e-11;
/** Every step takes room on the stack. */
const MOST_STEPS = 5_000;
