import type { InterpolationProblem } from "../core/problem";
import type { Answer } from "../core/result";
import { count, decimal, roundedUp } from "../core/words";
import { fact, pointPhrase, type Fact, type Phrase } from "./phrase";

export function interpolationHeadline(problem: InterpolationProblem, answer: Answer): Phrase {
  const { status, result = problem.separator, witness } = answer;
  const meeting = witness ? [`(${problem.phi.name} and ${problem.psi.name} meet) `] : [];
  if (status !== "refuted") return result ? [...meeting, result] : [];
  return witness ? [problem.separator ? "fails at " : "both hold at ", ...pointPhrase(witness)] : [];
}

export function interpolationFacts(problem: InterpolationProblem, answer: Answer): Fact[] {
  const { phi, psi } = problem;
  const { status, pac, scenario, overlap, overlapEstimate, witness } = answer;
  const facts = status === "unknown" ? [] : [fact("Guarantee", guarantee(problem, answer))];
  if (pac && status === "refuted" && answer.result)
    facts.push(fact("PAC interpolant", answer.result, `. ${pacGuarantee(problem, pac)}`));
  if (pac) {
    const unknowns = scenario ? `, for m = ${count(scenario.unknowns, "unknown")}` : "";
    const samples = `N = ${count(pac.samples, "uniform point")} from each disjunct${unknowns}`;
    facts.push(fact("Samples", `${samples} (ε = ${pac.epsilon}, β = ${pac.beta})`));
  }
  if (scenario) {
    const thickness = decimal(scenario.slabThickness, 4);
    facts.push(
      fact(
        "Test",
        `The printed coefficients passed a test on ${count(scenario.testSamples, "fresh point")} from each disjunct.`,
      ),
    );
    facts.push(fact("Slab", `The samples of the two sides lie at least 2γ = ${thickness} apart in h.`));
  }
  if (overlap) {
    const shares =
      `at most ${percentage(overlap.phi)} of ${phi.name} also satisfies ${psi.name}, ` +
      `and at most ${percentage(overlap.psi)} of ${psi.name} also satisfies ${phi.name}.`;
    facts.push(fact("Safety", `With ${pac ? "the same" : "high"} confidence, ${shares}`));
  }
  if (witness && status !== "refuted") {
    facts.push(fact("Common point", ...pointPhrase(witness)));
  }
  if (overlapEstimate) {
    const [first, second] = [overlapEstimate.phi, overlapEstimate.psi].map((share) =>
      decimal(100 * share, 2),
    );
    facts.push(
      fact(
        "Overlap",
        `${first}% of the samples of ${phi.name} satisfy ${psi.name}, and ${second}% of those of ${psi.name} satisfy ${phi.name} (an estimate, not a bound).`,
      ),
    );
  }
  return facts;
}

function guarantee(problem: InterpolationProblem, answer: Answer): string {
  const { status, pac } = answer;
  const { phi, psi, separator } = problem;
  if (status === "refuted") {
    return separator
      ? `The condition does not separate ${phi.name} from ${psi.name}. ${witnessCheck(answer)}`
      : `No interpolant exists: ${phi.name} and ${psi.name} share this point. ${witnessCheck(answer)}`;
  }
  if (pac) return pacGuarantee(problem, pac);
  return `It is true at every point of ${phi.name} and false at every point of ${psi.name}.`;
}

export function witnessCheck({ witnessRadius }: Answer): string {
  return witnessRadius === undefined
    ? "The point was checked exactly."
    : `Its values are rounded: a true point is proved to lie within ${witnessRadius} of them.`;
}

function pacGuarantee(
  { phi, psi }: InterpolationProblem,
  { epsilon, beta }: NonNullable<Answer["pac"]>,
): string {
  return (
    `With confidence at least 1 - ${beta}, it is true on all but ${percentage(epsilon)} of each ` +
    `disjunct of ${phi.name} and false on all but ${percentage(epsilon)} of each disjunct of ` +
    `${psi.name}, by volume. This is a statistical claim, not a proof.`
  );
}

/** Rounded up, since each share is an upper bound. */
function percentage(share: number): string {
  return `${roundedUp(100 * share, 3)}%`;
}
