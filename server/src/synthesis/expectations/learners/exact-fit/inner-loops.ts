/** Unproved values for the loops inside a body, which are enough to guess an invariant of the outer loop. */
import { all } from "../../../../algebra/condition";
import { monomialExpression, type Atoms } from "../../../../algebra/expand";
import {
  bracket,
  multiply,
  number,
  sum,
  variable,
  ZERO,
  type Expression,
} from "../../../../algebra/expression";
import { print } from "../../../../algebra/print";
import { mentionsAny, mentionsOnly } from "../../../../algebra/queries";
import type { Context } from "../../../../core/context";
import { changedBy } from "../../../../core/program";
import { fromExpression } from "../../../../algebra/guarded-sum";
import { checkInduction } from "../../rules/induction";
import type { LoopTask, Setting } from "../../task";

type Guesser = (task: LoopTask) => Promise<Expression | undefined>;

/**
 * A setting whose loop values are guesses, so nothing may be proved in it. A loop's value is linear in the
 * post, over whatever the loop leaves alone, so that a few guesses serve all the terms of a template.
 */
export function guessingSetting(setting: Setting, guess: Guesser, context: Context): Setting {
  const known = guessing.get(setting);
  if (known) return known;
  const guesses = new Map<string, Expression | undefined>();
  // A fit to sampled states can miss a piece that the outer loop starts in.
  const confirmed = async (
    value: Expression | undefined,
    task: LoopTask,
  ): Promise<Expression | undefined> => {
    const isWrong = value && (await checkInduction(task, value, "exact", context, "quick")).kind === "fails";
    return isWrong ? ((await setting.solveLoop({ ...task, setting }, "exact"))?.value ?? value) : value;
  };
  const guessOnce: Guesser = async (task) => {
    if (!mentionsOnly(task.post, task.variables)) return undefined;
    const key = [task.loop.site, task.cost, print(task.post)].join(" ");
    if (!guesses.has(key)) guesses.set(key, await confirmed(await guess(task), task));
    return guesses.get(key);
  };
  const solveLoop: Setting["solveLoop"] = async (task) => {
    const terms: Expression[] = [];
    for (const { factor, part } of partsOfTask(task)) {
      const value = await guessOnce(part);
      if (!value) return undefined;
      terms.push(multiply(factor, value));
    }
    return { value: sum(terms) };
  };
  const made = { ...setting, solveLoop };
  guessing.set(setting, made).set(made, made);
  return made;
}

const guessing = new WeakMap<Setting, Setting>();

/** Tasks whose values, each times its factor, add up to the value of this one. */
export function partsOfTask(task: LoopTask): { factor: Expression; part: LoopTask }[] {
  const changed = changedBy(task.loop);
  const atoms: Atoms = new Map();
  const parts = [...fromExpression(task.post, atoms).values()].flatMap(({ guards, polynomial }) =>
    [...polynomial.values()].map(({ monomial, coefficient }) => {
      const side = (moves: boolean): Expression =>
        multiply(
          bracket(all(guards.filter((guard) => mentionsAny(guard, changed) === moves))),
          monomialExpression(
            monomial.filter(([name]) => mentionsAny(atoms.get(name) ?? variable(name), changed) === moves),
            atoms,
          ),
        );
      return {
        factor: multiply(number(coefficient), side(false)),
        part: { ...task, post: side(true), cost: "none" as const },
      };
    }),
  );
  return task.cost === "none" ? parts : [...parts, { factor: number(1), part: { ...task, post: ZERO } }];
}
