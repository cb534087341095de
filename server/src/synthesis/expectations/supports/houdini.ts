/** Houdini: for each loop, the largest set of guessed facts that hold on entry and that the body keeps. */
import { entryOf } from "../../../algebra/collections";
import { all, type Condition } from "../../../algebra/condition";
import { holds, type Valuation } from "../../../algebra/evaluate";
import { simplifyCondition } from "../../../algebra/guarded-sum";
import { print } from "../../../algebra/print";
import { mentionsOnly } from "../../../algebra/queries";
import type { Claim } from "../../../core/claim";
import type { Context } from "../../../core/context";
import type { Site, Statement, Supports } from "../../../core/program";
import { supportClaims, type Fact, type Subject } from "../../../kernel/safety";
import { decide } from "../../../kernel/verification-condition";
import { toPoint } from "../../../core/variables";
import { valuationOf } from "../../../program/states";
import { isCounterexample } from "../../../provers/points/point-check";
import { isTranscendental, samplesOf } from "../rules/establish";

/** The measures of one quantity get the very same supports, and so share all that is derived from them. */
export async function houdini(
  problem: Subject,
  candidates: ReadonlyMap<Site, readonly Condition[]>,
  context: Context,
): Promise<Supports> {
  const lists = [...candidates].map(([site, facts]) => `${site}: ${facts.map(print).join(";")}`);
  const key = [[...problem.variables].join(), print(problem.initial), ...lists].join("\n");
  const known = entryOf(
    entryOf(found, context.verdicts, () => new WeakMap()),
    problem.program,
    () => new Map(),
  );
  if (!known.has(key)) known.set(key, await inductivePart(problem, candidates, context));
  return known.get(key)!;
}

/** By job and program. */
const found = new WeakMap<Context["verdicts"], WeakMap<Statement, Map<string, Supports>>>();

/** Drops each candidate that cannot be proved from the others, until all that are left can be. */
async function inductivePart(
  problem: Subject,
  candidates: ReadonlyMap<Site, readonly Condition[]>,
  context: Context,
): Promise<Supports> {
  let facts = [...candidates].flatMap(([site, conditions]) =>
    conditions.map((condition): Fact => ({ site, condition: simplifyCondition(condition) })),
  );
  for (;;) {
    const factsAt = (site: Site): Condition[] =>
      facts.flatMap((fact) => (fact.site === site ? fact.condition : []));
    const supports = new Map(
      [...candidates.keys()].map((site) => [site, simplifyCondition(all(factsAt(site)))]),
    );
    const failed = new Set<Fact>();
    const counterexamples: Valuation[] = [];
    for (const { tag, claim } of supportClaims(problem, supports, facts)) {
      if (failed.has(tag)) continue;
      const verdict =
        counterexamples.some((state) => breaks(state, claim)) || failsAtSample(claim)
          ? undefined
          : await decide(claim, context, "quick");
      if (verdict?.kind !== "valid") failed.add(tag);
      const state = verdict?.kind === "counterexample" && valuationOf(verdict.point);
      if (state) counterexamples.push(state);
    }
    if (failed.size === 0) return supports;
    facts = facts.filter((fact) => !failed.has(fact));
  }
}

function breaks(state: Valuation, { assumption, goal }: Claim): boolean {
  const isWhole = mentionsOnly(goal, state) && mentionsOnly(assumption, state);
  return isWhole && holds(goal, state) === false && holds(assumption, state) === true;
}

/** The provers are slow to find where a transcendental claim fails. */
function failsAtSample(claim: Claim): boolean {
  const { variables, assumption, goal } = claim;
  return (
    isTranscendental(goal) &&
    samplesOf({ variables, condition: assumption }).some((state) => isCounterexample(claim, toPoint(state)))
  );
}
