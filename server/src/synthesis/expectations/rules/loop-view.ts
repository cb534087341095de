/** What the rules know of one loop, whatever its post. */
import { and, type Condition } from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import type { Valuation } from "../../../algebra/evaluate";
import { number, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { substitute } from "../../../algebra/traverse";
import type { Loop } from "../../../core/program";
import { cachePerSetting, type LoopTask, type Setting } from "../task";
import { boundsWhere, sideKey, SIDES, type Bounds } from "../../../kernel/form/boundedness";
import type { Place } from "./magnitudes/proofs";
import { rangesOf, type Ranges } from "../../../kernel/form/ranges";

export interface LoopView {
  readonly setting: Setting;
  readonly loop: Loop;
  readonly support: Condition;
  readonly ranges: Ranges;
  /** The support; its part where the guard holds; and the rest of it. */
  readonly atHead: Place;
  readonly running: Place;
  readonly ended: Place;
  /** The bounds that hold at every point of the body. */
  readonly throughout: Bounds;
}

/** The same object for the same loop and support, so that what is proved of it can be kept. */
export function viewOf({ setting, loop, support }: Pick<LoopTask, "setting" | "loop" | "support">): LoopView {
  const key = `${loop.site} ${print(support)}`;
  const known = views(setting).get(key);
  if (known?.loop === loop) return known;
  const { variables } = setting;
  const ranges = rangesOf(loop, support, variables);
  const place = (condition: Condition, bounds: Bounds, inWords: string): Place => ({
    region: { variables, condition },
    bounds,
    inWords,
  });
  const exit = complement(loop.guard);
  const sides = new Set([...ranges.confined].flatMap((name) => SIDES.map((side) => sideKey(name, side))));
  const view = {
    setting,
    loop,
    support,
    ranges,
    atHead: place(support, ranges.afterBody, "at the loop's head"),
    running: place(and(support, loop.guard), ranges.running, "where the guard holds"),
    ended: place(and(support, exit), boundsWhere(exit, ranges.afterBody), "where the guard fails"),
    throughout: { ...ranges.running, sides },
  };
  views(setting).set(key, view);
  return view;
}

/** The expression with the variables that the loop changes fixed as in a state: a guess at a symbolic constant. */
export function atState(expression: Expression, state: Valuation, { ranges }: LoopView): Expression {
  return substitute(
    expression,
    new Map([...ranges.running.changed].map((name) => [name, number(state.get(name)!)])),
  );
}

const views = cachePerSetting<LoopView>();
