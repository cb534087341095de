/** A quantity after n iterations, or its limit, from the linear recurrence of its moments. This is Polar's method. */
import { and, any, compare, conjunctsOf, TRUE } from "../../../algebra/condition";
import {
  constantOf,
  naturalExponent,
  negate,
  ONE,
  variable,
  ZERO,
  type Expression,
} from "../../../algebra/expression";
import * as F from "../../../algebra/fraction";
import { print } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import { readableWriter } from "../../../algebra/readable";
import { nodesOf, variablesOf } from "../../../algebra/traverse";
import { OutOfWork } from "../../../core/budget";
import type { Context } from "../../../core/context";
import type { Cut, ExpectationProblem } from "../../../core/problem";
import { changedBy, hasAdversary, loopsOf } from "../../../core/program";
import { INFINITY } from "../../../core/quantity";
import type { Answer } from "../../../core/result";
import { probabilitiesIn } from "../../../core/variables";
import { postAndCost } from "../../../kernel/loop-view";
import { shifted } from "../../../kernel/recurrence/limit";
import {
  expressionOfFraction,
  firstValues,
  momentSystem,
  type FiniteValues,
  type MomentSystem,
} from "../../../kernel/recurrence/moments";
import { MOST_ITERATED, recurrenceValue, type RecurrenceProof } from "../../../kernel/recurrence/recurrence";
import { safetyConditions, type SafetyProof } from "../../../kernel/safety";
import { decide, discharge } from "../../../kernel/verification-condition";
import { sliceOf } from "../../../program/slice";
import { answerFrom, checked } from "../answers/conclusion";
import { houdini } from "../supports/houdini";
import { characteristicFactors, type Monic } from "./characteristic";
import { fitClosedForm, writtenFactor } from "./closed-form";
import { finiteValues, observedValues, solvedParameters } from "./finite-values";

type CutProblem = ExpectationProblem & { readonly cut: Cut };

/** In characters. A longer value gains little from tidying, and the proof that it is the same takes long. */
const LONGEST_TIDIED = 200;

/** Most loops that the method suits are safe by their types, and then it needs no search for supports. */
export async function solveByBareRecurrence(
  problem: CutProblem,
  context: Context,
): Promise<Answer | undefined> {
  const safety = { supports: new Map([[problem.cut.loop.site, TRUE]]) };
  if (problem.cut.loop.hint || problem.options.method !== "auto" || !isSuited(problem)) return undefined;
  if ((await discharge(safetyConditions(problem, safety), context, "quick")).kind === "failure")
    return undefined;
  const answer = await solveByRecurrence(problem, safety, context);
  return typeof answer === "object" && answer.status !== "unknown" ? answer : undefined;
}

function isSuited({ program }: CutProblem): boolean {
  return !hasAdversary(program) && loopsOf(program).length === 1;
}

/** A text says what stopped the method. */
export async function solveByRecurrence(
  problem: CutProblem,
  known: SafetyProof,
  context: Context,
): Promise<Answer | string> {
  const { cut, variables } = problem;
  if (!isSuited(problem)) return "Recurrences are solved only for a single loop with no adversary.";
  context.progress("closing the moments");
  const closed = await closedMoments(problem, known, context);
  if (!closed) return "The moments of the loop do not close under one iteration.";
  const { system, values, safety } = closed;
  context.progress("solving the recurrence");
  const solved = await solve(problem, system, context).catch((error: unknown) => {
    if (error instanceof OutOfWork) return "The recurrence of the moments is too large to solve.";
    throw error;
  });
  if (typeof solved === "string") return solved;
  const proof = { safety, value: { kind: "recurrence", finite: values, ...solved } } as const;
  const { value, conditions } = recurrenceValue(
    problem,
    { variables, supports: safety.supports },
    proof.value,
  );
  const outcome = await discharge(conditions, context);
  if (outcome.kind === "failure") {
    const advice = cut.isLimit ? " The quantity may have no limit, or none for some parameters." : "";
    return `This step was not proved: ${outcome.condition.description}${advice}`;
  }
  const details = { rule: "linear-recurrence" };
  if (value === INFINITY) return checked(problem, { ...proof, result: value }, details, context);
  const hasSum = nodesOf(value).some(({ kind }) => kind === "series");
  const shown =
    solved.solution.kind === "split" || hasSum || print(value).length > LONGEST_TIDIED ? value : undefined;
  return answerFrom(
    { ...details, status: "established", direction: "exact", value, shown, proof },
    problem,
    context,
  );
}

/** Variables with one value, and Booleans, are replaced first. Listing more values takes a longer proof. */
async function closedMoments(
  problem: CutProblem,
  safety: SafetyProof,
  context: Context,
): Promise<{ system: MomentSystem; values: FiniteValues; safety: SafetyProof } | undefined> {
  const { cut, variables, initial, program } = problem;
  const moments = { ...cut, variables, ...postAndCost(problem.quantity) };
  const { needed } = sliceOf(cut.loop, variablesOf(moments.post), moments.cost);
  const changed = changedBy(program);
  const booleans = [...changed].filter((name) => variables.get(name) === "bool");
  const all = [
    ...booleans.map((name) => [name, [ZERO, ONE]] as const),
    ...finiteValues(cut, needed),
    ...solvedParameters(initial, changed),
  ].filter(([name]) => needed.has(name));
  const first = all.filter(([name, list]) => list.length === 1 || booleans.includes(name));
  const lists = function* (): Generator<typeof all> {
    if (first.length < all.length) yield first;
    yield all;
    const listed = new Set(all.map(([name]) => name));
    const more = [...observedValues(problem)].filter(([name]) => needed.has(name) && !listed.has(name));
    if (more.length > 0) yield [...all, ...more];
  };
  for (const listed of lists()) {
    const values = new Map(listed);
    const system = momentSystem(moments, values);
    if (!system) continue;
    const facts = [...values]
      .filter(([name, list]) => list.length === 1 || !booleans.includes(name))
      .map(([name, list]) => any(list.map((own) => compare(variable(name), "==", own))));
    if (facts.length === 0) return { system, values, safety };
    const known = conjunctsOf(safety.supports.get(cut.loop.site) ?? TRUE);
    const supports = await houdini(problem, new Map([[cut.loop.site, [...known, ...facts]]]), context);
    return { system, values, safety: { ...safety, supports } };
  }
  return undefined;
}

/** Short horizons are quicker to take step by step, and their values read better. */
const MOST_STEPS_TAKEN_FIRST = 12;

async function solve(
  { cut, variables, initial }: CutProblem,
  system: MomentSystem,
  context: Context,
): Promise<Pick<RecurrenceProof, "factors" | "solution"> | string> {
  const iterated = { factors: [], solution: { kind: "iterated" } } as const;
  const steps = naturalExponent(cut.steps) ?? Infinity;
  if (steps <= MOST_STEPS_TAKEN_FIRST) return iterated;
  const readable = readableWriter([...variables.keys()], probabilitiesIn(variables));
  const write = (fraction: F.Fraction): Expression => readable(expressionOfFraction(fraction, system.atoms));
  const monics = characteristicFactors(system, context.deadline);
  const factors = monics.map((monic) => writtenFactor(monic, write));
  const first = firstValues(system, monics.flat().length);
  if (cut.isLimit) {
    const dropped = needlessIn(monics, first);
    const roots = factors.flatMap(([own, slope], index) =>
      slope || dropped.includes(index) ? [] : (constantOf(negate(own!)) ?? []),
    );
    return { factors, solution: { kind: "limit", dropped, dominant: roots.reduce(Q.max, Q.ONE) } };
  }
  const degree = Math.max(0, ...monics.map(({ length }) => length));
  if (degree > 1 && steps <= MOST_ITERATED) return iterated;
  if (degree > 2) return `The recurrence has roots of degree ${degree}, which have no closed form here.`;
  const solution = await fitClosedForm({ factors: monics, first }, TRUE, {
    atoms: system.atoms,
    write,
    holds: async (goal, where) =>
      (await decide({ variables, assumption: and(initial, where), goal }, context, "quick")).kind === "valid",
  });
  return solution
    ? { factors, solution }
    : "The roots of the recurrence meet in too many ways. Fix or narrow some parameters with `when`.";
}

/** The factors without which the others still annihilate the sequence. */
function needlessIn(factors: readonly Monic[], first: readonly F.Fraction[]): number[] {
  const dropped: number[] = [];
  for (const index of factors.keys()) {
    const others = factors.filter((_, other) => other !== index && !dropped.includes(other));
    if (others.reduce(shifted, first).every(F.isZero)) dropped.push(index);
  }
  return dropped;
}
