/** What the form of a statement shows of the chances that it takes and the values that it gives. */
import type { Condition } from "../algebra/condition";
import { constantOf, type Expression } from "../algebra/expression";
import * as Q from "../algebra/rational";
import { operandsOf, type Draw, type Statement, type Update } from "../core/program";
import type { Noise } from "./distributions/family";
import { lawOf } from "./distributions/table";

export function isContinuousDraw(statement: Statement): statement is Draw {
  return statement.kind === "draw" && lawOf(statement.distribution).kind === "continuous";
}

/** Whether a statement itself has finitely many outcomes from each state. */
export function hasFewOutcomes(statement: Statement): boolean {
  if (statement.kind === "choose") return false;
  return statement.kind !== "draw" || (!isContinuousDraw(statement) && !noiseOf(statement));
}

/** The operands of a statement that weigh its outcomes, as against those that give a value. */
export function chancesOf(statement: Statement): readonly Expression[] {
  if (statement.kind === "choice") return [statement.probability];
  return statement.kind === "draw" ? lawOf(statement.distribution).chances : [];
}

/** The operands of a statement that are no chances. */
export function valueOperandsOf(statement: Statement): (Expression | Condition)[] {
  const chances: readonly (Expression | Condition)[] = chancesOf(statement);
  return operandsOf(statement).filter((operand) => !chances.includes(operand));
}

/**
 * Expressions of which the new value never passes the furthest, upwards for 1 and downwards for -1; nothing if
 * it has no limit there.
 */
export function extremesOf(update: Update, side: 1 | -1): Expression[] | undefined {
  if (update.kind === "assign") return [update.value];
  if (update.kind === "choose") return [side > 0 ? update.high : update.low];
  const law = lawOf(update.distribution);
  if (law.kind !== "listed") {
    const end = side > 0 ? law.high : law.low;
    return end && [end];
  }
  const values = law.outcomes.map(({ value }) => value);
  if (!values.every((value) => constantOf(value))) return values;
  return [values.reduce((a, b) => (Q.compare(constantOf(b)!, constantOf(a)!) === side ? b : a))];
}

/** How large a draw without limits is. Every other update has extremes on both sides. */
export function noiseOf(update: Update): Noise | undefined {
  if (update.kind !== "draw") return undefined;
  const law = lawOf(update.distribution);
  return law.kind === "listed" ? undefined : law.noise;
}
