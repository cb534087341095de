/** Guesses of quantities that a loop drives down, surely or with some chance. */
import { gapOf } from "../../../algebra/comparison";
import { holds, rationalValue } from "../../../algebra/evaluate";
import { negate, number, ONE, sum, variable, ZERO, type Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import { comparisonsIn, distinct, mentions, mentionsAny } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { nodesOf } from "../../../algebra/traverse";
import { hasAdversary } from "../../../core/program";
import { Random } from "../../../core/random";
import { neverMoves, updatesOf } from "../../../program/form/changes";
import { isIntegerValued } from "../../../program/form/evident";
import { isBounded, isBoundedOn, SIDES } from "../../../program/form/boundedness";
import type { LoopView } from "../../../kernel/loop-view";
import type { Limit } from "../../../kernel/magnitudes";
import { chanceOfProgress, type Variant } from "../../../kernel/steps";
import type { Termination } from "../../../kernel/termination/termination";
import type { Progress } from "../../../kernel/termination/variants";
import { hasBoundedSteps } from "../../../program/form/ranges";
import { noiseOf } from "../../../program/updates";
import { exitDistancesOf } from "../distances";
import { leastOf } from "../rules/constants";
import { samplesOf } from "../rules/establish";
import { someOutcome } from "../safety/possible-runs";

export function* fallingVariants(view: LoopView): Generator<Termination> {
  for (const variant of variantsOf(view)) {
    if (seemsToStall(variant.value, view)) continue;
    for (const floor of floorsOf(variant.value, view)) yield { kind: "variant", variant, floor };
  }
}

export function* chancesOfExit(view: LoopView, lookaheads: readonly number[]): Generator<Termination> {
  // Where every gap of the guard can be large and moves by bounded steps, a few iterations close none of them.
  const isFar = (gap: Expression): boolean =>
    hasBoundedSteps(gap, view.ranges) && !isBoundedOn(1, gap, view.running.bounds);
  const gaps = comparisonsIn(view.loop.guard).map((test) => (test.relation === "==" ? ZERO : gapOf(test)));
  if (lookaheads.length > 1 && gaps.length > 0 && gaps.every(isFar)) return;
  for (const progress of progressesOf(view, undefined, lookaheads))
    yield { kind: "chance-of-exit", ...progress };
}

export function* boundedVariants(view: LoopView, lookaheads: readonly number[]): Generator<Termination> {
  const bounded = variantsOf(view).filter(({ value }) => isBounded(value, view.running.bounds));
  for (const variant of bounded.slice(0, MOST_VARIANTS)) {
    for (const progress of progressesOf(view, variant, lookaheads))
      yield { kind: "chance-of-exit", variant: { ...variant, limit: "by form" }, ...progress };
  }
}

export function* progressesOf(
  view: LoopView,
  variant: Variant | undefined,
  lookaheads: readonly number[],
): Generator<Progress> {
  for (const iterations of lookaheads) {
    if (iterations > 1 && updatesOf(view.loop).some(noiseOf)) return;
    // Each choice of an adversary nests the comparisons of the chance one level deeper.
    if (iterations > LOOKAHEAD_WITH_ADVERSARY && hasAdversary(view.loop)) return;
    const chance = chanceOfProgress(view, variant, iterations);
    if (!chance || nodesOf(chance).length > LARGEST_CHANCE) return;
    const least = mentionsAny(chance, view.running.bounds.changed) ? leastOf(chance, view.running) : chance;
    if (least) yield { iterations, least };
  }
}

export function floorsOf(value: Expression, { running }: LoopView): Limit[] {
  return isBoundedOn(-1, value, running.bounds) ? [ZERO, "by form"] : [ZERO];
}

export function withStride(value: Expression, { setting }: LoopView): Variant {
  return { value, stride: isIntegerValued(value, setting.variables) ? ONE : number(Q.of(1, 1_000_000)) };
}

const MOST_VARIANTS = 10;
const LOOKAHEAD_WITH_ADVERSARY = 2;
/** In nodes. */
const LARGEST_CHANCE = 4_000;

/** The distances, the bounded variables that move one way only taken together, and each bounded variable. */
function variantsOf(view: LoopView): Variant[] {
  const { loop, ranges } = view;
  const { changed, variables } = ranges.running;
  const bounded = [...changed].filter((name) => isBounded(variable(name), ranges.running));
  const oneWay = bounded.flatMap((name) =>
    SIDES.filter((side) => neverMoves(loop, name, side, variables)).map((side) =>
      side > 0 ? variable(name) : negate(variable(name)),
    ),
  );
  const guarding = bounded.filter((name) => variables.get(name) !== "bool" && mentions(loop.guard, name));
  const singles = guarding.flatMap((name) => [variable(name), negate(variable(name))]);
  return distinct([...exitDistancesOf(loop, variables), sum(oneWay), ...singles].map(simplify))
    .filter((value) => mentionsAny(value, changed))
    .map((value) => withStride(value, view));
}

/** Whether some sampled iteration goes on without a fall, which spares the kernel's conditions. */
function seemsToStall(value: Expression, { loop, running }: LoopView): boolean {
  const random = new Random(1);
  return samplesOf(running).some((state) => {
    const next = someOutcome(loop.body, state, random);
    const [before, after] = [rationalValue(value, state), next && rationalValue(value, next)];
    return next && before && after && holds(loop.guard, next) && Q.compare(after, before) >= 0;
  });
}
