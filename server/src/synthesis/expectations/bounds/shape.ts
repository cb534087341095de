/** How fine the templates of a search are, and the steps by which they get finer. */

export interface Shape {
  readonly degree: number;
  /** Whether the cells follow the branches, flags and brackets of the text. */
  readonly followsText: boolean;
  /** Whether every comparison cuts every cell, and not only the cells of the branch that tests it. */
  readonly cutsEverywhere: boolean;
  /** Whether cells are also cut where the next iteration can end the loop. */
  readonly looksAhead: boolean;
  /** By the key of an axis: into how many equal intervals its range is cut. */
  readonly intervals: ReadonlyMap<string, number>;
  /** By the key of an axis: how many values next to its threshold get a cell each. */
  readonly layers: ReadonlyMap<string, number>;
}

/** A linear form in the integer variables, along which cells can be cut. */
export interface AxisSummary {
  readonly key: string;
  /** The number of its values where the guard holds. */
  readonly length: number;
  readonly hasThreshold: boolean;
}

export interface Refinement {
  readonly name: string;
  /** Gives nothing once it can go no further. */
  readonly apply: (shape: Shape) => Shape | undefined;
}

export const FIRST_SHAPE: Shape = {
  degree: 1,
  followsText: true,
  cutsEverywhere: false,
  looksAhead: false,
  intervals: new Map(),
  layers: new Map(),
};

/** An axis with at most this many values gets a cell for each in one step. */
const SHORT_AXIS = 16;
const MOST_INTERVALS = 128;
const MOST_LAYERS = 16;
const HIGHEST_DEGREE = 3;

export const LOOKAHEAD: Refinement = {
  name: "cuts where the next iteration can end",
  apply: (shape) => (shape.looksAhead ? undefined : { ...shape, looksAhead: true }),
};

/** The likeliest to help come first. */
export function refinementsFor(axes: readonly AxisSummary[]): Refinement[] {
  const long = axes.filter(({ length }) => length > SHORT_AXIS);
  return [
    ...axes.filter(({ length }) => length > 1 && length <= SHORT_AXIS).map(moreIntervals),
    ...long.filter(({ length }) => length < Infinity).map(moreIntervals),
    {
      name: "a higher degree",
      apply: (shape) => (shape.degree < HIGHEST_DEGREE ? { ...shape, degree: shape.degree + 1 } : undefined),
    },

    {
      name: "cuts at every comparison",
      apply: (shape) => (shape.cutsEverywhere ? undefined : { ...shape, cutsEverywhere: true }),
    },
    LOOKAHEAD,
    ...long.filter(({ hasThreshold }) => hasThreshold).map(moreLayers),
  ];
}

function moreIntervals({ key, length }: AxisSummary): Refinement {
  const apply = (shape: Shape): Shape | undefined => {
    const now = shape.intervals.get(key) ?? 1;
    const next = length <= SHORT_AXIS ? length : Math.min(length, MOST_INTERVALS, 2 * now);
    return next > now ? { ...shape, intervals: new Map(shape.intervals).set(key, next) } : undefined;
  };
  return { name: `more intervals of ${key}`, apply };
}

function moreLayers({ key }: AxisSummary): Refinement {
  const apply = (shape: Shape): Shape | undefined => {
    const next = 2 * (shape.layers.get(key) ?? 1);
    return next <= MOST_LAYERS ? { ...shape, layers: new Map(shape.layers).set(key, next) } : undefined;
  };
  return { name: `more boundary values of ${key}`, apply };
}
