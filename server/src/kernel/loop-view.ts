/** One loop as the kernel sees it: what is asked of it, and what its form shows whatever the post. */
import { once } from "../algebra/collections";
import { and, TRUE, type Condition } from "../algebra/condition";
import { complement } from "../algebra/definedness";
import { bracket, multiply, ZERO, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import type { Optimum } from "../core/problem";
import { hasAdversary, type Cost, type Loop, type Statement, type Supports } from "../core/program";
import type { Measure } from "../core/quantity";
import type { Variables } from "../core/variables";
import { boundsWhere, sideKey, SIDES, type Bounds } from "../program/form/boundedness";
import { rangesOf, type Ranges } from "../program/form/ranges";
import type { LoopRequest } from "./calculus/pre-expectation";
import { memoised } from "./memoised";

/** What holds of a whole program, once it is proved safe. */
export interface Scope {
  readonly variables: Variables;
  readonly supports: Supports;
  /** With an adversary, a true value is the supremum or the infimum over all of them. */
  readonly optimum?: Optimum;
}

/** Asks for the value of a loop at the states of the support that runs reach. */
export interface LoopQuestion<S extends Scope = Scope> extends LoopRequest {
  readonly setting: S;
  readonly support: Condition;
}

export function loopQuestion<S extends Scope>(setting: S, request: LoopRequest): LoopQuestion<S> {
  return { ...request, setting, support: setting.supports.get(request.loop.site) ?? TRUE };
}

/** The post where the guard fails, and 0 elsewhere. */
export function postAtExit({ loop, post }: Pick<LoopRequest, "loop" | "post">): Expression {
  return multiply(bracket(complement(loop.guard)), post);
}

/** A query's quantity, as the calculus takes it. */
export function postAndCost(quantity: Measure): { post: Expression; cost: Cost } {
  return quantity.kind === "wpe"
    ? { post: quantity.post, cost: "none" }
    : { post: ZERO, cost: quantity.counts };
}

/** A set of states, with what is known of the variables in those of them that one start can reach. */
export interface Place {
  readonly variables: Variables;
  readonly condition: Condition;
  readonly bounds: Bounds;
  /** Such as "where the guard holds". */
  readonly inWords: string;
}

export interface LoopView {
  /** Side conditions hold for every adversary, so they bound each mean by its greatest value. */
  readonly setting: Scope;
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

/** The same object for the same loop and support, so that what is derived from it can be kept. */
export const viewOf = memoised(
  ({ setting: { variables, supports }, loop, support }: Omit<LoopQuestion, "post" | "cost">): LoopView => {
    // Park induction never asks for the ranges, so they are found on first use.
    const ranges = once(() => rangesOf(loop, support, variables));
    const place = (condition: Condition, inWords: string, boundsOf: () => Bounds): Place => {
      const bounds = once(boundsOf);
      return {
        variables,
        condition,
        inWords,
        get bounds() {
          return bounds();
        },
      };
    };
    const exit = complement(loop.guard);
    return {
      setting: atWorst({ variables, supports }, loop),
      loop,
      support,
      atHead: place(support, "at the loop's head", () => ranges().afterBody),
      running: place(and(support, loop.guard), "where the guard holds", () => ranges().running),
      ended: place(and(support, exit), "where the guard fails", () => boundsWhere(exit, ranges().afterBody)),
      get ranges() {
        return ranges();
      },
      get throughout() {
        const sides = [...ranges().confined].flatMap((name) => SIDES.map((side) => sideKey(name, side)));
        return { ...ranges().running, sides: new Set(sides) };
      },
    };
  },
  ({ setting, loop, support }) => [loop, setting.variables, setting.supports, print(support)],
);

/** The setting in which a statement's adversary, if it has one, makes each mean as great as it can. */
export function atWorst<S extends Scope>(setting: S, statement: Statement): S {
  return hasAdversary(statement) && setting.optimum !== "max" ? { ...setting, optimum: "max" } : setting;
}

/** The view of a loop on its whole support. */
export function wholeView(setting: Scope, loop: Loop): LoopView {
  return viewOf(loopQuestion(setting, { loop, post: ZERO, cost: "none" }));
}
