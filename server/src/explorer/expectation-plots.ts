/** An answer about a program, held against simulated runs from one initial state and from its neighbours. */
import { evaluate, type Valuation } from "../algebra/evaluate";
import { number } from "../algebra/expression";
import { print, printNumber } from "../algebra/print";
import * as Q from "../algebra/rational";
import { substitute, variablesOf } from "../algebra/traverse";
import type { Context } from "../core/context";
import type { ProgramProblem } from "../core/problem";
import { hasAdversary, loopsOf } from "../core/program";
import type { Random } from "../core/random";
import { isIntegerType, toPoint } from "../core/variables";
import { count } from "../core/words";
import { quantityName } from "../report/explain-expectation";
import { plainText, withDecimal, type Phrase } from "../report/phrase";
import { COLOURS, type Pair, type Plot, type Series } from "../report/plot";
import { typesetPhrase } from "../report/typeset";
import { BAND_ENDS, curvesOf, type Curve } from "./curves";
import type { Choice, Exploration, Subject } from "./exploration";
import { inputsOf, readState, slidersAt, statesAlong, typicalState } from "./initial-state";
import { piecesOf } from "./pieces";
import { BUDGET, runPlots } from "./run-plots";
import { measuresOf, simulatorOf, type Simulator } from "./simulator";

const CURVE_POINTS = 200;
const CURVE_COLOURS = [COLOURS.blue, COLOURS.green, COLOURS.pink, COLOURS.violet, COLOURS.olive];

export async function exploreExpectation(
  subject: Subject<ProgramProblem>,
  choice: Choice,
  context: Context,
): Promise<Exploration> {
  const { problem, answer } = subject;
  const { random } = context;
  const curves = curvesOf(subject);
  const shown = curves.find(({ value }) => value === answer.result)?.value;
  const tree = shown && (await piecesOf(shown, problem.variables, context));
  const common = {
    variables: [...inputsOf(problem).keys()],
    pieces: tree && "condition" in tree ? tree : undefined,
  };
  // An edit may have changed the variables since the state was typed.
  const typed =
    choice.state?.map(({ name }) => name).join() === common.variables.join() ? choice.state : undefined;
  const state = typed ? readState(problem, typed) : startingState(subject, random);
  if (typeof state === "string")
    return { ...common, axes: choice.axes, state: typed, plots: [], notes: [state] };

  const measures = measuresOf(problem);
  const simulator = measures && simulatorOf(measures, random);
  const hasCurve = problem.goal.kind !== "distribution";
  const axis = !hasCurve
    ? undefined
    : (choice.axes?.find((name) => state.has(name)) ?? defaultAxis(problem, curves, state, random));
  const notes = hasAdversary(problem.program) ? ["In simulated runs, the adversary chooses at random."] : [];
  const means =
    axis === undefined
      ? []
      : [meansPlot(problem, { curves, simulator }, axis, statesAlong(axis, state, problem, random), notes)];
  const ofRuns = measures ? runPlots(subject, measures, state, random) : [];
  return {
    ...common,
    axes: axis === undefined ? [] : [axis],
    state: typed ?? [...state].map(([name, value]) => ({ name, value: printNumber(value) })),
    values: curves.map((curve) => typesetPhrase(valueAt(curve, state))),
    sliders: slidersAt(state, problem, random),
    plots: [...means, ...ofRuns],
    notes,
  };
}

/** A refuted claim is explored where it fails. */
function startingState({ problem, answer }: Subject<ProgramProblem>, random: Random): Valuation | string {
  const witness = readState(
    problem,
    [...(answer.witness ?? [])].map(([name, value]) => ({ name, value: print(value) })),
  );
  if (typeof witness !== "string") return witness;
  return typicalState(problem, random) ?? "No allowed initial state was found to simulate from.";
}

/** Of the variables that can vary: the n of `after n`, or one that the answer reads, and best a probability or one in a guard. */
function defaultAxis(
  problem: ProgramProblem,
  curves: readonly Curve[],
  state: Valuation,
  random: Random,
): string | undefined {
  const { variables, program, horizon } = problem;
  const steps = typeof horizon === "object" ? variablesOf(horizon) : new Set();
  const read = variablesOf(...curves.map(({ value }) => value));
  const inGuards = variablesOf(...loopsOf(program).map(({ guard }) => guard));
  const interest = (name: string): number =>
    4 * Number(steps.has(name)) +
    2 * Number(read.has(name)) +
    Number(inGuards.has(name) || variables.get(name) === "prob");
  const ranked = [...state.keys()].sort((a, b) => interest(b) - interest(a));
  return ranked.find((name) => statesAlong(name, state, problem, random).length > 2) ?? ranked[0];
}

function valueAt({ label, value }: Curve, state: Valuation): Phrase {
  const known = substitute(value, toPoint(state));
  const exact = variablesOf(known).size > 0 ? "inexact" : evaluate(value, state);
  if (exact === "undefined") return [`${label} is undefined here`];
  return [label, ...withDecimal("=", exact === "inexact" ? known : number(exact))];
}

/** A state from which a run was cut short has no mean, and the notes say so. */
function meansPlot(
  problem: ProgramProblem,
  { curves, simulator }: { curves: readonly Curve[]; simulator?: Simulator },
  axis: string,
  states: readonly Valuation[],
  notes: string[],
): Plot {
  const isInteger = isIntegerType(problem.variables.get(axis)!);
  const placeOf = (state: Valuation): number => Q.toNumber(state.get(axis)!);
  const summaries = simulator
    ? states.map((state) => ({ at: placeOf(state), ...simulator(state, BUDGET) }))
    : [];
  const complete = summaries.filter(({ cutRuns }) => cutRuns === 0);
  if (complete.length < summaries.length) {
    const limit = count(BUDGET.iterationsPerRun, "iteration");
    notes.push(
      `No mean is drawn for ${summaries.length - complete.length} of ${count(summaries.length, "state")}, since a run from there had not ended after ${limit}.`,
    );
  }
  const [low, high] = [states[0]!.get(axis)!, states.at(-1)!.get(axis)!];
  const between = (step: number): Valuation =>
    new Map(states[0]).set(axis, Q.add(low, Q.multiply(Q.subtract(high, low), Q.of(step, CURVE_POINTS))));
  const dense = isInteger ? states : Array.from({ length: CURVE_POINTS + 1 }, (_, step) => between(step));
  const lines = curves.map(({ label, heightAt }, index): Series => ({
    kind: "line",
    label,
    colour: CURVE_COLOURS[index]!,
    points: dense.map((state): Pair => [placeOf(state), heightAt(state)]),
  }));
  const [lower, upper] = BAND_ENDS.map((end) => curves.find(({ label }) => label === end));
  const rows =
    lower && upper
      ? dense.map((state) => [placeOf(state), lower.heightAt(state), upper.heightAt(state)] as const)
      : [];
  const band = rows.filter((row) => row.every(Number.isFinite));
  const means = complete
    .filter(({ mean }) => Number.isFinite(mean))
    .map(({ at, mean, margin }) => [at, mean, Number.isFinite(margin) ? margin : 0] as const);
  const isHorizon = typeof problem.horizon === "object" && print(problem.horizon) === axis;
  const over = isHorizon ? `after ${axis} iterations` : `over the initial ${axis}`;
  return {
    name: "means",
    title: `${simulator ? "Against simulated means" : "The answer"}, ${over}`,
    x: { label: axis, isInteger },
    y: { label: plainText(quantityName(problem)) },
    series: [
      ...(band.length > 0
        ? [{ kind: "band" as const, label: "where the value lies", colour: COLOURS.violet, rows: band }]
        : []),
      ...lines,
      ...(simulator
        ? [{ kind: "means" as const, label: "simulated mean, 95% interval", colour: COLOURS.orange, means }]
        : []),
    ],
  };
}
