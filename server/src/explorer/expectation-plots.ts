/** An answer about a program, held against simulated runs from one initial state and from its neighbours. */
import { compileExpression } from "../algebra/compile";
import { evaluate, type Valuation } from "../algebra/evaluate";
import { number } from "../algebra/expression";
import { print, printNumber } from "../algebra/print";
import { substitute, variablesOf } from "../algebra/traverse";
import type { Context } from "../core/context";
import type { ExpectationProblem } from "../core/problem";
import { changedBy, loopsOf } from "../core/program";
import type { Random } from "../core/random";
import { isIntegerType, toPoint } from "../core/variables";
import { count } from "../core/words";
import { compileRun } from "../synthesis/expectations/simulation/compile-run";
import { summarise } from "../synthesis/expectations/simulation/estimate";
import { toVector } from "../program/states";
import { withDecimal, type Phrase } from "../report/phrase";
import { COLOURS, histograms, type Pair, type Plot, type Series } from "../report/plot";
import { typesetPhrase } from "../report/typeset";
import { curvesOf, type Curve } from "./curves";
import type { Choice, Exploration, Subject } from "./exploration";
import { readState, slidersAt, statesAlong, typicalState } from "./initial-state";
import { piecesOf } from "./pieces";

const BUDGET = { runs: 2000, iterationsPerRun: 100_000, iterations: 2_000_000 };
const LONGEST_SAMPLE_RUN = 200;
const CURVE_POINTS = 200;
const PALETTE = Object.values(COLOURS);

export async function exploreExpectation(
  subject: Subject<ExpectationProblem>,
  choice: Choice,
  context: Context,
): Promise<Exploration> {
  const { problem, answer } = subject;
  const { random } = context;
  const curves = curvesOf(subject);
  const shown = answer.invariant ?? curves[0]?.value;
  const tree = shown && (await piecesOf(shown, problem.variables, context));
  const common = {
    variables: [...problem.variables.keys()],
    pieces: tree && "condition" in tree ? tree : undefined,
  };
  // An edit may have changed the variables since the state was typed.
  const typed =
    choice.state?.map(({ name }) => name).join() === common.variables.join() ? choice.state : undefined;
  const state = typed ? readState(problem, typed) : startingState(subject, random);
  if (typeof state === "string")
    return { ...common, axes: choice.axes, state: typed, plots: [], notes: [state] };

  const axis = choice.axes?.find((name) => state.has(name)) ?? defaultAxis(problem, curves, state, random);
  const notes: string[] = [];
  const plots = [
    ...(axis === undefined
      ? []
      : [meansPlot(problem, curves, axis, statesAlong(axis, state, problem, random), random, notes)]),
    ...outcomesPlot(problem, state, random),
    ...sampleRunPlot(problem, state, random),
  ];
  return {
    ...common,
    axes: axis === undefined ? [] : [axis],
    state: typed ?? [...state].map(([name, value]) => ({ name, value: printNumber(value) })),
    values: curves.map((curve) => typesetPhrase(valueAt(curve, state))),
    sliders: slidersAt(state, problem, random),
    plots,
    notes,
  };
}

/** A refuted claim is explored where it fails. */
function startingState({ problem, answer }: Subject<ExpectationProblem>, random: Random): Valuation | string {
  const witness = readState(
    problem,
    [...(answer.witness ?? [])].map(([name, value]) => ({ name, value: print(value) })),
  );
  if (typeof witness !== "string") return witness;
  return typicalState(problem, random) ?? "No allowed initial state was found to simulate from.";
}

/** Of the variables that can vary: one that the answer reads, and best a probability or one in a guard. */
function defaultAxis(
  problem: ExpectationProblem,
  curves: readonly Curve[],
  state: Valuation,
  random: Random,
): string | undefined {
  const { variables, program } = problem;
  const read = variablesOf(...curves.map(({ value }) => value));
  const inGuards = variablesOf(...loopsOf(program).map(({ guard }) => guard));
  const interest = (name: string): number =>
    Number(read.has(name)) * 2 + Number(inGuards.has(name) || variables.get(name) === "prob");
  const ranked = [...variables.keys()].sort((a, b) => interest(b) - interest(a));
  return ranked.find((name) => statesAlong(name, state, problem, random).length > 2) ?? ranked[0];
}

function valueAt({ label, value }: Curve, state: Valuation): Phrase {
  const exact = evaluate(value, state);
  if (exact === "undefined") return [`${label} is undefined here`];
  return [
    label,
    ...withDecimal("=", exact === "inexact" ? substitute(value, toPoint(state)) : number(exact)),
  ];
}

/** A state from which a run was cut short has no mean, and the notes say so. */
function meansPlot(
  problem: ExpectationProblem,
  curves: readonly Curve[],
  axis: string,
  states: readonly Valuation[],
  random: Random,
  notes: string[],
): Plot {
  const names = [...problem.variables.keys()];
  const column = names.indexOf(axis);
  const isInteger = isIntegerType(problem.variables.get(axis)!);
  const run = compileRun(problem, random);
  const starts = states.map((state) => toVector(state, problem.variables));
  const summaries = starts.map((start) => ({ at: start[column]!, ...summarise(run, start, BUDGET) }));
  const complete = summaries.filter(({ cutRuns }) => cutRuns === 0);
  if (complete.length < summaries.length) {
    const limit = count(BUDGET.iterationsPerRun, "iteration");
    notes.push(
      `No mean is drawn for ${summaries.length - complete.length} of ${count(summaries.length, "state")}, since a run from there had not ended after ${limit}.`,
    );
  }
  const [low, high] = [summaries[0]!.at, summaries.at(-1)!.at];
  const places = isInteger
    ? summaries.map(({ at }) => at)
    : Array.from({ length: CURVE_POINTS + 1 }, (_, step) => low + ((high - low) * step) / CURVE_POINTS);
  const lines = curves.map(({ label, value }, index): Series => {
    const height = compileExpression(value, names);
    const points = places.map((at): Pair => [at, height(starts[0]!.with(column, at))]);
    return { kind: "line", label, colour: [COLOURS.blue, COLOURS.green, COLOURS.pink][index]!, points };
  });
  const means = complete.map(
    ({ at, mean, margin }) => [at, mean, Number.isFinite(margin) ? margin : 0] as const,
  );
  return {
    name: "means",
    title: `Against simulated means, over the initial ${axis}`,
    x: { label: axis, isInteger },
    y: { label: `expected ${outcomeName(problem)}` },
    series: [
      ...lines,
      { kind: "means", label: "simulated mean, 95% interval", colour: COLOURS.orange, means },
    ],
  };
}

/** A run that was cut short has no outcome, so the shares may add up to less than 1. */
function outcomesPlot(problem: ExpectationProblem, state: Valuation, random: Random): Plot[] {
  const run = compileRun(problem, random);
  const outcomes: number[] = [];
  const recorded: typeof run = (...call) => {
    const record = run(...call);
    outcomes.push(record.isCut ? NaN : record.value);
    return record;
  };
  const { runs, cutRuns } = summarise(recorded, toVector(state, problem.variables), BUDGET);
  if (cutRuns === runs) return [];
  const label = outcomeName(problem);
  const unfinished = cutRuns > 0 ? `, without ${cutRuns} that had not ended` : "";
  return [
    {
      name: "histogram",
      title: `The outcomes of ${count(runs, "run")} from this state${unfinished}`,
      x: { label, isInteger: outcomes.filter(Number.isFinite).every(Number.isInteger) },
      y: { label: "share of runs" },
      series: [{ kind: "bars", label, colour: COLOURS.blue, bars: histograms([outcomes])[0]! }],
    },
  ];
}

function sampleRunPlot(problem: ExpectationProblem, state: Valuation, random: Random): Plot[] {
  const visited: ArrayLike<number>[] = [];
  const run = compileRun(problem, random, (current) => visited.push(current));
  const { state: last, isCut } = run(toVector(state, problem.variables), LONGEST_SAMPLE_RUN);
  if (visited.length === 0) return [];
  visited.push(last);
  const names = [...problem.variables.keys()];
  const series = [...changedBy(problem.program)].slice(0, PALETTE.length).map((label, index): Series => ({
    kind: "steps",
    label,
    colour: PALETTE[index]!,
    points: visited.map((current, iteration) => [iteration, current[names.indexOf(label)]!]),
  }));
  const title = isCut ? `The first ${LONGEST_SAMPLE_RUN} iterations of one run` : "One run from this state";
  return [{ name: "run", title, x: { label: "iteration", isInteger: true }, y: { label: "value" }, series }];
}

function outcomeName({ quantity }: ExpectationProblem): string {
  if (quantity.kind === "wpe") return `final ${print(quantity.post)}`;
  return quantity.counts === "ticks" ? "cost" : "iterations";
}
