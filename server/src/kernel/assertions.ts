/** Claims about the chance that an `assert` fails: that it is 0, and by one failing run that it is not. */
import { all, and, compare, not, or, type Condition } from "../algebra/condition";
import type { Valuation } from "../algebra/evaluate";
import { number, ONE, subtract, variable, ZERO, type Expression } from "../algebra/expression";
import * as Q from "../algebra/rational";
import { substitute } from "../algebra/traverse";
import type { ExpectationProblem } from "../core/problem";
import { isIntegerType, toPoint, type VariableType } from "../core/variables";
import { count } from "../core/words";
import { lawOf } from "../program/distributions/table";
import { Graph, type Command } from "../program/graph";
import { isAt } from "../program/states";
import { noValue, type Derived } from "./derived";
import { assertionsOf, safetyConditions, type SafetyProof } from "./safety";
import { claimed, judged } from "./verification-condition";

/** It proves the assertions as a proof of safety proves what statements need. */
export interface AssertionsProof extends SafetyProof {
  readonly kind: "assertions";
}

export interface RunProof {
  readonly kind: "run";
  readonly state: Valuation;
  /** One for each statement, up to the `assert` that fails. */
  readonly turns: readonly Turn[];
  /** Each continuous draw may be this far from its value, so that the run stands for a set of positive probability. */
  readonly radius: Q.Rational;
}

export interface Turn {
  /** The branch that is taken, or the outcome of a listed draw. */
  readonly branch: number;
  /** What another draw gives, or an adversary picks. */
  readonly value?: Q.Rational;
}

export function assertionsValue(problem: ExpectationProblem, proof: AssertionsProof): Derived {
  if (!isOfFailures(problem)) return NOT_OF_FAILURES;
  return { value: ZERO, direction: "exact", conditions: safetyConditions(assertionsOf(problem), proof) };
}

export function runValue(problem: ExpectationProblem, { state, turns, radius }: RunProof): Derived {
  if (!isOfFailures(problem)) return NOT_OF_FAILURES;
  const { program, variables } = problem;
  const graph = new Graph(program, []);
  const values = new Map(toPoint(state));
  const drawn = new Map<string, VariableType>();
  const [ranges, needs]: [Condition[], Condition[]] = [[], []];
  const near = (centre: Q.Rational): Expression => {
    let name = `draw ${drawn.size + 1}`;
    while (variables.has(name)) name += "'";
    drawn.set(name, "real");
    ranges.push(within(variable(name), number(Q.subtract(centre, radius)), number(Q.add(centre, radius))));
    return variable(name);
  };
  let [location, last] = [graph.entry, graph.entry];
  for (const turn of turns) {
    const { command, next } = location;
    const effect = command && effectOf(command, turn, variables, near);
    const following = next[command?.kind === "draw" ? 0 : turn.branch];
    if (!effect || !following) return noValue("The run is one of the program.");
    needs.push(substitute(effect.need, values));
    if (effect.value && "target" in command) values.set(command.target, substitute(effect.value, values));
    [location, last] = [following, location];
  }
  const isFailure = location === graph.stopped && last.command?.kind === "assert" && Q.sign(radius) > 0;
  const description =
    "Each step of the run is possible" + (drawn.size > 0 ? ", for all draws that are near its own." : ".");
  const conditions = [
    judged(
      "failing run",
      `A run of ${count(turns.length, "step")} ends at an assertion that fails.`,
      isFailure,
    ),
    claimed(description, { variables: drawn, assumption: all(ranges), goal: all(needs) }),
  ];
  // It is a bound for the worst adversary only. With `where`, it can refute only a claim about that one.
  return { value: ZERO, direction: "lower", isStrict: true, where: isAt(state), conditions };
}

const NOT_OF_FAILURES = noValue("The proof is about the chance of a failure.");

function isOfFailures({ quantity }: ExpectationProblem): boolean {
  return quantity.kind === "ert" && quantity.counts === "failures";
}

/** Where a turn has positive probability, and the value that it gives to the statement's target. */
function effectOf(
  command: Command,
  { branch, value: given = Q.ZERO }: Turn,
  types: ExpectationProblem["variables"],
  near: (centre: Q.Rational) => Expression,
): { need: Condition; value?: Expression } | undefined {
  const taking = (condition: Condition): { need: Condition } => ({
    need: branch === 0 ? condition : not(condition),
  });
  switch (command.kind) {
    case "assign":
      return { need: and(), value: command.value };
    case "tick":
    case "adversary":
      return { need: and() };
    case "choice":
      return {
        need: compare(branch === 0 ? command.probability : subtract(ONE, command.probability), ">", ZERO),
      };
    case "if":
    case "assert":
    case "observe":
      return taking(command.condition);
    case "while":
      return taking(command.guard);
    case "choose": {
      const fits = Q.isInteger(given) || !isIntegerType(types.get(command.target)!);
      return { need: fits ? within(number(given), command.low, command.high) : or(), value: number(given) };
    }
    case "draw": {
      const law = lawOf(command.distribution);
      if (law.kind === "listed") {
        const outcome = law.outcomes[branch];
        return outcome && { need: compare(outcome.probability, ">", ZERO), value: outcome.value };
      }
      const value = law.kind === "continuous" ? near(given) : number(given);
      return { need: law.kind === "continuous" || Q.isInteger(given) ? law.canBe(value) : or(), value };
    }
  }
}

function within(value: Expression, low: Expression, high: Expression): Condition {
  return and(compare(low, "<=", value), compare(value, "<=", high));
}
