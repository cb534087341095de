/** Answers `bound e when C`. */
import { approximate } from "../../algebra/compile";
import { print } from "../../algebra/print";
import { substitute } from "../../algebra/traverse";
import type { Context } from "../../core/context";
import type { BoundGoal, FormulaProblem } from "../../core/formula-problem";
import type { Answer } from "../../core/result";
import { typedVariables } from "../../core/sides";
import { pointText } from "../../core/variables";
import { decimal } from "../../core/words";
import { decide } from "../../kernel/verification-condition";
import { supremum, type Supremum } from "../../provers/supremum";
import { shortestNumberBetween } from "../interpolants/learning/rounding";
import { checked } from "./checked";

const PRECISION = 1e-6;
const HUGE = 1e6;

export async function solveBound(problem: FormulaProblem<BoundGoal>, context: Context): Promise<Answer> {
  const { set, value, relation } = problem.goal;
  const answerFrom = ({ bound, witness }: Supremum): Promise<Answer> =>
    checked(problem, { kind: "bound", bound: bound!, witness }, context);
  const found = await supremum(
    { variables: typedVariables(set), assumption: set.condition },
    value,
    relation,
    {
      decide: (claim, isLastResort) => decide(claim, context, isLastResort ? "thorough" : "quick"),
      precision: PRECISION,
      pick: shortestNumberBetween,
      onProved: async (best) => context.offer(await answerFrom(best)),
    },
  );
  if (found.bound) return answerFrom(found);
  if (found.hole)
    return { status: "unknown", reason: `${print(value)} has no value at ${pointText(found.hole)}.` };
  const reached = found.witness ? approximate(substitute(value, found.witness)) : 0;
  const reason =
    Math.abs(reached) > HUGE
      ? `${print(value)} seems to have no such bound: it reaches ${decimal(reached)}.`
      : "No bound could be proved. Ranges for the variables may help.";
  return { status: "unknown", reason };
}
