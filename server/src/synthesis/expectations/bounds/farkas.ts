/** Solves for the unknown coefficients of expressions that must be nowhere negative, by one linear program. */
import type { Condition } from "../../../algebra/condition";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import { rewrite } from "../../../algebra/traverse";
import { Budget } from "../../../core/budget";
import type { Deadline } from "../../../core/deadline";
import type { Variables } from "../../../core/variables";
import { Polyhedra } from "../../polyhedra/polyhedra";
import type { Model } from "../../../provers/arithmetic/relaxation";
import { solveProgram } from "./exact-program";
import { rowsOf } from "./positivity";

/** The value is linear in the unknowns, and is to be at least 0 wherever the condition holds. */
export interface Inequality {
  readonly where: Condition;
  readonly value: Expression;
}

/** Puts the solution in the place of the unknowns. */
export type Solved = (expression: Expression) => Expression;

/** No user's variable has such a name. */
export function unknown(name: string): Expression {
  return E.variable(`?${name}`);
}

/** Each function times an unknown of its own. */
export function combinationOf(name: string, basis: readonly Expression[]): Expression {
  return E.sum(basis.map((own, index) => E.multiply(unknown(`${name}.${index}`), own)));
}

const MOST_WORK = 150_000;

/**
 * A proposal: nothing is proved of it. The objectives, which are polynomials in the unknowns, are made small in turn,
 * and last the sum of the unknowns' magnitudes, which keeps the solution short.
 */
export async function solveInequalities(
  inequalities: readonly Inequality[],
  objectives: readonly P.Polynomial[],
  variables: Variables,
  deadline: Deadline,
): Promise<Solved | undefined> {
  const models = await new Budget(MOST_WORK, deadline).orNothing(async (budget) => {
    const everything = Polyhedra.of(variables, budget);
    const rows = inequalities
      .flatMap(({ where, value }) => rowsOf(value, everything.where(where), budget))
      .map(({ value }) => value);
    const names = [...new Set(rows.flatMap((row) => [...P.indeterminatesOf(row)]))];
    const magnitudes = names.map((name) => P.indeterminate(`|${name}|`));
    const limits = names.flatMap((name, at) =>
      [P.add, P.subtract].map((combine) => combine(magnitudes[at]!, P.indeterminate(name))),
    );
    const program = {
      rows: [...rows, ...limits],
      objectives: [...objectives, P.sum(magnitudes)],
      slopes: [],
    };
    return (await solveProgram(program, undefined, budget, deadline))?.exactly();
  });
  return models && solvedBy(models[0]!);
}

export function solvedBy(model: Model): Solved {
  const expression = (node: Expression): Expression =>
    node.kind === "variable" && node.name.startsWith("?") ? E.number(model(node.name)) : node;
  return (template) => rewrite(template, { expression });
}
