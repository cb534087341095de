import { print } from "../algebra/print";
import type { Answer } from "../core/result";
import { transitionName, type Enclosed, type RunStep, type System, type SystemProblem } from "../core/system";
import { pointText } from "../core/variables";
import { count, decimal } from "../core/words";
import { constantValue, fact, pointPhrase, type Fact, type Phrase } from "./phrase";

const MOST_STEPS_SHOWN = 24;
const LONGEST_EXACT_VALUE = 12;

export function systemHeadline({ psi, separator }: SystemProblem, answer: Answer): Phrase {
  const { status, result, witness, run, withinRangesOnly } = answer;
  if (status !== "refuted")
    return [...(withinRangesOnly ? ["(within the ranges) "] : []), ...(result ? [result] : [])];
  if (!run) return ["fails at ", ...pointPhrase(witness!)];
  return [`a run ${separator ? "breaks it" : `reaches ${psi.name}`} from `, ...pointPhrase(witness!)];
}

export function systemFacts(problem: SystemProblem, answer: Answer): Fact[] {
  const { status, strengthening, withinRangesOnly, run } = answer;
  const facts = status === "unknown" ? [] : [fact("Guarantee", guarantee(problem, answer))];
  if (withinRangesOnly)
    facts.push(
      fact("Ranges", "A run may leave the variables' ranges, and nothing is claimed of it from then on."),
    );
  if (strengthening && print(strengthening) !== print(answer.result!))
    facts.push(fact("Invariant", strengthening));
  const steps = (run ?? []).map((step, index) =>
    fact(
      index > 0 ? `Step ${index}` : status === "refuted" ? "Start" : "Simulated start",
      stepText(problem.system, step),
    ),
  );
  const hidden = steps.length - MOST_STEPS_SHOWN;
  if (hidden > 1)
    steps.splice(MOST_STEPS_SHOWN / 2, hidden, fact("…", `${count(hidden, "step")}, which JSON lists.`));
  return [...facts, ...steps];
}

function guarantee({ system, phi, psi, separator }: SystemProblem, { status, run }: Answer): string {
  if (status === "refuted") {
    if (!run) return `The condition is not false at this point of ${psi.name}, which was checked exactly.`;
    const end = separator ? "a state where the condition does not hold" : psi.name;
    const method = run.some(({ kind }) => kind === "flow")
      ? "enclosed by validated integration"
      : "checked step by step";
    return `This run of ${system.name} leads from ${phi.name} to ${end}. It was ${method}.`;
  }
  return separator
    ? `It is true at every state that ${system.name} reaches from ${phi.name}, and false at every point of ${psi.name}.`
    : `It is true on ${phi.name}, false on ${psi.name}, and kept by every flow and jump of ${system.name}. So no run from ${phi.name} reaches ${psi.name}.`;
}

function stepText(system: System, { transition, kind, inputs, time, state }: RunStep): string {
  const values = [...state].map(([name, value]) => `${name} ${valueText(value)}`).join(", ");
  if (transition === undefined) return values;
  const given = inputs.size > 0 ? ` with ${pointText(inputs)}` : "";
  const name = transitionName(system, system.transitions[transition]!).replace(/^the /, "");
  return `${name}${given}${kind === "flow" ? ` until time ${valueText(time).replace("= ", "")}` : ""}: ${values}`;
}

function valueText(value: Enclosed): string {
  if (!("kind" in value)) return `≈ ${decimal(value[0] / 2 + value[1] / 2, 5)}`;
  return print(value).length > LONGEST_EXACT_VALUE
    ? `≈ ${decimal(constantValue(value) ?? NaN, 5)}`
    : `= ${print(value)}`;
}
