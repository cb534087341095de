/** Uses simulated runs to tell which fixed point of a loop is its true value. It proves nothing. */
import { compileExpression } from "../../../algebra/compile";
import { compare, not } from "../../../algebra/condition";
import { holds } from "../../../algebra/evaluate";
import { add, multiply, number, ZERO, type Expression } from "../../../algebra/expression";
import type { Context } from "../../../core/context";
import { prove } from "../../../provers/prove";
import { isNonNegative } from "../../../program/form/evident";
import { samplesOf } from "../rules/establish";
import { sampleStates } from "../simulation/sample-states";
import { runningSpace, type LoopTask } from "../task";
import { createObserver, type Observation } from "./model-tree/observations";
import { fitSparsely, roundWithin } from "./model-tree/regression";

export class Referee {
  /** Whether it has seen a fixed point that the runs contradict. */
  hasObjected = false;
  private observed?: Observation[];

  constructor(
    private readonly task: LoopTask,
    private readonly context: Context,
  ) {}

  /**
   * Whether the candidate is negative somewhere though the post never is, as the fixed point of an infinite
   * mean tends to be. Without `everywhere`, it looks only at a few states.
   */
  async seesWrongSign(candidate: Expression, everywhere: boolean): Promise<boolean> {
    const { variables, support, post } = this.task;
    if (!isNonNegative(post, variables) || isNonNegative(candidate, variables)) return false;
    const goal = compare(candidate, ">=", ZERO);
    const isNegative = everywhere
      ? (await prove({ variables, assumption: support, goal }, this.context, "quick")).kind ===
        "counterexample"
      : samplesOf({ variables, condition: support }).some((state) => holds(not(goal), state));
    this.hasObjected ||= isNegative;
    return isNegative;
  }

  /** Whether the runs are far from the candidate at a good share of the states. */
  objectsTo(candidate: Expression): boolean {
    const [excesses, values] = [this.excessesOver(candidate), this.valuesOf(candidate)];
    const isFar = ({ weight, cutShare }: Observation, at: number): boolean =>
      Math.abs(excesses[at]!) >
      STANDARD_ERRORS / Math.sqrt(weight) + (cutShare > 0 ? CUT_SLACK : SLACK) * Math.abs(values[at]!);
    const objects = this.observations.filter(isFar).length > FAR_SHARE * this.observations.length;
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
    const terms = fitSparsely(regression, roundWithin(STANDARD_ERRORS, SLACK));
    return add(
      fixedPoint,
      ...terms.map(({ column, coefficient }) => multiply(number(coefficient), freedoms[column]!)),
    );
  }

  private get observations(): Observation[] {
    const { task, context } = this;
    const space = runningSpace(task, SMALL_VALUES);
    // A run that was cut may be long and not endless, so it says little of a post and nothing of a cost.
    return (this.observed ??= createObserver(task, context)(
      sampleStates(space, STATES, context.random),
      RUNS,
    ).filter(({ cutShare }) => (task.cost === "none" ? cutShare < 1 : cutShare === 0)));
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
const RUNS = 600;
const SMALL_VALUES = 4;
const STANDARD_ERRORS = 4;
/** Shares of the value by which a mean may be off beyond its noise, and where runs were cut. */
const SLACK = 0.03;
const CUT_SLACK = 0.2;
const FAR_SHARE = 0.3;
