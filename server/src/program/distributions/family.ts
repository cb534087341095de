/** All that any part of the product knows of a distribution. Each file here describes one family. */
import type { Condition } from "../../algebra/condition";
import type { Expression } from "../../algebra/expression";
import type { Distribution } from "../../core/program";

export interface Family {
  /** What the editor says of it. A family with a syntax of its own has none. */
  readonly signature?: { readonly parameters: readonly string[]; readonly description: string };
  readonly law: (...parameters: Expression[]) => Law;
  /** The distribution of the sum of a positive number of independent draws. */
  readonly sumOf?: (count: Expression, ...parameters: Expression[]) => Distribution;
  /** One draw, in doubles. */
  readonly sample: (source: UniformSource, ...parameters: number[]) => number;
}

export interface UniformSource {
  /** Uniform in [0, 1). */
  next(): number;
}

/** A family at given parameters. Nothing is claimed of it where a need fails. */
export type Law = ListedLaw | DensityLaw;

interface CommonLaw {
  readonly needs: readonly Need[];
  /** The parameters that weigh the outcomes, as against those that give a value. */
  readonly chances: readonly Expression[];
}

export interface Need {
  readonly goal: Condition;
  /** Completes "The draw needs". */
  readonly inWords: string;
}

/** A fixed list of outcomes. Only those of positive probability need a value. */
export interface ListedLaw extends CommonLaw {
  readonly kind: "listed";
  readonly outcomes: readonly Outcome[];
}

export interface Outcome {
  readonly value: Expression;
  readonly probability: Expression;
}

/** A mass function on the integers, or a density on the reals. Every parameter needs a value. */
export type DensityLaw = CommonLaw &
  Extent & {
    readonly kind: "integer" | "continuous";
    /** Holds just for the values of positive mass or density, among those of the law's kind. */
    readonly canBe: (value: Expression) => Condition;
    /** The mean of the drawn value to a power. */
    readonly moment: (order: number) => Expression;
    /** The mean of e^(itX) as `size` * e^(i `angle`), for t > 0 and where the law is not degenerate. */
    readonly characteristic?: (t: Expression) => { readonly size: Expression; readonly angle: Expression };
    /** For a law on the natural numbers: the mean of ratio^X times X to a power, if that is finite for every ratio. */
    readonly tilted?: (ratio: Expression, order: number) => Expression;
    /** Disjoint stretches that hold all the mass. Without them, a comparison on the draw has no closed form. */
    readonly stretches?: readonly Stretch[];
    /** Parameters at which all the mass is on one value, and the stretches do not apply. */
    readonly degenerate?: { readonly when: Condition; readonly value: Expression };
    /** Every outcome, where the parameters show that there are at most so many. */
    readonly list?: (most: number) => readonly Outcome[] | undefined;
  };

/** No draw lies outside the ends. A law that lacks one must say how large its draws are. */
type Extent =
  | { readonly low: Expression; readonly high: Expression; readonly noise?: undefined }
  | { readonly low?: Expression; readonly high?: undefined; readonly noise: Noise };

/** Pr(|draw - centre| > t * |scale|) <= C * exp(-c * t), for positive C and c that are the same at all parameters. */
export interface Noise {
  readonly centre: Expression;
  readonly scale: Expression;
}

export interface Stretch {
  readonly low?: Expression;
  readonly high?: Expression;
  /** The mass or density of a value. The second operand stands for `rate`. */
  readonly density: (value: Expression, rate: Expression) => Expression;
  /** A positive parameter: the rate at which the density falls. */
  readonly rate?: Expression;
  /** A base of the mass function that lies in [0, 1). */
  readonly fading?: Expression;
  /** With this, `density` is that of (value - centre) / scale, for a positive scale. */
  readonly standard?: Noise;
}
