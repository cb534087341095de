/** Searches for a witness that a loop ends, as quickly as a rule needs. Each search is made once. */
import { entryOf } from "../../../algebra/collections";
import type { Context } from "../../../core/context";
import type { LoopProof } from "../../../kernel/loop-proof";
import type { LoopView } from "../../../kernel/loop-view";
import {
  terminationConditions,
  suffices,
  type Strength,
  type Termination,
} from "../../../kernel/termination/termination";
import { establishes } from "../rules/establish";
import { logarithmicDrifts, oscillations } from "./lamperti";
import { lexicographicRanks } from "./lexicographic";
import { linearRank } from "./linear-ranks";
import { nestedRanks } from "./nested";
import { timeWitnesses } from "./running-time";
import { boundedVariances, fadingProgresses, rankingSupermartingales, recurrences } from "./supermartingales";
import { boundedVariants, chancesOfExit, fallingVariants } from "./variants";

type Guesser = (view: LoopView, context: Context) => Iterable<Termination> | AsyncIterable<Termination>;

const ONE_STEP = [1];
const LOOKAHEAD = [2, 3, 4, 5];

/** From the cheapest to the dearest. */
const GUESSERS: readonly (readonly [Termination["kind"], Guesser])[] = [
  ["variant", fallingVariants],
  ["ranking-supermartingale", (view) => rankingSupermartingales(view)],
  ["bounded-variance", (view) => boundedVariances(view)],
  ["chance-of-exit", (view) => chancesOfExit(view, ONE_STEP)],
  ["chance-of-exit", (view) => boundedVariants(view, ONE_STEP)],
  ["recurrence", recurrences],
  ["ranking-supermartingale", synthesised(rankingSupermartingales)],
  ["bounded-variance", synthesised(boundedVariances)],
  ["nested", nestedRanks],
  ["oscillation", oscillations],
  ["lexicographic", lexicographicRanks],
  ["logarithmic-drift", logarithmicDrifts],
  ["fading-progress", fadingProgresses],
  ["chance-of-exit", (view) => chancesOfExit(view, LOOKAHEAD)],
  ["chance-of-exit", (view) => boundedVariants(view, LOOKAHEAD)],
];

function synthesised(guesses: typeof boundedVariances): Guesser {
  return async function* (view, context) {
    const rank = await entryOf(ranks, view, () => linearRank(view, context));
    if (rank) yield* guesses(view, [rank]);
  };
}

const ranks = new WeakMap<LoopView, ReturnType<typeof linearRank>>();

/** Whether one of the cheapest guesses shows that the mean number of iterations is finite. */
export async function plainlyEndsSoon(view: LoopView, context: Context): Promise<boolean> {
  return (await firstWitness(GUESSERS.slice(0, CHEAP_GUESSERS), view, "finite-mean", context)) !== undefined;
}

const CHEAP_GUESSERS = 7;

/** `runningTime` is the last resort: a proved bound on the mean number of iterations. */
export async function findTermination(
  view: LoopView,
  needed: Strength,
  context: Context,
  runningTime?: () => Promise<LoopProof | undefined>,
): Promise<Termination | undefined> {
  const found = await firstWitness(GUESSERS, view, needed, context);
  const time = found || needed === "bounded" ? undefined : await runningTime?.();
  return time ? firstProved(timeWitnesses(time, needed, view), view, context) : found;
}

async function firstWitness(
  guessers: typeof GUESSERS,
  view: LoopView,
  needed: Strength,
  context: Context,
): Promise<Termination | undefined> {
  const known = entryOf(outcomes, view, () => new Map());
  for (const [kind, guesser] of guessers) {
    if (!suffices({ kind }, needed)) continue;
    if (!known.has(guesser)) known.set(guesser, await firstProved(guesser(view, context), view, context));
    if (known.get(guesser)) return known.get(guesser);
  }
  return undefined;
}

const outcomes = new WeakMap<LoopView, Map<Guesser, Termination | undefined>>();

/** An exponential tail with constants that the view's bounds give, whatever the loop's own first state. */
export async function findUniformTail(view: LoopView, context: Context): Promise<Termination | undefined> {
  return (
    (await firstProved(chancesOfExit(view, ONE_STEP), view, context)) ??
    firstProved(boundedVariants(view, ONE_STEP), view, context)
  );
}

async function firstProved(
  guesses: ReturnType<Guesser>,
  view: LoopView,
  context: Context,
): Promise<Termination | undefined> {
  for await (const guess of guesses) {
    context.deadline.check();
    if (await establishes(terminationConditions(guess, "almost-sure", view), view, context)) return guess;
  }
  return undefined;
}
