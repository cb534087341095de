/** Searches for the supports of the loops and a proof of safety, or else for a fault. */
import { groupedBy, reachedFrom } from "../../../algebra/collections";
import { conjunctsOf, or, type Condition } from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import { variable } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { distinct, mentions } from "../../../algebra/queries";
import { substitute, variablesOf, type Node } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { Fault } from "../../../core/expectation-details";
import { operandsOf, statementsOf, type Loop, type Site, type Supports } from "../../../core/program";
import type { Variables } from "../../../core/variables";
import { updatesOf } from "../../../program/form/changes";
import { requirementsIn, type SafetyProof, type Subject } from "../../../kernel/safety";
import { holdWhereReached } from "../../../program/reachable-values";
import type { Effort } from "../../../provers/prove";
import { candidateFacts } from "../supports/candidates";
import { flagFacts } from "../supports/flags";
import { houdini } from "../supports/houdini";
import { observe, type Observed } from "./observed";
import { partway, relations } from "../supports/relations";
import { findBreaches, traceOf, type Breach } from "./faults";
import { doubtsAbout, type Doubt } from "./prove-requirements";

/** Where safety is unknown, the proof has supports that hold up to the first fault, and the kernel refuses it. */
export type Safety =
  | { readonly kind: "safe"; readonly proof: SafetyProof }
  | { readonly kind: "unknown"; readonly proof: SafetyProof; readonly reason: string }
  | { readonly kind: "faulty"; readonly faults: readonly Fault[] };

export async function checkSafety(problem: Subject, context: Context): Promise<Safety> {
  const outcome = await settleRequirements(problem, context);
  if (outcome.kind !== "broken") return outcome;
  const faults = outcome.breaches.map((breach): Fault => {
    const trace = traceOf(breach);
    const { code, failure } = breach.requirement;
    return { site: trace.at(-1)!.site, code: code!, message: failure, state: trace[0]!.state, trace };
  });
  return { kind: "faulty", faults };
}

export type Outcome =
  Exclude<Safety, { kind: "faulty" }> | { readonly kind: "broken"; readonly breaches: readonly Breach[] };

/** What the methods share. */
interface Attempt {
  readonly problem: Subject;
  readonly context: Context;
  supports: Supports;
  doubts: readonly Doubt[];
  /** What the doubts so far would like to be true at each loop. */
  readonly wanted: Condition[];
  observed?: Map<Site, Observed>;
}

type Method = (attempt: Attempt) => Outcome | undefined | Promise<Outcome | undefined>;

/** More facts make every later claim harder, so each kind is tried only where those before it fall short. */
const STRATEGY: readonly Method[] = [
  byFacts(() => []),
  // The supports for safety serve the proof of a value too, and linear ones suit that best.
  (attempt) => (attempt.problem.isOfAssertions ? undefined : byFacts(linearRelations)(attempt)),
  byObserved((observed) => observed.equalities(2)),
  byRuns("quick"),
  byListing(60_000),
  byObserved((observed, { problem, wanted }) => [
    ...observed.equalities(2),
    ...observed.inequalities(feeding(wanted, problem)),
  ]),
  byObserved((observed) => observed.equalities(6)),
  byObserved((observed) => [...observed.equalities(2), ...observed.inequalities()], linearRelations),
  byRuns("thorough"),
  byListing(1_000_000),
  (attempt) => provedFromSupports(attempt, "thorough"),
];

export async function settleRequirements(problem: Subject, context: Context): Promise<Outcome> {
  const attempt: Attempt = { problem, context, supports: new Map(), doubts: [], wanted: [] };
  for (const method of STRATEGY) {
    const outcome = await method(attempt);
    if (outcome) return outcome;
  }
  return { kind: "unknown", proof: { supports: attempt.supports }, reason: reasonFor(attempt.doubts[0]!) };
}

type MoreFacts = (loop: Loop, facts: readonly Condition[], attempt: Attempt) => Condition[];

function linearRelations(loop: Loop, facts: readonly Condition[], { wanted, problem }: Attempt): Condition[] {
  return relations(loop, facts, wanted, problem.variables);
}

function byFacts(moreFacts: MoreFacts): Method {
  return async (attempt) => {
    const { problem, context, observed } = attempt;
    const candidates = candidateFacts(problem, (loop, facts) => [
      ...flagFacts(loop, problem.helpers),
      ...moreFacts(loop, facts, attempt),
    ]);
    for (const [site, own] of observed ?? [])
      candidates.set(
        site,
        candidates.get(site)!.filter((fact) => !own.refutes(fact)),
      );
    attempt.supports = await houdini(problem, candidates, context);
    return provedFromSupports(attempt, "quick");
  };
}

/** A fact that is wanted may hold only while the loop runs. */
function byObserved(
  factsOf: (observed: Observed, attempt: Attempt) => Condition[],
  moreFacts: MoreFacts = () => [],
): Method {
  return (attempt) => {
    const { problem, context, wanted, supports } = attempt;
    if (supports.size === 0) return undefined;
    const loops = (attempt.observed ??= observe(problem, context));
    return byFacts((loop, facts) => {
      const observed = loops.get(loop.site)!;
      const goals = distinct([...wanted, ...wanted.flatMap((goal) => partway(goal, loop))]).map((goal) =>
        observed.allows(goal) ? goal : or(complement(loop.guard), goal),
      );
      return [
        ...conjunctsOf(supports.get(loop.site)!),
        ...goals.filter(observed.allows),
        ...moreFacts(loop, facts, attempt),
        ...factsOf(observed, attempt),
      ];
    })(attempt);
  };
}

async function provedFromSupports(attempt: Attempt, effort: Effort): Promise<Outcome | undefined> {
  const { problem, supports, context } = attempt;
  attempt.doubts = await doubtsAbout(problem, supports, effort, context);
  attempt.wanted.push(
    ...attempt.doubts.flatMap(({ goal, requirement }) => [
      withoutPrimes(goal, problem.variables),
      ...conjunctsOf(requirement.goal),
    ]),
  );
  return attempt.doubts.length === 0 ? { kind: "safe", proof: { supports } } : undefined;
}

/** The value of `x` after a loop is called `x'1`, and the loop's support speaks of it as `x`. */
function withoutPrimes(goal: Condition, variables: Variables): Condition {
  const primed = [...variablesOf(goal)].filter((name) => !variables.has(name));
  return substitute(goal, new Map(primed.map((name) => [name, variable(name.replace(/'\d+$/, ""))])));
}

function byRuns(effort: Effort): Method {
  return ({ problem, doubts, context }) => {
    const breaches = findBreaches(problem, doubts, effort, context);
    return breaches.length > 0 ? { kind: "broken", breaches } : undefined;
  };
}

function byListing(work: number): Method {
  return ({ problem, doubts, supports }) => {
    const listed = listingFor(problem, doubts, work);
    return listed && { kind: "safe", proof: { supports, listed } };
  };
}

/** It follows the variables that feed the requirements in doubt, and then those of the tests too. */
function listingFor(problem: Subject, doubts: readonly Doubt[], work: number): SafetyProof["listed"] {
  const doubted = doubts.map(({ requirement }) => requirement);
  const goals = doubted.map(({ goal }) => goal);
  const tests = statementsOf(problem.program).flatMap((part) =>
    "target" in part || part.kind === "tick" ? [] : operandsOf(part),
  );
  const followed = [goals, [...goals, ...tests]]
    .map((roots) => [...feeding(roots, problem)])
    .find((names) => holdWhereReached(problem, names, doubted, work));
  return (
    followed && { followed, work, requirements: doubted.map((own) => requirementsIn(problem).indexOf(own)) }
  );
}

/** The variables from whose values those in the roots are computed. */
function feeding(roots: readonly Node[], { program }: Subject): Set<string> {
  const updates = groupedBy(updatesOf(program), ({ target }) => target);
  return reachedFrom(variablesOf(...roots), (name) =>
    variablesOf(...(updates.get(name) ?? []).flatMap(operandsOf)),
  );
}

function reasonFor({ requirement, goal, point }: Doubt): string {
  const values = [...(point ?? [])].filter(([name]) => mentions(goal, name));
  const place =
    values.length > 0
      ? ` The proof fails where the program or a loop test starts with ${values.map(([name, value]) => `${name} = ${print(value)}`).join(", ")}.`
      : "";
  const advice = requirement.statement
    ? "No run that breaks it was found either. An `assume` that the program keeps may help."
    : "Guard the post with a bracket, or restrict the initial states.";
  return `This could not be proved of every run: ${requirement.inWords}${place} ${advice}`;
}
