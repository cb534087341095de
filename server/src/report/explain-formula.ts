import { print } from "../algebra/print";
import { substitute } from "../algebra/traverse";
import type { FormulaProblem } from "../core/formula-problem";
import type { Answer } from "../core/result";
import { witnessCheck } from "./explain-interpolation";
import { fact, pointPhrase, withDecimal, type Fact, type Phrase } from "./phrase";

export function formulaHeadline(
  { goal }: FormulaProblem,
  { status, result, witness, sequence = [] }: Answer,
): Phrase {
  if (status === "refuted")
    return [goal.kind === "tree" ? "all hold at " : "fails at ", ...pointPhrase(witness!)];
  if (goal.kind === "bound") return [goal.value, ...withDecimal(goal.relation, result!)];
  return goal.kind === "prove"
    ? [goal.claim]
    : sequence.flatMap((interpolant) => ["; ", interpolant]).slice(1);
}

export function formulaFacts({ goal }: FormulaProblem, answer: Answer): Fact[] {
  const { status, witness } = answer;
  if (status === "unknown") return [];
  if (status === "refuted") {
    const finding =
      goal.kind === "tree"
        ? "No interpolants exist: all the formulas share this point."
        : "The claim is false or undefined at this point.";
    return [fact("Guarantee", `${finding} ${witnessCheck(answer)}`)];
  }
  if (goal.kind === "tree") {
    const [first, last] = [goal.nodes[0]!, goal.nodes.at(-1)!].map(({ formula }) => formula.name);
    return [
      fact(
        "Guarantee",
        `The first follows from ${first}, each next one from the one before and the next formula, and the last excludes ${last}.`,
      ),
    ];
  }
  const guarantee = fact("Guarantee", "It holds at every point within the ranges and the `when`.");
  if (goal.kind === "prove" || !witness) return [guarantee];
  const reached = withDecimal("=", substitute(goal.value, witness));
  return [guarantee, fact("Nearest", print(goal.value), ...reached, " at ", ...pointPhrase(witness))];
}
