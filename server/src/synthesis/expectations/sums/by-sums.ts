/** The value of a loop from the recurrences of its coefficients, which may vary with a counter. */
import { compileExpression } from "../../../algebra/compile";
import { TRUE } from "../../../algebra/condition";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import { choiceOf } from "../../../algebra/piecewise";
import { mergedPowers } from "../../../algebra/power-forms";
import { comparisonsIn, mentionsAny } from "../../../algebra/queries";
import { nodesOf, rewrite, substitute, type Node } from "../../../algebra/traverse";
import { NoClosedForm } from "../../../algebra/work";
import { OutOfWork } from "../../../core/budget";
import type { Context } from "../../../core/context";
import { changedBy, statementsOf } from "../../../core/program";
import { lawOf } from "../../../program/distributions/table";
import { updatesOf } from "../../../program/form/changes";
import { isIntegerValued } from "../../../program/form/evident";
import { toVector } from "../../../program/states";
import { chancesOf } from "../../../program/updates";
import { afterIteration } from "../calculus";
import { distanceOf } from "../distances";
import { certify } from "../rules/certify";
import { checkInduction } from "../rules/induction";
import { slicedLoop } from "../slice";
import { postAtExit, type LoopTask } from "../task";
import { tidy } from "../tidy/tidy";
import type { LoopValue } from "../values/loop-value";
import { closureOf } from "./closure";
import { countedLoop, counterOf, type CountedLoop } from "./counted-loop";
import { Field } from "./field";
import { cancelledPieces } from "./first-order";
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
    if (part.kind === "if") return comparisonsIn(part.condition).filter((test) => mentionsAny(test, drawn));
    if (part.kind === "assign")
      return choiceOf(part.value) && mentionsAny(part.value, drawn) ? [part.value] : [];
    return part.kind === "draw" ? part.distribution.parameters : chancesOf(part);
  });
  return operands.some((operand) => mentionsAny(operand, state));
}

/** A jump to any point of a range that shrinks gives harmonic numbers of the distance to the exit. */
export function harmonicFeatures({ loop, variables }: LoopTask): Expression[] {
  const changed = changedBy(loop);
  const jumps = updatesOf(loop).some(
    (part) =>
      part.kind === "draw" &&
      lawOf(part.distribution).kind === "integer" &&
      part.distribution.parameters.some((own) => mentionsAny(own, changed)),
  );
  const distances =
    jumps && !counterOf(loop, variables)?.alwaysMoves
      ? comparisonsIn(loop.guard).map((test) => simplify(distanceOf(test, variables)))
      : [];
  return distances
    .filter((distance) => isIntegerValued(distance, variables) && mentionsAny(distance, changed))
    .flatMap((distance) =>
      [distance, E.add(distance, E.ONE)].flatMap((own) =>
        [E.ONE, own].map((scale) => E.multiply(scale, E.call("harmonic", [own]))),
      ),
    );
}

/** Nothing unless it is proved. */
export async function valueBySums(task: LoopTask, context: Context): Promise<LoopValue | undefined> {
  const loop = countedLoop({ ...task, loop: slicedLoop(task) }, context);
  if (!loop || loop.statesWhere(TRUE).length === 0) return undefined;
  context.progress("solving recurrences");
  const field = new Field();
  const system =
    (await attempt(() => closureOf(loop, field, false))) ??
    (await attempt(() => closureOf(loop, field, true)));
  for (const solve of system ? solutionsOf(system, { loop, field, where: TRUE }) : []) {
    const inside = await attempt(() =>
      withoutCounting(cancelledPieces(substitute(solve(), loop.meanings), field), field),
    );
    const invariant =
      inside &&
      E.add(
        postAtExit(task),
        E.multiply(E.bracket(task.loop.guard), mergedPowers(tidy(inside, task.variables))),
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
  const plain = cancelledPieces(rewrite(value, { expression: byFactorials }), field);
  return hasCall(plain, "factorial") ? value : plain;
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
