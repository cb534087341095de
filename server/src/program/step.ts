/** The exact step of one statement. Everything that runs a program exactly is built on it. */
import { entryOf } from "../algebra/collections";
import type { Condition } from "../algebra/condition";
import { call, constantOf, number, ONE, subtract, type Expression } from "../algebra/expression";
import * as Q from "../algebra/rational";
import type { Distribution } from "../core/program";
import { isIntegerType, type Variables } from "../core/variables";
import type { Outcome } from "./distributions/family";
import { outcomesOf } from "./distributions/table";
import type { Command } from "./graph";
import { keyOf, toRational, type Layout, type Reading, type State, type Value } from "./layout";

export interface Move {
  /** Which of the location's edges it takes. */
  readonly branch: number;
  readonly state: State;
  /** Positive, and 1 for each option of an adversary. Where it is not known, the move may also be impossible. */
  readonly probability: Q.Rational | undefined;
}

/** Every move that can happen. A draw or a choice whose outcomes cannot be listed makes one move, to an unknown value. */
export type Stepper = (state: State) => readonly Move[];

export function stepOf(command: Command, layout: Layout, types: Variables): Stepper {
  switch (command.kind) {
    case "assign":
      return updating(command.target, layout, listing([{ value: command.value, probability: ONE }], layout));
    case "draw":
      return updating(command.target, layout, drawing(command.distribution, layout));
    case "tick":
      return (state) => [{ branch: 0, state, probability: Q.ONE }];
    case "choice": {
      const sides = listing(
        [
          { value: number(0), probability: command.probability },
          { value: number(1), probability: subtract(ONE, command.probability) },
        ],
        layout,
      );
      return (state) =>
        sides(state).map(({ value, probability }) => ({ branch: value as number, state, probability }));
    }
    case "adversary":
      return (state) => [0, 1].map((branch) => ({ branch, state, probability: Q.ONE }));
    case "choose":
      return updating(command.target, layout, choosing(command, layout, types));
    case "assert":
    case "observe":
    case "if":
      return testing(command.condition, layout);
    case "while":
      return testing(command.guard, layout);
  }
}

const MOST_OUTCOMES = 65_536;
const MOST_REMEMBERED_OUTCOMES = 200_000;

type Listing = (state: State) => readonly { value: Value | undefined; probability: Move["probability"] }[];

function testing(condition: Condition, layout: Layout): Stepper {
  const test = layout.test(condition);
  return (state) => {
    const outcome = test(state);
    return outcome === undefined
      ? [0, 1].map((branch) => ({ branch, state, probability: undefined }))
      : [{ branch: outcome ? 0 : 1, state, probability: Q.ONE }];
  };
}

function updating(target: string, layout: Layout, outcomes: Listing): Stepper {
  const slot = layout.slots.get(target);
  if (slot === undefined) return (state) => [{ branch: 0, state, probability: Q.ONE }];
  return (state) =>
    outcomes(state).map(({ value, probability }) => {
      const next = state.slice();
      next[slot] = value;
      return { branch: 0, state: next, probability };
    });
}

function choosing(
  { target, low, high }: Extract<Command, { kind: "choose" }>,
  layout: Layout,
  types: Variables,
): Listing {
  const [first, last] = [layout.value(call("ceil", [low])), layout.value(call("floor", [high]))];
  const isInteger = isIntegerType(types.get(target) ?? "real");
  return (state) => {
    const [from, to] = [first(state), last(state)];
    return isInteger &&
      typeof from === "number" &&
      typeof to === "number" &&
      from <= to &&
      to - from < MOST_OUTCOMES
      ? Array.from({ length: to - from + 1 }, (_, offset) => ({ value: from + offset, probability: Q.ONE }))
      : [{ value: undefined, probability: Q.ONE }];
  };
}

function drawing(distribution: Distribution, layout: Layout): Listing {
  const fixed = outcomesOf(distribution, 0);
  if (fixed) return listing(fixed, layout);
  const parameters = distribution.parameters.map((parameter) => layout.value(parameter));
  const slots = [...parameters.keys()];
  const known = new Map<string, ReturnType<Listing>>();
  let remembered = 0;
  return (state) => {
    const values = parameters.map((parameter) => parameter(state));
    if (remembered > MOST_REMEMBERED_OUTCOMES) {
      known.clear();
      remembered = 0;
    }
    return entryOf(known, keyOf(values, slots), () => {
      const given = values.map((value, at) =>
        value === undefined ? distribution.parameters[at]! : number(toRational(value)),
      );
      const outcomes = values.includes(undefined)
        ? undefined
        : outcomesOf({ ...distribution, parameters: given }, MOST_OUTCOMES);
      remembered += outcomes?.length ?? 1;
      return outcomes ? listing(outcomes, layout)(state) : [{ value: undefined, probability: Q.ONE }];
    });
  };
}

/** The outcomes that are not known to be impossible. Numbers that are no distribution are no probabilities. */
function listing(outcomes: readonly Outcome[], layout: Layout): Listing {
  const values = outcomes.map(({ value }) => layout.value(value));
  const chances = outcomes.map(({ probability }) => chanceOf(probability, layout));
  const possibleAt = (state: State): { index: number; probability: Move["probability"] }[] => {
    const own = chances.map((chance) => chance(state));
    const total = own.reduce(
      (sum, chance) => (sum && chance && Q.sign(chance) >= 0 ? Q.add(sum, chance) : undefined),
      Q.ZERO,
    );
    const isValid = total !== undefined && Q.equals(total, Q.ONE);
    return own.flatMap((chance, index) =>
      chance && Q.isZero(chance) ? [] : { index, probability: isValid ? chance : undefined },
    );
  };
  const always = outcomes.every(({ probability }) => constantOf(probability)) ? possibleAt([]) : undefined;
  return (state) =>
    (always ?? possibleAt(state)).map(({ index, probability }) => ({
      value: values[index]!(state),
      probability,
    }));
}

function chanceOf(probability: Expression, layout: Layout): Reading<Q.Rational> {
  const read = layout.value(probability);
  return (state) => {
    const value = read(state);
    return value === 1 ? Q.ONE : value === undefined ? undefined : toRational(value);
  };
}
