import { isTruth } from "../algebra/condition";
import { withShortNumbers } from "../algebra/decimal";
import { print } from "../algebra/print";
import type { Estimate, Fault, InductionFailure, Outcome } from "../core/expectation-details";
import type { Problem, ProgramProblem } from "../core/problem";
import { asArithmetic, countedBy } from "../core/quantity";
import type { Answer } from "../core/result";
import { pointText } from "../core/variables";
import { count, decimal, grouped } from "../core/words";
import { contains, hasAdversary, loopsOf } from "../core/program";
import { remarkFact } from "./explain-loop";
import { claimed, fact, pointPhrase, withDecimal, type Fact, type Phrase } from "./phrase";

export function expectationHeadline(problem: ProgramProblem, answer: Answer): Phrase {
  const claim = claimOf(problem, answer);
  const { horizon } = problem;
  const after =
    horizon && claim.length > 0 && answer.status === "proved"
      ? [` after ${horizon === "infinity" ? horizon : print(horizon)}`]
      : [];
  return [...claim, ...after, ...(answer.endless ? [" (some runs never end, and count as 0)"] : [])];
}

function claimOf(problem: ProgramProblem, answer: Answer): Phrase {
  const { goal } = problem;
  const { status, result, witness } = answer;
  if (status === "refuted") return witness ? ["fails from ", ...pointPhrase(witness)] : [];
  if (status === "inductive") {
    const invariant = (goal.kind === "prove" && answer.invariant) || result;
    return invariant ? ["I", ...withDecimal("=", invariant)] : [];
  }
  if (goal.kind === "terminates") return ["ends almost surely"];
  if (goal.kind === "prove") return [...quantityName(problem), ...claimed(goal.relation, goal.bound)];
  const { distribution, undefinedWhere } = answer;
  if (distribution?.table) return tablePhrase(distribution.table);
  if (result && distribution) return [`Pr(value == ${distribution.variable})`, ...withDecimal("=", result)];
  const exception = undefinedWhere ? [" (no value where ", undefinedWhere, ")"] : [];
  const optimum = goal.kind === "find" && goal.optimum ? [`${goal.optimum} `] : [];
  const relation = goal.kind !== "bound" ? "=" : goal.fromBelow ? ">=" : "<=";
  return result ? [...optimum, ...quantityName(problem), ...withDecimal(relation, result), ...exception] : [];
}

const LONGEST_HEADLINE_TABLE = 12;

function tablePhrase(table: readonly Outcome[]): Phrase {
  if (table.length > LONGEST_HEADLINE_TABLE)
    return [`${table.length} values, from `, table[0]!.value, " to ", table.at(-1)!.value];
  return table.flatMap(({ value, probability }, index) => [index > 0 ? ", " : "", value, ": ", probability]);
}

export function expectationFacts(problem: ProgramProblem, answer: Answer): Fact[] {
  const { quantity } = problem;
  const { status, invariant, rule, ruleWitness = [], inductionFailures = [], estimates = [] } = answer;
  const facts = status === "unknown" ? [] : [fact("Guarantee", ...guarantee(problem, answer))];
  if (answer.lower) facts.push(fact("Proved", ...quantityName(problem), ...claimed(">=", answer.lower)));
  if (answer.upper) facts.push(fact("Proved", ...quantityName(problem), ...claimed("<=", answer.upper)));
  if (countedBy(quantity)) {
    const counted = countedBy(quantity) === "ticks" ? "the sum of tick costs" : "loop iterations";
    facts.push(fact("Counts", `ert counts ${counted}, in runs that never end too.`));
  }
  if (answer.endless) facts.push(fact("Endless", `Some runs from ${pointText(answer.endless)} never end.`));
  const isInHeadline = expectationHeadline(problem, answer).some(
    (part) => typeof part !== "string" && invariant && print(part) === print(invariant),
  );
  if (invariant && !isInHeadline)
    facts.push(fact(status === "unknown" ? "Candidate" : "Invariant", withShortNumbers(invariant)));
  facts.push(...findingBehindClaim(problem, answer));
  facts.push(...partFacts(problem, answer));
  if (rule) facts.push(fact("Rule", rule));
  return [
    ...facts,
    ...ruleWitness.map((remark) => remarkFact("Premise", remark)),
    ...inductionFailures.map((failure) => inductionFailureFact(failure, problem)),
    ...estimates.map((estimate) => estimateFact(estimate, hasAdversary(problem.program))),
  ];
}

/** The measures of a quantity, in its query's spelling. With `observe` they keep theirs, since E is conditional and they are not. */
export function respelt(text: string, problem: Problem): string {
  const isKept = problem.kind !== "expectation" || problem.writesWpe || contains(problem.program, "observe");
  return isKept ? text : text.replace(/\bwpe\(/g, "E(");
}

function partFacts(problem: ProgramProblem, { distribution, measures = [], policy = [] }: Answer): Fact[] {
  const table = distribution?.table ?? [];
  return [
    ...(table.length > LONGEST_HEADLINE_TABLE ? table : []).map(({ value, probability }) =>
      fact("Value", "Pr(", value, ")", ...withDecimal("=", probability)),
    ),
    ...(distribution ? [] : measures).map(({ name, relation, value, rule }) =>
      fact(
        "From",
        respelt(name, problem),
        ...withDecimal(relation === "==" ? "=" : relation, value),
        rule ? ` (${rule})` : "",
      ),
    ),
    ...policy.map(({ description }, index) =>
      fact("Policy", policy.length > 1 ? `Choice ${index + 1}: ${description}` : description),
    ),
  ];
}

/** The message of a fault's diagnostic. */
export function faultMessage({ message, state }: Fault): string {
  return state.size > 0 ? `${message} A run from ${pointText(state)} shows it.` : message;
}

/** A claim is often settled by way of a stronger one. */
function findingBehindClaim(problem: ProgramProblem, { status, result, invariant }: Answer): Fact[] {
  const { goal } = problem;
  if (goal.kind !== "prove" || status !== "proved" || !result) return [];
  if ([goal.bound, invariant].some((shown) => shown && print(shown) === print(result))) return [];
  const relation = goal.relation === "==" ? "=" : goal.relation;
  return [fact("Shown by", ...quantityName(problem), ...withDecimal(relation, result))];
}

export function quantityName({ quantity, writesWpe }: ProgramProblem): Phrase {
  if (quantity.kind !== "wpe") return [print(asArithmetic(quantity).formula)];
  const { post } = quantity;
  return post.kind === "bracket" ? ["Pr(", post.condition, ")"] : [writesWpe ? "wpe(" : "E(", post, ")"];
}

function guarantee({ goal, initial }: ProgramProblem, { status, undefinedWhere }: Answer): Phrase {
  if (status === "refuted") return ["The claim is false from this initial state, which was checked exactly."];
  if (status === "inductive") {
    const isEquation = goal.kind === "find" || (goal.kind === "prove" && goal.relation === "==");
    return [
      `I satisfies the loop's fixed-point ${isEquation ? "equation" : "inequality"} everywhere, but no ` +
        "proof rule ties it to the true value, from which it may differ.",
    ];
  }
  const claim = {
    find: "This is the exact value",
    bound: "This bound holds",
    prove: "The claim holds",
    terminates: "The claim holds",
    distribution: "This is the exact distribution",
  }[goal.kind];
  const end = undefinedWhere ? ", as far as it has a value." : ".";
  if (isTruth(initial, true)) return [`${claim} from every initial state${end}`];
  return [`${claim} from every initial state where `, initial, end];
}

export function inductionFailureFact(
  { site, state, invariant, afterOneStep }: InductionFailure,
  problem: Problem,
): Fact {
  const loops = problem.kind === "expectation" ? loopsOf(problem.program) : [];
  const isPastGuard = loops.some((loop) => loop.site === site && loop.test);
  return fact(
    "Not inductive",
    "At ",
    ...pointPhrase(state),
    isPastGuard ? ", once the guard has drawn, the value by I" : ", I",
    ...withDecimal("=", invariant),
    " and its mean after one step",
    ...withDecimal("=", afterOneStep),
    ". This refutes nothing.",
  );
}

function estimateFact({ state, mean, margin, runs, cutRuns }: Estimate, isAdversarial: boolean): Fact {
  if (cutRuns > 0) {
    const cut = `${grouped(cutRuns)} of ${count(runs, "simulated run")}`;
    return fact("Estimate", `None from ${pointText(state)}: ${cut} had not ended when stopped.`);
  }
  return fact(
    "Estimate",
    `${decimal(mean, 4)} ± ${decimal(margin, 2)} from ${pointText(state)} ` +
      `(95% interval, ${count(runs, "simulated run")}${isAdversarial ? ", in which the adversary picks at random" : ""})`,
  );
}
