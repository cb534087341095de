/** The kernel for `prove terminates`, and for the claims and results that mention `infinity`. */
import { all, and, any, compare, FALSE, TRUE, type Condition } from "../../algebra/condition";
import { complement, definedWhere } from "../../algebra/definedness";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import { mentionsOnly } from "../../algebra/queries";
import type { Context } from "../../core/context";
import {
  asMeasured,
  type ExpectationProblem,
  type MeasureGoal,
  type ProgramProblem,
} from "../../core/problem";
import { contains, loopsOf, type Site } from "../../core/program";
import { INFINITY } from "../../core/quantity";
import type { Point } from "../../core/variables";
import { concluded, failsAt, conditions as measureConditions, type ProgramProof } from "../check";
import { wholeView, type Scope } from "../loop-view";
import { safetyConditions, type SafetyProof } from "../safety";
import { reasonOf, terminationConditions, type Termination } from "../termination/termination";
import type { Theorem } from "../theorem";
import { cited, claimed, refusal, type Failure, type VerificationCondition } from "../verification-condition";
import { diverges, summaryOf, type Divergence } from "./divergence";
import { timeIsInfinite, type Escape, type Shown } from "./endless";
import { entered, staged, type Entry, type Scene } from "./entry";
import { timeIsFinite } from "./finite-time";

export type LivenessProof =
  /** Each loop ends almost surely; or, for a claim of a finite `ert`, quickly enough. */
  | {
      readonly kind: "loops-end";
      readonly safety: SafetyProof;
      readonly loops: ReadonlyMap<Site, Termination>;
    }
  /** Answers `bound`, for the query's quantity. */
  | { readonly kind: "bounded"; readonly proof: ProgramProof }
  /** Settles `wpe(1) >= 1`. */
  | { readonly kind: "chance-of-ending"; readonly proof: ProgramProof }
  | ({ readonly kind: "escape"; readonly escape: Escape; readonly entry: Entry } & Scene & Refutation)
  | ({ readonly kind: "infinite-at"; readonly divergence: Divergence } & Refutation)
  /** The value is infinite where a condition holds, and `rest` answers the query elsewhere. */
  | {
      readonly kind: "infinite";
      readonly safety: SafetyProof;
      readonly where: Condition;
      readonly divergences: readonly Divergence[];
      readonly rest?: ProgramProof;
      /** The finite term of the result, as it is printed. */
      readonly finite: Expression;
    };

interface Refutation {
  readonly safety: SafetyProof;
  readonly witness: Point;
}

export function checkLiveness(
  problem: ProgramProblem,
  proof: LivenessProof,
  context: Context,
): Promise<Theorem | Failure> {
  return concluded(proof, shownBy(proof, problem), livenessConditions(problem, proof), context);
}

function shownBy(proof: LivenessProof, { goal }: ProgramProblem): Pick<ProgramProof, "result" | "witness"> {
  switch (proof.kind) {
    case "loops-end":
      return {};
    case "bounded":
      return goal.kind === "terminates" ? {} : { result: proof.proof.result };
    case "chance-of-ending":
      return { witness: proof.proof.witness };
    case "escape":
    case "infinite-at":
      return { witness: proof.witness };
    case "infinite":
      return { result: E.add(proof.finite, E.multiply(E.bracket(proof.where), INFINITY)) };
  }
}

/** The query's quantity under another goal, if it is one measure. */
export function withGoal(problem: ProgramProblem, goal: MeasureGoal): ExpectationProblem | undefined {
  return asMeasured({ ...problem, goal });
}

/** The claim that every run reaches the program's end. */
export function sureToEnd(problem: ExpectationProblem): ExpectationProblem {
  return {
    ...problem,
    quantity: { kind: "wpe", post: E.ONE },
    goal: { kind: "prove", relation: ">=", bound: E.ONE },
  };
}

export function claimsFinite({ goal, variables }: ProgramProblem): boolean {
  return (
    goal.kind === "prove" &&
    goal.relation === "<" &&
    print(goal.bound) === print(INFINITY) &&
    !mentionsOnly(INFINITY, variables)
  );
}

export function livenessConditions(problem: ProgramProblem, proof: LivenessProof): VerificationCondition[] {
  if (proof.kind === "infinite") return isInfiniteWhere(problem, proof);
  const measured = withGoal(problem, { kind: "bound" });
  const terminates = problem.goal.kind === "terminates";
  if (!measured || !(terminates || claimsFinite(problem))) return [MISFIT];
  switch (proof.kind) {
    case "loops-end": {
      const scope = { variables: problem.variables, supports: proof.safety.supports };
      const ends = (terminates ? eachLoopEnds : timeIsFinite)(measured, scope, proof.loops);
      return [...safetyConditions(measured, proof.safety), ...ends];
    }
    case "bounded":
      return measureConditions(measured, proof.proof);
    case "chance-of-ending":
      // A run that fails or is rejected has ended too, but counts as 0.
      return !terminates || (proof.proof.witness && contains(problem.program, "assert", "observe"))
        ? [MISFIT]
        : measureConditions(sureToEnd(measured), proof.proof);
    case "escape": {
      const stage = staged(measured, proof.safety.supports, proof);
      if (!terminates || !stage || !["trap", "transience"].includes(proof.escape.kind)) return [MISFIT];
      const shown = entered(measured, stage, timeIsInfinite(proof.escape, stage.view), proof.entry);
      return [...refutes(measured, shown, proof), cited("non-termination", `${summaryOf(proof.escape)}.`)];
    }
    case "infinite-at":
      return terminates
        ? [MISFIT]
        : refutes(measured, diverges(measured, proof.safety.supports, proof.divergence), proof);
  }
}

const MISFIT = refusal("The proof does not answer the query.");

function refutes(
  problem: ExpectationProblem,
  { from, conditions }: Shown,
  { safety, witness }: Refutation,
): VerificationCondition[] {
  return [...safetyConditions(problem, safety), ...conditions, failsAt(problem, from, witness)];
}

function eachLoopEnds(
  { program }: ExpectationProblem,
  scope: Scope,
  witnesses: ReadonlyMap<Site, Termination>,
): VerificationCondition[] {
  return loopsOf(program).flatMap((loop) => {
    const witness = witnesses.get(loop.site);
    return [
      ...terminationConditions(witness, "almost-sure", wholeView(scope, loop)),
      cited(
        "termination",
        `The loop with the guard ${print(loop.guard)} ends almost surely.${reasonOf(witness)}`,
      ),
    ];
  });
}

/** A sum of terms without `infinity`, and of brackets times it. */
export function splitAtInfinity(
  bound: Expression,
  { variables }: ProgramProblem,
): { where: Condition; finite: Expression } | undefined {
  const finite = E.termsOf(bound).filter((term) => mentionsOnly(term, variables));
  const infinite = E.termsOf(bound).filter((term) => !finite.includes(term));
  const isPlain = (term: Expression): boolean =>
    print(E.product(E.factorsOf(term).filter(({ kind }) => kind !== "bracket"))) === print(INFINITY);
  const where = any(infinite.map((term) => all(E.guardsOf(term))));
  return infinite.length > 0 && infinite.every(isPlain) && mentionsOnly(where, variables)
    ? { where, finite: E.sum(finite) }
    : undefined;
}

/** The query that is left for the states where the value is not said to be infinite. */
export function finitePart(problem: ProgramProblem, where: Condition): ExpectationProblem | undefined {
  const { goal, initial } = problem;
  const rest = { ...problem, initial: and(initial, complement(where)) };
  if (goal.kind === "find") return asMeasured(rest);
  if (goal.kind !== "prove") return undefined;
  const split = splitAtInfinity(goal.bound, problem);
  const isSame = split && print(split.where) === print(where);
  return isSame ? asMeasured({ ...rest, goal: { ...goal, bound: split.finite } }) : undefined;
}

function isInfiniteWhere(
  problem: ProgramProblem,
  { safety, where, divergences, rest, finite }: Extract<LivenessProof, { kind: "infinite" }>,
): VerificationCondition[] {
  const { variables, initial, goal } = problem;
  const elsewhere = finitePart(problem, where);
  if (!elsewhere || rest?.witness || !mentionsOnly(finite, variables) || mentionsOnly(INFINITY, variables))
    return [MISFIT];
  const whole = { ...elsewhere, initial };
  const shown = divergences.map((divergence) => diverges(whole, safety.supports, divergence));
  const isCovered =
    goal.kind === "prove" && goal.relation === "<=" ? TRUE : any(shown.map(({ from }) => from));
  const claim = (description: string, assumption: Condition, own: Condition): VerificationCondition =>
    claimed(description, { variables, assumption, goal: own });
  return [
    ...safetyConditions(whole, safety),
    ...shown.flatMap(({ conditions }) => conditions),
    claim(
      `Where ${print(where)}, runs can come to the states that make the value infinite.`,
      and(initial, where),
      isCovered,
    ),
    claim("The finite term has a value at every allowed initial state.", initial, definedWhere(finite)),
    ...(rest ? measureConditions(elsewhere, rest) : []),
    rest?.result
      ? claim(
          "Where the value is finite, it is the finite term.",
          elsewhere.initial,
          compare(finite, "==", rest.result),
        )
      : claim("No other initial state is allowed.", elsewhere.initial, FALSE),
  ];
}
