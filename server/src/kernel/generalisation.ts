/**
 * A loop with names in the place of numbers that it compares with. Its invariant can hold `r^limit`, where that
 * of the loop itself would need a polynomial of degree 100, or a number of a million digits.
 */
import { and, compare, type Condition } from "../algebra/condition";
import { constantOf, variable, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import * as Q from "../algebra/rational";
import { rewrite, type Node } from "../algebra/traverse";
import { loopsOf, withParts, type Statement } from "../core/program";
import type { VariableType } from "../core/variables";
import type { LoopQuestion } from "./loop-view";

export interface Generalisation {
  /** New names, each with the number that it stands for. */
  readonly constants: ReadonlyMap<string, Expression>;
  /** About the names. It must be true of the numbers. */
  readonly assumption: Condition;
}

/** Nothing if a name is taken, or the body has a loop. */
export function generalised(
  { setting, loop, support: own, post, cost }: LoopQuestion,
  { constants, assumption }: Generalisation,
): LoopQuestion | undefined {
  const variables = new Map(setting.variables);
  for (const [name, constant] of constants) {
    const value = constantOf(constant);
    if (!value || variables.has(name)) return undefined;
    variables.set(name, typeOf(value));
  }
  if (loopsOf(loop.body).length > 0) return undefined;
  const names = new Map([...constants].map(([name, value]) => [print(value), variable(name)]));
  const side = (operand: Expression): Expression => names.get(print(operand)) ?? operand;
  const general = <T extends Node>(node: T): T =>
    rewrite(node, {
      condition: (test) =>
        test.kind === "comparison" ? compare(side(test.left), test.relation, side(test.right)) : test,
    }) as Node as T;
  const support = and(general(own), assumption);
  return {
    setting: { optimum: setting.optimum, variables, supports: new Map([[loop.site, support]]) },
    loop: { ...loop, guard: general(loop.guard), body: withConditions(loop.body, general) },
    support,
    post: general(post),
    cost,
  };
}

function typeOf(value: Q.Rational): VariableType {
  if (!Q.isInteger(value)) return "real";
  return Q.sign(value) < 0 ? "int" : "nat";
}

function withConditions(statement: Statement, change: (condition: Condition) => Condition): Statement {
  const own = statement.kind === "if" ? { ...statement, condition: change(statement.condition) } : statement;
  return withParts(own, (part) => withConditions(part, change));
}
