/** The runs from one initial state: their outcomes, beside the exact distribution if that is known, and one of them. */
import { compileExpression } from "../algebra/compile";
import type { Valuation } from "../algebra/evaluate";
import type { Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { isCondition } from "../algebra/traverse";
import type { ProgramProblem } from "../core/problem";
import { changedBy } from "../core/program";
import type { Measure } from "../core/quantity";
import type { Random } from "../core/random";
import { count } from "../core/words";
import type { Decomposition, Part } from "../kernel/measures";
import { COLOURS, extent, histograms, type Bar, type Pair, type Plot, type Series } from "../report/plot";
import { compileRun } from "../synthesis/expectations/simulation/compile-run";
import { summarise } from "../synthesis/expectations/simulation/estimate";
import type { Subject } from "./exploration";
import { vectorOf } from "./simulator";

export const BUDGET = { runs: 2000, iterationsPerRun: 100_000, iterations: 2_000_000 };

const LONGEST_SAMPLE_RUN = 200;
const MOST_EXACT_BARS = 500;
const PALETTE = Object.values(COLOURS).filter((colour) => colour !== COLOURS.grey);

export function runPlots(
  subject: Subject<ProgramProblem>,
  { parts }: Decomposition,
  state: Valuation,
  random: Random,
): Plot[] {
  const { problem } = subject;
  const all = [...parts.values()];
  // Of a variance, the runs show the value and not its square.
  const part =
    problem.quantity.kind === "variance" ? all.findLast(({ quantity }) => quantity.kind === "wpe")! : all[0]!;
  return [...outcomesPlot(subject, part, state, random), ...sampleRunPlot(problem, part, state, random)];
}

/** A run that was cut short or stopped has no final state, so the shares may add up to less than 1. */
function outcomesPlot(
  subject: Subject<ProgramProblem>,
  part: Part,
  state: Valuation,
  random: Random,
): Plot[] {
  const run = compileRun(part, random);
  const outcomes: number[] = [];
  let stopped = 0;
  const recorded: typeof run = (...call) => {
    const record = run(...call);
    const hasNoValue = record.ending !== undefined && part.quantity.kind === "wpe";
    stopped += Number(hasNoValue);
    // The means are conditional on acceptance, and so are the shares.
    if (!hasNoValue || record.ending !== "rejected")
      outcomes.push(record.isCut || hasNoValue ? NaN : record.value);
    return record;
  };
  const { runs, cutRuns } = summarise(recorded, vectorOf(state, part.variables), BUDGET);
  const values = outcomes.filter(Number.isFinite);
  const exact = exactBars(subject, state, values);
  if (values.length + exact.length === 0) return [];
  const label = outcomeName(part.quantity);
  const simulated = histograms([outcomes])[0]!;
  const axes = { x: { label, isInteger: values.every(Number.isInteger) }, y: { label: "share of runs" } };
  if (exact.length > 0) {
    const shares = simulated.map(([from, to, share]): Pair => [(from + to) / 2, share / (to - from)]);
    const series: Series[] = [
      { kind: "bars", label: "exact", colour: COLOURS.blue, bars: exact },
      {
        kind: "means",
        label: "share of simulated runs",
        colour: COLOURS.orange,
        means: shares.map((pair) => [...pair, 0]),
      },
    ];
    return [
      {
        name: "distribution",
        title: "The exact distribution from this state",
        ...axes,
        y: { label: "probability" },
        series,
      },
    ];
  }
  const missing = [
    cutRuns > 0 && `${cutRuns} that had not ended`,
    stopped > 0 && `${stopped} that were stopped`,
  ].filter(Boolean);
  const title = `The outcomes of ${count(runs, "run")} from this state${missing.length > 0 ? `, without ${missing.join(" and ")}` : ""}`;
  return [
    {
      name: "histogram",
      title,
      ...axes,
      series: [{ kind: "bars", label, colour: COLOURS.blue, bars: simulated }],
    },
  ];
}

/** A formula is drawn over the values that were seen. */
function exactBars(
  { problem, answer }: Subject<ProgramProblem>,
  state: Valuation,
  seen: readonly number[],
): Bar[] {
  const { distribution, result, status } = answer;
  if (!distribution || status !== "proved") return [];
  const start = vectorOf(state, problem.variables);
  const atState = (formula: Expression): ((value?: number) => number) => {
    const compiled = compileExpression(formula, [...problem.variables.keys(), distribution.variable]);
    return (value = 0) => compiled([...start, value]);
  };
  const bar = (value: number, chance: number): Bar => [value - 0.5, value + 0.5, chance];
  if (distribution.table)
    return distribution.table.map(({ value, probability }) => bar(atState(value)(), atState(probability)()));
  if (!result || isCondition(result) || seen.length === 0) return [];
  const [[low, high], chanceOf] = [extent(seen), atState(result)];
  const stride = Math.ceil((high - low + 1) / MOST_EXACT_BARS);
  const values = Array.from(
    { length: Math.floor((high - low) / stride) + 1 },
    (_, index) => low + index * stride,
  );
  return values.map((value) => bar(value, chanceOf(value)));
}

function sampleRunPlot(problem: ProgramProblem, part: Part, state: Valuation, random: Random): Plot[] {
  const visited: ArrayLike<number>[] = [];
  const run = compileRun(part, random, (current) => visited.push(current));
  const { state: last, isCut } = run(vectorOf(state, part.variables), LONGEST_SAMPLE_RUN);
  if (visited.length === 0) return [];
  visited.push(last);
  const names = [...part.variables.keys()];
  const shown = [...changedBy(part.program)].filter(
    (name) => problem.variables.has(name) && !problem.helpers?.has(name),
  );
  const series = shown.slice(0, PALETTE.length).map((label, index): Series => ({
    kind: "steps",
    label,
    colour: PALETTE[index]!,
    points: visited.map((current, iteration) => [iteration, current[names.indexOf(label)]!]),
  }));
  const title = isCut ? `The first ${LONGEST_SAMPLE_RUN} iterations of one run` : "One run from this state";
  return [{ name: "run", title, x: { label: "iteration", isInteger: true }, y: { label: "value" }, series }];
}

function outcomeName(measure: Measure): string {
  return measure.kind === "wpe"
    ? `final ${print(measure.post)}`
    : measure.counts === "ticks"
      ? "cost"
      : measure.counts;
}
