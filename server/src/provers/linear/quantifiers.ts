/** Quantifier elimination in linear arithmetic, by one model-based projection after another. */
import { any, not, type Condition } from "../../algebra/condition";
import { distinct, mentionsAny } from "../../algebra/queries";
import { Budget, OutOfWork } from "../../core/budget";
import { Deadline } from "../../core/deadline";
import type { Variables } from "../../core/variables";
import { implicant } from "./affine";
import { joined } from "./conditions";
import { projection } from "./projection";
import { LinearSolver } from "./solver";

const WORK = 2_000_000;

/** Holds just where the named variables have values that satisfy a condition, which is defined everywhere. */
export function withoutQuantifier(
  condition: Condition,
  names: ReadonlySet<string>,
  variables: Variables,
): Condition | undefined {
  const solver = new LinearSolver(variables, new Budget(WORK, new Deadline(Infinity)));
  const formula = solver.formulaOf(condition);
  if (!solver.isExact) return undefined;
  const isKept = (column: number): boolean => !mentionsAny(solver.columns[column]!.term, names);
  const [cubes, covered]: [Condition[], Condition[]] = [[], []];
  try {
    for (let model; (model = solver.solve(condition, ...covered));) {
      cubes.push(
        joined("and", distinct(projection(implicant(formula, model), model, isKept, solver)), solver),
      );
      covered.push(not(cubes.at(-1)!));
    }
    return any(cubes);
  } catch (error) {
    if (error instanceof OutOfWork) return undefined;
    throw error;
  }
}
