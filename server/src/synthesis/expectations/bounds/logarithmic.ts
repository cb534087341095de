/**
 * Guesses upper bounds with logarithms, for loops that scale a variable or slow down near their end. No polyhedron
 * holds a logarithm, so the rows of the linear program come from sampled states, and the rounding leaves some slack.
 */
import { distinctBy } from "../../../algebra/collections";
import { and, compare, type Condition } from "../../../algebra/condition";
import { holds, type Valuation } from "../../../algebra/evaluate";
import { polynomialOf } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import * as P from "../../../algebra/polynomial";
import { comparisonsIn, distinct, mentions, mentionsAny, namesIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { nodesOf, rewrite, substitute, type Node } from "../../../algebra/traverse";
import { Budget } from "../../../core/budget";
import type { Context } from "../../../core/context";
import type { Deadline } from "../../../core/deadline";
import { changedBy, loopsOf, statementsOf, type Loop } from "../../../core/program";
import { Random } from "../../../core/random";
import { boundsOfTypes, toPoint, type Variables } from "../../../core/variables";
import { valuationOf } from "../../../program/states";
import { chancesOf } from "../../../program/updates";
import type { Model } from "../../../provers/arithmetic/relaxation";
import { solveLinearProgram, type Bounds } from "../../../provers/linear-program";
import { distanceOf, isInequality } from "../distances";
import { sampleStates } from "../simulation/sample-states";
import { relevantVariables, slicedLoop } from "../slice";
import type { LoopTask } from "../task";
import type { ProgramValue } from "../values/program-value";
import { constraintsOf, type Constraints, type Target } from "./constraints";
import type { Solution } from "./exact-program";
import { solveForAllPolicies } from "./policies";
import type { Row } from "./positivity";
import { boundFrom } from "./proved-bounds";
import type { Query } from "./query";
import { FIRST_SHAPE } from "./shape";
import { invariantOf } from "./template";
import type { Proposal } from "./template-search";

const MOST_WORK = 3_000_000;
const ROUNDS = 3;
const WIDEST_SPREAD = 1000;

/** `hasProducts` adds each logarithm times each variable. A guess that fails at some states is made again. */
export async function logarithmicBound(
  { problem, context }: Query,
  target: Target,
  hasProducts: boolean,
): Promise<ProgramValue | undefined> {
  if (target.direction !== "upper" || !loopsOf(target.program).some(isLogarithmic)) return undefined;
  const failures: Valuation[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    context.progress("fitting a bound with logarithms");
    const proposal = await proposalFor(target, hasProducts, failures, context);
    if (!proposal) break;
    const bound = await boundFrom(proposal, { target, rounds: [] }, problem, context, "quick");
    if (bound.proof) return bound;
    if (!bound.inductionFailures) break;
    failures.push(...bound.inductionFailures.flatMap(({ state }) => valuationOf(state) ?? []));
  }
  return undefined;
}

function proposalFor(
  target: Target,
  hasProducts: boolean,
  failures: readonly Valuation[],
  { deadline }: Context,
): Promise<Proposal | undefined> {
  return new Budget(MOST_WORK, deadline).orNothing(async (budget) => {
    const sampling = {
      rowsOf: sampledRows(target.setting.variables, failures),
      termsOf: (task: LoopTask) => logarithmsFor(task, hasProducts),
    };
    const shape = { ...FIRST_SHAPE, followsText: false };
    const solved = await solveForAllPolicies(
      target,
      (resolve) => constraintsOf(target, shape, new Map(), budget, { resolve, sampling }),
      (constraints) => solveInShortNumbers(constraints, target, deadline),
    );
    const model = solved?.solution?.rough;
    if (!model) return undefined;
    const { templates } = solved.constraints;
    const used = [...templates.values()]
      .flat()
      .flatMap(({ basis }) => [...basis].filter(([name]) => !Q.isZero(model(name))));
    const sizeOf = ([name]: (typeof used)[number]): number => Math.abs(Q.toNumber(model(name)));
    const leading = Math.max(0, ...used.filter(([, term]) => nodesOf(term).some(isLogarithm)).map(sizeOf));
    // A huge coefficient of a lower term only stands in, on the samples, for a term that grows faster.
    if (leading === 0 || used.some((term) => sizeOf(term) > WIDEST_SPREAD * leading)) return undefined;
    return {
      invariantOf: (task) => invariantOf(task, templates.get(task.loop.site) ?? [], "upper", [model]),
      isSharp: false,
    };
  });
}

function isLogarithm(node: Node): node is Extract<Expression, { kind: "call" }> {
  return node.kind === "call" && node.name === "log";
}

/** Whether a variable that decides the guard is scaled by an assignment, or weighs a choice. */
function isLogarithmic(loop: Loop): boolean {
  const deciding = slicedLoop({ loop, post: E.ZERO, cost: "none" });
  const changed = changedBy(deciding);
  const scales = (node: Node, target: string): boolean => {
    const factor = node.kind === "product" ? E.constantOf(node.factors[0]!) : undefined;
    return (
      factor !== undefined &&
      mentionsAny(node, changed) &&
      (!Q.isInteger(factor) || (mentions(node, target) && Q.sign(factor) > 0))
    );
  };
  return statementsOf(deciding).some((part) =>
    part.kind === "assign"
      ? nodesOf(simplify(part.value)).some((node) => scales(node, part.target))
      : chancesOf(part).some((chance) => mentionsAny(chance, changed)),
  );
}

/** Of each gap that the guard tests and of the ratio of its sides, and of the variables that the loop leaves alone. */
function logarithmsFor(task: LoopTask, hasProducts: boolean): Expression[] {
  const { variables, loop, support } = task;
  const relevant = [...relevantVariables(task)]
    .filter((name) => ["nat", "int", "real"].includes(variables.get(name) ?? ""))
    .map(E.variable);
  const states = statesOf(variables, and(support, loop.guard)).flat();
  const isLarge = (value: Expression): boolean =>
    states.every((state) => holds(compare(value, ">=", E.ONE), state));
  const logarithmOf = (operand: Expression): Expression[] =>
    [operand, E.add(operand, E.ONE)]
      .filter(isLarge)
      .slice(0, 1)
      .map((own) => E.call("log", [own]));
  const ofTests = comparisonsIn(loop.guard)
    .filter(isInequality)
    .flatMap((test) => {
      const [larger, smaller] = test.relation[0] === ">" ? [test.left, test.right] : [test.right, test.left];
      if (E.constantOf(smaller) && logarithmOf(larger).length > 0) return logarithmOf(larger);
      const ratios = logarithmOf(larger).flatMap((top) =>
        logarithmOf(smaller).map((bottom) => E.subtract(top, bottom)),
      );
      return [...logarithmOf(simplify(distanceOf(test, variables))), ...ratios];
    });
  const kept = relevant.filter(
    (own) => !mentionsAny(own, changedBy(loop)) && !mentionsAny(loop.guard, namesIn(own)),
  );
  const logarithms = distinct([
    ...ofTests,
    ...kept.flatMap((own) => [...logarithmOf(own), ...logarithmOf(E.add(own, E.ONE))]),
  ]);
  const factors = [E.ONE, ...(hasProducts ? relevant : [])];
  return factors.flatMap((factor) => logarithms.map((own) => E.multiply(factor, own)));
}

/** The bound is made small at the last scale but one, and the last shows how it must grow. */
const SCALES = [2, 8, 40, 400, 5000, 1e13];
const JUDGED_SCALE = 5;
const STATES_PER_SCALE = 10;
const ROUNDING = P.constant(Q.of(1, 2 ** 16));

/** For each scale, states with all variables that large, and with some of them small. */
function statesOf(variables: Variables, condition: Condition): ReturnType<typeof sampleStates>[] {
  const random = new Random(1);
  const groups = SCALES.map((upTo) => sampleStates({ variables, condition, upTo }, STATES_PER_SCALE, random));
  return groups.map((group) => {
    const mixed = (group === groups.at(-1) ? groups : [group])
      .flatMap(() => group)
      .flatMap((state) => {
        const small = random.pick(groups[0]!) ?? state;
        const crossed = new Map(
          [...state].map(([name, value]) => [name, random.next() < 0.5 ? value : small.get(name)!]),
        );
        // A state beside the diagonal is near the end of a loop that closes a gap.
        const first = random.pick([...state.values()]);
        const near = new Map([...state.keys()].map((name) => [name, Q.add(first, small.get(name)!)]));
        return [crossed, near].filter((own) => holds(and(condition, boundsOfTypes(variables)), own));
      });
    return [...group, ...mixed];
  });
}

function sampledRows(
  variables: Variables,
  failures: readonly Valuation[],
): (value: Expression, where: Condition) => Row[] {
  return (value, where) =>
    [failures.filter((state) => holds(where, state)), ...statesOf(variables, where)].flatMap(
      (states, order) =>
        states.flatMap((state) => {
          const row = polynomialOf(
            rewrite(substitute(value, toPoint(state)), { expression: logarithmsInDoubles() }),
          );
          // A row that is tight must not fail by the rounding of a logarithm.
          return row
            ? [{ value: P.add(row, ROUNDING), order: order === JUDGED_SCALE ? 1 : 0, isAtBoundary: false }]
            : [];
        }),
    );
}

/** Logarithms of numbers that nearly cancel are taken relative to one another. */
function logarithmsInDoubles(): (node: Expression) => Expression {
  const known: { operand: Q.Rational; logarithm: Q.Rational }[] = [];
  return (node) => {
    const operand = isLogarithm(node) ? E.constantOf(node.operands[0]!) : undefined;
    if (!operand || Q.sign(operand) <= 0) return node;
    const excessOver = (other: Q.Rational): number => Q.toNumber(Q.subtract(Q.divide(operand, other), Q.ONE));
    const near = known.find((other) => Math.abs(excessOver(other.operand)) < 0.01);
    const logarithm = near
      ? Q.add(near.logarithm, Q.fromNumber(Math.log1p(excessOver(near.operand))))
      : Q.fromNumber(Math.log(Q.toNumber(operand)));
    known.push({ operand, logarithm });
    return E.number(logarithm);
  };
}

/** The factors by which fewer and shorter coefficients may make the bound worse. */
const ALLOWANCE = { sparing: 1.1, rounding: 1.3 };
const TOLERANCE = 1e-4;

/** Fixes the unknowns in turn, each at the shortest number with which the others can still be solved for. */
async function solveInShortNumbers(
  { rows, objectives, templates }: Constraints,
  { claim, program: statement }: Target,
  deadline: Deadline,
): Promise<Solution | undefined> {
  const own = [...templates.values()]
    .reverse()
    .flat()
    .flatMap(({ basis }) => [...basis.keys()].reverse());
  const names = [
    ...new Set([...own, ...objectives.flatMap((objective) => [...P.indeterminatesOf(objective)])]),
  ];
  const dense = (row: P.Polynomial): number[] =>
    names.map((name) => Q.toNumber(P.coefficientOf(row, [[name, 1]])));
  const offsetOf = (row: P.Polynomial): number => Q.toNumber(P.coefficientOf(row, []));
  const objective = objectives[0] ?? P.ZERO;
  // A loop's own logarithms must rank it. With both signs they could follow the samples and nothing else.
  const ranking = loopsOf(statement).flatMap((loop) =>
    (templates.get(loop.site) ?? []).flatMap(({ basis }) =>
      [...basis].filter(([, term]) =>
        nodesOf(term).some((node) => isLogarithm(node) && mentionsAny(node, changedBy(loop))),
      ),
    ),
  );
  const signOf = (name: string): Bounds => (ranking.some(([other]) => other === name) ? { lower: 0 } : {});
  const unknowns = names.map(signOf);
  const program = {
    maximise: dense(P.negate(objective)),
    unknowns,
    rows: [...rows, objective].map((row) => leadingPart(dense(row), -offsetOf(row))),
  };
  const solved = async (): Promise<{ values: Float64Array; size: number } | undefined> => {
    const solution = await solveLinearProgram(program, deadline);
    return solution.kind === "optimal"
      ? { values: solution.values, size: offsetOf(objective) - solution.objective }
      : undefined;
  };
  let best = await solved();
  const least = Math.abs(best?.size ?? 0);
  const fixed = new Map<string, Q.Rational>();
  // Every term that can be spared goes first, and then the rest are rounded.
  for (const isRounding of [false, true]) {
    const room = claim ? TOLERANCE : least * (isRounding ? ALLOWANCE.rounding : ALLOWANCE.sparing);
    for (const [place, name] of own.entries()) {
      if (!best || best.size > room) return undefined;
      const value = best.values[place]!;
      const upwards = [1, 2, 10, 100].map((parts) => Q.of(Math.ceil((value - TOLERANCE) * parts), parts));
      const shorts = fixed.has(name) ? [] : isRounding ? [...upwards, Q.of(Math.floor(value))] : [Q.ZERO];
      for (const short of distinctBy(shorts, Q.toString)) {
        unknowns[place] = { lower: Q.toNumber(short), upper: Q.toNumber(short) };
        const next: typeof best | undefined = Q.toNumber(short) === value ? best : await solved();
        if (!next || next.size > room) continue;
        best = next;
        fixed.set(name, short);
        break;
      }
      if (fixed.has(name)) continue;
      if (isRounding) return undefined;
      unknowns[place] = signOf(name);
    }
  }
  const model: Model = (name) => fixed.get(name) ?? Q.ZERO;
  return { rough: model, exactly: async () => [model] };
}

/** Without the entries that are lost beside its largest, which would only upset the simplex method. */
function leadingPart(
  coefficients: readonly number[],
  lower: number,
): { coefficients: number[]; lower: number } {
  const size = Math.max(Math.abs(lower), ...coefficients.map(Math.abs)) || 1;
  const scaled = (entry: number): number => (Math.abs(entry) < 1e-7 * size ? 0 : entry / size);
  return { coefficients: coefficients.map(scaled), lower: scaled(lower) };
}
