/** The value of a loop from the recurrences of its coefficients, which may vary with a counter. */
import { entryOf } from "../../../algebra/collections";
import { compileExpression } from "../../../algebra/compile";
import { all, TRUE, type Condition } from "../../../algebra/condition";
import { expressionOf } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as G from "../../../algebra/guarded-sum";
import { choiceOf } from "../../../algebra/piecewise";
import { mergedPowers } from "../../../algebra/power-forms";
import { print } from "../../../algebra/print";
import { comparisonsIn, mentionsAny, namesIn } from "../../../algebra/queries";
import { nodesOf, rewrite, substitute, type Node } from "../../../algebra/traverse";
import { atomsForWork, NoClosedForm, tryClosedForm } from "../../../algebra/work";
import { OutOfWork } from "../../../core/budget";
import type { Context } from "../../../core/context";
import { changedBy, contains, statementsOf, type Loop } from "../../../core/program";
import { lawOf } from "../../../program/distributions/table";
import { toVector } from "../../../program/states";
import { chancesOf } from "../../../program/updates";
import { afterIteration } from "../calculus";
import { certify } from "../rules/certify";
import { checkInduction } from "../rules/induction";
import { slicedLoop } from "../slice";
import { cachePerSetting, postAtExit, type LoopTask } from "../task";
import { tidy } from "../tidy/tidy";
import type { LoopValue } from "../values/loop-value";
import { closureOf } from "./closure";
import { countedLoop, counterOf, type CountedLoop } from "./counted-loop";
import { Field, INDEX } from "./field";
import { cancelledPieces } from "./first-order";
import { withoutSeams } from "./indicators";
import { solutionsOf } from "./solve-system";

/** Whether a chance in the loop depends on its state. Templates with constant coefficients seldom fit then. */
export function hasVaryingChances({ loop }: Pick<LoopTask, "loop">): boolean {
  const changed = changedBy(loop);
  const parts = statementsOf(loop.body);
  const drawn = new Set(
    parts.flatMap((part) =>
      part.kind === "draw" && lawOf(part.distribution).kind !== "listed" ? [part.target] : [],
    ),
  );
  const state = new Set([...changed].filter((name) => !drawn.has(name)));
  const operands = parts.flatMap((part): readonly Node[] => {
    if ("condition" in part) return comparisonsIn(part.condition).filter((test) => mentionsAny(test, drawn));
    if (part.kind === "assign")
      return choiceOf(part.value) && mentionsAny(part.value, drawn) ? [part.value] : [];
    return part.kind === "draw" ? part.distribution.parameters : chancesOf(part);
  });
  return operands.some((operand) => mentionsAny(operand, state));
}

/** Nothing unless it is proved. */
export function valueBySums(task: LoopTask, context: Context): Promise<LoopValue | undefined> {
  const known = entryOf(
    valuesIn(task.setting),
    `${task.cost} ${print(task.post)} ${print(task.support)}`,
    () => new WeakMap(),
  );
  return entryOf(known, task.loop, () => solved(task, context));
}

const valuesIn = cachePerSetting<WeakMap<Loop, Promise<LoopValue | undefined>>>();

async function solved(task: LoopTask, context: Context): Promise<LoopValue | undefined> {
  const { post, fixed } = tryClosedForm(() => withoutFixedTerms(task)) ?? { post: task.post, fixed: E.ZERO };
  const isChance =
    task.cost === "failures" ||
    task.cost === "rejections" ||
    (task.cost === "none" && post.kind === "bracket");
  // That something happens in some iteration is a sum, and that it happens in none is a product.
  const opposite = { ...task, post: E.subtract(E.ONE, task.post), cost: "none" } as const;
  return (
    (await solvedThrough({ ...task, post }, (value) => E.add(value, fixed), task, context)) ??
    (isChance && hasVaryingChances(task)
      ? solvedThrough(opposite, (value) => E.subtract(E.ONE, value), task, context)
      : undefined)
  );
}

/** From the recurrences of a related task, whose value gives that of the task where the guard holds. */
async function solvedThrough(
  related: LoopTask,
  converted: (value: Expression) => Expression,
  task: LoopTask,
  context: Context,
): Promise<LoopValue | undefined> {
  const loop = countedLoop({ ...related, loop: slicedLoop(related) }, context);
  if (!loop || loop.statesWhere(TRUE).length === 0) return undefined;
  context.progress("solving recurrences");
  const field = new Field();
  const system =
    (await attempt(() => closureOf(loop, field, false))) ??
    (await attempt(() => closureOf(loop, field, true)));
  for (const solve of system ? solutionsOf(system, { loop, field, where: TRUE }) : []) {
    const inside = await attempt(() =>
      withoutCounting(
        cancelledPieces(substitute(withoutSeams(solve(), loop, isOfIndex), loop.meanings), field),
        field,
      ),
    );
    const invariant =
      inside &&
      E.add(
        postAtExit(task),
        E.multiply(E.bracket(task.loop.guard), converted(mergedPowers(tidy(inside, task.variables)))),
      );
    if (!invariant || !(await fitsSamples(invariant, task, loop))) continue;
    if ((await checkInduction(task, invariant, "exact", context, "quick")).kind !== "inductive") continue;
    // The other rules would ask for the sign of a long formula first.
    const counted = loop.counter?.alwaysMoves
      ? await certify(task, invariant, "exact", context, ["bounded-iterations"])
      : undefined;
    const verdict =
      counted?.kind === "established" ? counted : await certify(task, invariant, "exact", context);
    if (verdict.kind !== "established") return undefined;
    const rounds = [{ candidate: invariant, outcome: "verified" }];
    return { status: "established", invariant, proof: verdict.proof, features: system!.terms, rounds };
  }
  return undefined;
}

function isOfIndex(test: Condition): boolean {
  return [...namesIn(test)].join() === INDEX;
}

/** What later loops have added to the post passes through a loop that surely ends, and would swell its recurrences. */
function withoutFixedTerms({ loop, post, variables }: LoopTask): { post: Expression; fixed: Expression } {
  const changed = changedBy(loop);
  const isFixed = (term: Expression): boolean => !mentionsAny(term, changed);
  const isSwollen = nodesOf(post).some((node) => node.kind === "call" && isFixed(node));
  if (!isSwollen || contains(loop.body, "assert", "observe") || !counterOf(loop, variables)?.alwaysMoves)
    return { post, fixed: E.ZERO };
  const atoms = atomsForWork();
  const terms = [...G.fromExpression(post, atoms).values()].flatMap(({ guards, polynomial }) =>
    E.termsOf(expressionOf(polynomial, atoms)).map((term) => E.multiply(E.bracket(all(guards)), term)),
  );
  return { post: E.sum(terms.filter((term) => !isFixed(term))), fixed: E.sum(terms.filter(isFixed)) };
}

/** Binomial coefficients and factorials may cancel altogether, as they do in the mean of draws from an urn. */
function withoutCounting(value: Expression, field: Field): Expression {
  const hasCall = (own: Expression, name: string): boolean =>
    nodesOf(own).some((node) => node.kind === "call" && node.name === name);
  if (!hasCall(value, "comb")) return value;
  const byFactorials = (node: Expression): Expression => {
    if (node.kind !== "call" || node.name !== "comb") return node;
    const [total, chosen] = node.operands as [Expression, Expression];
    const [all, ...parts] = [total, chosen, E.subtract(total, chosen)].map((own) =>
      E.call("factorial", [own]),
    );
    return E.divide(all!, E.product(parts));
  };
  const plain = tryClosedForm(() => cancelledPieces(rewrite(value, { expression: byFactorials }), field));
  return plain && !hasCall(plain, "factorial") ? plain : value;
}

async function attempt<T>(compute: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await compute();
  } catch (error) {
    if (error instanceof NoClosedForm || error instanceof OutOfWork) return undefined;
    throw error;
  }
}

/** In doubles, since a prover is slow to refute a guess with irrational terms. */
async function fitsSamples(invariant: Expression, task: LoopTask, loop: CountedLoop): Promise<boolean> {
  const step = await afterIteration(task, invariant);
  if (!step) return false;
  const [before, after] = [invariant, step.value].map((own) =>
    compileExpression(own, [...task.variables.keys()]),
  );
  return loop.statesWhere(TRUE).every((state) => {
    const point = toVector(state, task.variables);
    return Math.abs(before!(point) - after!(point)) <= 1e-6 * (1 + Math.abs(before!(point)));
  });
}
