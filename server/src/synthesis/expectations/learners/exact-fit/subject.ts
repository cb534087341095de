/** A loop task made ready for fitting: sliced, with the roles of its variables and a supply of states. */
import { copyOf } from "../../../../algebra/collections";
import { and, conjunctsOf, type Comparison } from "../../../../algebra/condition";
import { holds, type Valuation } from "../../../../algebra/evaluate";
import { bracket, constantOf, multiply, type Expression } from "../../../../algebra/expression";
import { print } from "../../../../algebra/print";
import { mentionsOnly } from "../../../../algebra/queries";
import * as Q from "../../../../algebra/rational";
import { substitute, variablesOf } from "../../../../algebra/traverse";
import type { Context } from "../../../../core/context";
import { allOperandsOf, changedBy, operandsOf, statementsOf } from "../../../../core/program";
import { isIntegerType, toPoint } from "../../../../core/variables";
import { afterIteration } from "../../calculus";
import { nearBoundaries } from "../../simulation/boundary-states";
import { sampleStates, spaceAround, type StateSpace } from "../../simulation/sample-states";
import { relevantVariables, slicedLoop } from "../../slice";
import { fixedValues, pinnedValues } from "../../../../program/states";
import { postAtExit, type LoopTask } from "../../task";
import { rolesOf, type Roles } from "./roles";

/** Where the guard holds, the invariant J satisfies `J - meanInside(J) = exitValue`. */
export interface Subject extends Roles {
  readonly task: LoopTask;
  readonly context: Context;
  readonly hints: readonly Expression[];
  readonly changed: ReadonlySet<string>;
  /** The variables that matter at the loop's head and have more than one value where the guard holds. */
  readonly varying: ReadonlySet<string>;
  /** The values of the others. */
  readonly fixed: ReadonlyMap<string, Expression>;
  /** The states of the support that satisfy the guard. */
  readonly space: StateSpace;
  /** The one value that each parameter has in every sample. */
  readonly pinned: Valuation;
  /** The mean after one iteration of a function that counts only where the guard still holds. */
  readonly meanInside: (term: Expression) => Promise<Expression | undefined>;
  /** The cost of one iteration, plus the mean of the post where it is the last. */
  readonly exitValue: Expression;
  /** The mean of the post after one iteration, where the body tests a variable that it has just set. */
  readonly lookahead?: Expression;
}

/** `idle` where no state of the support was found to satisfy the guard; nothing where the body has no closed form. */
export async function subjectOf(
  whole: LoopTask,
  allHints: readonly Expression[],
  context: Context,
): Promise<Subject | "idle" | undefined> {
  const task = { ...whole, loop: slicedLoop(whole) };
  const { loop, post, variables } = task;
  const relevant = relevantVariables(task);
  const hints = allHints.filter((hint) => mentionsOnly(hint, relevant));
  const changed = changedBy(loop);
  const mentioned = [...variablesOf(...allOperandsOf(loop), post), ...changed];
  const space = spaceAround(mentioned, variables, and(task.support, loop.guard), WIDE_RANGE);
  const states = sampleStates(space, FIRST_STATES, context.random);
  if (states.length === 0) return "idle";
  const exit = await afterIteration(task, postAtExit(task));
  if (!exit) return undefined;
  const fixed = fixedValues(states);
  const equations = conjunctsOf(space.condition).filter(
    (part) => part.kind === "comparison" && part.relation === "==",
  );
  const tied = equations
    .map((part) => [...variablesOf(part)])
    .filter((names) => names.every((name) => relevant.has(name)));
  const roles = rolesOf(task, hints, [...fixed.keys(), ...tied.flat()]);
  const means = new Map<string, Expression | undefined>();
  const meanInside = async (term: Expression): Promise<Expression | undefined> => {
    if (!means.has(print(term))) {
      context.deadline.check();
      const mean = await afterIteration({ ...task, cost: "none" }, multiply(bracket(loop.guard), term));
      means.set(print(term), mean?.value);
    }
    return means.get(print(term));
  };
  const branches = statementsOf(loop.body).filter((part) => part.kind === "if");
  const testsTemporary = [...variablesOf(...branches.flatMap(operandsOf))].some(
    (name) => !relevant.has(name),
  );
  const isLive = (monomial: Roles["dataMonomials"][number]): boolean =>
    monomial.every(([name]) => relevant.has(name));
  return {
    ...roles,
    dataMonomials: roles.dataMonomials.filter(isLive),
    task,
    context,
    hints,
    changed,
    varying: new Set([...space.variables.keys()].filter((name) => relevant.has(name) && !fixed.has(name))),
    fixed,
    space,
    pinned: typicalValues(roles.parameters, states, space, context),
    meanInside,
    exitValue: exit.value,
    lookahead: testsTemporary ? (await afterIteration(task, post))?.value : undefined,
  };
}

/** States with the parameters pinned, most of them close to the boundaries of the comparisons. */
export function drawStates(
  { space, pinned, labels, context: { random } }: Subject,
  boundaries: readonly Comparison[],
  count: number,
  upTo: number,
): Valuation[] {
  const values = toPoint(pinned);
  const variables = new Map([...space.variables].filter(([name]) => !pinned.has(name)));
  const free = { variables, condition: substitute(space.condition, values), upTo };
  const named = [...labels].map((label) =>
    boundaries.flatMap((own) => [...pinnedValues(own)].filter(([name]) => name === label)),
  );
  // A label has only a few values that mean anything, which a uniform draw would seldom hit.
  const withNamedLabels = (state: Valuation): Valuation => {
    const chosen = named
      .map((options) => options[random.integer(0, options.length)])
      .filter((choice) => choice !== undefined);
    if (chosen.length === 0) return state;
    const changed = copyOf(state);
    for (const [name, value] of chosen) changed.set(name, constantOf(value)!);
    return holds(free.condition, changed) ? changed : state;
  };
  const plain = sampleStates(free, Math.ceil(count / 2), random).map(withNamedLabels);
  const states = [...plain, ...nearBoundaries(plain, boundaries, free, count - plain.length, random)];
  return pinned.size === 0 ? states : states.map((state) => new Map([...state, ...pinned]));
}

const FIRST_STATES = 24;
const WIDE_RANGE = 60;

/** Values of the parameters that are unlikely to make a coefficient vanish by accident. */
function typicalValues(
  parameters: ReadonlySet<string>,
  states: readonly Valuation[],
  { variables, condition }: StateSpace,
  { random }: Context,
): Valuation {
  const variety = (state: Valuation): number =>
    new Set(
      [...parameters]
        .map((name) => Math.abs(Q.toNumber(state.get(name)!)))
        .filter((size) => size % 1 !== 0 || size > 3),
    ).size;
  let typical = states.reduce((best, state) => (variety(state) > variety(best) ? state : best));
  for (const name of parameters) {
    if (isIntegerType(variables.get(name)!)) continue;
    const nudged = new Map(typical).set(name, Q.add(typical.get(name)!, Q.of(random.integer(1, 90), 10_007)));
    if (holds(condition, nudged)) typical = nudged;
  }
  return new Map([...parameters].map((name) => [name, typical.get(name)!]));
}
