/** Searches for the supports of the loops and a proof of safety, or else for a fault. */
import { groupedBy, reachedFrom } from "../../../algebra/collections";
import { print } from "../../../algebra/print";
import { mentions } from "../../../algebra/queries";
import { variablesOf } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { Fault } from "../../../core/expectation-details";
import { operandsOf, statementsOf } from "../../../core/program";
import { updatesOf } from "../../../program/form/changes";
import { requirementsIn, type SafetyProof, type Subject } from "../../../kernel/safety";
import { holdWhereReached } from "../../../program/reachable-values";
import { candidateFacts } from "../supports/candidates";
import { houdini } from "../supports/houdini";
import { relations } from "../supports/relations";
import { findFaults } from "./faults";
import { doubtsAbout, type Doubt } from "./prove-requirements";

/** Where safety is unknown, the proof has supports that hold up to the first fault, and the kernel refuses it. */
export type Safety =
  | { readonly kind: "safe"; readonly proof: SafetyProof }
  | { readonly kind: "unknown"; readonly proof: SafetyProof; readonly reason: string }
  | { readonly kind: "faulty"; readonly faults: readonly Fault[] };

/** Relations between variables make every later claim harder, so they are tried only where safety needs more. */
export async function checkSafety(problem: Subject, context: Context): Promise<Safety> {
  const { program, initial, variables } = problem;
  let supports = await houdini(problem, candidateFacts(program, initial, variables), context);
  let doubts = await doubtsAbout(problem, supports, context);
  if (doubts.length > 0 && supports.size > 0) {
    const wanted = doubts.map(({ goal }) => goal);
    const candidates = candidateFacts(program, initial, variables, (loop, facts) =>
      relations(loop, facts, wanted, variables),
    );
    supports = await houdini(problem, candidates, context);
    doubts = await doubtsAbout(problem, supports, context);
  }
  if (doubts.length === 0) return { kind: "safe", proof: { supports } };
  const listed = byListing(problem, doubts);
  if (listed) return { kind: "safe", proof: { supports, listed } };
  const faults = findFaults(problem, doubts, context);
  if (faults.length > 0) return { kind: "faulty", faults };
  return { kind: "unknown", proof: { supports }, reason: reasonFor(doubts[0]!) };
}

/** It follows the variables that feed the requirements in doubt, and then those of the tests too. */
function byListing(problem: Subject, doubts: readonly Doubt[]): SafetyProof["listed"] {
  const doubted = doubts.map(({ requirement }) => requirement);
  const goals = doubted.map(({ goal }) => goal);
  const tests = statementsOf(problem.program).flatMap((part) =>
    "target" in part || part.kind === "tick" ? [] : operandsOf(part),
  );
  const updates = groupedBy(updatesOf(problem.program), ({ target }) => target);
  const followed = [goals, [...goals, ...tests]]
    .map((roots) => [
      ...reachedFrom(variablesOf(...roots), (name) =>
        variablesOf(...(updates.get(name) ?? []).flatMap(operandsOf)),
      ),
    ])
    .find((names) => holdWhereReached(problem, names, doubted));
  return followed && { followed, requirements: doubted.map((own) => requirementsIn(problem).indexOf(own)) };
}

function reasonFor({ requirement, goal, point }: Doubt): string {
  const values = [...(point ?? [])].filter(([name]) => mentions(goal, name));
  const place =
    values.length > 0
      ? ` The proof fails where the program or a loop test starts with ${values.map(([name, value]) => `${name} = ${print(value)}`).join(", ")}.`
      : "";
  const advice = requirement.statement
    ? "No run that breaks it was found either. An `assume` that the program keeps may help."
    : "Guard the post with a bracket, or restrict the initial states.";
  return `This could not be proved of every run: ${requirement.inWords}${place} ${advice}`;
}
