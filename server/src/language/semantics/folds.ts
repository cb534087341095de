/** `sum`, `prod`, `all` and `any`. Between constant ends they are written out. */
import { all, any } from "../../algebra/condition";
import { constantOf, number, variable, type Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { series } from "../../algebra/series";
import { substitute, type Node } from "../../algebra/traverse";
import { enforceLimit } from "../../core/limits";
import { alternatives, fail } from "../syntax/diagnostic";
import type { Fold } from "../syntax/tree";
import { boundedProduct, boundedSum } from "./bounded-arithmetic";
import { FOLDS } from "./builtins";
import { withQuantity, type Environment } from "./environment";
import { inOrder, lowerCondition, lowerExpression, lowerExpressions } from "./terms";
import { asCondition, asNumber } from "./values";

export function lowerFold(fold: Fold, environment: Environment): Node {
  const { callee, range } = fold;
  if (!FOLDS.has(callee.text))
    fail(callee, "arguments", `Only ${alternatives(FOLDS.keys())} takes an index.`);
  const terms = [range.low, range.high];
  const ends = lowerExpressions(terms, environment) as [Expression, Expression];
  const isArithmetic = callee.text === "sum" || callee.text === "prod";
  const mayVary = isArithmetic && environment.language !== "pint" && !environment.emitter;
  const [low, high] = ends.map((end, side) => {
    const value = constantOf(end);
    if (value ? Q.isInteger(value) : mayVary) return value?.numerator;
    const advice = environment.emitter ? " In a statement, write a `for` loop." : "";
    return fail(
      terms[side]!,
      "not-constant",
      `The ${side === 0 ? "first" : "last"} index must be a constant integer.${advice}`,
    );
  });
  return low === undefined || high === undefined
    ? lowerSeries(fold, ends, environment)
    : writeOut(fold, low, high, environment);
}

function writeOut({ callee, index, body }: Fold, low: bigint, high: bigint, environment: Environment): Node {
  const definition = environment.names.meanings.get(index)!;
  enforceLimit("expressionSize", Number(high - low));
  const sizeBefore = environment.extent.size;
  const lower = callee.text === "all" || callee.text === "any" ? lowerCondition : lowerExpression;
  const round = (offset: number) => (): Node => {
    environment.bindings.set(definition, { kind: "value", value: number(low + BigInt(offset)) });
    // The first round shows how large the whole will be.
    if (offset === 1)
      enforceLimit("expressionSize", (environment.extent.size - sizeBefore) * Number(high - low));
    return lower(body, environment);
  };
  const values = inOrder(
    Array.from({ length: Number(high - low + 1n) }, (_, offset) => round(offset)),
    environment,
  );
  if (callee.text === "sum") return boundedSum(values.map(asNumber), environment);
  if (callee.text === "prod") return boundedProduct(values.map(asNumber), environment);
  return (callee.text === "all" ? all : any)(values.map((value) => asCondition(value, body, environment)));
}

/** The index gets its name last, since a `let` may bring a variable of that name into the body. */
function lowerSeries(
  { callee, index, body }: Fold,
  [low, high]: [Expression, Expression],
  environment: Environment,
): Expression {
  const placeholder = `#${environment.work}`;
  environment.bindings.set(environment.names.meanings.get(index)!, {
    kind: "value",
    value: variable(placeholder),
  });
  const term = withQuantity(environment, undefined, () => lowerExpression(body, environment));
  const taken = new Set(print(term).match(/[\p{L}\p{M}\p{N}_]+/gu));
  let name = index.text;
  for (let count = 2; taken.has(name); count++) name = `${index.text}_${count}`;
  return series(
    callee.text === "sum" ? "sum" : "prod",
    name,
    low,
    high,
    substitute(term, new Map([[placeholder, variable(name)]])),
  );
}
