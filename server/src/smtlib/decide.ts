/** A script's questions as problems for the engines. It says `unsat` only with a proof, and `sat` only with a point. */
import { all, FALSE, type Condition } from "../algebra/condition";
import { ZERO } from "../algebra/expression";
import type { FormulaGoal, FormulaProblem } from "../core/formula-problem";
import { DEFAULT_INTERPOLATION_OPTIONS, type CommonOptions } from "../core/problem";
import type { Answer } from "../core/result";
import { formulaOver } from "../core/sides";
import type { Point } from "../core/variables";
import { variablesIn, type Snapshot } from "./assertions";
import type { Part } from "./partitions";
import { possibly } from "./value";

export type Decision =
  | { readonly kind: "unsat"; readonly interpolants: readonly Condition[] }
  /** It gives every constant a value. With a radius, a true model lies that near. */
  | { readonly kind: "sat"; readonly model: Point; readonly radius?: number }
  | { readonly kind: "unknown"; readonly reason: string };

export interface Setting extends Pick<Snapshot, "constants" | "hasGap"> {
  readonly options: CommonOptions;
  readonly solver: (problem: FormulaProblem) => Promise<Answer>;
}

export async function satisfiability(conditions: readonly Condition[], setting: Setting): Promise<Decision> {
  return decisionOf(await solve(emptiness(possibly(all(conditions)), setting), setting), conditions, setting);
}

export async function interpolants(parts: readonly Part[], setting: Setting): Promise<Decision> {
  const variables = variablesIn(setting.constants);
  const nodes = parts.map(({ condition, children }, place) => ({
    formula: formulaOver(`part ${place + 1}`, possibly(condition), variables),
    children,
  }));
  const answer = await solve({ kind: "tree", nodes }, setting);
  return decisionOf(
    answer,
    parts.map(({ condition }) => condition),
    setting,
  );
}

/** A proof holds whatever the open values are. A model must not depend on them either. */
async function decisionOf(
  answer: Answer,
  conditions: readonly Condition[],
  setting: Setting,
): Promise<Decision> {
  if (answer.status === "proved") return { kind: "unsat", interpolants: answer.sequence ?? [] };
  if (!answer.witness) return { kind: "unknown", reason: answer.reason ?? "No proof was found." };
  if (setting.hasGap)
    return {
      kind: "unknown",
      reason: "An earlier command was refused, and the other assertions have a model.",
    };
  const certain = all(conditions);
  const { witness, witnessRadius } =
    possibly(certain) === certain ? answer : await solve(emptiness(certain, setting), setting);
  if (!witness) {
    const reason =
      "The assertions may hold together where a term has a value that SMT-LIB leaves open, as in a " +
      "division by 0. Assert that such terms are defined.";
    return { kind: "unknown", reason };
  }
  const model = new Map(setting.constants.map(({ name }) => [name, witness.get(name) ?? ZERO]));
  return { kind: "sat", model, radius: witnessRadius };
}

function emptiness(condition: Condition, { constants }: Setting): FormulaGoal {
  return {
    kind: "prove",
    set: formulaOver("the assertions", condition, variablesIn(constants)),
    claim: FALSE,
  };
}

function solve(goal: FormulaGoal, { solver, options }: Setting): Promise<Answer> {
  return solver({ kind: "formula", goal, options: { ...DEFAULT_INTERPOLATION_OPTIONS, ...options } });
}
