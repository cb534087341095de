/** What each statement needs of the state in which it runs. */
import { all, and, any, compare, not, or, TRUE, type Condition } from "../../../algebra/condition";
import { definedWhere } from "../../../algebra/definedness";
import { call, isTotal, ONE, sum, ZERO, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { isCondition, nodesOf } from "../../../algebra/traverse";
import type { Fault } from "../../../core/expectation-details";
import type { Distribution, Statement } from "../../../core/program";
import { isIntegerType, typeBounds, type Variables, type VariableType } from "../../../core/variables";
import { outcomesOf } from "../../../kernel/calculus/draws";
import { isIntegerValued } from "../../../kernel/calculus/evident";

export interface Requirement {
  readonly code: Fault["code"];
  readonly goal: Condition;
  /** What is so where the goal holds, and what can happen where it does not. */
  readonly inWords: string;
  readonly failure: string;
}

/** In the order in which they could fail. */
export function requirementsOf(statement: Statement, variables: Variables): Requirement[] {
  switch (statement.kind) {
    case "sequence":
      return [];
    case "assign":
      return [
        isDefined(statement.value),
        keepsType(statement.target, variables, fits(statement.value, statement.target, variables)),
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
      return [isDefined(statement.condition)];
    case "while":
      return [isDefined(statement.guard)];
  }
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
  switch (distribution.kind) {
    case "bernoulli":
    case "weighted": {
      const outcomes = outcomesOf(distribution)!;
      const unlessImpossible = (probability: Expression, goal: Condition): Condition =>
        or(compare(probability, "==", ZERO), goal);
      const chances =
        distribution.kind === "bernoulli"
          ? isProbability(distribution.probability)
          : [
              ...outcomes.flatMap(({ probability }) => isProbability(probability)),
              isValid(
                compare(sum(outcomes.map(({ probability }) => probability)), "==", ONE),
                "probabilities that add up to 1",
              ),
            ];
      return [
        ...chances,
        ...outcomes.flatMap(({ value, probability }) => [
          { ...isDefined(value), goal: unlessImpossible(probability, definedWhere(value)) },
          typed(unlessImpossible(probability, fits(value, target, variables))),
        ]),
      ];
    }
    case "uniform_int": {
      const { low, high } = distribution;
      const goal = and(isInteger(low, variables), isInteger(high, variables), compare(low, "<=", high));
      return [
        isDefined(low),
        isDefined(high),
        isValid(goal, `integer ends with ${print(low)} <= ${print(high)}`),
        typed(and(typeBounds(low, type), typeBounds(high, type))),
      ];
    }
    case "uniform": {
      const { low, high } = distribution;
      const onePoint = and(compare(low, "==", high), fits(low, target, variables));
      const inside = and(compare(low, "<", high), compare(low, ">=", ZERO), compare(high, "<=", ONE));
      return [
        isDefined(low),
        isDefined(high),
        isValid(compare(low, "<=", high), `${print(low)} <= ${print(high)}`),
        typed(onlyFor("real", type, type === "prob" ? or(inside, onePoint) : onePoint)),
      ];
    }
    case "normal": {
      const { mean, deviation } = distribution;
      return [
        isDefined(mean),
        isDefined(deviation),
        isValid(
          compare(deviation, ">=", ZERO),
          `a standard deviation ${print(deviation)} that is not negative`,
        ),
        typed(onlyFor("real", type, and(compare(deviation, "==", ZERO), fits(mean, target, variables)))),
      ];
    }
    case "exponential":
      return [
        isDefined(distribution.rate),
        isValid(compare(distribution.rate, ">", ZERO), `a rate ${print(distribution.rate)} that is positive`),
        typed(onlyFor("real", type, any([]))),
      ];
  }
}

function onlyFor(wanted: VariableType, type: VariableType, otherwise: Condition): Condition {
  return type === wanted ? TRUE : otherwise;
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
  return isIntegerValued(value, variables) ? TRUE : compare(call("floor", [value]), "==", value);
}
