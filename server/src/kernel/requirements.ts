/** What each statement needs of the state in which it runs. */
import {
  all,
  and,
  compare,
  conjunctsOf,
  FALSE,
  not,
  or,
  TRUE,
  truth,
  type Condition,
} from "../algebra/condition";
import { definedWhere } from "../algebra/definedness";
import { call, isTotal, ONE, ZERO, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { childrenOf, isCondition, nodesOf } from "../algebra/traverse";
import type { Fault } from "../core/expectation-details";
import type { Distribution, Statement } from "../core/program";
import { isIntegerType, typeBounds, type Variables } from "../core/variables";
import { isInteger as isWhole } from "../program/distributions/needs";
import { lawOf } from "../program/distributions/table";
import { isIntegerValued } from "../program/form/evident";

export interface Requirement {
  /** An assertion has none, since a run that fails one has no fault. */
  readonly code?: Fault["code"];
  readonly goal: Condition;
  /** What is so where the goal holds, and what can happen where it does not. */
  readonly inWords: string;
  readonly failure: string;
}

/** In the order in which they could fail. */
export function requirementsOf(statement: Statement, variables: Variables): Requirement[] {
  switch (statement.kind) {
    case "sequence":
    case "adversary":
      return [];
    case "choose":
      return chooseRequirements(statement, variables);
    case "assign":
      return [
        isDefined(statement.value),
        {
          ...keepsType(statement.target, variables, fits(statement.value, statement.target, variables)),
          ...statement.check,
        },
      ];
    case "draw":
      return drawRequirements(statement.target, statement.distribution, variables);
    case "tick": {
      const cost = `The cost ${print(statement.cost)}`;
      const goal = compare(statement.cost, ">=", ZERO);
      return [
        isDefined(statement.cost),
        {
          code: "negative-cost",
          goal,
          inWords: `${cost} is not negative.`,
          failure: `${cost} can be negative.`,
        },
      ];
    }
    case "choice":
      return isProbability(statement.probability);
    case "if":
    case "assert":
    case "observe":
      return [isDefined(statement.condition)];
    case "while":
      return [isDefined(statement.guard)];
  }
}

export function assertionIn(statement: Statement): Requirement[] {
  if (statement.kind !== "assert") return [];
  const subject = `The assertion ${print(statement.condition)}`;
  return [
    {
      goal: statement.condition,
      inWords: `${subject} holds.`,
      failure: `${subject} fails on a run from this state.`,
    },
  ];
}

function chooseRequirements(
  { target, low, high }: Extract<Statement, { kind: "choose" }>,
  variables: Variables,
): Requirement[] {
  const type = variables.get(target)!;
  const first = isIntegerType(type) && !isIntegerValued(low, variables) ? call("ceil", [low]) : low;
  const range = `The range from ${print(low)} to ${print(high)}`;
  return [
    isDefined(low),
    isDefined(high),
    {
      code: "undefined-value",
      goal: compare(first, "<=", high),
      inWords: `${range} holds a value for ${target}.`,
      failure: `${range} can hold no value for ${target}.`,
    },
    keepsType(target, variables, and(typeBounds(low, type), typeBounds(high, type))),
  ];
}

/** A condition is defined where it or its negation holds, so `x != 0 && 1 / x < 2` always is. */
export function isDefined(node: Expression | Condition): Requirement {
  return {
    code: "undefined-value",
    goal: isCondition(node) ? decidedWhere(node) : definedWhere(node),
    inWords: `${print(node)} has a value.`,
    failure: `${print(node)} can be undefined: it divides by zero or leaves the domain of a function.`,
  };
}

function decidedWhere(condition: Condition): Condition {
  const isAlways = nodesOf(condition).every(
    (node) => node.kind !== "comparison" || (isTotal(node.left) && isTotal(node.right)),
  );
  if (isAlways) return TRUE;
  return condition.kind === "comparison"
    ? and(definedWhere(condition.left), definedWhere(condition.right))
    : or(condition, not(condition));
}

function drawRequirements(target: string, distribution: Distribution, variables: Variables): Requirement[] {
  const type = variables.get(target)!;
  const typed = (goal: Condition): Requirement => keepsType(target, variables, goal);
  const law = lawOf(distribution);
  const needs = law.needs.map(({ goal, inWords }) => isValid(withoutPlainIntegers(goal, variables), inWords));
  if (law.kind === "listed") {
    const unlessImpossible = (probability: Expression, goal: Condition): Condition =>
      or(compare(probability, "==", ZERO), goal);
    return [
      ...law.chances.flatMap(isProbability),
      ...needs,
      ...law.outcomes.flatMap(({ value, probability }) => [
        { ...isDefined(value), goal: unlessImpossible(probability, definedWhere(value)) },
        typed(unlessImpossible(probability, fits(value, target, variables))),
      ]),
    ];
  }
  const { low, high, degenerate } = law;
  const onePoint = degenerate ? and(degenerate.when, fits(degenerate.value, target, variables)) : FALSE;
  return [...distribution.parameters.map(isDefined), ...needs, typed(or(spreadFits(), onePoint))];

  function spreadFits(): Condition {
    if (type === "real") return TRUE;
    if (law.kind === "continuous") {
      const isInside = type === "prob" && low && high;
      return isInside
        ? and(compare(low, "<", high), compare(low, ">=", ZERO), compare(high, "<=", ONE))
        : FALSE;
    }
    if (type === "int") return TRUE;
    const isTopFine = high ? typeBounds(high, type) : truth(type === "nat");
    return and(low ? typeBounds(low, type) : FALSE, isTopFine);
  }
}

/** Without each `floor(e) == e` that the form of e shows. */
function withoutPlainIntegers(goal: Condition, variables: Variables): Condition {
  const isPlain = (part: Condition): boolean =>
    part.kind === "comparison" &&
    print(part) === print(isWhole(part.right)) &&
    isIntegerValued(part.right, variables);
  return all(conjunctsOf(goal).filter((part) => !isPlain(part)));
}

function isProbability(probability: Expression): Requirement[] {
  const subject = `The probability ${print(probability)}`;
  return [
    isDefined(probability),
    {
      code: "bad-probability",
      goal: and(compare(probability, ">=", ZERO), compare(probability, "<=", ONE)),
      inWords: `${subject} lies in [0, 1].`,
      failure: `${subject} can lie outside [0, 1].`,
    },
  ];
}

function isValid(goal: Condition, need: string): Requirement {
  return {
    code: "bad-probability",
    goal,
    inWords: `The draw has ${need}.`,
    failure: `The draw needs ${need}, which can fail.`,
  };
}

function keepsType(target: string, variables: Variables, goal: Condition): Requirement {
  const type = variables.get(target)!;
  return {
    code: "leaves-type",
    goal,
    inWords: `The new value of ${target} is of type ${type}.`,
    failure: `${target} can get a value that is not of type ${type}.`,
  };
}

function fits(value: Expression, target: string, variables: Variables): Condition {
  const type = variables.get(target)!;
  return all([typeBounds(value, type), isIntegerType(type) ? isInteger(value, variables) : TRUE]);
}

function isInteger(value: Expression, variables: Variables): Condition {
  return or(plainlyIntegerWhere(value, variables), isWhole(value));
}

/** Enough for a value to be an integer, and easier to prove: `2^(i - 1)` is one where `i >= 1`. */
function plainlyIntegerWhere(value: Expression, variables: Variables): Condition {
  if (isIntegerValued(value, variables)) return TRUE;
  if (value.kind !== "sum" && value.kind !== "product" && value.kind !== "power") return FALSE;
  const parts = childrenOf(value).map((part) => plainlyIntegerWhere(part as Expression, variables));
  return all(value.kind === "power" ? [...parts, compare(value.exponent, ">=", ZERO)] : parts);
}
