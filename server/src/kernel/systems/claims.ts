/** The claims about one step of a system. A set g >= 0 is kept by a flow under either of two rules. */
import { gapOf } from "../../algebra/comparison";
import {
  all,
  and,
  any,
  compare,
  conjunctsOf,
  FALSE,
  isTruth,
  TRUE,
  type Comparison,
  type Condition,
} from "../../algebra/condition";
import { definedWhere } from "../../algebra/definedness";
import { multiply, variable, ZERO, type Expression } from "../../algebra/expression";
import { isBounded, REALS } from "../../algebra/interval";
import { print } from "../../algebra/print";
import { mentionsAny, mentionsOnly } from "../../algebra/queries";
import { continuousWhere, lieDerivative, smoothWhere } from "../../algebra/smoothness";
import { substitute, variablesOf } from "../../algebra/traverse";
import { transitionName, type System, type Transition } from "../../core/system";
import { isIntegerType } from "../../core/variables";
import { isInteger } from "../../program/distributions/needs";
import { pinnedValues } from "../../program/states";
import { placesOf } from "../../provers/intervals/box";
import { constraintOf, contract } from "../../provers/intervals/enclosure";
import { claimed, refusal, type VerificationCondition } from "../verification-condition";

export interface FlowRule {
  /**
   * With a multiplier λ, the Lie derivative is at least λ g on the side that a run would have to cross (Grönwall's
   * inequality). Without one, it is positive where g is 0.
   */
  readonly multiplier?: Expression;
  /** Other parts of the invariant (differential cuts). */
  readonly assumes: readonly Comparison[];
}

/** A claim about states within the ranges and inputs within theirs. None, if it is plainly true. */
export function systemClaims(
  system: System,
  description: string,
  given: Condition,
  goal: Condition,
): VerificationCondition[] {
  const types = new Map([...system.variables, ...system.inputs]);
  // With the value of a mode put in, a claim is about reals alone, on which the provers are quickest.
  const pins = new Map([...pinnedValues(given)].filter(([name]) => isIntegerType(types.get(name) ?? "real")));
  const [own, conclusion] = [substitute(given, pins), substitute(goal, pins)];
  if (isTruth(own, false) || isTruth(conclusion, true)) return [];
  const names = variablesOf(own, conclusion);
  const ranges = conjunctsOf(and(system.ranges, system.inputRanges)).filter((range) =>
    mentionsAny(range, names),
  );
  const variables = new Map([...types].filter(([name]) => names.has(name)));
  return [claimed(description, { variables, assumption: and(...ranges, own), goal: conclusion })];
}

/** That each flow is continuous, and that each jump has a value of the right type. */
export function regularity(system: System): VerificationCondition[] {
  return system.transitions.flatMap((transition) => {
    const name = transitionName(system, transition);
    if (transition.kind === "flow") {
      const goal = continuity(system, transition);
      const description = `The field of ${name} is defined and continuous within its guard and the ranges.`;
      return goal ? systemClaims(system, description, transition.guard, goal) : [refusal(description)];
    }
    const goals = [...transition.equations].map(([target, value]) =>
      isIntegerType(system.variables.get(target)!) ? isInteger(value) : definedWhere(value),
    );
    return systemClaims(
      system,
      `The new values of ${name} are defined, and of the right types.`,
      transition.guard,
      all(goals),
    );
  });
}

/** That the flow keeps the comparison from any state where `given` holds. The caller answers for what the rule assumes. */
export function flowClaims(
  system: System,
  flow: Transition,
  given: Condition,
  comparison: Comparison,
  { multiplier, assumes }: FlowRule,
): VerificationCondition[] {
  const moving = new Set(flow.equations.keys());
  const [g, { relation }] = [gapOf(comparison), comparison];
  const [rate, isSmooth] = [lieDerivative(g, flow.equations), smoothWhere(g, moving)];
  const isSteady = multiplier
    ? mentionsOnly(multiplier, system.variables) && continuousWhere(multiplier, moving)
    : TRUE;
  const [text, name] = [print(comparison), transitionName(system, flow)];
  if (!rate || !isSmooth || !isSteady)
    return [refusal(`${text} or its multiplier is not smooth along ${name}.`)];
  const regular = systemClaims(
    system,
    `${text} is smooth along ${name}.`,
    and(given, flow.guard),
    and(isSmooth, isSteady),
  );
  const isEquation = relation === "==" || relation === "!=";
  if (multiplier) {
    const side = isEquation ? TRUE : compare(g, isClosed(comparison) ? "<" : ">", ZERO);
    const goal = compare(rate, isEquation ? "==" : ">=", multiply(multiplier, g));
    const description = `Along ${name}, the margin of ${text} changes at a rate of ${isEquation ? "" : "at least "}${print(multiplier)} times itself.`;
    return [...regular, ...systemClaims(system, description, and(given, ...assumes, flow.guard, side), goal)];
  }
  // The inputs of a run that leaves at some instant have a limit there, which must lie within what is claimed.
  const inputs = [...system.inputs.keys()].filter((input) => variablesOf(rate, flow.guard).has(input));
  if (isEquation || !areBounded(system, inputs))
    return [refusal(`The boundary rule does not apply to ${text}.`)];
  const guard = mentionsAny(flow.guard, new Set(inputs))
    ? closure(flow.guard, changing(system, flow))
    : flow.guard;
  const goal = and(
    guard === flow.guard ? TRUE : (continuity(system, flow) ?? FALSE),
    compare(rate, ">", ZERO),
  );
  const description = `On the boundary of ${text}, ${name} points inwards.`;
  return [
    ...regular,
    ...systemClaims(system, description, and(given, ...assumes, guard, compare(g, "==", ZERO)), goal),
  ];
}

export function isClosed({ relation }: Comparison): boolean {
  return relation === "<=" || relation === ">=" || relation === "==";
}

/** That the goal holds after each jump that starts where `given` holds, and that ends within the ranges and in `target`. */
export function jumpClaims(
  system: System,
  jump: Transition,
  given: Condition,
  target: Condition,
  goal: Condition,
): VerificationCondition[] {
  const changed = new Set(jump.equations.keys());
  const ranges = conjunctsOf(system.ranges).filter((range) => mentionsAny(range, changed));
  const lands = substitute(and(...ranges, target), jump.equations);
  const description = `After ${transitionName(system, jump)}, ${print(goal)} holds.`;
  return systemClaims(system, description, and(given, jump.guard, lands), substitute(goal, jump.equations));
}

export function hasValues(values: ReadonlyMap<string, Expression>): Condition {
  return all([...values].map(([name, value]) => compare(variable(name), "==", value)));
}

function changing({ inputs }: System, { equations }: Transition): Set<string> {
  return new Set([...equations.keys(), ...[...inputs.keys()].filter((name) => inputs.get(name) === "real")]);
}

function continuity(system: System, flow: Transition): Condition | undefined {
  const conditions = [...flow.equations.values()].map((rate) =>
    continuousWhere(rate, changing(system, flow)),
  );
  return conditions.every((condition) => condition !== undefined) ? all(conditions) : undefined;
}

/** A closed set that holds the condition's. */
function closure(condition: Condition, moving: ReadonlySet<string>): Condition {
  if (condition.kind === "truth" || !mentionsAny(condition, moving)) return condition;
  if (condition.kind !== "comparison")
    return (condition.kind === "and" ? all : any)(condition.operands.map((part) => closure(part, moving)));
  const isContinuous = isTruth(continuousWhere(gapOf(condition), moving) ?? FALSE, true);
  if (!isContinuous || condition.relation === "!=") return TRUE;
  return compare(gapOf(condition), condition.relation === "==" ? "==" : ">=", ZERO);
}

/** The values of these inputs form a compact set. */
function areBounded({ inputs, inputRanges }: System, names: readonly string[]): boolean {
  if (names.length === 0) return true;
  const places = placesOf([...inputs.keys()]);
  const box = contract(
    constraintOf(inputRanges, places),
    [...inputs].map(() => REALS),
  );
  return names.every((name) => !box || isBounded(box[places.get(name)!]!));
}
