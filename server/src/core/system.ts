/** Dynamical systems: flows, jumps and inputs over the variables of a .pint file. */
import type { Condition } from "../algebra/condition";
import type { Expression } from "../algebra/expression";
import type { Formula, InterpolationOptions } from "./problem";
import type { Point, Variables } from "./variables";

export interface SystemProblem {
  readonly kind: "system";
  readonly system: System;
  /** The initial states and the unsafe ones. */
  readonly phi: Formula;
  readonly psi: Formula;
  /** The condition of `prove C separates phi, psi along S`. Without it, an invariant is to be found. */
  readonly separator?: Condition;
  readonly options: InterpolationOptions;
}

export interface System {
  readonly name: string;
  /** The state: all that the system, the formulas and the separator mention, but for the inputs. */
  readonly variables: Variables;
  readonly inputs: Variables;
  /** Runs are followed only while this holds. It has the bounds of the types too. */
  readonly ranges: Condition;
  readonly inputRanges: Condition;
  readonly transitions: readonly Transition[];
}

export interface Transition {
  readonly kind: "flow" | "jump";
  /** Derivatives or new values. A variable that has none keeps its value. */
  readonly equations: ReadonlyMap<string, Expression>;
  readonly guard: Condition;
}

/** The parts of an answer that only systems have. */
export interface SystemDetails {
  /** The inductive invariant that strengthens a proved separator. */
  readonly strengthening?: Condition;
  /** Whether a proof leaves open that a run leaves the ranges, beyond which it says nothing. */
  readonly withinRangesOnly?: boolean;
  /** From the witness, where the status is `refuted`. With any other status it was only simulated. */
  readonly run?: readonly RunStep[];
}

/** The first step of a run is its start. */
export interface RunStep {
  readonly kind: "start" | Transition["kind"];
  /** The place among the system's flows and jumps, from 0. */
  readonly transition?: number;
  /** They are constant throughout a flow. */
  readonly inputs: Point;
  /** Since the start. */
  readonly time: Enclosed;
  readonly state: ReadonlyMap<string, Enclosed>;
}

/** An exact value, or else the ends of an interval that holds it. */
export type Enclosed = Expression | readonly [low: number, high: number];

/** `flow 2` is the second flow. */
export function transitionName({ transitions }: System, transition: Transition): string {
  const alike = transitions.filter(({ kind }) => kind === transition.kind);
  return alike.length > 1 ? `${transition.kind} ${alike.indexOf(transition) + 1}` : `the ${transition.kind}`;
}
