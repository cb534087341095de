/** The functions that are linear in pieces. */
import { negate, type Expression, type FunctionName } from "./expression";
import { FUNCTIONS } from "./functions/table";
import type { Node } from "./traverse";

/** The value is the option that stands in the relation to all the others. */
export interface Choice {
  readonly options: readonly Expression[];
  readonly relation: ">=" | "<=";
}

/** For a call of `abs`, `min` or `max`. */
export function choiceOf(node: Node): Choice | undefined {
  if (node.kind !== "call") return undefined;
  if (node.name === "abs") return { options: [node.operands[0]!, negate(node.operands[0]!)], relation: ">=" };
  if (node.name !== "min" && node.name !== "max") return undefined;
  return { options: node.operands, relation: node.name === "max" ? ">=" : "<=" };
}

export function isPiecewiseLinear(name: FunctionName): boolean {
  return FUNCTIONS[name].kind === "piecewise";
}
