/**
 * Guesses a loop's extreme value over adversaries: solve it under one policy, improve that, and go on. The rules
 * then judge the guess as a fixed point for the best choices, so nothing here is trusted.
 */
import { and } from "../../../algebra/condition";
import type { Expression } from "../../../algebra/expression";
import type { Context } from "../../../core/context";
import type { PolicyRule } from "../../../core/expectation-details";
import { optimumOf, type ExpectationProblem } from "../../../core/problem";
import type { Cost, Loop, Site, Statement } from "../../../core/program";
import { preExpectation as calculate } from "../../../kernel/calculus/pre-expectation";
import type { ProgramProof } from "../../../kernel/check";
import { loopConditions, type LoopProof, type LoopProofs } from "../../../kernel/loop-proof";
import type { PolicyProof } from "../../../kernel/policy";
import { discharge } from "../../../kernel/verification-condition";
import { following, type Decision, type Policy } from "../../../program/policy";
import { preExpectation } from "../calculus";
import { certify } from "../rules/certify";
import { checkInduction } from "../rules/induction";
import { postAndCost, type LoopTask } from "../task";
import { judgeInvariant, type LoopValue } from "../values/loop-value";
import { valueByIteration } from "../values/value-iteration";
import { constantPolicy, greedyPolicy, inWords, type Choice } from "./policy";

const MOST_IMPROVEMENTS = 5;

/** `solve` gives the value of a loop with no adversary. */
export async function optimalLoopValue(
  task: LoopTask,
  solve: (task: LoopTask) => Promise<LoopValue>,
  context: Context,
): Promise<LoopValue> {
  const tried = new Set<string>();
  let best: LoopValue = { status: "unknown", reason: "No policy was found whose value is the extreme one." };
  const settles = async (
    invariant: Expression,
    reached?: Pick<PolicyProof, "policy" | "attained">,
  ): Promise<boolean> => {
    if ((await checkInduction(task, invariant, "exact", context, "quick")).kind !== "inductive") return false;
    const proof = reached && (await boundedByPolicy(task, reached, context));
    best = proof
      ? { status: "established", invariant, proof }
      : await judgeInvariant(task, invariant, "exact", context);
    return best.status === "established";
  };
  for (const side of [0, 1] as const) {
    let policy: Policy | undefined = constantPolicy(task.loop, side);
    for (let round = 0; policy && round < MOST_IMPROVEMENTS; round++) {
      const text = JSON.stringify(inWords(policy));
      if (tried.has(text)) break;
      tried.add(text);
      context.progress("solving the loop under one policy");
      const { invariant, proof }: LoopValue = await solve({
        ...task,
        loop: following(policy, task.loop) as Loop,
      });
      if (invariant && (await settles(invariant, proof && { policy, attained: proof }))) return best;
      policy = invariant && (await improved(policy, invariant, task, context));
    }
  }
  return (await valueByIteration(task, context)) ?? best;
}

/** Spares the proof that every adversary ends the loop, where a rule for the other side needs none. */
async function boundedByPolicy(
  task: LoopTask,
  { policy, attained }: Pick<PolicyProof, "policy" | "attained">,
  context: Context,
): Promise<LoopProof | undefined> {
  const { invariant } = attained;
  const side = task.setting.optimum === "max" ? "upper" : "lower";
  const found = await certify(task, invariant, side, context, [
    "park-induction",
    "non-negative",
    "costly-iterations",
  ]);
  if (found.kind !== "established") return undefined;
  const proof = {
    kind: "policy",
    invariant,
    direction: "exact",
    policy,
    attained,
    bound: found.proof,
  } as const;
  return (await discharge(loopConditions(task, "exact", proof), context)).kind === "discharged"
    ? proof
    : undefined;
}

async function improved(
  policy: Policy,
  invariant: Expression,
  task: LoopTask,
  context: Context,
): Promise<Policy> {
  const { setting, loop, support, cost } = task;
  const { choices, resolve } = listener();
  await preExpectation(loop.body, invariant, { setting, cost, resolve });
  const stretch = { setting, statement: loop.body, assumption: and(support, loop.guard) };
  return new Map([...policy, ...(await greedyPolicy(choices, stretch, context))]);
}

/** The policy that is greedy for the invariants of a proof of the extreme value. */
export async function policyOf(
  problem: ExpectationProblem,
  { safety, value }: ProgramProof,
  context: Context,
): Promise<PolicyRule[] | undefined> {
  const { variables, program, initial } = problem;
  const optimum = optimumOf(problem);
  if (!optimum || value.kind !== "invariants" || value.direction !== "exact") return undefined;
  const { choices, resolve } = listener();
  const proved = new Map<Site, Decision>();
  const walk = (statement: Statement, post: Expression, cost: Cost, loops: LoopProofs): void =>
    void calculate(statement, post, { variables, cost, optimum, resolve }, (request) => {
      const proof = loops.get(request.loop.site);
      if (!proof) return undefined;
      if (proof.kind === "policy") for (const [site, decision] of proof.policy) proved.set(site, decision);
      else
        walk(
          request.loop.body,
          proof.invariant,
          request.cost,
          proof.kind === "rule" ? proof.inner : new Map(),
        );
      return proof.invariant;
    });
  const { post, cost } = postAndCost(problem.quantity);
  walk(program, post, cost, value.loops);
  const setting = { variables, supports: safety.supports, optimum };
  const greedy = await greedyPolicy(choices, { setting, statement: program, assumption: initial }, context);
  return inWords(new Map([...greedy, ...proved]));
}

function listener(): {
  choices: Choice[];
  resolve: (site: Site, values: Expression[], options: Expression[]) => undefined;
} {
  const choices: Choice[] = [];
  return { choices, resolve: (site, values, options) => void choices.push({ site, values, options }) };
}
