/**
 * A loop with a name in the place of the largest number that its guard compares with. Its invariant can
 * hold `r^limit`, where that of the loop itself would need a polynomial of degree 100, or a number of a
 * million digits. Every step of a proof for all limits is also one for the given limit.
 */
import { and, compare, type Condition } from "../../../algebra/condition";
import { constantOf, number, variable, type Expression } from "../../../algebra/expression";
import { comparisonsIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { rewrite, substitute, type Node } from "../../../algebra/traverse";
import { loopsOf, type Statement } from "../../../core/program";
import { argument, joinProofs } from "../proof";
import type { LoopTask } from "../task";
import type { LoopValue } from "./loop-value";

export interface Generalisation {
  readonly task: LoopTask;
  /** From a proved value of the general loop to one of the given loop. */
  readonly specialise: (value: LoopValue) => LoopValue;
}

export function withSymbolicLimit(task: LoopTask): Generalisation | undefined {
  const { loop } = task;
  const limits = comparisonsIn(loop.guard).flatMap(
    ({ left, right }) => constantOf(left) ?? constantOf(right) ?? [],
  );
  const limit = limits.filter(Q.isInteger).reduce(Q.max, Q.ZERO);
  if (Q.toNumber(limit) < SMALLEST_LIMIT || loopsOf(loop.body).length > 0) return undefined;
  let name = "limit";
  while (task.variables.has(name)) name += "_";
  const side = (operand: Expression): Expression =>
    Q.equals(constantOf(operand) ?? Q.ZERO, limit) ? variable(name) : operand;
  const general = <T extends Node>(node: T): T =>
    rewrite(node, {
      condition: (own) =>
        own.kind === "comparison" ? compare(side(own.left), own.relation, side(own.right)) : own,
    }) as Node as T;
  const variables = new Map([...task.variables, [name, "nat" as const]]);
  const support = and(general(task.support), compare(variable(name), ">=", number(SMALLEST_LIMIT)));
  const setting = { variables, supports: new Map([[loop.site, support]]), solveLoop: async () => undefined };
  const values = new Map([[name, number(limit)]]);
  const step = argument(`The steps above hold for every ${name}, and so for ${Q.toString(limit)}.`);
  return {
    task: {
      ...task,
      setting,
      variables,
      support,
      loop: { ...loop, guard: general(loop.guard), body: withConditions(loop.body, general) },
      post: general(task.post),
    },
    specialise: ({ invariant, ruleWitness, proof, ...details }) => ({
      ...details,
      invariant: invariant && substitute(invariant, values),
      ruleWitness: ruleWitness?.map((part) => ({
        ...part,
        value: part.value && substitute(part.value, values),
      })),
      proof: joinProofs(proof, step),
    }),
  };
}

const SMALLEST_LIMIT = 8;

function withConditions(statement: Statement, change: (condition: Condition) => Condition): Statement {
  const inner = (part: Statement): Statement => withConditions(part, change);
  switch (statement.kind) {
    case "sequence":
      return { ...statement, statements: statement.statements.map(inner) };
    case "choice":
      return { ...statement, left: inner(statement.left), right: inner(statement.right) };
    case "if":
      return {
        ...statement,
        condition: change(statement.condition),
        consequent: inner(statement.consequent),
        alternative: inner(statement.alternative),
      };
    default:
      return statement;
  }
}
