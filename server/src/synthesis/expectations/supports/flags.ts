/** Guesses for a loop that a `break` or a `do` ends by a flag. Its real guard is the test that sets the flag. */
import { conjunctsOf, not, or, type Condition } from "../../../algebra/condition";
import { mentions } from "../../../algebra/queries";
import { changedBy, statementsOf, type Loop } from "../../../core/program";

interface FlagTest {
  /** The part of the guard that reads the flag. */
  readonly isRunning: Condition;
  /** Where this holds, the test leaves the flag alone. */
  readonly goesOn: Condition;
}

export function flagTestsOf(loop: Loop, isFlag: (name: string) => boolean): FlagTest[] {
  return conjunctsOf(loop.guard).flatMap((isRunning) => {
    const flag = isRunning.kind === "comparison" && isRunning.left.kind === "variable" && isRunning.left.name;
    if (!flag || !isFlag(flag)) return [];
    return statementsOf(loop.body).flatMap((test) => {
      if (test.kind !== "if" || mentions(test.condition, flag)) return [];
      const [stopsIfTrue, stopsIfFalse] = [test.consequent, test.alternative].map((part) =>
        changedBy(part).has(flag),
      );
      return stopsIfTrue === stopsIfFalse
        ? []
        : { isRunning, goesOn: stopsIfTrue ? not(test.condition) : test.condition };
    });
  });
}

/** While the loop runs, the last tests were passed. Once it has stopped, one was not. */
export function flagFacts(loop: Loop, helpers: ReadonlySet<string> = new Set()): Condition[] {
  return flagTestsOf(loop, (name) => helpers.has(name)).flatMap(({ isRunning, goesOn }) => [
    ...conjunctsOf(goesOn)
      .flatMap(withSides)
      .map((fact) => or(not(isRunning), fact)),
    or(isRunning, not(goesOn)),
  ]);
}

/** A walk that stops at a value often stays on one side of it. */
function withSides(fact: Condition): Condition[] {
  if (fact.kind !== "comparison" || fact.relation !== "!=") return [fact];
  return [fact, { ...fact, relation: "<" }, { ...fact, relation: ">" }];
}
