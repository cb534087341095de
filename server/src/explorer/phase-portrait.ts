/** A system's field, its sets, its invariant and some runs, in one plot for each mode. */
import { approximate, compileCondition } from "../algebra/compile";
import { and, type Condition } from "../algebra/condition";
import { isBounded, midpoint } from "../algebra/interval";
import { mentionsOnly } from "../algebra/queries";
import { isCondition, substitute, variablesOf } from "../algebra/traverse";
import type { Context } from "../core/context";
import type { Enclosed, RunStep, SystemProblem } from "../core/system";
import { pointText } from "../core/variables";
import { decimal } from "../core/words";
import { COLOURS, extent, thinned, type Pair, type Plot, type Series, type Window } from "../report/plot";
import { Simulator, type State } from "../synthesis/systems/simulation";
import { StateSpace } from "../synthesis/systems/state-space";
import type { Choice, Exploration, Subject } from "./exploration";
import { outlinesOf } from "./outline";
import { widened } from "./window";

const RUNS = 6;
const STEPS = 150;
const ARROWS = 15;
const CURVE_POINTS = 200;
const MOST_MODES = 8;

export function exploreSystem(
  { problem, answer }: Subject<SystemProblem>,
  choice: Choice,
  context: Context,
): Exploration {
  const space = new StateSpace(problem, context);
  const { names, modes, system } = space;
  if (names.length === 0)
    return { plots: [], variables: [], notes: ["The system has only modes, so there is nothing to draw."] };
  const simulator = new Simulator(space);
  const patches = [problem.phi, problem.psi].map(({ condition }) =>
    modes.map((values) => space.patches(condition, values, 60)),
  );
  const [initial, unsafe] = patches.map((byMode) =>
    byMode.flatMap((own, mode) =>
      own.flatMap(({ points }) => points.map((point) => simulator.stateOf(point, mode))),
    ),
  ) as [State[], State[]];
  const runs = initial.slice(0, 1).flatMap(() =>
    Array.from({ length: RUNS }, () => {
      const { states, jumps } = simulator.run(
        context.random.pick(initial),
        () => context.random.next(),
        STEPS,
      );
      return states.map((state) => ({ state, isJump: jumps.has(state) }));
    }),
  );
  const witness = answer.run ? [statesOf(answer.run, simulator)] : [];
  const found = answer.strengthening ?? answer.result;
  const invariant = found && isCondition(found) ? found : undefined;
  const telling = names.filter((name) => variablesOf(problem.psi.condition).has(name));
  const chosen = [...new Set([...(choice.axes ?? []), ...telling, ...names])]
    .filter((name) => names.includes(name))
    .slice(0, 2);
  const axes = choice.axes ? chosen : names.filter((name) => chosen.includes(name));
  const places = axes.map((name) => names.indexOf(name));
  const projected = (state: State): number[] => places.map((place) => state[place]!);
  const visited = [...runs, ...witness].flat().map(({ state }) => state);
  // The plot reaches from the runs to the nearest unsafe state, and a little farther.
  const seen = [...initial, ...visited];
  const distance = (point: Float64Array): number =>
    Math.min(
      ...thinned(seen, 30).map((state) =>
        Math.hypot(...places.map((place) => point[place]! - state[place]!)),
      ),
    );
  const borders = patches[1]!.flatMap((own) =>
    own.map(({ finder, points }) => finder.descend(points[0]!, distance)),
  );
  const nearest = borders.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
  const ranges = places.map((place, axis): Pair => {
    const [low, high] = padded(extent([...seen, ...nearest].map((point) => point[place]!)), 0.5);
    const side = space.box[place]!;
    return (
      choice.window?.[axis] ??
      (side.low < side.high ? [Math.max(low, side.low), Math.min(high, side.high)] : [low, high])
    );
  });
  // The other variables are held at an initial state, and the inputs in the middle of their ranges.
  const slice = space.box.map((side, place) =>
    place < names.length ? (initial[0]?.[place] ?? 0) : isBounded(side) ? midpoint(side) : 0,
  );

  const plots = modes.slice(0, MOST_MODES).map((values, mode): Plot => {
    const stateAt = (...point: number[]): State => {
      const state = simulator.stateOf(slice, mode);
      state.set(slice);
      places.forEach((place, axis) => (state[place] = point[axis]!));
      return state;
    };
    const flows = [...system.transitions.keys()].filter(
      (index) => axes.length === 1 || system.transitions[index]!.kind === "flow",
    );
    const fieldAt = (index: number, state: State): Pair =>
      (simulator.canTake(index, state) ? projected(simulator.valuesOf(index, state)) : [NaN, NaN]) as [
        number,
        number,
      ];
    const curves =
      axes.length > 1
        ? []
        : flows.flatMap((index) => curveOf((x) => fieldAt(index, stateAt(x))[0], ranges[0]!));
    const window: Window = [
      ranges[0]!,
      ranges[1] ?? choice.window?.[1] ?? padded(extent([0, ...curves.flat().map(([, y]) => y)])),
    ];
    const pairOf = (state: State): Pair => [state[places[0]!]!, axes.length > 1 ? state[places[1]!]! : 0];
    const isHere = (state: State): boolean => simulator.modeOf(state) === mode;
    const region = (
      label: string,
      colour: string,
      condition: Condition,
      isFaint = false,
    ): Series & { kind: "region" } => {
      const contains = compileCondition(and(condition, system.ranges), simulator.names);
      return {
        kind: "region",
        label,
        colour,
        isFaint,
        outlines: outlinesOf((x, y) => contains(stateAt(x, y)), widened(window[0]), widened(window[1])),
      };
    };
    /** A set with no area in this plane is shown by its samples. */
    const set = (
      { name, condition }: SystemProblem["phi"],
      colour: string,
      samples: readonly State[],
    ): Series => {
      const area = mentionsOnly(substitute(condition, values), new Set(axes))
        ? region(name, colour, condition)
        : undefined;
      return area?.outlines.length
        ? area
        : { kind: "samples", label: name, colour, points: samples.filter(isHere).map(pairOf) };
    };
    /** A line for each flow, and a dot for each state after a jump. */
    const traces = (label: string, colour: string, own: typeof runs): Series[] => {
      const paths: Pair[][] = [];
      for (const run of own) {
        run.forEach(({ state, isJump }, at) => {
          if (isHere(state) && (isJump || at === 0)) paths.push([]);
          if (isHere(state)) paths.at(-1)!.push(pairOf(state));
        });
      }
      return own.length === 0
        ? []
        : [
            { kind: "paths", label, colour, paths },
            { kind: "samples", label, colour, points: paths.map((path) => path[0]!) },
          ];
    };
    const arrows =
      axes.length > 1
        ? flows.flatMap((index) => arrowsOf((x, y) => fieldAt(index, stateAt(x, y)), window))
        : curves;
    const series: Series[] = [
      ...(invariant
        ? [region(answer.status === "proved" ? "invariant" : "condition", COLOURS.green, invariant, true)]
        : []),
      ...(arrows.length > 0
        ? [
            {
              kind: "paths",
              label: axes.length > 1 ? "field" : `${axes[0]}'`,
              colour: COLOURS.grey,
              paths: arrows,
              isFaint: axes.length > 1,
            } as const,
          ]
        : []),
      set(problem.phi, COLOURS.blue, initial),
      set(problem.psi, COLOURS.orange, unsafe),
      ...traces("runs", COLOURS.violet, runs),
      ...traces(answer.status === "refuted" ? "counterexample" : "suspect run", COLOURS.pink, witness),
    ];
    return {
      name: modes.length > 1 ? `phase-portrait-${mode + 1}` : "phase-portrait",
      title: `${system.name}${modes.length > 1 ? ` at ${pointText(values)}` : ""}${names.length > 2 ? `, projected onto ${axes.join(" and ")}` : ""}`,
      x: { label: axes[0]!, range: window[0] },
      y: { label: axes[1] ?? `${axes[0]}'`, range: window[1] },
      series,
    };
  });
  const held = space.withInputs.flatMap((name, place) =>
    axes.includes(name) ? [] : [`${name} = ${decimal(slice[place]!, 3)}`],
  );
  const notes = [
    ...(held.length > 0 ? [`The field and the invariant are drawn at ${held.join(", ")}.`] : []),
    ...(modes.length > MOST_MODES
      ? [`Only the first ${MOST_MODES} of ${modes.length} modes are drawn.`]
      : []),
  ];
  return { plots, variables: names.length > 2 ? names : [], axes, notes };
}

/** A run's steps, with the states along each flow between them. */
function statesOf(run: readonly RunStep[], simulator: Simulator): { state: State; isJump: boolean }[] {
  const middle = (value: Enclosed | undefined): number =>
    !value ? 0 : "kind" in value ? approximate(value) : value[0] / 2 + value[1] / 2;
  return run.flatMap(({ kind, transition, inputs, state, time }, at) => {
    const stateOf = (own: RunStep["state"]): State =>
      Float64Array.from(simulator.names, (name) => middle(own.get(name) ?? inputs.get(name)));
    const between =
      kind === "flow"
        ? simulator.follow(transition!, stateOf(run[at - 1]!.state), middle(time) - middle(run[at - 1]!.time))
        : [];
    return [...between, stateOf(state)].map((own) => ({ state: own, isJump: kind === "jump" }));
  });
}

/** Arrows of one length on a grid, each as one line that runs back through its head. */
function arrowsOf(fieldAt: (x: number, y: number) => Pair, [[left, right], [bottom, top]]: Window): Pair[][] {
  const place = (column: number, row: number): Pair => [
    left + ((right - left) * column) / ARROWS,
    bottom + ((top - bottom) * row) / ARROWS,
  ];
  return Array.from({ length: ARROWS ** 2 }, (_, at): Pair[][] => {
    const [column, row] = [(at % ARROWS) + 0.5, Math.floor(at / ARROWS) + 0.5];
    const [dx, dy] = fieldAt(...place(column, row));
    if (!(Math.hypot(dx, dy) > 0)) return [];
    const angle = Math.atan2(dy / (top - bottom), dx / (right - left));
    const towards = (turn: number, length: number): Pair =>
      place(column + length * Math.cos(angle + turn), row + length * Math.sin(angle + turn));
    return [
      [towards(Math.PI, 0.3), towards(0, 0.3), towards(0.7, 0.15), towards(0, 0.3), towards(-0.7, 0.15)],
    ];
  }).flat();
}

/** The graph of a function, in one piece for each stretch on which it has values. */
function curveOf(valueAt: (x: number) => number, [low, high]: Pair): Pair[][] {
  const pieces: Pair[][] = [[]];
  for (let step = 0; step <= CURVE_POINTS; step++) {
    const x = low + ((high - low) * step) / CURVE_POINTS;
    if (Number.isFinite(valueAt(x))) pieces.at(-1)!.push([x, valueAt(x)]);
    else pieces.push([]);
  }
  return pieces.filter((piece) => piece.length > 1);
}

function padded([low, high]: Pair, share = 0.1): Pair {
  if (!(low <= high)) return [-1, 1];
  const margin = share * (high - low) || 1;
  return [low - margin, high + margin];
}
