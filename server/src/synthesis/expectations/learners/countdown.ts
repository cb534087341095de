/** A counter and its limit matter only by their difference, which is one variable less for every template. */
import { mapped } from "../../../algebra/collections";
import { all, compare, conjunctsOf } from "../../../algebra/condition";
import { rationalValue, type Valuation } from "../../../algebra/evaluate";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify, simplifyCondition } from "../../../algebra/guarded-sum";
import { print } from "../../../algebra/print";
import { mentions, mentionsAny } from "../../../algebra/queries";
import { isCondition, rewrite, substitute, variablesOf, type Node } from "../../../algebra/traverse";
import {
  changedBy,
  loopsOf,
  withOperands,
  withParts,
  type Loop,
  type Statement,
} from "../../../core/program";
import { isIntegerType } from "../../../core/variables";
import { updatesOf } from "../../../program/form/changes";
import { isIntegerValued } from "../../../program/form/evident";
import { withVariable } from "../../../program/instrument";
import { relevantVariables } from "../slice";
import type { LoopTask } from "../task";
import type { Learner } from "./cegis";

/** Gives `learnerFor` the loop that counts down, where the loop is like `while (i <= n)` and that spares a variable. */
export function countingDown(task: LoopTask, learnerFor: (task: LoopTask) => Learner): Learner {
  const found = countdownOf(task);
  if (!found) return learnerFor(task);
  const { name, left } = found;
  const learner = learnerFor(found.task);
  const back = (value: Expression): Expression => substitute(value, new Map([[name, left]]));
  const forth = (state: Valuation): Valuation => new Map([...state, [name, rationalValue(left, state)!]]);
  return async (counterexamples) =>
    mapped(await learner(counterexamples.map(forth)), ({ candidate, features }) => ({
      candidate: rewrite(back(candidate), { condition: simplifyCondition }),
      features: features?.map(back),
    }));
}

function countdownOf(task: LoopTask): { task: LoopTask; name: string; left: Expression } | undefined {
  const { loop, support, post, setting } = task;
  const { guard } = loop;
  if (guard.kind !== "comparison" || guard.relation !== "<=" || guard.left.kind !== "variable")
    return undefined;
  const [counter, last] = [guard.left.name, guard.right];
  const isPlain =
    isIntegerType(task.variables.get(counter)!) &&
    isIntegerValued(last, task.variables) &&
    E.isTotal(last) &&
    !mentionsAny(last, changedBy(loop)) &&
    loopsOf(loop.body).length === 0 &&
    updatesOf(loop).every((update) => update.target !== counter || update.kind === "assign");
  if (!isPlain) return undefined;
  const [variables, name] = withVariable(task.variables, "passes left", "nat");
  const leftAt = (value: Expression): Expression => E.add(E.subtract(last, value), E.ONE);
  const values = new Map([[counter, leftAt(E.variable(name))]]);
  const changed = <T extends Node>(node: T): T => {
    if (!mentions(node, counter)) return node;
    const own: Node = substitute(node, values);
    return (isCondition(own) ? simplifyCondition(own) : simplify(own)) as T;
  };
  const counting = (statement: Statement): Statement =>
    statement.kind === "assign" && statement.target === counter
      ? { ...statement, target: name, value: simplify(leftAt(changed(statement.value))) }
      : withParts(withOperands(statement, changed), counting);
  const known = all(conjunctsOf(support).filter((fact) => !mentions(fact, counter)));
  const own: LoopTask = {
    ...task,
    setting: { ...setting, variables },
    variables,
    loop: {
      ...loop,
      guard: compare(E.variable(name), ">", E.ZERO),
      body: counting(loop.body),
    } satisfies Loop,
    support: known,
    post: changed(post),
  };
  const relevant = relevantVariables(own);
  if (![...variablesOf(last)].some((variable) => !relevant.has(variable))) return undefined;
  const neverPasses = print(simplifyCondition(compare(guard.left, "<=", E.add(last, E.ONE))));
  const isExact = conjunctsOf(support).some((fact) => print(fact) === neverPasses);
  return {
    task: own,
    name,
    left: isExact ? leftAt(guard.left) : E.call("max", [leftAt(guard.left), E.ZERO]),
  };
}
