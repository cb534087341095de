/** Guesses that a counted loop adds up independent draws, or takes their greatest or least. */
import { at } from "../../../algebra/calculus/integrand";
import { and, compare, TRUE, truth, type Condition } from "../../../algebra/condition";
import { holds } from "../../../algebra/evaluate";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import { print } from "../../../algebra/print";
import { distinct, mentionsAny, namesIn } from "../../../algebra/queries";
import { nodesOf, rewrite, type Node } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import { changedBy, loopsOf, statementsOf } from "../../../core/program";
import { Random } from "../../../core/random";
import { preExpectation } from "../../../kernel/calculus/pre-expectation";
import { loopConditions } from "../../../kernel/loop-proof";
import {
  LEVEL,
  repeatedValue,
  withLevel,
  type Addition,
  type Extreme,
  type RepetitionProof,
} from "../../../kernel/repetition";
import { discharge } from "../../../kernel/verification-condition";
import { lawOf } from "../../../program/distributions/table";
import { neverMoves } from "../../../program/form/changes";
import { sampleAtScales } from "../simulation/sample-states";
import type { LoopTask } from "../task";
import type { LoopValue } from "../values/loop-value";
import { counterOf } from "./counted-loop";

/** Whether the post cuts the range of a variable where templates seldom can: not just near the start of a count. */
export function cutsTheRange({ loop, post, variables }: LoopTask): boolean {
  const changed = changedBy(loop);
  const nodes = nodesOf(post).filter((node) => mentionsAny(node, changed));
  const isOfCount = (test: Node): boolean =>
    [...namesIn(test)].every((name) => changed.has(name) && neverMoves(loop.body, name, -1, variables));
  return (
    !nodes.some(({ kind }) => kind === "remainder") &&
    nodes.some((node) =>
      node.kind === "comparison" ? !isOfCount(node) : node.kind === "call" && node.name === "abs",
    )
  );
}

/** Nothing unless it is proved. */
export async function valueByRepetition(task: LoopTask, context: Context): Promise<LoopValue | undefined> {
  const { loop, post, variables } = task;
  const changed = changedBy(loop);
  const [name, ...others] = [...namesIn(post)].filter((own) => changed.has(own));
  const counter =
    name &&
    others.length === 0 &&
    task.cost === "none" &&
    loopsOf(loop.body).length === 0 &&
    counterOf(loop, variables);
  if (!counter || !counter.alwaysMoves || counter.name === name) return undefined;
  for (const step of stepsOf(task, name)) {
    const repetition = { name, count: counter.left, step };
    const invariant = repeatedValue(task, repetition);
    const proof: RepetitionProof | undefined = invariant && {
      kind: "repetition",
      invariant,
      direction: "exact",
      ...repetition,
    };
    if (
      proof &&
      (await discharge(loopConditions(task, "exact", proof), context, "quick")).kind === "discharged"
    )
      return { status: "established", invariant, proof };
  }
  return undefined;
}

function* stepsOf(task: LoopTask, name: string): Generator<Addition | Extreme> {
  const { loop, variables } = task;
  const changed = changedBy(loop);
  const [x, level] = [E.variable(name), E.variable(LEVEL)];
  const mean = (value: Expression): Expression | undefined =>
    preExpectation(loop.body, value, { variables: new Map(variables).set(LEVEL, "real"), cost: "none" });
  const moment = (order: number): Expression | undefined => {
    const value = mean(E.power(E.subtract(x, level), order));
    return value && simplify(at(value, LEVEL, x));
  };
  const draws = statementsOf(loop.body).flatMap((part) => (part.kind === "draw" ? [part.distribution] : []));
  const drift = moment(1);
  if (drift && !mentionsAny(drift, changed)) {
    const adding = (family: string, parameters: Expression[], offset = E.ZERO, scale = E.ONE): Addition => ({
      kind: "addition",
      offset,
      scale,
      distribution: { family, parameters },
    });
    const square = moment(2);
    if (!square || mentionsAny(square, changed)) return;
    const own = draws.length === 1 && draws[0]!.family === "normal" ? draws[0]!.parameters[1]! : undefined;
    const variance = simplify(E.subtract(square, E.power(drift, 2)));
    const deviation =
      own && print(simplify(E.power(own, 2))) === print(variance) ? own : E.call("sqrt", [variance]);
    if (draws.some(({ family }) => family === "normal")) yield adding("normal", [drift, deviation]);
    else if (draws.some(({ family }) => family === "poisson")) yield adding("poisson", [drift]);
    else
      yield* twoValued(mean(E.call("sin", [x])), x).map(([low, gap]) =>
        adding("bernoulli", [simplify(E.divide(E.subtract(drift, low), gap))], low, gap),
      );
    return;
  }
  for (const kind of ["max", "min"] as const) {
    if (!neverMoves(loop.body, name, kind === "max" ? -1 : 1, variables)) continue;
    const law = draws.length === 1 ? lawOf(draws[0]!) : undefined;
    const limit = law?.kind === "listed" ? undefined : kind === "max" ? law?.high : law?.low;
    const isWithin = compare(x, kind === "max" ? "<=" : ">=", level);
    const types = withLevel(variables, { name, step: { kind } });
    const chance = preExpectation(loop.body, E.bracket(isWithin), { variables: types, cost: "none" });
    const levels = and(
      task.support,
      loop.guard,
      isWithin,
      limit ? compare(level, kind === "max" ? "<" : ">", limit) : TRUE,
    );
    const states = sampleAtScales({ variables: types, condition: levels }, [2, 30], 12, new Random(1));
    // A comparison that fails at an edge alone, such as level >= 1 at level 0, seldom changes the value there.
    const settled = (test: Condition): Condition => {
      const share = states.filter((state) => holds(test, state)).length / states.length;
      return test.kind === "comparison" ? truth(share > 1 / 2) : test;
    };
    if (chance && states.length > 0)
      yield { kind, limit, stays: simplify(rewrite(chance, { condition: settled })) };
  }
}

/** The lesser of a step's two values and their distance, from the operands of a probe function after a pass. */
function twoValued(probed: Expression | undefined, x: Expression): [low: Expression, gap: Expression][] {
  const operands = (probed ? nodesOf(probed) : []).flatMap((node) =>
    node.kind === "call" && node.name === "sin" ? node.operands : [],
  );
  const [first, second, ...others] = distinct(operands.map((own) => simplify(E.subtract(own, x))));
  if (!first || !second || others.length > 0) return [];
  const gap = simplify(E.subtract(second, first));
  return print(gap).startsWith("-") ? [[second, simplify(E.negate(gap))]] : [[first, gap]];
}
