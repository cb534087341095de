/** Which variables of a loop stay bounded, and which move by bounded steps, found by following its body. */
import { and, type Condition } from "../../algebra/condition";
import { complement } from "../../algebra/definedness";
import { subtract, variable, type Expression } from "../../algebra/expression";
import { simplify } from "../../algebra/guarded-sum";
import { isPiecewiseLinear } from "../../algebra/piecewise";
import { mentionsAny } from "../../algebra/queries";
import { changedBy, type Loop, type Statement } from "../../core/program";
import type { Variables } from "../../core/variables";
import { boundsWhere, isBounded, isBoundedOn, sideKey, SIDES, type Bounds } from "./boundedness";
import { extremesOf, isNotPast, type Side, type Update } from "./changes";

export interface Ranges {
  /** At the start of an iteration. */
  readonly running: Bounds;
  /** At the end of an iteration, and so at the loop's end. */
  readonly afterBody: Bounds;
  /** The changed variables that are bounded at every point of the body. */
  readonly confined: ReadonlySet<string>;
  /** The changed variables that move by a bounded amount in one iteration. */
  readonly steady: ReadonlySet<string>;
}

/**
 * If each iteration leaves x at most a bound or at most its value before, then x never passes the greater
 * of that bound and its first value. Each round may use the bounds that earlier rounds found.
 */
export function rangesOf(loop: Loop, support: Condition, variables: Variables): Ranges {
  const changed = changedBy(loop);
  let head: Bounds = { variables, changed, sides: new Set() };
  for (;;) {
    const running = boundsWhere(and(support, loop.guard), head);
    const notes: Notes = { unconfined: new Set(), unsteady: new Set() };
    const end = follow(loop.body, { bounds: running, kept: allSides(changed) }, notes);
    const sides = new Set([...head.sides, ...end.bounds.sides, ...end.kept]);
    if (sides.size > head.sides.size) {
      head = { ...head, sides };
      continue;
    }
    const afterBody = boundsWhere(support, head);
    const isBoundedAtHead = (name: string): boolean => isBounded(variable(name), afterBody);
    return {
      running,
      afterBody,
      confined: new Set([...changed].filter((name) => !notes.unconfined.has(name))),
      steady: new Set([...changed].filter((name) => isBoundedAtHead(name) || !notes.unsteady.has(name))),
    };
  }
}

/** Whether the expression changes by a bounded amount in every iteration. */
export function hasBoundedSteps(expression: Expression, ranges: Ranges): boolean {
  const { changed } = ranges.running;
  const test = (operand: Expression): boolean => hasBoundedSteps(operand, ranges);
  if (isBounded(expression, ranges.afterBody)) return true;
  switch (expression.kind) {
    case "variable":
      return ranges.steady.has(expression.name);
    case "sum":
      return expression.terms.every(test);
    case "product": {
      const moving = expression.factors.filter((factor) => mentionsAny(factor, changed));
      return moving.length === 1 && test(moving[0]!);
    }
    case "quotient":
      return !mentionsAny(expression.divisor, changed) && test(expression.dividend);
    case "call":
      return isPiecewiseLinear(expression.name) && expression.operands.every(test);
    default:
      return false;
  }
}

interface Knowledge {
  readonly bounds: Bounds;
  /** The sides on which a variable is bounded, or has not passed its value at the start of the iteration. */
  readonly kept: ReadonlySet<string>;
}

interface Notes {
  readonly unconfined: Set<string>;
  readonly unsteady: Set<string>;
}

function follow(statement: Statement, known: Knowledge, notes: Notes): Knowledge {
  const given = (condition: Condition): Knowledge => ({
    ...known,
    bounds: boundsWhere(condition, known.bounds),
  });
  switch (statement.kind) {
    case "sequence":
      return statement.statements.reduce((reached, part) => follow(part, reached, notes), known);
    case "assign":
    case "draw":
    case "choose":
      return afterUpdate(statement, known, notes);
    case "tick":
      return known;
    case "assert":
    case "observe":
      return given(statement.condition);
    case "choice":
    case "adversary":
      return either(follow(statement.left, known, notes), follow(statement.right, known, notes));
    case "if":
      return either(
        follow(statement.consequent, given(statement.condition), notes),
        follow(statement.alternative, given(complement(statement.condition)), notes),
      );
    case "while": {
      // Nothing is assumed of the variables that it changes, so what one iteration keeps, any number do.
      const inner = changedBy(statement);
      const innerSides = allSides(inner);
      const without = (sides: ReadonlySet<string>, lost: (key: string) => boolean): Set<string> =>
        new Set([...sides].filter((key) => !lost(key)));
      const entry = { ...known.bounds, sides: without(known.bounds.sides, (key) => innerSides.has(key)) };
      const end = follow(
        statement.body,
        { bounds: boundsWhere(statement.guard, entry), kept: innerSides },
        notes,
      );
      const isLost = (key: string): boolean => innerSides.has(key) && !end.kept.has(key);
      for (const name of inner) notes.unsteady.add(name);
      return {
        bounds: { ...known.bounds, sides: without(known.bounds.sides, isLost) },
        kept: without(known.kept, isLost),
      };
    }
  }
}

function afterUpdate(update: Update, { bounds, kept }: Knowledge, notes: Notes): Knowledge {
  const { target } = update;
  const [sides, stillKept] = [new Set(bounds.sides), new Set(kept)];
  for (const side of SIDES) {
    const key = sideKey(target, side);
    const extremes = extremesOf(update, side);
    const isWithin = (value: Expression): boolean => isBoundedOn(side, value, bounds);
    const byType = isBoundedOn(side, variable(target), { ...bounds, sides: new Set() });
    const isLimited = byType || extremes?.every(isWithin);
    const isHeld = extremes?.every(
      (value) => isWithin(value) || isNotPast(value, target, side, bounds.variables),
    );
    if (isLimited || (isHeld && sides.has(key))) {
      sides.add(key);
      stillKept.add(key);
    } else {
      sides.delete(key);
      notes.unconfined.add(target);
      if (!isHeld) stillKept.delete(key);
    }
    if (!extremes?.every((value) => isNear(value, target, side, bounds))) notes.unsteady.add(target);
  }
  return { bounds: { ...bounds, sides }, kept: stillKept };
}

/** Whether the value passes the variable, on that side, by a bounded amount at most. */
function isNear(value: Expression, name: string, side: Side, bounds: Bounds): boolean {
  const test = (operand: Expression): boolean => isNear(operand, name, side, bounds);
  if (value.kind === "call" && (value.name === "min" || value.name === "max")) {
    return value.name === (side > 0 ? "min" : "max") ? value.operands.some(test) : value.operands.every(test);
  }
  return isBoundedOn(side, simplify(subtract(value, variable(name))), bounds);
}

function either(a: Knowledge, b: Knowledge): Knowledge {
  const common = (first: ReadonlySet<string>, second: ReadonlySet<string>): Set<string> =>
    new Set([...first].filter((key) => second.has(key)));
  return {
    bounds: { ...a.bounds, sides: common(a.bounds.sides, b.bounds.sides) },
    kept: common(a.kept, b.kept),
  };
}

function allSides(names: ReadonlySet<string>): Set<string> {
  return new Set([...names].flatMap((name) => SIDES.map((side) => sideKey(name, side))));
}
