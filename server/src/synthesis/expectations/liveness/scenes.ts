/** Guesses of where and why a loop runs for ever, or for an infinite mean time. */
import { gapOf } from "../../../algebra/comparison";
import { all, and, compare, conjunctsOf, FALSE, TRUE, type Condition } from "../../../algebra/condition";
import { holds, rationalValue } from "../../../algebra/evaluate";
import * as E from "../../../algebra/expression";
import { simplifyCondition } from "../../../algebra/guarded-sum";
import { comparisonsIn, distinct, mentionsAny, namesIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import { changedBy, loopsOf, statementsOf, type Loop } from "../../../core/program";
import { Random } from "../../../core/random";
import { toPoint, type Point } from "../../../core/variables";
import { timeIsInfinite, type Escape, type InfiniteTime, type Shown } from "../../../kernel/liveness/endless";
import { entered, staged, type Entry, type Scene, type Staged } from "../../../kernel/liveness/entry";
import { meanChange, meanOfStep } from "../../../kernel/steps";
import { decide, discharge } from "../../../kernel/verification-condition";
import { updatesOf } from "../../../program/form/changes";
import { noiseOf } from "../../../program/updates";
import { isAt } from "../../../program/states";
import { exitDistancesOf, normsOf } from "../distances";
import { sidesOf } from "../learners/inductive-predicates";
import { limitOf } from "../rules/constants";
import { establishes, samplesOf } from "../rules/establish";
import { someOutcome } from "../safety/possible-runs";
import { decidingVariables } from "../slice";
import { loopTask, type Setting } from "../task";

export interface Inquiry {
  readonly problem: ExpectationProblem;
  readonly setting: Setting;
  readonly context: Context;
}

/** A scene, and what the kernel makes of it. */
export interface Shot {
  readonly scene: Scene;
  readonly stage: Staged;
}

const MOST_FIXED_CHOICES = 3;

/** Each loop on its whole support, under each way to fix the first few choices of an adversary that may be picked. */
export function shotsOf(inquiry: Inquiry, picksAdversary: boolean): Shot[] {
  const { program } = inquiry.problem;
  const sites = statementsOf(program).flatMap((part) =>
    picksAdversary && part.kind === "adversary" ? [part.site] : [],
  );
  const policies = sites
    .slice(0, MOST_FIXED_CHOICES)
    .reduce<Scene["policy"][]>(
      (known, site) =>
        known.flatMap((policy) => ([0, 1] as const).map((side) => new Map(policy).set(site, side))),
      [new Map()],
    );
  return policies.flatMap((policy) =>
    loopsOf(program).flatMap(({ site }) => shotOf({ site, policy, within: TRUE }, inquiry) ?? []),
  );
}

export function narrowed({ scene }: Shot, within: Condition, inquiry: Inquiry): Shot {
  return shotOf({ ...scene, within: simplifyCondition(within) }, inquiry)!;
}

function shotOf(scene: Scene, { problem, setting }: Inquiry): Shot | undefined {
  const stage = staged(problem, setting.supports, scene);
  return stage && { scene, stage };
}

/** Whether an argument holds in a scene that has states at all. */
export async function isShown(
  { from, conditions }: Shown,
  { stage }: Shot,
  context: Context,
): Promise<boolean> {
  const { view } = stage;
  if (!(await establishes([...stage.conditions, ...conditions], view, context, "quick"))) return false;
  if (samplesOf(view.running).some((state) => holds(from, state))) return true;
  const emptiness = {
    variables: view.running.variables,
    assumption: and(view.running.condition, from),
    goal: FALSE,
  };
  return (await decide(emptiness, context, "quick")).kind === "counterexample";
}

/** A condition on a loop's parameters, or none where the comparison is about more than those. */
export function regimeOf(test: Condition, loop: Loop): Condition {
  return mentionsAny(test, changedBy(loop)) ? TRUE : test;
}

export type Found<Argument> = Shot & { readonly argument: Argument };

/** Proved arguments that the mean time is infinite, those that cover the most states first. */
export async function* infiniteTimes(shot: Shot, inquiry: Inquiry): AsyncGenerator<Found<InfiniteTime>> {
  const { view } = shot.stage;
  const { loop, running } = view;
  const { variables, bounds } = running;
  const norm = normsOf(loop, variables)?.sum;
  const counters = [...decidingVariables(loop)].filter(
    (name) => bounds.changed.has(name) && variables.get(name) !== "bool",
  );
  const whileRunning = counters.map((name) => E.multiply(E.bracket(loop.guard), E.variable(name)));
  // A conjunct of the guard that can never fail again leaves the exit to the others.
  const conjuncts = conjunctsOf(loop.guard);
  const lasting =
    conjuncts.length > 1 ? conjuncts.map((own) => all(conjuncts.filter((other) => other !== own))) : [];
  for (const rank of distinct([
    ...(norm ? [norm] : []),
    ...exitDistancesOf(loop, variables),
    ...(updatesOf(loop).some(noiseOf) ? [] : whileRunning),
  ])) {
    const mean = meanOfStep(view, rank, (step) => step, "min");
    if (!mean) continue;
    const measure = whileRunning.includes(rank) ? "absolute" : "squared";
    const size = meanChange(view, rank, measure);
    for (const within of size ? [TRUE, ...lasting] : []) {
      const own = narrowed(shot, and(within, regimeOf(compare(mean, ">=", E.ZERO), loop)), inquiry);
      const change = { measure, limit: limitOf(size!, running) } as const;
      yield* ifShown({ kind: "optional-stopping", rank, change }, own, inquiry);
    }
  }
  yield* traps(shot, inquiry);
}

/** Proved arguments that some runs never end. */
export async function* escapes(shot: Shot, inquiry: Inquiry): AsyncGenerator<Found<Escape>> {
  yield* traps(shot, inquiry);
  const { loop, running } = shot.stage.view;
  const squares = normsOf(loop, running.variables)?.squares;
  const ranks = [...exitDistancesOf(loop, running.variables), ...(squares ? [squares] : [])];
  for (const own of withFixedParameters(shot, inquiry)) {
    for (const rank of ranks) {
      for (const threshold of THRESHOLDS) {
        const found = await ifShown(
          { kind: "transience", rank, threshold, least: LEAST_SQUARE },
          own,
          inquiry,
        ).next();
        if (found.done) continue;
        yield found.value;
        break;
      }
    }
  }
}

const THRESHOLDS = [1, 4, 16, 128, 4096].map(E.number);
const LEAST_SQUARE = E.number(Q.of(1, 1_000_000));
const MOST_PARAMETER_VALUES = 6;
const MOST_TRAPS = 16;

async function* traps(shot: Shot, inquiry: Inquiry): AsyncGenerator<Found<Escape>> {
  const { loop } = shot.stage.view;
  const sides = [...missedResidues(shot), ...sidesOf(loopTask(inquiry.setting, loop, E.ZERO, "none"))];
  for (const side of sides.slice(0, MOST_TRAPS))
    yield* ifShown({ kind: "trap" }, narrowed(shot, and(loop.guard, side), inquiry), inquiry);
}

/** A gap that moves by multiples of a number never closes from another residue. */
function missedResidues({ stage: { view } }: Shot): Condition[] {
  const random = new Random(1);
  const moves = samplesOf(view.running).map((state) => [
    state,
    someOutcome(view.loop.body, state, random) ?? state,
  ]);
  return comparisonsIn(view.loop.guard).flatMap((test) => {
    const gap = gapOf(test);
    const steps = moves.flatMap((states) => {
      const [before, after] = states.map((state) => rationalValue(gap, state));
      return before && after && !Q.equals(before, after) ? [Q.subtract(after, before)] : [];
    });
    const unit = test.relation === "!=" && steps.length > 0 ? Q.content(steps) : Q.ONE;
    return Q.equals(unit, Q.ONE) ? [] : [compare(E.remainder(gap, E.number(unit)), "!=", E.ZERO)];
  });
}

async function* ifShown<Argument extends InfiniteTime>(
  argument: Argument,
  shot: Shot,
  { context }: Inquiry,
): AsyncGenerator<Found<Argument>, undefined> {
  context.deadline.check();
  if (await isShown(timeIsInfinite(argument, shot.stage.view), shot, context)) yield { ...shot, argument };
}

/** The scene with some sampled values for the parameters of its body, if it has any. */
function withFixedParameters(shot: Shot, inquiry: Inquiry): Shot[] {
  const { loop, running } = shot.stage.view;
  const names = [...decidingVariables(loop)].filter(
    (name) => !running.bounds.changed.has(name) && !namesIn(loop.guard).has(name),
  );
  const values = samplesOf(running).map((state) =>
    isAt(new Map(names.map((name) => [name, state.get(name)!]))),
  );
  return distinct([TRUE, ...values])
    .slice(0, 1 + MOST_PARAMETER_VALUES)
    .map((within) => narrowed(shot, within, inquiry));
}

const UNROLLED_ITERATIONS = [0, 3];
const UNROLLING_STEPS = 20_000;

/** An allowed initial state from which runs enter the region that an argument covers, and how that is shown. */
export async function witnessOf(
  from: Condition,
  { stage }: Shot,
  { problem, context }: Inquiry,
): Promise<{ entry: Entry; witness: Point } | undefined> {
  const { variables, initial } = problem;
  const states = samplesOf({ variables, condition: initial });
  const entries: Entry[] = [
    ...UNROLLED_ITERATIONS.map((iterations) => ({ kind: "calculus", iterations, loops: new Map() }) as const),
    ...states.slice(-2).map((state) => ({ kind: "unrolling", state, steps: UNROLLING_STEPS }) as const),
  ];
  for (const entry of entries) {
    const start = entered(problem, stage, { from, conditions: [] }, entry);
    if ((await discharge(start.conditions, context, "quick")).kind === "failure") continue;
    const sampled = states.find((state) => holds(start.from, state));
    if (sampled) return { entry, witness: toPoint(sampled) };
    const verdict = await decide(
      { variables, assumption: and(initial, start.from), goal: FALSE },
      context,
      "quick",
    );
    if (verdict.kind === "counterexample") return { entry, witness: verdict.point };
  }
  return undefined;
}
