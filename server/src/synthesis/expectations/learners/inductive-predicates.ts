/** Predicates that a loop keeps, on which its value is split: regimes of its parameters, and traps that it never leaves. */
import { and, compare, FALSE, not, TRUE, type Condition, type Relation } from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import { bracket, ONE, subtract, ZERO, type Expression } from "../../../algebra/expression";
import { simplifyCondition } from "../../../algebra/guarded-sum";
import { print } from "../../../algebra/print";
import { distinct } from "../../../algebra/queries";
import type { Context } from "../../../core/context";
import { loopsOf, statementsOf } from "../../../core/program";
import { isStrictProbability } from "../../../program/form/evident";
import { chancesOf } from "../../../program/updates";
import { provesQuickly } from "../../../provers/prove";
import { afterIteration } from "../calculus";
import { isInequality, isParametric, parametricDriftsOf } from "../distances";
import { postAtExit, type LoopTask } from "../task";
import { comparisonsOf } from "./features";

/**
 * Ways to cut the support into two or three parts. The conditions mention only variables that the loop
 * never changes, so a run stays in the part in which it starts.
 */
export async function regimesOf(task: LoopTask, context: Context): Promise<Condition[][]> {
  const { variables, support, loop } = task;
  if (loopsOf(loop.body).length > 0) return [];
  const chances = statementsOf(loop)
    .flatMap(chancesOf)
    .filter((chance) => isParametric(chance, loop) && !isStrictProbability(chance, variables));
  const cuts = [
    ...(await parametricDriftsOf(task)).map((drift) => signsOf(drift, ["<", "==", ">"])),
    ...distinct(chances.flatMap((chance) => [chance, subtract(ONE, chance)])).map((chance) =>
      signsOf(chance, ["!=", "=="]),
    ),
  ];
  const partitions: Condition[][] = [];
  for (const cut of cuts.slice(0, MOST_CUTS)) {
    const regimes: Condition[] = [];
    for (const regime of cut) {
      const emptiness = { variables, assumption: and(support, regime), goal: FALSE };
      if (!(await provesQuickly(emptiness, context))) regimes.push(regime);
    }
    const isNew = !partitions.some((known) =>
      known.every((regime) => regimes.map(print).includes(print(regime))),
    );
    if (regimes.length > 1 && isNew) partitions.push(regimes);
  }
  return partitions;
}

const MOST_CUTS = 4;

function signsOf(polynomial: Expression, relations: readonly Relation[]): Condition[] {
  return relations.map((relation) => simplifyCondition(compare(polynomial, relation, ZERO)));
}

/** The predicates that may be inductive: `true`, and each side of the loop's first comparisons. */
export function sidesOf(task: LoopTask): Condition[] {
  const sides = comparisonsOf(task)
    .slice(0, MOST_COMPARISONS)
    .flatMap((own) => [
      ...(isInequality(own) ? [] : ORDERS.map((order) => compare(own.left, order, own.right))),
      own,
      not(own),
    ]);
  return distinct([TRUE, ...sides]);
}

/** The first of the predicates that holds in some state with the guard, and that is inductive together with it. */
export async function trapAmong(
  sides: readonly Condition[],
  task: LoopTask,
  context: Context,
): Promise<Condition | undefined> {
  const { variables, support, loop } = task;
  for (const side of sides) {
    const trap = and(loop.guard, side);
    const stays = await afterIteration({ ...task, cost: "none" }, bracket(trap));
    const shows = (goal: Condition): Promise<boolean> =>
      provesQuickly({ variables, assumption: and(support, trap), goal }, context);
    if (stays && (await shows(compare(stays.value, "==", ONE))) && !(await shows(not(side)))) return side;
  }
  return undefined;
}

/** The task with a loop that stops in a trap. Its value is 0 there, though any constant is a fixed point. */
export async function stoppedAtTrap(task: LoopTask, context: Context): Promise<LoopTask | undefined> {
  const side = task.cost === "none" ? await trapAmong(sidesOf(task), task, context) : undefined;
  const loop = side && { ...task.loop, guard: and(task.loop.guard, complement(side)) };
  return loop && { ...task, loop, post: postAtExit(task) };
}

const ORDERS = ["<=", ">=", "<", ">"] as const;
const MOST_COMPARISONS = 6;
