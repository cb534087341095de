/** The kinds of fact that the safety search guesses at a loop, from its runs and from what is wanted of it. */
import { groupedBy, reachedFrom } from "../../../algebra/collections";
import { compare, or, type Condition } from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import { variable, ZERO } from "../../../algebra/expression";
import { distinct } from "../../../algebra/queries";
import { variablesOf, type Node } from "../../../algebra/traverse";
import { changedBy, operandsOf, type Loop } from "../../../core/program";
import type { Subject } from "../../../kernel/safety";
import { updatesOf } from "../../../program/form/changes";
import { factsAfter } from "../supports/candidates";
import { partway, relations } from "../supports/relations";
import type { Observed } from "./observed";

interface Wishes {
  readonly problem: Subject;
  readonly wanted: readonly Condition[];
}

/** The facts are those that hold where the loop starts. */
export type Guess = (observed: Observed, wishes: Wishes, facts: readonly Condition[]) => Condition[];

export function equalities(degree: number): Guess {
  return (observed) => observed.equalities(degree);
}

/** Bounds on single variables are asked only of those that feed what is wanted. */
export function facets(size: number): Guess {
  return (observed, { problem, wanted }) =>
    observed.facets(size, size === 1 ? feeding(wanted, problem) : undefined);
}

export const ellipsoids: Guess = (observed) => observed.ellipsoids();
export const modes: Guess = (observed) => observed.modes();
export const residues: Guess = (observed) => observed.residues();

export const linearRelations: Guess = ({ loop }, { wanted, problem }, facts) =>
  relations(loop, facts, wanted, problem.variables);

/** What the tests in the body say of the state at its end. */
export const images: Guess = ({ loop, allows }, { problem }) => factsAfter(loop, problem).filter(allows);

export const signs: Guess = ({ loop, allows }, { problem }) =>
  [...changedBy(loop)]
    .filter((name) => problem.variables.get(name) === "real")
    .flatMap(
      (name) =>
        ([">", ">="] as const).map((relation) => compare(variable(name), relation, ZERO)).find(allows) ?? [],
    );

/** A fact that is wanted may hold only while the loop runs. */
export const goals: Guess = ({ loop, allows }, { wanted }) =>
  wantedAt(loop, wanted)
    .map((goal) => (allows(goal) ? goal : or(complement(loop.guard), goal)))
    .filter(allows);

export const stronger: Guess = (observed, { wanted }) => [
  ...observed.equalitiesLike(wanted),
  ...observed.strengthened(wantedAt(observed.loop, wanted)),
];

function wantedAt(loop: Loop, wanted: readonly Condition[]): Condition[] {
  return distinct([...wanted, ...wanted.flatMap((goal) => partway(goal, loop))]);
}

/** The variables from whose values those in the roots are computed. */
export function feeding(roots: readonly Node[], { program }: Subject): Set<string> {
  const updates = groupedBy(updatesOf(program), ({ target }) => target);
  return reachedFrom(variablesOf(...roots), (name) =>
    variablesOf(...(updates.get(name) ?? []).flatMap(operandsOf)),
  );
}
