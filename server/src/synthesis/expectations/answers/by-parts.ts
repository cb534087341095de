/** Answers a query whose quantity is arithmetic on measures: by their values, or else by bounds on them. */
import { chained } from "../../../algebra/collections";
import { approximate } from "../../../algebra/compile";
import { and, FALSE, type Condition } from "../../../algebra/condition";
import { complement, definedWhere } from "../../../algebra/definedness";
import { holds } from "../../../algebra/evaluate";
import { add, constantOf, number, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { mentionsOnly } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { substitute } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { MeasureGoal, ProgramProblem } from "../../../core/problem";
import { contains, hasAdversary } from "../../../core/program";
import { asArithmetic } from "../../../core/quantity";
import type { Answer } from "../../../core/result";
import type { Point } from "../../../core/variables";
import {
  checkArithmetic,
  conclusion,
  isAlone,
  optimumOfPart,
  type ArithmeticProof,
  type PartProof,
} from "../../../kernel/arithmetic";
import type { ProgramProof } from "../../../kernel/check";
import { partProblem, type Decomposition } from "../../../kernel/measures";
import { settled } from "../../../kernel/theorem";
import { decide, discharge } from "../../../kernel/verification-condition";
import { outward } from "../chains/enclosed-answers";
import { solveExpectation } from "../solve";
import { tidy, tidyWithin } from "../tidy/tidy";
import { trueValueReason } from "./conclusion";
import { exceptionsTo } from "./exceptions";
import { asTable, tableOf } from "./table";

interface Job {
  readonly problem: ProgramProblem;
  readonly whole: Decomposition;
  readonly context: Context;
}

interface Solved extends PartProof {
  readonly answer: Answer;
}

export async function solveByParts(
  problem: ProgramProblem,
  whole: Decomposition,
  context: Context,
): Promise<Answer> {
  const job = { problem, whole, context };
  const { goal, program } = problem;
  if (goal.kind === "prove" && isAlone(whole)) return byWeakerClaims(job);
  const optimum = optimumOfPart(problem, whole);
  const needsValue = goal.kind === "find" || goal.kind === "distribution";
  if (hasAdversary(program) && needsValue && !optimum)
    return {
      status: "unknown",
      reason: "An adversary's best choice is found only for one mean, probability or running time.",
    };
  const parts: Solved[] = [];
  let open: Answer | undefined;
  for (const name of whole.parts.keys()) {
    const exact =
      hasAdversary(program) && !optimum ? undefined : await solvePart(name, { kind: "find", optimum }, job);
    if (exact && isFinite(exact, job)) {
      parts.push(exact);
      continue;
    }
    const isInfinite = needsValue && exact?.answer.status === "proved";
    if (exact && (exact.answer.faults || isInfinite || optimum || goal.kind === "distribution"))
      return without(exact);
    if (exact && needsValue) context.offer((open ??= without(exact)));
    const above = await solvePart(name, { kind: "bound" }, job);
    if (!isFinite(above, job)) return open ?? without(above);
    const below = await solvePart(name, { kind: "bound", fromBelow: true }, job);
    parts.push(above, ...(isFinite(below, job) ? [below] : []));
  }
  if (goal.kind === "prove") return judgeClaim(parts, job);
  if (!open) return needsValue ? giveValue(parts, job) : giveBound(parts, job);
  const boundFrom = async (fromBelow: boolean): Promise<Expression | undefined> =>
    (await giveBound(parts, { ...job, problem: { ...problem, goal: { kind: "bound", fromBelow } } }))
      .result as Expression | undefined;
  return { ...open, lower: await boundFrom(true), upper: await boundFrom(false) };
}

async function solvePart(name: string, goal: MeasureGoal, { problem, whole, context }: Job): Promise<Solved> {
  const quiet = {
    ...context,
    offer: () => undefined,
    progress: (text: string) => context.progress(`${name}: ${text}`),
  };
  const answer = await solveExpectation(partProblem(problem, whole.parts.get(name)!, goal), quiet, {
    isPart: true,
  });
  return { name, goal, answer, proof: answer.proof as ProgramProof };
}

function isFinite({ answer: { status, result } }: Solved, { whole }: Job): boolean {
  return status === "proved" && mentionsOnly(result!, whole.variables);
}

function without({ name, answer: { status, result, reason, faults } }: Solved): Answer {
  if (faults) return { status: "unknown", reason, faults };
  const cause = status === "proved" ? `is ${print(result!)}.` : `was not settled. ${reason ?? ""}`;
  return { status: "unknown", reason: `The quantity needs ${name}, which ${cause}`.trim() };
}

const MARGIN = Q.of(1, 1_000_000);

/** For a claim about one measure that is strict, or an equation for every adversary, or has been rearranged. */
async function byWeakerClaims(job: Job): Promise<Answer> {
  const { problem, whole } = job;
  const { relation } = problem.goal as Extract<ProgramProblem["goal"], { kind: "prove" }>;
  const [name] = whole.parts.keys();
  const weaker = relation === "==" ? (["<=", ">="] as const) : ([relation[0] === "<" ? "<=" : ">="] as const);
  const parts: Solved[] = [];
  for (const own of weaker) {
    const part = await solvePart(name!, { kind: "prove", relation: own, bound: whole.bound! }, job);
    const { status, witness, reason } = part.answer;
    if (status === "refuted" && "value" in part.proof) return concluded([part], { witness }, job, { reason });
    if (status !== "proved") return { ...part.answer, status: "unknown" };
    parts.push(part);
  }
  let answer = await judgeClaim(parts, job);
  const optimum = hasAdversary(problem.program) ? (weaker[0] === "<=" ? "max" : "min") : undefined;
  for (const goal of [
    { kind: "find", optimum },
    { kind: "bound", fromBelow: weaker[0] === ">=" },
    {
      kind: "prove",
      relation: weaker[0],
      bound: add(whole.bound!, number(weaker[0] === "<=" ? Q.negate(MARGIN) : MARGIN)),
    },
  ] as const) {
    if (answer.status !== "unknown") break;
    const part = await solvePart(name!, goal, job);
    if (isFinite(part, job)) answer = await judgeClaim([part], job);
  }
  return answer;
}

async function judgeClaim(parts: readonly Solved[], job: Job): Promise<Answer> {
  const { problem, whole, context } = job;
  const outcome = await discharge(conclusion(problem, whole, { parts }), context);
  if (outcome.kind === "discharged") return concluded(parts, {}, job);
  const isExact = parts.every(({ goal }) => goal.kind === "find" && !goal.optimum);
  if (!isExact || outcome.verdict?.kind !== "counterexample") {
    const found = parts.map(
      ({ name, goal, answer }) => `${name} ${relationOf(goal)} ${print(answer.result!)}`,
    );
    return { status: "unknown", reason: `The claim was not shown to follow from ${found.join(" and ")}.` };
  }
  const witness = outcome.verdict.point;
  const [value, claimed] = [whole.formula, whole.bound!].map((side) =>
    substitute(substitute(side, valuesOf(parts)), witness),
  ) as [Expression, Expression];
  const reason =
    holds(definedWhere(value), new Map()) === false
      ? "At this state the quantity has no value, since what it is conditioned on has probability 0."
      : approximate(value) === approximate(claimed)
        ? `At this state both sides are ${print(tidy(claimed, new Map()))}.`
        : trueValueReason(tidy(value, new Map()), claimed);
  return concluded(parts, { witness }, job, { reason });
}

async function giveValue(parts: readonly Solved[], job: Job): Promise<Answer> {
  const { problem, whole, context } = job;
  const { variables, valueName } = whole;
  const value = substitute(whole.formula, valuesOf(parts));
  const isDefined = substitute(definedWhere(whole.formula), valuesOf(parts));
  const follows = async (goal: Condition): Promise<boolean> =>
    (await decide({ variables, assumption: problem.initial, goal }, context, "thorough")).kind === "valid";
  const undefinedWhere = await exceptionsTo(isDefined, { variables, condition: problem.initial }, context);
  if (undefinedWhere && (await follows(undefinedWhere)))
    return {
      status: "unknown",
      reason: "The quantity has no value, since what it is conditioned on has probability 0.",
    };
  const where = and(problem.initial, complement(undefinedWhere ?? FALSE));
  const table = valueName === undefined ? undefined : asTable(value, valueName, variables);
  for (const result of chained(table ? [table] : [], tidyWithin(value, variables, where, context.random), [
    value,
  ])) {
    const proof = { parts, result, undefinedWhere };
    if ((await discharge(conclusion(problem, whole, proof), context, "quick")).kind === "failure") continue;
    const distribution =
      valueName === undefined ? undefined : { variable: valueName, table: tableOf(result, valueName) };
    return concluded(parts, proof, job, { undefinedWhere, distribution });
  }
  return { status: "unknown", result: value, reason: "It was not decided where the quantity has a value." };
}

/** Tries the quantity at each choice of one bound for each measure. */
async function giveBound(parts: readonly Solved[], job: Job): Promise<Answer> {
  const { problem, whole, context } = job;
  const corners = [...whole.parts.keys()].reduce<Solved[][]>(
    (chosen, name) =>
      chosen.flatMap((corner) => parts.filter((part) => part.name === name).map((part) => [...corner, part])),
    [[]],
  );
  for (const corner of corners.slice(0, MOST_CORNERS)) {
    const value = substitute(whole.formula, valuesOf(corner));
    const constant = constantOf(value);
    const side = problem.goal.kind === "bound" && problem.goal.fromBelow ? "lower" : "upper";
    const forms = constant
      ? [number(outward(constant, side))]
      : tidyWithin(value, whole.variables, problem.initial, context.random);
    for (const result of forms) {
      const outcome = await discharge(conclusion(problem, whole, { parts, result }), context, "quick");
      if (outcome.kind === "discharged") return concluded(parts, { result }, job);
    }
  }
  return {
    status: "unknown",
    reason: "The bounds on its measures give no bound on the quantity. It may have no value at some state.",
  };
}

const MOST_CORNERS = 16;

async function concluded(
  solved: readonly Solved[],
  rest: Omit<ArithmeticProof, "parts">,
  { problem, context }: Job,
  details: Omit<Answer, "status"> = {},
): Promise<Answer> {
  const parts = solved.map(({ name, goal, proof }) => ({ name, goal, proof }));
  const outcome = await checkArithmetic(problem, { ...rest, parts }, context);
  if (outcome.kind === "failure")
    return {
      status: "unknown",
      reason: `A step of the proof was not confirmed: ${outcome.condition.description}`,
    };
  const measures = solved.flatMap(({ name, goal, answer: { status, result, invariant, rule } }) =>
    status === "proved"
      ? [{ name, relation: relationOf(goal), value: result as Expression, invariant, rule }]
      : [],
  );
  const { loops, policy, invariant, rule, ruleWitness } = solved[0]!.answer;
  const endless = solved
    .map(({ answer }) => answer.endless)
    .find((state): state is Point => state !== undefined);
  const single = solved.length === 1 ? { policy, invariant, rule, ruleWitness } : {};
  return settled(outcome, {
    reason: zeroRunsRemark(problem, solved),
    ...details,
    ...single,
    loops,
    endless,
    measures,
  });
}

const RULES_THAT_MAY_NOT_END = ["park-induction", "non-negative", "stopped-at-zero", "vanishing-invariant"];

function zeroRunsRemark(
  { quantity, program }: ProgramProblem,
  solved: readonly Solved[],
): string | undefined {
  const isSpread = [...asArithmetic(quantity).terms.values()].some(
    ({ kind }) => kind === "variance" || kind === "covariance",
  );
  const mayNotEnd = solved.some(({ answer }) =>
    answer.loops?.some(({ rule }) => RULES_THAT_MAY_NOT_END.some((name) => rule?.includes(name))),
  );
  return isSpread && (mayNotEnd || contains(program, "assert"))
    ? "Runs that fail or never end count as 0."
    : undefined;
}

function valuesOf(parts: readonly Solved[]): Map<string, Expression> {
  return new Map(parts.map(({ name, answer }) => [name, answer.result as Expression]));
}

function relationOf(goal: MeasureGoal): "==" | "<=" | ">=" {
  if (goal.kind === "prove") return goal.relation;
  if (goal.kind === "bound") return goal.fromBelow ? ">=" : "<=";
  return goal.optimum ? (goal.optimum === "max" ? "<=" : ">=") : "==";
}
