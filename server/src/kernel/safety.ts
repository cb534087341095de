/**
 * Claim: no allowed run leaves a type, meets an undefined value, or has a bad cost or probability; the post has a
 * value wherever a run ends; and each support holds whenever its loop tests the guard. The proof is by induction
 * over a run up to its first fault, so a type is a fact only about the states that a run reaches.
 */
import { groupedBy } from "../algebra/collections";
import { compare, conjunctsOf, type Condition } from "../algebra/condition";
import type { Expression } from "../algebra/expression";
import { simplifyCondition } from "../algebra/guarded-sum";
import { implies } from "../algebra/guards";
import { print } from "../algebra/print";
import { variablesOf } from "../algebra/traverse";
import type { Claim } from "../core/claim";
import type { ExpectationProblem } from "../core/problem";
import { statementsOf, type Site, type Statement, type Supports } from "../core/program";
import { holdWhereReached } from "../program/reachable-values";
import { regionAround } from "../program/states";
import { claimsFor, type Demand, type Demands } from "./calculus/demands";
import { postAndCost } from "./loop-view";
import { memoised } from "./memoised";
import { assertionIn, isDefined, requirementsOf, type Requirement } from "./requirements";
import { claimed, judged, type ClaimCondition, type VerificationCondition } from "./verification-condition";

export interface Subject extends Pick<
  ExpectationProblem,
  "variables" | "helpers" | "initial" | "program" | "quantity"
> {
  /** Whether its requirements are the conditions of its `assert` statements, once it is known to be safe. */
  readonly isOfAssertions?: boolean;
}

export const assertionsOf = memoised((problem: Subject): Subject => ({ ...problem, isOfAssertions: true }));

export interface SafetyProof {
  readonly supports: Supports;
  /** Requirements, by their numbers, that a list of all reachable values of some variables shows. */
  readonly listed?: {
    readonly requirements: readonly number[];
    readonly followed: readonly string[];
    readonly work: number;
  };
}

/** A requirement at its statement, or with none at the program's end. */
export interface PlacedRequirement extends Requirement {
  readonly statement?: Statement;
}

export const safetyConditions = memoised(
  (problem: Subject, { supports, listed }: SafetyProof): VerificationCondition[] => {
    const facts = [...supports].flatMap(([site, support]) =>
      conjunctsOf(support).map((condition) => ({ site, condition })),
    );
    const byList = requirementsIn(problem).filter((_, index) => listed?.requirements.includes(index));
    const conditions = [
      ...supportClaims(problem, supports, facts).map(({ tag, claim }) =>
        claimed(`${print(tag.condition)} holds whenever its loop tests the guard.`, claim),
      ),
      ...requirementClaims(problem, supports).flatMap(({ tag, claim }) =>
        byList.includes(tag) ? [] : claimed(tag.inWords, claim),
      ),
    ];
    if (!listed) return conditions;
    const shown = byList.map(({ inWords }) => inWords).join(" ");
    const description = `Exact execution lists all values of ${listed.followed.join(", ")} that runs reach, which shows this: ${shown}`;
    const holds = holdWhereReached(problem, listed.followed, byList, listed.work);
    return [...conditions, judged("reachable values", description, holds)];
  },
);

/** In source order. */
export const requirementsIn = memoised(
  ({ program, variables, quantity, isOfAssertions }: Subject): readonly PlacedRequirement[] => [
    ...statementsOf(program).flatMap((statement) =>
      (isOfAssertions ? assertionIn(statement) : requirementsOf(statement, variables)).map((requirement) => ({
        ...requirement,
        statement,
      })),
    ),
    ...(quantity.kind === "wpe" ? [isDefined(quantity.post)] : []),
  ],
);

export const requirementClaims = memoised(
  (problem: Subject, supports: Supports): { tag: PlacedRequirement; claim: Claim }[] => {
    const { program, variables, initial } = problem;
    const demands = groupedBy(
      requirementsIn(problem).map((tag) => ({ tag, goal: tag.goal })),
      ({ tag }) => tag.statement,
    );
    const before = (statement: Statement): Demand<PlacedRequirement>[] => demands.get(statement) ?? [];
    return claimsFor(program, {
      variables,
      supports,
      assumption: initial,
      before,
      atEnd: demands.get(undefined),
    });
  },
);

export interface Fact {
  readonly site: Site;
  readonly condition: Condition;
}

/** Claims that show each fact at its loop, given the supports at the tests before. */
export function supportClaims(
  { program, variables, initial }: Subject,
  supports: Supports,
  facts: readonly Fact[],
): { tag: Fact; claim: Claim }[] {
  const demands = groupedBy(
    facts.map((tag) => ({ tag, goal: tag.condition })),
    ({ tag }) => tag.site,
  );
  const before = (statement: Statement): Demand<Fact>[] =>
    (statement.kind === "while" && demands.get(statement.site)) || [];
  return claimsFor(program, { variables, supports, assumption: simplifyCondition(initial), before })
    .filter(({ claim }) => !conjunctsOf(claim.assumption).some((premise) => implies(premise, claim.goal)))
    .map(({ tag, claim }) => ({ tag, claim: relevantPart(claim) }));
}

const FEW_ASSUMPTIONS = 24;

/** Of many assumptions, only those linked to the goal. That misses a contradiction among the others. */
function relevantPart(claim: Claim): Claim {
  const { variables, assumption, goal } = claim;
  const names = variablesOf(goal);
  if (names.size === 0 || conjunctsOf(assumption).length <= FEW_ASSUMPTIONS) return claim;
  const linked = regionAround(names, { variables, condition: assumption });
  return { variables: linked.variables, assumption: linked.condition, goal };
}

/** That almost every run of a safe statement that ends does so where the goal holds. */
export function holdsAtEnd(
  description: string,
  statement: Statement,
  given: Pick<Demands<never>, "variables" | "supports" | "assumption">,
  goal: Condition,
): ClaimCondition[] {
  const claims = claimsFor(statement, { ...given, atEnd: [{ tag: 0, goal }] });
  return claims.map(({ claim }) => claimed(description, claim));
}

export function postIs(
  relation: "<=" | ">=",
  bound: Expression,
  { program, variables, initial, quantity }: Subject,
  supports: Supports,
): VerificationCondition[] {
  const description = `The post is at ${relation === ">=" ? "least" : "most"} ${print(bound)} where a run ends.`;
  const goal = compare(postAndCost(quantity).post, relation, bound);
  return holdsAtEnd(description, program, { variables, supports, assumption: initial }, goal);
}
