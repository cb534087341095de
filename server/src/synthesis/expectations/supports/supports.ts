/**
 * For each loop, the largest set of guessed facts that hold on entry and that the body keeps. The proof
 * is by induction over a run, up to its first fault; checkSafety completes it by showing that none comes.
 */
import { all, conjunctsOf, type Condition } from "../../../algebra/condition";
import { print } from "../../../algebra/print";
import { variablesOf } from "../../../algebra/traverse";
import type { Claim, Verdict } from "../../../core/claim";
import type { Context } from "../../../core/context";
import type { Site } from "../../../core/program";
import { prove } from "../../../provers/prove";
import { claimsFor } from "../../../kernel/calculus/demands";
import { simplifyCondition } from "../../../algebra/guarded-sum";
import { implies } from "../../../algebra/guards";
import { joinProofs, provedStep, type Proof } from "../proof";
import { proveRequirements, type Subject } from "../safety/prove-requirements";
import { regionAround } from "../../../program/states";
import type { Supports } from "../task";
import { candidateFacts } from "./candidates";
import { relations } from "./relations";

export interface ProvedSupports extends Proof {
  readonly supports: Supports;
}

/** Relations between variables make every later claim harder, so they are tried only where safety needs more. */
export async function supportsOf(problem: Subject, context: Context): Promise<ProvedSupports> {
  const { program, initial, variables } = problem;
  const plain = await inductiveFacts(problem, candidateFacts(program, initial, variables), context);
  const { doubts } = await proveRequirements(problem, plain.supports, context);
  if (doubts.length === 0 || plain.supports.size === 0) return plain;
  const wanted = doubts.map(({ goal }) => goal);
  const candidates = candidateFacts(program, initial, variables, (loop, facts) =>
    relations(loop, facts, wanted, variables),
  );
  return inductiveFacts(problem, candidates, context);
}

interface Fact {
  readonly site: Site;
  readonly condition: Condition;
}

/** Drops each candidate that cannot be proved from the others, until all that are left can be. */
export async function inductiveFacts(
  { variables, initial, program }: Subject,
  candidates: ReadonlyMap<Site, readonly Condition[]>,
  context: Context,
): Promise<ProvedSupports> {
  let facts = [...candidates].flatMap(([site, conditions]) =>
    conditions.map((condition): Fact => ({ site, condition: simplifyCondition(condition) })),
  );
  const assumption = simplifyCondition(initial);
  const verdicts = new Map<string, Verdict>();
  for (;;) {
    const factsAt = (site: Site): Fact[] => facts.filter((fact) => fact.site === site);
    const supports = new Map(
      [...candidates.keys()].map((site) => [
        site,
        simplifyCondition(all(factsAt(site).map(({ condition }) => condition))),
      ]),
    );
    const claims = claimsFor<Fact>(program, {
      variables,
      supports,
      assumption,
      before: (statement) =>
        statement.kind === "while"
          ? factsAt(statement.site).map((tag) => ({ tag, goal: tag.condition }))
          : [],
    });
    const failed = new Set<Fact>();
    const proofs: Proof[] = [];
    for (const { tag, claim: whole } of claims) {
      if (failed.has(tag) || isAssumed(whole)) continue;
      const claim = relevantPart(whole);
      const key = `${print(claim.assumption)}\n${print(claim.goal)}`;
      const verdict = verdicts.get(key) ?? (await prove(claim, context, "quick"));
      verdicts.set(key, verdict);
      const description = `${print(tag.condition)} holds whenever its loop tests the guard.`;
      if (verdict.kind === "valid") proofs.push(provedStep(description, claim, verdict));
      else failed.add(tag);
    }
    if (failed.size === 0) return { supports, ...joinProofs(...proofs) };
    facts = facts.filter((fact) => !failed.has(fact));
  }
}

const FEW_ASSUMPTIONS = 24;

/** Of many assumptions, only those linked to the goal. That misses a contradiction among the others. */
function relevantPart({ variables, assumption, goal }: Claim): Claim {
  const names = variablesOf(goal);
  if (names.size === 0 || conjunctsOf(assumption).length <= FEW_ASSUMPTIONS)
    return { variables, assumption, goal };
  const linked = regionAround(names, { variables, condition: assumption });
  return { variables: linked.variables, assumption: linked.condition, goal };
}

function isAssumed({ assumption, goal }: Claim): boolean {
  return conjunctsOf(assumption).some((premise) => implies(premise, goal));
}
