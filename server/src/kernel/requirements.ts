/** What each statement needs of the state in which it runs. */
import { all, and, compare, FALSE, not, or, TRUE, truth, type Condition } from "../algebra/condition";
import { definedWhere } from "../algebra/definedness";
import { call, isTotal, ONE, ZERO, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { childrenOf, isCondition, nodesOf } from "../algebra/traverse";
import type { Fault } from "../core/expectation-details";
import type { Distribution, Statement } from "../core/program";
import { isIntegerType, typeBounds, type Variables } from "../core/variables";
import { isProbability as isChance, isInteger as isWhole } from "../program/distributions/needs";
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

type Words = readonly [subject: string, whereMet: string, otherwise: string];

function required(
  code: Requirement["code"],
  goal: Condition,
  [subject, whereMet, otherwise]: Words,
): Requirement {
  return { code, goal, inWords: `${subject} ${whereMet}.`, failure: `${subject} ${otherwise}.` };
}

/** In the order in which they could fail. */
export function requirementsOf(statement: Statement, variables: Variables): Requirement[] {
  switch (statement.kind) {
    case "sequence":
    case "adversary":
      return [];
    case "choose":
      return chooseRequirements(statement, variables);
    case "assign": {
      const { target, value, check } = statement;
      return [
        isDefined(value),
        { ...keepsType(target, variables, fits(value, target, variables)), ...check },
      ];
    }
    case "draw":
      return drawRequirements(statement.target, statement.distribution, variables);
    case "tick": {
      const { cost } = statement;
      const words = [`The cost ${print(cost)}`, "is not negative", "can be negative"] as const;
      return [isDefined(cost), required("negative-cost", compare(cost, ">=", ZERO), words)];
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
  return [required(undefined, statement.condition, [subject, "holds", "fails on a run from this state"])];
}

function chooseRequirements(
  { target, low, high }: Extract<Statement, { kind: "choose" }>,
  variables: Variables,
): Requirement[] {
  const type = variables.get(target)!;
  const first = isIntegerType(type) && !isIntegerValued(low, variables) ? call("ceil", [low]) : low;
  const range = `The range from ${print(low)} to ${print(high)}`;
  const words = [range, `holds a value for ${target}`, `can hold no value for ${target}`] as const;
  return [
    isDefined(low),
    isDefined(high),
    required("undefined-value", compare(first, "<=", high), words),
    keepsType(target, variables, and(typeBounds(low, type), typeBounds(high, type))),
  ];
}

/** A condition is defined where it or its negation holds, so `x != 0 && 1 / x < 2` always is. */
export function isDefined(node: Expression | Condition): Requirement {
  const goal = isCondition(node) ? decidedWhere(node) : definedWhere(node);
  const otherwise = "can be undefined: it divides by zero or leaves the domain of a function";
  return required("undefined-value", goal, [print(node), "has a value", otherwise]);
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
  const needs = law.needs.map(({ goal, inWords }) =>
    required("bad-probability", goal, ["The draw", `has ${inWords}`, `needs ${inWords}, which can fail`]),
  );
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

function isProbability(probability: Expression): Requirement[] {
  const words = [
    `The probability ${print(probability)}`,
    "lies in [0, 1]",
    "can lie outside [0, 1]",
  ] as const;
  return [isDefined(probability), required("bad-probability", isChance(probability), words)];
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
  if (!isIntegerType(type)) return typeBounds(value, type);
  return and(typeBounds(value, type), or(plainlyIntegerWhere(value, variables), isWhole(value)));
}

/** Enough for a value to be an integer, and easier to prove: `2^(i - 1)` is one where `i >= 1`. */
function plainlyIntegerWhere(value: Expression, variables: Variables): Condition {
  if (isIntegerValued(value, variables)) return TRUE;
  if (value.kind !== "sum" && value.kind !== "product" && value.kind !== "power") return FALSE;
  const parts = childrenOf(value).map((part) => plainlyIntegerWhere(part as Expression, variables));
  return all(value.kind === "power" ? [...parts, compare(value.exponent, ">=", ZERO)] : parts);
}
