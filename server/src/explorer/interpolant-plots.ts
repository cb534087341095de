/** Both formulas of an interpolation problem, with samples of each and the region of the interpolant. */
import { gapOf } from "../algebra/comparison";
import { approximate, compileCondition, compileExpression } from "../algebra/compile";
import type { Condition } from "../algebra/condition";
import type { Expression } from "../algebra/expression";
import { isCondition, variablesOf } from "../algebra/traverse";
import type { Formula, InterpolationProblem } from "../core/problem";
import type { Point } from "../core/variables";
import { COLOURS, extent, histograms, type Pair, type Plot, type Series } from "../report/plot";
import type { Choice, Exploration, Subject } from "./exploration";
import { outlinesOf } from "./outline";

interface Side extends Pick<Formula, "name" | "condition"> {
  readonly colour: string;
  /** Those that the formulas share. Each point holds their values. */
  readonly variables: readonly string[];
  readonly points: readonly (readonly number[])[];
}

interface Separator {
  readonly label: string;
  readonly condition: Condition;
  /** Of one inequality: the function that is positive where it holds. */
  readonly h?: Expression;
}

interface Scene {
  readonly sides: readonly Side[];
  readonly separator?: Separator;
  readonly witness?: Point;
}

const CURVE_POINTS = 300;

export function exploreInterpolation(
  subject: Subject<InterpolationProblem>,
  choice: Choice,
): Exploration<Plot> {
  const { phi, psi } = subject.problem;
  const { samples } = subject.answer;
  if (!samples)
    return { plots: [], variables: [], notes: ["The query ended before it had samples to draw."] };
  const { variables } = samples;
  const sides: Side[] = [
    { ...phi, variables, colour: COLOURS.blue, points: samples.phi },
    { ...psi, variables, colour: COLOURS.orange, points: samples.psi },
  ];
  const scene = { sides, separator: separatorOf(subject), witness: subject.answer.witness };
  const inSeparator = scene.separator ? variablesOf(scene.separator.condition) : new Set();
  const firstTwo = (names: readonly string[]): string[] =>
    [...new Set(names)].filter((name) => variables.includes(name)).slice(0, 2);
  const telling = firstTwo([...variables.filter((name) => inSeparator.has(name)), ...variables]);
  const axes = firstTwo([
    ...(choice.axes ?? []),
    ...variables.filter((name) => telling.includes(name)),
    ...variables,
  ]);
  const [x, y] = axes;
  const plots = x === undefined ? [] : [y === undefined ? linePlot(scene, x) : planePlot(scene, x, y)];
  if (variables.length > 2) plots.push(...histogramOfH(scene));
  const notes = sides
    .filter(({ points }) => points.length === 0)
    .map(({ name }) => `No point of ${name} was found to draw.`);
  if (x === undefined) notes.push("The formulas share no variable, so there is nothing to draw.");
  if (y !== undefined && [...inSeparator].some((name) => name !== x && name !== y)) {
    notes.push(`The separating region is not shaded, since it depends on more than ${x} and ${y}.`);
  }
  return { plots, variables: variables.length > 2 ? variables : [], axes, notes };
}

function separatorOf({ problem, answer }: Subject<InterpolationProblem>): Separator | undefined {
  const condition = problem.separator ?? answer.result;
  if (!condition || !isCondition(condition)) return undefined;
  const doubt = answer.status === "unknown" ? " (unverified)" : "";
  if (condition.kind !== "comparison" || !/[<>]/.test(condition.relation))
    return { label: `separator${doubt}`, condition };
  return {
    label: `h ${condition.relation.length === 1 ? ">" : "≥"} 0${doubt}`,
    condition,
    h: gapOf(condition),
  };
}

/** A set with further variables is shown by its samples alone, projected onto the plane. */
function planePlot({ sides, separator, witness }: Scene, x: string, y: string): Plot {
  const [xRange, yRange] = [rangeOf(x, sides, witness), rangeOf(y, sides, witness)];
  const region = (label: string, colour: string, condition: Condition, isFaint = false): Series[] => {
    if (!dependsOnlyOn(condition, [x, y])) return [];
    const contains = compileCondition(condition, [x, y]);
    return [
      {
        kind: "region",
        label,
        colour,
        isFaint,
        outlines: outlinesOf((...point) => contains(point), widened(xRange), widened(yRange)),
      },
    ];
  };
  const samples = sides.map((side): Series => {
    const ys = valuesOf(y, side);
    return {
      kind: "samples",
      label: side.name,
      colour: side.colour,
      points: valuesOf(x, side).map((at, index) => [at, ys[index]!]),
    };
  });
  const isProjection = sides.some(({ condition }) => !dependsOnlyOn(condition, [x, y]));
  return {
    name: "regions",
    title: `${sides.map(({ name }) => name).join(" and ")}${isProjection ? `, projected onto ${x} and ${y}` : ""}`,
    x: { label: x, range: xRange },
    y: { label: y, range: yRange },
    series: [
      ...(separator ? region(separator.label, COLOURS.green, separator.condition, true) : []),
      ...sides.flatMap(({ name, colour, condition }) => region(name, colour, condition)),
      ...samples,
      ...witnessMarker(coordinateOf(x, witness), coordinateOf(y, witness)),
    ],
  };
}

/** With one shared variable, the samples lie on the axis and h is drawn above it. */
function linePlot({ sides, separator, witness }: Scene, x: string): Plot {
  const [low, high] = rangeOf(x, sides, witness);
  const series = sides.map((side): Series => ({
    kind: "samples",
    label: side.name,
    colour: side.colour,
    points: valuesOf(x, side).map((at) => [at, 0]),
  }));
  if (separator?.h && dependsOnlyOn(separator.condition, [x])) {
    const h = compileExpression(separator.h, [x]);
    const places = Array.from(
      { length: CURVE_POINTS + 1 },
      (_, step) => low + ((high - low) * step) / CURVE_POINTS,
    );
    series.push({
      kind: "line",
      label: "h",
      colour: COLOURS.green,
      points: places.map((at) => [at, h([at])]),
    });
  }
  return {
    name: "regions",
    title: `${sides.map(({ name }) => name).join(" and ")} along ${x}`,
    x: { label: x, range: [low, high] },
    y: { label: "h" },
    series: [...series, ...witnessMarker(coordinateOf(x, witness), 0)],
  };
}

function histogramOfH({ sides, separator }: Scene): Plot[] {
  const h = separator?.h;
  if (!h || !sides.every(({ variables }) => dependsOnlyOn(separator.condition, variables))) return [];
  const values = sides.map(({ variables, points }) => {
    const valueAt = compileExpression(h, variables);
    return points.map((point) => valueAt(point));
  });
  const series = histograms(values).map((bars, index): Series => ({
    kind: "bars",
    label: sides[index]!.name,
    colour: sides[index]!.colour,
    bars,
  }));
  return [
    {
      name: "histogram",
      title: "h on the samples of each side",
      x: { label: "h" },
      y: { label: "share of samples" },
      series,
    },
  ];
}

function witnessMarker(x: number | undefined, y: number | undefined): Series[] {
  return x === undefined || y === undefined
    ? []
    : [{ kind: "marker", label: "witness", colour: COLOURS.pink, points: [[x, y]] }];
}

function rangeOf(name: string, sides: readonly Side[], witness: Point | undefined): Pair {
  const bulks = sides.flatMap((side) => bulkOf(valuesOf(name, side)));
  const values = [...bulks, coordinateOf(name, witness) ?? NaN].filter(Number.isFinite);
  const [low, high] = values.length > 0 ? extent(values) : [0, 0];
  const margin = (high - low) / 8 || Math.abs(low) || 1;
  return [low - margin, high + margin];
}

/** An unbounded set is sampled at every scale, and its far samples would shrink the rest to a dot. */
function bulkOf(values: readonly number[]): readonly number[] {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice(Math.floor(sorted.length / 4), Math.ceil((3 * sorted.length) / 4));
  const width = (part: readonly number[]): number => part.at(-1)! - part[0]!;
  return width(middle) > 0 && width(sorted) > 25 * width(middle) ? middle : sorted;
}

/** A region is traced past the axes, so that the edge of the plot does not look like its boundary. */
function widened([low, high]: Pair): Pair {
  return [low - (high - low) / 50, high + (high - low) / 50];
}

function valuesOf(name: string, { variables, points }: Side): number[] {
  const index = variables.indexOf(name);
  return points.map((point) => point[index]!);
}

function coordinateOf(name: string, point: Point | undefined): number | undefined {
  const value = point?.get(name);
  return value && approximate(value);
}

function dependsOnlyOn(condition: Condition, names: readonly string[]): boolean {
  return [...variablesOf(condition)].every((name) => names.includes(name));
}
