/** What a plot shows, apart from how it is drawn. */
export type Pair = readonly [number, number];

/** The ranges of the two axes. */
export type Window = readonly [Pair, Pair];

export interface Plot {
  /** Fit for a file name. */
  readonly name: string;
  readonly title: string;
  readonly x: Axis;
  readonly y: Axis;
  /** Later ones are drawn on top. Those with the same label share an entry of the legend. */
  readonly series: readonly Series[];
}

export interface Axis {
  readonly label: string;
  /** Without it, the axis fits the data. */
  readonly range?: Pair;
  readonly isInteger?: boolean;
}

export type Series = { readonly label: string; readonly colour: string } & (
  | { readonly kind: "region"; readonly outlines: readonly (readonly Pair[])[]; readonly isFaint?: boolean }
  | { readonly kind: "paths"; readonly paths: readonly (readonly Pair[])[]; readonly isFaint?: boolean }
  | { readonly kind: "samples" | "marker" | "line" | "steps"; readonly points: readonly Pair[] }
  | {
      readonly kind: "means";
      readonly means: readonly (readonly [x: number, mean: number, margin: number])[];
    }
  | { readonly kind: "band"; readonly rows: readonly (readonly [x: number, low: number, high: number])[] }
  | { readonly kind: "bars"; readonly bars: readonly Bar[] }
);

export type Bar = readonly [from: number, to: number, height: number];

/** They stand out on light and on dark backgrounds, and stay apart for colour-blind readers. */
export const COLOURS = {
  blue: "#2f8be0",
  orange: "#e5831a",
  green: "#1aa683",
  pink: "#d6569b",
  violet: "#8f76e0",
  olive: "#a39a1c",
  grey: "#8a8f98",
} as const;

/** The share of each list's values in bins that all the lists have in common. Only finite values are in a bin. */
export function histograms(lists: readonly (readonly number[])[]): Bar[][] {
  const finite = lists.map((values) => values.filter(Number.isFinite));
  const all = finite.flat();
  const [low, high] = extent(all);
  const isDiscrete = all.every(Number.isInteger);
  const width = isDiscrete ? Math.ceil((high - low + 1) / BINS) : (high - low) / BINS || 1;
  const start = isDiscrete ? low - 0.5 : low;
  return finite.map((values, list) => {
    const counts = new Map<number, number>();
    for (const value of values) {
      const bin = Math.min(BINS - 1, Math.floor((value - start) / width));
      counts.set(bin, (counts.get(bin) ?? 0) + 1);
    }
    return [...counts].map(([bin, count]) => [
      start + bin * width,
      start + (bin + 1) * width,
      count / lists[list]!.length,
    ]);
  });
}

export function extent(values: readonly number[]): Pair {
  return [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

/** At most so many items, evenly spread from the first to the last. */
export function thinned<T>(items: readonly T[], most: number): readonly T[] {
  if (items.length <= most) return items;
  return Array.from(
    { length: most },
    (_, index) => items[Math.round((index * (items.length - 1)) / (most - 1))]!,
  );
}

const BINS = 40;
