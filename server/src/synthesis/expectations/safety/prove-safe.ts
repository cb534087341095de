/** `prove safe`: by invariants that give every assertion, or else refuted by a run that fails one. */
import { rationalValue } from "../../../algebra/evaluate";
import { ZERO } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { toPoint } from "../../../core/variables";
import type { Turn } from "../../../kernel/assertions";
import { assertionsOf, type SafetyProof } from "../../../kernel/safety";
import { lawOf } from "../../../program/distributions/table";
import type { Graph } from "../../../program/graph";
import { toRational } from "../../../program/layout";
import { checked } from "../answers/conclusion";
import { outlineOf } from "../answers/outline";
import { postAndCost } from "../task";
import type { ProgramValue } from "../values/program-value";
import { traceOf, type Breach } from "./faults";
import { startOf, stepsOf, type Trail } from "./possible-runs";
import { settleRequirements } from "./check-safety";

export async function proveSafe(
  problem: ExpectationProblem,
  safety: SafetyProof,
  context: Context,
): Promise<Answer> {
  context.progress("looking for invariants that give the assertions");
  const outcome = await settleRequirements(assertionsOf(problem), context, safety.supports);
  if (outcome.kind === "unknown") return { status: "unknown", reason: outcome.reason };
  if (outcome.kind === "broken") return refutedBy(outcome.breaches[0]!, problem, safety, context);
  const proof = { safety, value: { kind: "assertions", ...outcome.proof }, result: ZERO } as const;
  const answer = await checked(problem, proof, { rule: RULE }, context);
  return answer.status === "proved"
    ? { ...answer, ...outlineOf({ ...proof, safety: outcome.proof }) }
    : answer;
}

/** The chance of a failure is 0, if that is so and invariants show it. */
export async function valueByAssertions(
  problem: ExpectationProblem,
  safety: SafetyProof,
  context: Context,
): Promise<ProgramValue | undefined> {
  if (postAndCost(problem.quantity).cost !== "failures") return undefined;
  const outcome = await settleRequirements(assertionsOf(problem), context, safety.supports);
  if (outcome.kind !== "safe") return undefined;
  const proof = { safety, value: { kind: "assertions", ...outcome.proof } } as const;
  return { status: "established", value: ZERO, direction: "exact", rule: RULE, proof };
}

const RULE = "inductive-assertions";
const RADII = [Q.of(1, 10 ** 6), Q.of(1, 10 ** 12)];

async function refutedBy(
  breach: Breach,
  problem: ExpectationProblem,
  safety: SafetyProof,
  context: Context,
): Promise<Answer> {
  const { trail, graph, requirement } = breach;
  const state = startOf(trail, graph);
  const steps = stepsOf(trail);
  const turns = [...steps.slice(1).map((after) => turnTo(after, graph)), { branch: 1 }];
  const details = { rule: "failing-run", reason: requirement.failure, trace: traceOf(breach) };
  let answer: Answer | undefined;
  for (const radius of RADII) {
    const proof = { safety, value: { kind: "run", state, turns, radius }, witness: toPoint(state) } as const;
    answer = await checked(problem, proof, details, context);
    if (answer.status === "refuted") break;
  }
  return answer!;
}

function turnTo({ before, branch, state }: Trail, { layout }: Graph): Turn {
  const command = before!.location.command!;
  if (command.kind !== "draw" && command.kind !== "choose") return { branch };
  const value = toRational(state[layout.slots.get(command.target)!]!);
  const law = command.kind === "draw" ? lawOf(command.distribution) : undefined;
  if (law?.kind !== "listed") return { branch, value };
  const earlier = layout.valuationOf(before!.state);
  const outcome = law.outcomes.findIndex((own) => {
    const [chance, given] = [own.probability, own.value].map((part) => rationalValue(part, earlier));
    return chance && given && Q.sign(chance) > 0 && Q.equals(given, value);
  });
  return { branch: outcome };
}
