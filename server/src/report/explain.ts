/** What a result says, in plain words. The command line, the hover and the panel all show these. */
import type { Problem } from "../core/problem";
import type { Answer } from "../core/result";
import { count, decimal } from "../core/words";
import { expectationFacts, expectationHeadline, respelt } from "./explain-expectation";
import { formulaFacts, formulaHeadline } from "./explain-formula";
import { interpolationFacts, interpolationHeadline } from "./explain-interpolation";
import { systemFacts, systemHeadline } from "./explain-system";
import { fact, type Fact, type Phrase } from "./phrase";

const MOST_FEATURES_SHOWN = 16;

/** The answer in one line, such as `wpe(z) = z + 1`. It is empty where the status says it all. */
export function headline(problem: Problem, answer: Answer): Phrase {
  if (answer.status === "unknown") return answer.result ? ["unverified: ", answer.result] : [];
  if (problem.kind === "formula") return formulaHeadline(problem, answer);
  if (problem.kind === "system") return systemHeadline(problem, answer);
  return problem.kind === "interpolation"
    ? interpolationHeadline(problem, answer)
    : expectationHeadline(problem, answer);
}

/** The guarantee first, then the evidence, then how the answer was found. */
export function explain(problem: Problem, answer: Answer): Fact[] {
  const facts =
    problem.kind === "formula"
      ? formulaFacts(problem, answer)
      : problem.kind === "system"
        ? systemFacts(problem, answer)
        : problem.kind === "interpolation"
          ? interpolationFacts(problem, answer)
          : expectationFacts(problem, answer);
  if (answer.reason) {
    const isSettled = answer.status === "proved" || answer.status === "pac";
    const place = answer.status === "unknown" ? 0 : 1;
    facts.splice(place, 0, fact(isSettled ? "Note" : "Reason", respelt(answer.reason, problem)));
  }
  if (answer.provers?.length) facts.push(fact("Checked by", answer.provers.join(", ")));
  return [...facts, ...learningFacts(answer)];
}

function learningFacts({ features = [], rounds = [] }: Answer): Fact[] {
  const facts: Fact[] = [];
  if (features.length > 0) {
    const shown = features.slice(0, MOST_FEATURES_SHOWN).flatMap((feature) => [", ", feature]);
    const hidden = features.length - MOST_FEATURES_SHOWN;
    facts.push(fact("Features", ...shown.slice(1), ...(hidden > 0 ? [` and ${hidden} more`] : [])));
  }
  if (rounds.length > 0) {
    const loss = rounds.findLast((round) => round.loss !== undefined)?.loss;
    const finalLoss = loss === undefined ? "" : `, final loss ${decimal(loss, 3)}`;
    facts.push(fact("Learning", `${count(rounds.length, "round")}${finalLoss}`));
  }
  return facts;
}
