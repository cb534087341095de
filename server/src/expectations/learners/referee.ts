/** Uses simulated runs to tell which fixed point of a loop is its true value. It proves nothing. */
import { compileExpression } from "../../algebra/compile";
import { and } from "../../algebra/condition";
import { add, multiply, number, type Expression } from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import type { Context } from "../../core/context";
import { isNonNegative } from "../calculus/syntax";
import { sampleStates } from "../simulation/states";
import type { LoopTask } from "../task";
import { createObserver, type Observation } from "./model-tree/observations";
import { fitSparsely } from "./model-tree/regression";

export class Referee {
  /** Whether it has seen a fixed point that the runs contradict. */
  hasObjected = false;
  private observed?: Observation[];

  constructor(
    private readonly task: LoopTask,
    private readonly context: Context,
  ) {}

  /** Whether the runs are far from the candidate at a good share of the states. */
  objectsTo(candidate: Expression): boolean {
    const [excesses, values] = [this.excessesOver(candidate), this.valuesOf(candidate)];
    const isFar = ({ weight, cutShare }: Observation, at: number): boolean =>
      Math.abs(excesses[at]!) >
      STANDARD_ERRORS / Math.sqrt(weight) + (cutShare > 0 ? CUT_SLACK : SLACK) * Math.abs(values[at]!);
    // An infinite mean makes the runs too noisy to contradict anything, but its fixed point has the wrong sign.
    const hasWrongSign =
      isNonNegative(this.task.post, this.task.variables) && values.some((value) => value < -1e-9);
    const objects =
      hasWrongSign || this.observations.filter(isFar).length > FAR_SHARE * this.observations.length;
    this.hasObjected ||= objects;
    return objects;
  }

  /** The fixed point plus the combination of the freedoms that fits the runs best, where the guard holds. */
  choose(fixedPoint: Expression, freedoms: readonly Expression[]): Expression {
    const regression = {
      columns: freedoms.map((freedom) => this.valuesOf(freedom)),
      targets: this.excessesOver(fixedPoint),
      weights: Float64Array.from(this.observations, ({ weight }) => weight),
    };
    const terms = fitSparsely(regression, (value, error) =>
      Number.isFinite(value + error)
        ? Q.simplestNear(value, STANDARD_ERRORS * error + SLACK * Math.abs(value))
        : Q.ZERO,
    );
    return add(
      fixedPoint,
      ...terms.map(({ column, coefficient }) => multiply(number(coefficient), freedoms[column]!)),
    );
  }

  private get observations(): Observation[] {
    const { task, context } = this;
    const space = {
      variables: task.variables,
      condition: and(task.support, task.loop.guard),
      upTo: SMALL_VALUES,
    };
    // A run that was cut may be long and not endless, so where all are cut nothing has been seen.
    return (this.observed ??= createObserver(task, context)(
      sampleStates(space, STATES, context.random),
      RUNS,
    ).filter(({ cutShare }) => cutShare < 1));
  }

  private valuesOf(expression: Expression): Float64Array {
    const valueAt = compileExpression(expression, [...this.task.variables.keys()]);
    return Float64Array.from(this.observations, ({ state }) => valueAt(state));
  }

  /** The simulated means less the values of the expression. */
  private excessesOver(expression: Expression): Float64Array {
    const [posts, values] = [this.valuesOf(this.task.post), this.valuesOf(expression)];
    return Float64Array.from(this.observations, ({ gain }, at) => gain + posts[at]! - values[at]!);
  }
}

const STATES = 24;
const RUNS = 1500;
const SMALL_VALUES = 4;
const STANDARD_ERRORS = 4;
/** Shares of the value by which a mean may be off beyond its noise, and where runs were cut. */
const SLACK = 0.03;
const CUT_SLACK = 0.2;
const FAR_SHARE = 0.3;
