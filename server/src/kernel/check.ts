/** The kernel for programs: from a proof object to its verification conditions, and from those to a theorem. */
import { and, compare, FALSE, or, TRUE, type Condition, type Relation } from "../algebra/condition";
import { definedWhere, undefinedWhere } from "../algebra/definedness";
import { constantOf, variable, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { distinct, mentionsOnly } from "../algebra/queries";
import { isWorthExpanding } from "../algebra/readable";
import { nodesOf, rewrite, substitute, type Node } from "../algebra/traverse";
import type { Claim } from "../core/claim";
import type { Context } from "../core/context";
import { optimumOf, type ExpectationProblem, type MeasureGoal } from "../core/problem";
import { INFINITY } from "../core/quantity";
import { boundsOfTypes, isIntegerType, pointText, type Point } from "../core/variables";
import { isInteger } from "../program/distributions/needs";
import { pinnedValues } from "../program/states";
import { assertionsValue, runValue, type AssertionsProof, type RunProof } from "./assertions";
import { splitValue, type CaseSplit } from "./case-split";
import { enclosedValue, type EnclosureProof } from "./chains/enclosure";
import { unrolledValue, type UnrollingProof } from "./chains/unrolling";
import { chainValue, type ChainProof } from "./chains/values";
import { visitsValue, type VisitsProof } from "./chains/visits";
import { noValue, type Derived, type Direction } from "./derived";
import { invariantValue, type InvariantProof } from "./invariants";
import { divergentValue, type DivergenceProof } from "./liveness/divergence";
import { IN_WORDS, RELATIONS } from "./loop-proof";
import { recurrenceValue, type RecurrenceProof } from "./recurrence/recurrence";
import { safetyConditions, type SafetyProof } from "./safety";
import { stationaryValue, type StationaryProof } from "./stationary";
import { derive, type Theorem } from "./theorem";
import {
  claimed,
  discharge,
  refusal,
  type Failure,
  type VerificationCondition,
} from "./verification-condition";

export type ValueProof =
  | InvariantProof
  | ChainProof
  | VisitsProof
  | AssertionsProof
  | RunProof
  | EnclosureProof
  | UnrollingProof
  | RecurrenceProof
  | StationaryProof
  | CaseSplit
  | DivergenceProof;

/** Plain data that holds every guess. */
export interface ProgramProof {
  readonly safety: SafetyProof;
  readonly value: ValueProof;
  /** The value or the bound, as it is printed. Only a refutation can do without. */
  readonly result?: Expression;
  /** An allowed initial state at which the query's claim fails. */
  readonly witness?: Point;
}

export function check(
  problem: ExpectationProblem,
  proof: ProgramProof,
  context: Context,
): Promise<Theorem | Failure> {
  return concluded(proof, proof, conditions(problem, proof), context);
}

/** A proof about a program refutes its query just if it has a witness. */
export function concluded(
  proof: unknown,
  { result, witness }: Pick<ProgramProof, "result" | "witness">,
  premises: readonly VerificationCondition[],
  context: Context,
): Promise<Theorem | Failure> {
  return derive({ kind: witness ? "fails" : "holds", result, witness, proof }, premises, context);
}

/** Pure: it samples nothing, searches for nothing and asks no prover. */
export function conditions(problem: ExpectationProblem, proof: ProgramProof): VerificationCondition[] {
  const { result, witness } = proof;
  const derived = valueOf(problem, proof);
  const printed = { ...derived, value: result ?? derived.value };
  const premises = [...safetyConditions(problem, proof.safety), ...derived.conditions];
  if (problem.cut?.isLimit && derived.value === INFINITY) {
    const isAnswer = problem.goal.kind === "find" && result && print(result) === print(INFINITY) && !witness;
    return isAnswer && !mentionsOnly(INFINITY, problem.variables)
      ? premises
      : [refusal("The limit is finite.")];
  }
  return [
    ...premises,
    ...(result ? [resultCondition(problem, result, derived)] : []),
    ...(witness ? refutes(problem, printed, witness) : answers(problem, printed, result !== undefined)),
  ];
}

/** Whether a bound that stands beside an answer, as its `lower` or `upper`, holds at every allowed initial state. */
export async function isProvedBound(
  problem: ExpectationProblem,
  proof: ProgramProof & { readonly result: Expression },
  context: Context,
): Promise<boolean> {
  const derived = valueOf(problem, proof);
  const premises = [...safetyConditions(problem, proof.safety), ...derived.conditions];
  const isBound = resultCondition(problem, proof.result, derived);
  return !derived.where && (await discharge([...premises, isBound], context)).kind === "discharged";
}

function valueOf(problem: ExpectationProblem, { safety, value }: ProgramProof): Derived {
  if (problem.cut?.isLimit && value.kind !== "recurrence")
    return noValue("The proof is about a number of steps, and not about their limit.");
  const scope = { variables: problem.variables, supports: safety.supports, optimum: optimumOf(problem) };
  switch (value.kind) {
    case "invariants":
      return invariantValue(problem, scope, value);
    case "recurrence":
      return recurrenceValue(problem, scope, value);
    case "chain":
      return chainValue(problem, value);
    case "visits":
      return visitsValue(problem, value);
    case "divergence":
      return divergentValue(problem, safety.supports, value);
    case "enclosure":
      return enclosedValue(problem, value, safety.supports);
    case "stationary":
      return stationaryValue(problem, value);
    case "case-split":
      return splitValue(problem, value);
    case "assertions":
      return assertionsValue(problem, value);
    case "run":
      return runValue(problem, value);
    case "unrolling":
      return unrolledValue(problem, value, safety.supports);
  }
}

/** How a value must stand to the truth to answer the query. */
export function directionOf({ goal }: { readonly goal: MeasureGoal }): Direction {
  if (goal.kind !== "prove") return goal.kind === "find" ? "exact" : goal.fromBelow ? "lower" : "upper";
  return ({ "==": "exact", "<=": "upper", ">=": "lower" } as const)[goal.relation];
}

function answers(
  problem: ExpectationProblem,
  { value, direction, where }: Derived,
  isPrinted: boolean,
): VerificationCondition[] {
  const { goal, variables, initial } = problem;
  if (!isPrinted || where || (direction !== "exact" && direction !== directionOf(problem)))
    return [refusal("The proof gives no result of the kind that the query asks for.")];
  if (goal.kind !== "prove") return [];
  const claim = { variables, assumption: initial, goal: compare(value, goal.relation, goal.bound) };
  return [claimed("The claim follows from the result at every allowed initial state.", claim)];
}

/** How a value of each direction must stand to the claimed bound, so that the claim is false. */
const CONTRARY: Record<Direction, Partial<Record<Relation, Relation>>> = {
  exact: { "==": "!=", "<=": ">", ">=": "<" },
  lower: { "==": ">", "<=": ">" },
  upper: { "==": "<", ">=": "<" },
};

function refutes(
  problem: ExpectationProblem,
  { value, direction, isStrict, where = TRUE }: Derived,
  witness: Point,
): VerificationCondition[] {
  const { goal } = problem;
  const contrary = goal.kind === "prove" && CONTRARY[direction][goal.relation];
  if (!contrary) return [refusal("The proof refutes nothing.")];
  const isEqual = isStrict ? compare(value, "==", goal.bound) : FALSE;
  const fails = or(undefinedWhere(goal.bound), compare(value, contrary, goal.bound), isEqual);
  return [failsAt(problem, and(where, fails), witness)];
}

/** That the witness is an allowed initial state, at which a condition holds that makes the claim false. */
export function failsAt(
  { variables, initial, locals }: Pick<ExpectationProblem, "variables" | "initial" | "locals">,
  fails: Condition,
  witness: Point,
): VerificationCondition {
  const state = new Map(
    [...witness].filter(([name, value]) => variables.has(name) && mentionsOnly(value, NONE)),
  );
  if (state.size < variables.size) return refusal("The witness is no state.");
  const integers = [...variables]
    .filter(([, type]) => isIntegerType(type))
    .map(([name]) => isInteger(variable(name)));
  const goal = substitute(and(boundsOfTypes(variables), ...integers, initial, fails), state);
  const description = `The initial state ${pointText(witness, locals)} is allowed, and the claim fails there.`;
  return claimed(description, { variables: NONE, assumption: TRUE, goal });
}

const NONE = new Map<string, never>();

/** Links the printed result to the value that the calculus carries back to the program's start. */
export function resultCondition(
  { variables, initial }: Pick<ExpectationProblem, "variables" | "initial">,
  result: Expression,
  { value, direction, where = TRUE }: Omit<Derived, "conditions">,
): VerificationCondition {
  if (!mentionsOnly(result, variables))
    return refusal("The result mentions a variable that the program does not have.");
  const description = `At every allowed initial state, the result ${IN_WORDS[direction]} the value at the program's start.`;
  return claimed(
    description,
    comparison(result, RELATIONS[direction], value, { variables, assumption: and(initial, where) }),
  );
}

/**
 * Implies that a form stands so to a value, which is defined wherever the assumption holds. The form's high powers
 * count as unknown numbers, so that no prover multiplies them out.
 */
function comparison(
  form: Expression,
  relation: Relation,
  value: Expression,
  { variables, assumption }: Omit<Claim, "goal">,
): Claim {
  const goal = compare(form, relation, value);
  if (print(form) === print(value))
    return { variables, assumption: and(assumption, definedWhere(value)), goal };
  const isHighPower = (node: Node): node is Expression =>
    node.kind === "power" && !constantOf(node.base) && !!constantOf(node.exponent) && !isWorthExpanding(node);
  const powers = distinct(nodesOf(form).filter(isHighPower));
  if (powers.length === 0) return { variables, assumption, goal };
  const names = new Map(powers.map((own, index) => [print(own), `power ${index + 1}`]));
  const nameOf = (node: Expression): Expression =>
    names.has(print(node)) ? variable(names.get(print(node))!) : node;
  const named = (expression: Expression): Expression => rewrite(expression, { expression: nameOf });
  const known = named(substitute(value, pinnedValues(assumption)));
  return {
    variables: new Map([...variables, ...[...names.values()].map((name) => [name, "real"] as const)]),
    assumption: and(assumption, definedWhere(known)),
    goal: and(compare(named(form), relation, known), ...powers.map(definedWhere)),
  };
}
