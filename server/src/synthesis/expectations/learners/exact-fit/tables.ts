/** Templates with one piece for each of a few kinds of state. */
import { entryOf } from "../../../../algebra/collections";
import { all, type Comparison, type Condition } from "../../../../algebra/condition";
import { holds, type Valuation } from "../../../../algebra/evaluate";
import { ONE, variable } from "../../../../algebra/expression";
import { print } from "../../../../algebra/print";
import { stepFrom } from "../../../../program/successors";
import { axesOf, type Axis } from "../../boundaries";
import { placesOn } from "./axes";
import { regionMultiplier } from "./families";
import type { Subject } from "./subject";
import { controlNames, type Family } from "./templates";

export interface Table {
  readonly family: Family;
  /** A state of each kind. */
  readonly states: readonly Valuation[];
  /** Whether each kind is one valuation of the control, so that the table holds every function of it. */
  readonly isComplete: boolean;
}

/** A kind is one valuation of the control; or else of what the loop compares, with all far values as one. */
export function tableOf(
  subject: Subject,
  comparisons: readonly Comparison[],
  states: readonly Valuation[],
  mustBeComplete: boolean,
): Table | undefined {
  const names = controlNames(subject).filter((name) => subject.task.variables.get(name) !== "bool");
  const layouts = [
    { axes: names.map((name) => ({ form: variable(name), thresholds: [] })), highestDegree: 0 },
    ...(mustBeComplete ? [] : [{ axes: axesOf(comparisons), highestDegree: 1 }]),
  ];
  for (const { axes, highestDegree } of layouts) {
    const kinds = kindsOf(subject, axes, states);
    if (!kinds || kinds.length < 2) continue;
    const rows = kinds.map((kind) => shortened(kind, kinds));
    rows.sort((a, b) => print(a).localeCompare(print(b), "en", { numeric: true }));
    const family = { multipliers: rows.map(regionMultiplier), divisors: [ONE], highestDegree };
    return { family, states: kinds.map(({ state }) => state), isComplete: highestDegree === 0 };
  }
  return undefined;
}

const MOST_KINDS = 40;

interface Kind {
  readonly places: readonly Condition[];
  readonly state: Valuation;
}

/** The kinds of the states and of those that follow them, if they are few. */
function kindsOf(
  { task: { loop } }: Subject,
  axes: readonly Axis[],
  states: readonly Valuation[],
): Kind[] | undefined {
  const kinds = new Map<string, Kind>();
  const placers = axes.map(placesOn);
  const staysFew = (state: Valuation): boolean => {
    const places = placers.map((placeOf) => placeOf(state));
    entryOf(kinds, places.map(print).join(), () => ({ places, state }));
    return kinds.size <= MOST_KINDS;
  };
  if (!states.every(staysFew)) return undefined;
  for (const { state } of kinds.values()) {
    const successors = stepFrom(loop.body, state)?.successors ?? [];
    if (!successors.every((next) => !holds(loop.guard, next.state) || staysFew(next.state))) return undefined;
  }
  return [...kinds.values()];
}

/** Without the places that the others imply, as far as the kinds show. */
function shortened(kind: Kind, kinds: readonly Kind[]): Condition {
  let { places } = kind;
  for (const place of kind.places.toSorted((a, b) => print(b).length - print(a).length)) {
    const rest = places.filter((other) => other !== place);
    if (kinds.every((other) => other === kind || !holds(all(rest), other.state))) places = rest;
  }
  return all(places);
}
