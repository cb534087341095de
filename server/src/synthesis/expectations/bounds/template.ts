/** A piecewise polynomial with unknown coefficients, for the states where one loop's guard holds. */

import { expand, monomialExpression, type Atoms } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import { distinct, mentionsOnly } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { nodesOf } from "../../../algebra/traverse";
import { changedBy } from "../../../core/program";
import type { Model } from "../../../provers/arithmetic/relaxation";
import { postAtExit, type LoopTask } from "../task";
import { cellsOf, type Cell, type Layout } from "./cells";
import type { BoundSide } from "./constraints";
import type { Shape } from "./shape";

export type Template = readonly TemplatePiece[];

export interface TemplatePiece extends Cell {
  /** Each function, by the name of its unknown coefficient. */
  readonly basis: ReadonlyMap<string, Expression>;
}

/** `hints` are functions to combine beside the monomials. */
export function templateOf(
  task: LoopTask,
  layout: Layout,
  shape: Shape,
  hints: readonly Expression[],
): Template {
  const changed = changedBy(task.loop);
  const isChance = (name: string): boolean => task.variables.get(name) === "prob" && !changed.has(name);
  const { ofDrifts, ofChances } = layout.rates;
  const scales = [E.ONE, ...ofDrifts, ...(ofDrifts.length === 0 || shape.degree > 1 ? ofChances : [])];
  const extras = [...hints, ...smoothTermsOf(task.post, layout.names)].filter((extra) =>
    mentionsOnly(extra, new Set(layout.names)),
  );
  return cellsOf(layout, shape).map((cell, index) => {
    const free = layout.names.filter((name) => !isChance(name) && !cell.zone.solutionFor(name));
    const monomials = P.monomialsUpTo(free, shape.degree).map((monomial) => monomialExpression(monomial));
    const functions = distinct([
      ...scales.flatMap((scale) => monomials.map((own) => E.multiply(own, scale))),
      ...extras,
    ]);
    return {
      ...cell,
      basis: new Map(functions.map((own, place) => [`?${task.loop.site}.${index}.${place}`, own])),
    };
  });
}

/**
 * The post where the guard fails, and the template where it holds. With no model, the unknowns stay. With
 * several, each piece takes the tightest value, which is an invariant again since Φ is monotone.
 */
export function invariantOf(
  task: LoopTask,
  template: Template,
  direction: BoundSide,
  models: readonly Model[] = [],
): Expression {
  const pieces = template.map((piece) => {
    const values = distinct(models.map((model) => valueOf(piece, model)));
    const value =
      values.length > 1
        ? E.call(direction === "upper" ? "min" : "max", values)
        : (values[0] ?? valueOf(piece));
    return E.multiply(E.bracket(piece.condition), value);
  });
  return whileRunning(task, E.sum(pieces));
}

/** The value where the guard holds, and the post elsewhere. */
export function whileRunning({ loop, post }: LoopTask, value: Expression): Expression {
  const running = E.termsOf(value).map((term) => E.multiply(E.bracket(loop.guard), term));
  return E.sum([postAtExit({ loop, post }), ...running]);
}

export function valueOf({ basis }: TemplatePiece, model?: Model): Expression {
  const used = [...basis].filter(([unknown]) => !model || !Q.isZero(model(unknown)));
  return E.sum(
    used.map(([unknown, own]) => E.multiply(model ? E.number(model(unknown)) : E.variable(unknown), own)),
  );
}

/** The terms of an expression, without its brackets and coefficients. */
export function smoothTermsOf(expression: Expression, names: readonly string[]): Expression[] {
  const atoms: Atoms = new Map();
  const isSmooth = (name: string): boolean =>
    atoms.has(name)
      ? nodesOf(atoms.get(name)!).every(({ kind }) => kind !== "bracket" && kind !== "call")
      : names.includes(name);
  return [...expand(expression, atoms).values()]
    .map(({ monomial }) => monomial.filter(([name]) => isSmooth(name)))
    .filter((monomial) => P.monomialDegree(monomial) > 1 || monomial.some(([name]) => atoms.has(name)))
    .map((monomial) => monomialExpression(monomial, atoms))
    .filter(E.isTotal);
}
