/**
 * For loops that may never end. A bounded inductive I is a bounded sub- or supermartingale, so the means
 * of its squared steps have a finite sum. If that mean is at least c * I^2 wherever the guard holds, with
 * c > 0, then the sum of E([T > n] * I(X(n))^2) is finite too, and so the remainder tends to 0.
 */
import { compare } from "../../algebra/condition";
import { multiply, power, type Expression } from "../../algebra/expression";
import { contains } from "../../core/program";
import { holdsIn, isBoundedBy, isPositiveConstant, type Limit, type Sign } from "../magnitudes";
import { meanChange } from "../steps";
import { refusal } from "../verification-condition";
import { postIsTame, type Candidate, type Rule } from "./rule";

export const vanishingInvariant: Rule<{
  readonly limit: Limit;
  readonly share: Expression;
  readonly sign?: Sign;
}> = {
  conditions({ limit, share, sign }, candidate) {
    const { view, invariant } = candidate;
    const step = squaredStep(candidate);
    if (!step) return [refusal("The invariant's mean squared step is not known exactly.")];
    const moves = compare(step, ">=", multiply(share, power(invariant, 2)));
    return [
      ...postIsTame(sign, candidate),
      ...isBoundedBy(limit, "the invariant", invariant, view.atHead),
      ...isPositiveConstant(share, view.running),
      holdsIn(
        view.running,
        moves,
        "the invariant's mean squared step is a fixed share of its square or more",
      ),
    ];
  },
};

export function squaredStep({ question, view, invariant }: Candidate): Expression | undefined {
  const isPlain =
    !["ticks", "iterations"].includes(question.cost) &&
    !contains(view.loop.body, "while", "adversary", "choose");
  return isPlain ? meanChange(view, invariant, "squared") : undefined;
}
