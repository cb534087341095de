/**
 * Claim: a mean is at most c after any number of steps of a chain that is monotone and starts in its least state.
 * Its means m(k) then never fall. If a potential h >= 0 has a drift of at most c - post, then
 * m(0) + ... + m(n - 1) <= n * c + h(start) for every n, and so no m(k) can pass c.
 */
import { all, and, compare, TRUE, type Condition } from "../algebra/condition";
import { complement } from "../algebra/definedness";
import { add, subtract, variable, ZERO, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { mentionsAny, mentionsOnly } from "../algebra/queries";
import { substitute, variablesOf } from "../algebra/traverse";
import type { ExpectationProblem } from "../core/problem";
import {
  changedBy,
  contains,
  loopsOf,
  operandsOf,
  sequence,
  withOperands,
  withParts,
  type Loop,
  type Statement,
} from "../core/program";
import { sliceOf } from "../program/slice";
import { preExpectation } from "./calculus/pre-expectation";
import { noValue, type Derived } from "./derived";
import { noClosedForm } from "./magnitudes";
import { holdsAtEnd, safetyConditions, type SafetyProof } from "./safety";
import { cited, claimed, refusal, type VerificationCondition } from "./verification-condition";

export interface StationaryProof {
  readonly kind: "stationary";
  /** Of the chain, when it runs for ever. */
  readonly safety: SafetyProof;
  /** The first value of each variable of the chain's state. */
  readonly start: ReadonlyMap<string, Expression>;
  readonly potential: Expression;
  readonly bound: Expression;
}

/** The part of a program's last loop that feeds the post, with no guard. */
export interface EndlessChain {
  readonly problem: ExpectationProblem;
  readonly prefix: Statement;
  readonly loop: Loop;
  readonly post: Expression;
  /** The variables that it changes and reads again. */
  readonly state: readonly string[];
}

/** Nothing unless the program ends with its only loop, whose iterations a clock counts that has nothing to do with the post. */
export function endlessChainOf(problem: ExpectationProblem): EndlessChain | undefined {
  const { program, quantity } = problem;
  const { statements } = sequence(program);
  const last = statements.at(-1);
  const prefix = sequence(...statements.slice(0, -1));
  if (quantity.kind !== "wpe" || last?.kind !== "while" || loopsOf(program).length > 1) return undefined;
  if (contains(program, "adversary", "choose", "assert", "observe")) return undefined;
  const clock = sliceOf(last, new Set(), "none").statement;
  const { statement, needed } = sliceOf({ ...last, guard: TRUE }, variablesOf(quantity.post), "none");
  const loop = statement as Loop;
  const changed = changedBy(last);
  if (contains(clock, "choice", "draw") || [...changedBy(clock)].some((name) => needed.has(name)))
    return undefined;
  const state = [...needed].filter((name) => changed.has(name));
  return {
    problem: { ...problem, program: sequence(prefix, loop) },
    prefix,
    loop,
    post: quantity.post,
    state,
  };
}

export function stationaryValue(problem: ExpectationProblem, proof: StationaryProof): Derived {
  const chain = endlessChainOf(problem);
  if (!chain) return noValue("The program is no chain with a clock.");
  return { value: proof.bound, direction: "upper", conditions: stationaryConditions(chain, proof) };
}

function stationaryConditions(chain: EndlessChain, proof: StationaryProof): VerificationCondition[] {
  const { problem, prefix, loop, post, state } = chain;
  const { safety, start, potential, bound } = proof;
  const { variables, program, initial } = problem;
  const isConstant = (value: Expression | undefined): boolean =>
    value !== undefined && mentionsOnly(value, variables) && !mentionsAny(value, changedBy(program));

  const next = preExpectation(loop.body, potential, { variables, cost: "none" });
  if (![bound, ...state.map((name) => start.get(name))].every(isConstant))
    return [refusal("The start and the bound must be constants.")];
  if (!next) return [noClosedForm("the mean of the potential")];
  const assumption = safety.supports.get(loop.site) ?? TRUE;
  const everywhere = (description: string, goal: Condition): VerificationCondition =>
    claimed(description, { variables, assumption, goal });
  const toStart = (relation: "==" | ">="): Condition =>
    all(state.map((name) => compare(variable(name), relation, start.get(name)!)));
  const { supports } = safety;
  const [atFirst, atStart] = [initial, and(assumption, toStart("=="))].map((own) => ({
    variables,
    supports,
    assumption: own,
  }));
  const drift = compare(next, "<=", add(potential, subtract(bound, post)));
  const conclusion = `The mean of ${print(post)} never falls from one step to the next, and its time average is at most ${print(bound)}.`;
  return [
    ...safetyConditions(problem, safety),
    ...holdsAtEnd("The chain has one first state.", prefix, atFirst!, toStart("==")),
    ...holdsAtEnd("The first step lowers no variable.", loop.body, atStart!, toStart(">=")),
    ...isMonotone(chain, assumption),
    everywhere("The post is not negative.", compare(post, ">=", ZERO)),
    everywhere("The potential is not negative.", compare(potential, ">=", ZERO)),
    everywhere("The potential's drift is at most the bound less the post.", drift),
    cited("stationary-bound", conclusion),
  ];
}

/** Two copies that start in order stay so, if they share their draws wherever they can. */
export function isMonotone(
  { problem, loop, post, state }: EndlessChain,
  support: Condition,
): VerificationCondition[] {
  const changed = changedBy(loop);
  const twinOf = (name: string): string => `${name}'copy`;
  const twins = new Map([...changed].map((name) => [name, variable(twinOf(name))]));
  const copy = (statement: Statement): Statement => {
    const own = withParts(
      withOperands(statement, (operand) => substitute(operand, twins)),
      copy,
    );
    return "target" in own ? { ...own, target: twinOf(own.target) } : own;
  };
  const coupled = (statement: Statement): Statement => {
    const apart = sequence(statement, copy(statement));
    if (statement.kind === "if") {
      const whereBoth = (test: Condition, shared: Statement, alternative: Statement): Statement => ({
        ...statement,
        condition: and(test, substitute(test, twins)),
        consequent: coupled(shared),
        alternative,
      });
      const { condition, consequent, alternative } = statement;
      return whereBoth(condition, consequent, whereBoth(complement(condition), alternative, apart));
    }
    if (statement.kind === "assign" || operandsOf(statement).some((operand) => mentionsAny(operand, changed)))
      return apart;
    if (statement.kind !== "draw") return withParts(statement, coupled);
    const { site, target } = statement;
    return sequence(statement, { kind: "assign", site, target: twinOf(target), value: variable(target) });
  };
  const variables = new Map([
    ...problem.variables,
    ...[...changed].map((name) => [twinOf(name), problem.variables.get(name)!] as const),
  ]);
  const inOrder = all(state.map((name) => compare(variable(name), "<=", twins.get(name)!)));
  const assumption = and(support, substitute(support, twins), inOrder);
  const given = { variables, supports: new Map(), assumption };
  const isInOrder = compare(post, "<=", substitute(post, twins));
  return [
    claimed("The post is monotone.", { variables, assumption, goal: isInOrder }),
    ...holdsAtEnd("A step keeps two copies of the chain in order.", coupled(loop.body), given, inOrder),
  ];
}
