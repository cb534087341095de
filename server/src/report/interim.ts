import type { Estimate } from "../core/expectation-details";
import type { Problem } from "../core/problem";
import { hasAdversary } from "../core/program";
import type { Answer } from "../core/result";
import { pointText } from "../core/variables";
import { decimal } from "../core/words";
import { respelt } from "./explain-expectation";
import { enclosureText, shortened, summary } from "./summary";

/** What a running job has so far, on one line. What it is doing comes last, since a narrow window cuts that off. */
export function interimText(
  problem: Problem,
  { activity, best, estimate }: { activity: string; best?: Answer; estimate?: Estimate },
): string {
  const from = estimate?.state.size ? ` from ${shortened(pointText(estimate.state), 40)}` : "";
  const isAdversarial = problem.kind === "expectation" && hasAdversary(problem.program);
  return [
    best && best.status !== "unknown" && `so far ${summary(problem, best, 60)}`,
    best && enclosureText(best),
    estimate &&
      `simulated ${decimal(estimate.mean, 3)} ± ${decimal(estimate.margin, 1)}${from}${isAdversarial ? " with a random adversary" : ""}`,
    respelt(activity, problem),
  ]
    .filter(Boolean)
    .join("; ");
}
