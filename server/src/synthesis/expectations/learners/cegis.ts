/** Counterexample-guided inductive synthesis: the loop in which every learner of invariants runs. */
import type { Valuation } from "../../../algebra/evaluate";
import type { Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import type { Context } from "../../../core/context";
import type { Round } from "../../../core/result";
import { count } from "../../../core/words";

export interface Guess {
  readonly candidate: Expression;
  readonly loss?: number;
  /** The functions that the learner had to choose from. */
  readonly features?: readonly Expression[];
}

/**
 * Gets the states at which its last guesses failed, none at first, and gives its next guesses, the
 * most promising first. It gives up by giving no guess.
 */
export type Learner = (counterexamples: readonly Valuation[]) => Iterable<Guess> | Promise<Iterable<Guess>>;

export type Judgement<Evidence> =
  | { readonly kind: "accepted"; readonly evidence: Evidence }
  /** `reason` is a few words, for a rejection that the counterexamples do not explain. */
  | { readonly kind: "rejected"; readonly counterexamples: readonly Valuation[]; readonly reason?: string };

export type Check<Evidence> = (candidate: Expression) => Promise<Judgement<Evidence>>;

export interface CegisOutcome<Evidence> {
  /** The accepted guess, or else the most promising one of the last round. */
  readonly guess?: Guess;
  /** What the check found, if it accepted the guess. */
  readonly evidence?: Evidence;
  readonly rounds: readonly Round[];
}

/** A candidate that comes again is not checked again. */
export async function cegis<Evidence>(
  learner: Learner,
  check: Check<Evidence>,
  mostRounds: number,
  context: Context,
): Promise<CegisOutcome<Evidence>> {
  const rounds: Round[] = [];
  const judged = new Map<string, Judgement<Evidence>>();
  let best: Guess | undefined;
  let counterexamples: Valuation[] = [];
  while (rounds.length < mostRounds) {
    context.deadline.check();
    const guesses = await learner(counterexamples);
    let first: Guess | undefined;
    counterexamples = [];
    let reason: string | undefined;
    for (const guess of guesses) {
      context.deadline.check();
      first ??= guess;
      const key = print(guess.candidate);
      const judgement = judged.get(key) ?? (await check(guess.candidate));
      judged.set(key, judgement);
      if (judgement.kind === "accepted") {
        rounds.push({ candidate: guess.candidate, loss: guess.loss, outcome: "verified" });
        return { guess, evidence: judgement.evidence, rounds };
      }
      counterexamples.push(...judgement.counterexamples);
      reason ??= judgement.reason;
    }
    if (!first) break;
    best = first;
    counterexamples = [...new Set(counterexamples)];
    rounds.push({ candidate: best.candidate, loss: best.loss, outcome: outcomeOf(counterexamples, reason) });
  }
  return { guess: best, rounds };
}

function outcomeOf({ length }: readonly Valuation[], reason = "undecided"): string {
  return length === 0 ? reason : count(length, "counterexample");
}
