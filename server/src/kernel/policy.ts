/**
 * Claim: the value under any one policy is at most the supremum over adversaries, and at least the infimum. So the
 * loop need end only under that policy.
 */
import { all, and, compare, FALSE, not, or, type Condition } from "../algebra/condition";
import type { Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { mentionsOnly } from "../algebra/queries";
import type { Loop, Statement } from "../core/program";
import { isIntegerType, type Variables } from "../core/variables";
import { isInteger } from "../program/distributions/needs";
import { isIntegerValued } from "../program/form/evident";
import { following, type Decision, type Policy } from "../program/policy";
import { claimsFor } from "./calculus/demands";
import { loopConditions, type Invariant, type LoopProof } from "./loop-proof";
import type { LoopQuestion } from "./loop-view";
import { isDefined } from "./requirements";
import { claimed, refusal, type VerificationCondition } from "./verification-condition";

export interface PolicyProof extends Invariant {
  readonly kind: "policy";
  readonly policy: Policy;
  /** For the loop that follows the policy. */
  readonly attained: LoopProof;
  /** For every adversary, from the other side. */
  readonly bound: LoopProof;
}

export function byPolicy(
  question: LoopQuestion,
  { invariant, policy, attained, bound }: PolicyProof,
): VerificationCondition[] {
  const { setting, loop, support } = question;
  const parts = [...policy.values()]
    .flat()
    .flatMap(({ where, option }) => (option ? [where, option] : [where]));
  const isWellFormed =
    [attained, bound].every((own) => print(own.invariant) === print(invariant)) &&
    parts.every((part) => mentionsOnly(part, setting.variables));
  if (!setting.optimum || !isWellFormed)
    return [refusal("The policy and the bound must meet at one extreme value.")];
  const before = (part: Statement): { tag: 0; goal: Condition }[] => {
    const decision = part.kind === "adversary" || part.kind === "choose" ? policy.get(part.site) : undefined;
    return decision ? [{ tag: 0, goal: isAllowed(decision, part, setting.variables) }] : [];
  };
  const [within, beyond] =
    setting.optimum === "max" ? (["lower", "upper"] as const) : (["upper", "lower"] as const);
  return [
    ...claimsFor(loop.body, { ...setting, assumption: and(support, loop.guard), before }).map(({ claim }) =>
      claimed("The policy makes a choice that the adversary has.", claim),
    ),
    ...loopConditions({ ...question, loop: following(policy, loop) as Loop }, within, attained),
    ...loopConditions(question, beyond, bound),
  ];
}

function isAllowed(decision: Decision, statement: Statement, variables: Variables): Condition {
  const fits = (option: Expression | undefined): Condition => {
    if (statement.kind !== "choose" || !option) return all([]);
    const isWhole = !isIntegerType(variables.get(statement.target)!) || isIntegerValued(option, variables);
    const bounds = [compare(statement.low, "<=", option), compare(option, "<=", statement.high)];
    return all(isWhole ? bounds : [...bounds, isInteger(option)]);
  };
  return decision.reduceRight(
    (later, { where, option }, place) =>
      place === decision.length - 1
        ? fits(option)
        : and(isDefined(where).goal, or(and(where, fits(option)), and(not(where), later))),
    FALSE,
  );
}
