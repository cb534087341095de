import type { Condition } from "../algebra/condition";
import { ZERO } from "../algebra/expression";
import type { CommonOptions, InterpolationProblem } from "../core/problem";
import type { Answer } from "../core/result";
import type { Point } from "../core/variables";
import type { Partition } from "./assertions";
import { asEmptinessCheck, hasOpenValues, problemOf, type Reading } from "./problem";

export type Decision =
  | { readonly kind: "unsat"; readonly interpolant: Condition }
  /** It gives every constant a value. */
  | { readonly kind: "sat"; readonly model: Point }
  | { readonly kind: "unknown"; readonly reason: string };

export type Solver = (problem: InterpolationProblem) => Promise<Answer>;

/** Says `unsat` only with a proof, and `sat` only with a checked point. */
export async function decide(
  partition: Partition,
  goal: "interpolant" | "emptiness",
  options: CommonOptions,
  solver: Solver,
): Promise<Decision> {
  const answerTo = (reading: Reading): Promise<Answer> => {
    const problem = problemOf(partition, reading, options);
    return solver(goal === "emptiness" ? asEmptinessCheck(problem) : problem);
  };
  const answer = await answerTo("possible");
  if (answer.status === "proved" && (answer.result ?? goal === "emptiness")) {
    return { kind: "unsat", interpolant: (answer.result as Condition | undefined) ?? partition.second.holds };
  }
  if (!answer.witness) return { kind: "unknown", reason: reasonOf(answer) };
  const { witness } = hasOpenValues(partition) ? await answerTo("certain") : answer;
  if (!witness) {
    const reason =
      "The assertions may hold together where a term has a value that SMT-LIB leaves open, as in a " +
      "division by 0. Assert that such terms are defined.";
    return { kind: "unknown", reason };
  }
  const model = new Map(partition.constants.map(({ name }) => [name, witness.get(name) ?? ZERO]));
  return { kind: "sat", model };
}

function reasonOf({ status, reason }: Answer): string {
  const samples = status === "pac" ? "An inequality separates sampled points, but it was not proved." : "";
  return `${samples} ${reason ?? ""}`.trim() || "No proof was found.";
}
