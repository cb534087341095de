import { not, truth, type Condition } from "../algebra/condition";
import { holds } from "../algebra/evaluate";
import { constantOf, ZERO } from "../algebra/expression";
import type { CommonOptions, Formula, InterpolationProblem } from "../core/problem";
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
    if (goal === "emptiness") return solver(asEmptinessCheck(problem));
    return partition.isLinear && !hasOpenValues(partition) ? solveLinear(problem, solver) : solver(problem);
  };
  const answer = await answerTo("possible");
  if (answer.status === "proved" && (answer.result ?? goal === "emptiness")) {
    const interpolant = (answer.result as Condition | undefined) ?? partition.second.holds;
    return { kind: "unsat", interpolant: withoutConstantComparison(interpolant) };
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

/**
 * A tool that works in a linear logic cannot read a product back, but takes any Boolean combination. So
 * where no linear inequality separates, a formula without constants of its own is the better answer.
 */
async function solveLinear(problem: InterpolationProblem, solver: Solver): Promise<Answer> {
  const { phi, psi, options } = problem;
  const isWithin = (own: Formula, other: Formula): boolean => {
    const shared = new Set(other.variables);
    return own.variables.every((name) => shared.has(name));
  };
  const separator = isWithin(psi, phi) ? not(psi.condition) : isWithin(phi, psi) ? phi.condition : undefined;
  if (!separator) return solver(problem);
  const inequality = await solver({ ...problem, options: { ...options, degree: 1 } });
  if (inequality.status === "proved" || inequality.witness) return inequality;
  return { ...(await solver({ ...problem, separator })), result: separator };
}

/** Tools look for `false` to see where a path becomes infeasible. */
function withoutConstantComparison(interpolant: Condition): Condition {
  if (interpolant.kind !== "comparison") return interpolant;
  const isConstant = constantOf(interpolant.left) && constantOf(interpolant.right);
  return isConstant ? truth(holds(interpolant, new Map()) === true) : interpolant;
}

function reasonOf({ status, reason }: Answer): string {
  const samples = status === "pac" ? "An inequality separates sampled points, but it was not proved." : "";
  return `${samples} ${reason ?? ""}`.trim() || "No proof was found.";
}
