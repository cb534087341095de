/** Cuts the states where a loop's guard holds into cells, each of which gets a polynomial of its own. */
import { distinctBy } from "../../../algebra/collections";
import {
  all,
  and,
  compare,
  conjunctsOf,
  TRUE,
  type Comparison,
  type Condition,
} from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import { add, bracket, number, sum, variable, ZERO, type Expression } from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import { print } from "../../../algebra/print";
import { distinct, mentionsAny, mentionsOnly } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { variablesOf, type Node } from "../../../algebra/traverse";
import type { Budget } from "../../../core/budget";
import { allOperandsOf, changedBy, partsOf, type Site, type Statement } from "../../../core/program";
import { isIntegerType } from "../../../core/variables";
import type { Polyhedra } from "../../polyhedra/polyhedra";
import { preExpectation } from "../../../kernel/calculus/pre-expectation";
import { axesOf, boundariesIn, type Axis } from "../boundaries";
import { relevantVariables, slicedLoop } from "../slice";
import type { LoopTask } from "../task";
import { rowsOf } from "./positivity";
import { ratesOf, type Rates } from "./rates";
import type { AxisSummary, Shape } from "./shape";

export interface Cell {
  /** What holds in the cell, beside the guard. */
  readonly condition: Condition;
  readonly zone: Polyhedra;
}

/** What does not depend on the shape. */
export interface Layout {
  /** The variables that can affect the loop's value, in order of declaration. */
  readonly names: readonly string[];
  /** Cut as the branches of the body and the brackets of the post are. */
  readonly cells: readonly Cell[];
  readonly uncut: Cell;
  readonly comparisons: readonly Comparison[];
  /** The guard's comparisons, as they are seen one iteration earlier. */
  readonly ahead: () => readonly Comparison[];
  readonly axes: readonly Ruler[];
  readonly rates: Rates;
}

interface Ruler extends Axis, AxisSummary {
  /** Its least value where the guard holds, if its length is finite. */
  readonly first: bigint;
}

/** Cuts that nobody asked for stop at this many cells. */
const MOST_FIRST_CELLS = 24;
const MOST_CUTS_AHEAD = 4;

/** `running` is where the guard holds. The comparisons of `hints` cut too. */
export async function layoutOf(
  task: LoopTask,
  running: Polyhedra,
  hints: readonly Node[],
  budget: Budget,
): Promise<Layout> {
  const relevant = relevantVariables(task);
  const names = [...task.variables.keys()].filter((name) => relevant.has(name));
  const isAtHead = (node: Node): boolean => mentionsOnly(node, new Set(names));
  const comparisonsIn = (...roots: Node[]): Comparison[] => boundariesIn(roots, ">=").filter(isAtHead);
  const loop = slicedLoop(task);
  const changed = changedBy(loop);
  const keepsValue = (test: Comparison): boolean => !mentionsAny(test, changed);
  const flags = names
    .filter((name) => task.variables.get(name) === "bool")
    .map((name) => compare(variable(name), "==", ZERO));
  const uncut = { condition: TRUE, zone: running };
  let cells = byBranches([uncut], loop.body, isAtHead);
  for (const test of [...flags, ...comparisonsIn(task.post).filter(keepsValue), ...comparisonsIn(...hints)]) {
    if (cells.length < MOST_FIRST_CELLS) cells = cut(cells, [test, complement(test)]);
  }
  const tests = comparisonsIn(...allOperandsOf(loop), task.post);
  const isInteger = (name: string): boolean => isIntegerType(task.variables.get(name)!);
  const axes = rulersOf(tests, names.filter(isInteger), running, budget).filter(
    ({ form, length }) => length <= MOST_FIRST_CELLS || mentionsAny(form, changed),
  );
  const ahead = (): Comparison[] => {
    const calculus = {
      variables: task.variables,
      cost: "none",
      resolve: (_: Site, values: Expression[]) => sum(values),
    } as const;
    const goesOn = preExpectation(loop.body, bracket(loop.guard), calculus, ({ post }) => post);
    return axesOf(goesOn ? comparisonsIn(goesOn) : [])
      .flatMap(({ form, thresholds }) => {
        const test = compare(form, ">", number(thresholds.reduce(Q.min)));
        return test.kind === "comparison" ? [test] : [];
      })
      .slice(0, MOST_CUTS_AHEAD);
  };
  return { names, cells, uncut, comparisons: tests, ahead, axes, rates: await ratesOf(task, running) };
}

export function cellsOf({ cells, uncut, comparisons, ahead, axes }: Layout, shape: Shape): readonly Cell[] {
  const families = [
    ...[...(shape.cutsEverywhere ? comparisons : []), ...(shape.looksAhead ? ahead() : [])].map((test) => [
      test,
      complement(test),
    ]),
    ...axes.map((axis) => intervalsOf(axis, shape)),
  ];
  return families.reduce(cut, shape.followsText ? cells : [uncut]);
}

/** The parts exclude each other and cover everything. A cell that lies in one of them keeps its condition. */
function cut(cells: readonly Cell[], parts: readonly Condition[]): readonly Cell[] {
  if (parts.length < 2) return cells;
  return cells.flatMap((cell) => {
    const pieces = parts.flatMap((part) => within(cell, part));
    return pieces.length === 1 ? [cell] : pieces;
  });
}

/** Where the tests of one variable leave it one value, an equation takes their place. */
function within({ condition, zone }: Cell, part: Condition): Cell[] {
  const inner = zone.where(part);
  if (!inner) return [];
  const tests = [...conjunctsOf(condition), ...conjunctsOf(part)].map((test) => {
    const [name, ...others] = variablesOf(test);
    const solution = name !== undefined && others.length === 0 && inner.solutionFor(name);
    const value = solution && P.constantOf(solution);
    return value ? compare(variable(name!), "==", number(value)) : test;
  });
  return [{ condition: all(distinct(tests)), zone: inner }];
}

function byBranches(
  cells: readonly Cell[],
  statement: Statement,
  isAtHead: (node: Node) => boolean,
): readonly Cell[] {
  if (cells.length >= MOST_FIRST_CELLS) return cells;
  if (statement.kind !== "if" || !isAtHead(statement.condition)) {
    return partsOf(statement).reduce((finer, part) => byBranches(finer, part, isAtHead), cells);
  }
  const { condition, consequent, alternative } = statement;
  return cells.flatMap((cell) => {
    const [yes, no] = [within(cell, condition), within(cell, complement(condition))];
    if (yes.length === 0 || no.length === 0)
      return byBranches([cell], yes.length > 0 ? consequent : alternative, isAtHead);
    return [...byBranches(yes, consequent, isAtHead), ...byBranches(no, alternative, isAtHead)];
  });
}

/** The axes in integers that the tests are about, and each of those integers by itself. */
function rulersOf(
  tests: readonly Comparison[],
  integers: readonly string[],
  running: Polyhedra,
  budget: Budget,
): Ruler[] {
  const tested = axesOf(tests).filter(({ form }) => mentionsOnly(form, new Set(integers)));
  const plain = integers.map((name) => ({ form: variable(name), thresholds: [] }));
  return distinctBy([...tested, ...plain], ({ form }) => print(form)).map(({ form, thresholds }) => {
    const rows = rowsOf(add(form, variable("?offset")), running, budget);
    const ends = rows.map(({ value }) => P.coefficientOf(value, []));
    const isFinite = rows.length > 0 && rows.every(({ order }) => order === 0);
    const first = isFinite ? Q.ceil(ends.reduce(Q.min)) : 0n;
    const length = isFinite ? Number(Q.floor(ends.reduce(Q.max)) - first) + 1 : Infinity;
    return { key: print(form), form, first, length, thresholds, hasThreshold: thresholds.length > 0 };
  });
}

function intervalsOf({ key, form, first, length, thresholds }: Ruler, shape: Shape): Condition[] {
  const [count, layers] = [
    length < Infinity ? (shape.intervals.get(key) ?? 1) : 1,
    shape.layers.get(key) ?? 0,
  ];
  const starts = new Set<bigint>();
  for (let index = 1; index < count; index++)
    starts.add(first + (BigInt(index) * BigInt(length)) / BigInt(count));
  for (const threshold of layers > 0 ? thresholds : []) {
    for (let offset = -layers; offset <= layers + 1; offset++)
      starts.add(Q.floor(threshold) + BigInt(offset));
  }
  const sorted = [...starts].sort((a, b) => (a < b ? -1 : 1));
  return [undefined, ...sorted].map((start, index) => {
    const end = sorted[index];
    if (start !== undefined && end === start + 1n) return compare(form, "==", number(start));
    return and(
      start === undefined ? TRUE : compare(form, ">=", number(start)),
      end === undefined ? TRUE : compare(form, "<", number(end)),
    );
  });
}
