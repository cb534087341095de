/**
 * The arguments that a loop ends, each from every state of its support. T is the number of iterations. A run
 * that stays in an inner loop makes no more of them, so inner loops need not end.
 */
import type { Expression } from "../../algebra/expression";
import type { LoopView } from "../loop-view";
import { memoised } from "../memoised";
import { refusal, type VerificationCondition } from "../verification-condition";
import { logarithmicDrift, oscillation } from "./lamperti";
import { lexicographic } from "./lexicographic";
import { nested } from "./nested";
import { runningTime, runningTimeTail } from "./running-time";
import { boundedVariance, fadingProgress, rankingSupermartingale, recurrence } from "./supermartingales";
import { chanceOfExit, fallingVariant } from "./variants";

/** Each implies the later ones. `bounded` is by a function of the first state. */
const STRENGTHS = ["bounded", "exponential-tail", "finite-mean", "almost-sure"] as const;
export type Strength = (typeof STRENGTHS)[number];

export interface TerminationArgument<Witness> {
  readonly strength: Strength;
  readonly conditions: (witness: Witness, view: LoopView) => VerificationCondition[];
  /** A sentence with no full stop, and the quantity that it is about. */
  readonly summary: (witness: Witness) => { description: string; value?: Expression };
}

const ARGUMENTS = {
  variant: fallingVariant,
  "chance-of-exit": chanceOfExit,
  "ranking-supermartingale": rankingSupermartingale,
  "bounded-variance": boundedVariance,
  nested,
  recurrence,
  "fading-progress": fadingProgress,
  oscillation,
  "logarithmic-drift": logarithmicDrift,
  lexicographic,
  "running-time": runningTime,
  "running-time-tail": runningTimeTail,
} as const;

type Kind = keyof typeof ARGUMENTS;
export type TerminationOf<K extends Kind> = K extends Kind
  ? { readonly kind: K } & Parameters<(typeof ARGUMENTS)[K]["summary"]>[0]
  : never;
/** A witness that a loop ends. It needs no invariant. */
export type Termination = TerminationOf<Kind>;

export function argumentFor({ kind }: Pick<Termination, "kind">): TerminationArgument<Termination> {
  return ARGUMENTS[kind] as TerminationArgument<Termination>;
}

/** A sentence to follow one that draws on the witness. */
export function reasonOf(witness: Termination | undefined): string {
  return witness ? ` ${argumentFor(witness).summary(witness).description}.` : "";
}

export function suffices(witness: Pick<Termination, "kind">, needed: Strength): boolean {
  return STRENGTHS.indexOf(argumentFor(witness).strength) <= STRENGTHS.indexOf(needed);
}

/** The caller cites the argument, together with what it draws from it. */
export function terminationConditions(
  witness: Termination | undefined,
  needed: Strength,
  view: LoopView,
): VerificationCondition[] {
  if (!witness || !suffices(witness, needed))
    return [refusal(`The loop needs a termination witness of the strength ${needed}.`)];
  return conditionsOf(witness, view);
}

const conditionsOf = memoised((witness: Termination, view: LoopView) =>
  argumentFor(witness).conditions(witness, view),
);
