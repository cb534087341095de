/** Tries to prove every requirement of a program from given supports. */
import type { Condition } from "../../../algebra/condition";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import { statementsOf, type Statement } from "../../../core/program";
import type { Point } from "../../../core/variables";
import { prove } from "../../../provers/prove";
import { claimsFor, type Demand } from "../../../kernel/calculus/demands";
import { argument, joinProofs, provedStep, type Proof } from "../proof";
import type { Supports } from "../task";
import { isDefined, requirementsOf, type Requirement } from "../../../kernel/requirements";

export type Subject = Pick<ExpectationProblem, "variables" | "initial" | "program" | "quantity">;

/** By statement; those of the program's end are under `undefined`. */
export type Requirements = ReadonlyMap<Statement | undefined, readonly Requirement[]>;

/** A requirement that was not proved. */
export interface Doubt {
  readonly requirement: Requirement;
  /** What it asks of the state at the start of the program or of a loop's body. */
  readonly goal: Condition;
  /** A state where that fails, which no run need reach. */
  readonly point?: Point;
}

export interface Attempt {
  readonly requirements: Requirements;
  readonly proof: Proof;
  readonly doubts: readonly Doubt[];
}

export async function proveRequirements(
  problem: Subject,
  supports: Supports,
  context: Context,
): Promise<Attempt> {
  const known = attempts.get(supports);
  if (known?.problem === problem) return known;
  const { program, variables, quantity, initial } = problem;
  const requirements = new Map<Statement | undefined, Requirement[]>([
    ...statementsOf(program).map((statement) => [statement, requirementsOf(statement, variables)] as const),
    [undefined, quantity.kind === "wpe" ? [isDefined(quantity.post)] : []],
  ]);
  const before = (statement?: Statement): Demand<Requirement>[] =>
    requirements.get(statement)!.map((tag) => ({ tag, goal: tag.goal }));
  const proofs = [
    argument("The types of the variables show each need of a statement that has no step of its own."),
  ];
  const doubts = new Map<Requirement, Doubt>();
  for (const { tag, claim } of claimsFor(program, {
    variables,
    supports,
    assumption: initial,
    before,
    atEnd: before(),
  })) {
    if (doubts.has(tag)) continue;
    const verdict = await prove(claim, context, doubts.size > 0 ? "quick" : "thorough");
    if (verdict.kind === "valid") {
      proofs.push(provedStep(tag.inWords, claim, verdict));
    } else {
      doubts.set(tag, {
        requirement: tag,
        goal: claim.goal,
        point: "point" in verdict ? verdict.point : undefined,
      });
    }
  }
  const attempt = { problem, requirements, proof: joinProofs(...proofs), doubts: [...doubts.values()] };
  attempts.set(supports, attempt);
  return attempt;
}

const attempts = new WeakMap<Supports, Attempt & { readonly problem: Subject }>();
