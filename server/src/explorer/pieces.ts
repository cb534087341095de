/** An expression with brackets as a decision tree whose leaves have none. */
import { and, TRUE, truth, type Condition } from "../algebra/condition";
import { complement } from "../algebra/definedness";
import { constantOf, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { readable } from "../algebra/readable";
import { nodesOf, rewrite } from "../algebra/traverse";
import type { Context } from "../core/context";
import { probabilitiesIn, type Variables } from "../core/variables";
import { formula } from "../report/typeset";
import { provesQuickly } from "../provers/prove";
import type { Pieces } from "./exploration";

const MOST_SPLITS = 24;

/** A branch that provably holds no state is left out. Past the limit on splits, leaves keep their brackets. */
export function piecesOf(expression: Expression, variables: Variables, context: Context): Promise<Pieces> {
  const probabilities = probabilitiesIn(variables);
  let splits = 0;
  const follows = (assumption: Condition, goal: Condition): Promise<boolean> =>
    provesQuickly({ variables, assumption, goal }, context);
  const grow = async (value: Expression, path: Condition): Promise<Pieces> => {
    const open = nodesOf(value).find((node) => node.kind === "bracket" && !constantOf(node));
    if (open?.kind !== "bracket" || splits >= MOST_SPLITS)
      return { value: formula(readable(value, probabilities)) };
    const { condition } = open;
    if (await follows(path, condition)) return grow(assuming(value, condition, true), path);
    if (await follows(path, complement(condition))) return grow(assuming(value, condition, false), path);
    splits++;
    return {
      condition: formula(condition),
      whenTrue: await grow(assuming(value, condition, true), and(path, condition)),
      whenFalse: await grow(assuming(value, condition, false), and(path, complement(condition))),
    };
  };
  return grow(expression, TRUE);
}

function assuming(value: Expression, known: Condition, outcome: boolean): Expression {
  return rewrite(value, {
    condition: (condition) => (print(condition) === print(known) ? truth(outcome) : condition),
  });
}
