/** Both formulas of an interpolation problem, with samples of each and the region of the interpolant. */
import { gapOf } from "../algebra/comparison";
import { approximate, compileCondition, compileExpression } from "../algebra/compile";
import type { Condition } from "../algebra/condition";
import type { Expression } from "../algebra/expression";
import { isCondition, variablesOf } from "../algebra/traverse";
import type { Formula, InterpolationProblem } from "../core/problem";
import type { Point } from "../core/variables";
import { COLOURS, histograms, type Pair, type Plot, type Series } from "../report/plot";
import { typesetPhrase } from "../report/typeset";
import type { Choice, Exploration, Subject } from "./exploration";
import { outlinesOf } from "./outline";
import { isWithin, widened, windowOf } from "./window";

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
  /** What to call the witness. */
  readonly witnessLabel: string;
}

const CURVE_POINTS = 300;

export function exploreInterpolation(subject: Subject<InterpolationProblem>, choice: Choice): Exploration {
  const { phi, psi } = subject.problem;
  const { samples } = subject.answer;
  if (!samples)
    return { plots: [], variables: [], notes: ["The query ended before it had samples to draw."] };
  const { variables } = samples;
  const sides: Side[] = [
    { ...phi, variables, colour: COLOURS.blue, points: samples.phi },
    { ...psi, variables, colour: COLOURS.orange, points: samples.psi },
  ];
  const { witness } = subject.answer;
  const witnessLabel = subject.problem.separator ? "counterexample" : "common point";
  const scene = { sides, separator: separatorOf(subject), witness, witnessLabel };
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
  const projections = sides.map(({ points }) =>
    points.map((point) => axes.map((name) => point[variables.indexOf(name)]!)),
  );
  const marked = axes.map((name) => coordinateOf(name, witness) ?? NaN);
  const window = choice.window?.slice(0, axes.length) ?? windowOf(projections, marked, axes.length);
  const plots =
    x === undefined ? [] : [y === undefined ? linePlot(scene, x, window) : planePlot(scene, x, y, window)];
  if (variables.length > 2) plots.push(...histogramOfH(scene));
  const notes = sides.flatMap(({ name, points }, side) => {
    if (points.length === 0) return `No point of ${name} was found to draw.`;
    const hidden = projections[side]!.filter((point) => !isWithin(window, point)).length;
    return hidden > 0
      ? `${name} goes on beyond the plot: ${hidden} of its ${points.length} samples lie outside.`
      : [];
  });
  if (x === undefined) notes.push("The formulas share no variable, so there is nothing to draw.");
  if (y !== undefined && [...inSeparator].some((name) => name !== x && name !== y)) {
    notes.push(`The separating region is not shaded, since it depends on more than ${x} and ${y}.`);
  }
  const h = scene.separator?.h;
  const values = h && [typesetPhrase(["In the plots, h = ", h])];
  return { plots, variables: variables.length > 2 ? variables : [], axes, values, notes };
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
function planePlot(scene: Scene, x: string, y: string, window: readonly Pair[]): Plot {
  const { sides, separator, witness } = scene;
  const [xRange, yRange] = window as [Pair, Pair];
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
      ...witnessMarker(scene, coordinateOf(x, witness), coordinateOf(y, witness)),
    ],
  };
}

/** With one shared variable, the samples lie on the axis and h is drawn above it. */
function linePlot(scene: Scene, x: string, window: readonly Pair[]): Plot {
  const { sides, separator, witness } = scene;
  const [low, high] = window[0]!;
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
    series: [...series, ...witnessMarker(scene, coordinateOf(x, witness), 0)],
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

function witnessMarker({ witnessLabel }: Scene, x: number | undefined, y: number | undefined): Series[] {
  return x === undefined || y === undefined
    ? []
    : [{ kind: "marker", label: witnessLabel, colour: COLOURS.pink, points: [[x, y]] }];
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
