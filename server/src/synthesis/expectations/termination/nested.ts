/** Guesses nested ranks: a distance from failing the guard, its mean step, the mean step of that, and so on. */
import { polynomialOf } from "../../../algebra/expand";
import {
  divide,
  multiply,
  negate,
  number,
  power,
  sum,
  ZERO,
  type Expression,
} from "../../../algebra/expression";
import { mentionsAny } from "../../../algebra/queries";
import type { LoopView } from "../../../kernel/loop-view";
import { meanOfStep } from "../../../kernel/steps";
import { roomUnder } from "../../../kernel/termination/nested";
import type { Termination } from "../../../kernel/termination/termination";
import { exitDistancesOf } from "../distances";
import { leastOf, sampledLimit } from "../rules/constants";
import { tidy } from "../tidy/tidy";

const MOST_RANKS = 4;
/** Samples seldom hit the states where the later ranks are near 0. */
const MARGIN = 10_000;

export function* nestedRanks(view: LoopView): Generator<Termination> {
  const { loop, running } = view;
  for (const rank of exitDistancesOf(loop, running.variables)) {
    const deeper: Expression[] = [];
    let mean = meanOfStep(view, rank, (step) => step, "max");
    while (
      mean &&
      polynomialOf(mean) &&
      mentionsAny(mean, running.bounds.changed) &&
      deeper.length < MOST_RANKS
    ) {
      deeper.push(tidy(mean, running.variables));
      mean = meanOfStep(view, deeper.at(-1)!, (step) => step, "max");
    }
    const drift =
      mean &&
      deeper.length > 0 &&
      !mentionsAny(mean, running.bounds.changed) &&
      leastOf(negate(mean), running);
    if (!drift) continue;
    const ratios = [rank, ...deeper].map((own, place) =>
      divide(meanOfStep(view, own, (step) => power(step, 4), "max") ?? ZERO, roomUnder(deeper.slice(place))),
    );
    const spread = multiply(number(MARGIN), sampledLimit(sum(ratios), running));
    yield { kind: "nested", rank, deeper, floor: ZERO, drift, spread };
  }
}
