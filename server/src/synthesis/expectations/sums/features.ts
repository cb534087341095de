/** Terms that a uniform draw brings into a loop's value, and that the learner's own templates lack. */
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import { comparisonsIn, mentions, mentionsAny } from "../../../algebra/queries";
import { changedBy, type Loop } from "../../../core/program";
import { updatesOf } from "../../../program/form/changes";
import { isIntegerValued } from "../../../program/form/evident";
import { distanceOf, isInequality } from "../distances";
import type { LoopTask } from "../task";
import { counterOf } from "./counted-loop";

/** A jump to any point of a range that shrinks gives harmonic numbers of the distance to the exit. */
export function harmonicFeatures({ loop, variables }: LoopTask): Expression[] {
  const changed = changedBy(loop);
  const jumps = rangesOf(loop, "uniform_int").some(({ low, high }) => mentionsAny(E.add(low, high), changed));
  if (!jumps || counterOf(loop, variables)?.alwaysMoves) return [];
  return comparisonsIn(loop.guard)
    .map((test) => simplify(distanceOf(test, variables)))
    .filter((distance) => isIntegerValued(distance, variables) && mentionsAny(distance, changed))
    .flatMap((distance) =>
      [distance, E.add(distance, E.ONE)].flatMap((own) =>
        [E.ONE, own].map((scale) => E.multiply(scale, E.call("harmonic", [own]))),
      ),
    );
}

/**
 * A mean over a range of reals makes the loop's equation a differential one. Steps of a fixed width give
 * exponentials of the distance to the exit, and steps in proportion to the state give its logarithm.
 */
export function renewalFeatures({ loop, variables }: LoopTask): Expression[] {
  const changed = changedBy(loop);
  const tests = comparisonsIn(loop.guard).filter((test) => isInequality(test) && mentionsAny(test, changed));
  const reals = tests.filter((test) => !isIntegerValued(distanceOf(test, variables), variables));
  return rangesOf(loop, "uniform").flatMap(({ target, low, high }) =>
    reals.flatMap((test) => {
      const width = simplify(E.subtract(high, low));
      const logarithm = E.call("log", [simplify(E.divide(test.left, test.right))]);
      const isLimited = [test.left, test.right].every((side) => E.constantOf(side)?.numerator !== 0n);
      if (mentionsAny(width, changed)) return isLimited ? [logarithm] : [];
      const drawn = [test.left, test.right].filter(
        (side) => side.kind === "variable" && changed.has(side.name),
      );
      const distances =
        drawn.length > 1 || mentions(test, target)
          ? drawn.flatMap((side) => [E.subtract(high, side), E.subtract(side, low)])
          : [distanceOf(test, variables)];
      return distances.map((distance) => E.call("exp", [simplify(E.divide(distance, width))]));
    }),
  );
}

function rangesOf(loop: Loop, family: string): { target: string; low: Expression; high: Expression }[] {
  return updatesOf(loop).flatMap((update) => {
    if (update.kind !== "draw" || update.distribution.family !== family) return [];
    const [low, high] = update.distribution.parameters as [Expression, Expression];
    return { target: update.target, low, high };
  });
}
