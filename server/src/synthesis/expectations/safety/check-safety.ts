/** Searches for the supports of the loops and a proof of safety, or else for a fault. */
import { conjunctsOf, TRUE, type Condition } from "../../../algebra/condition";
import { variable } from "../../../algebra/expression";
import { simplifyCondition } from "../../../algebra/guarded-sum";
import { print } from "../../../algebra/print";
import { mentions } from "../../../algebra/queries";
import { substitute, variablesOf } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { Fault } from "../../../core/expectation-details";
import { operandsOf, statementsOf, type Loop, type Site, type Supports } from "../../../core/program";
import type { Variables } from "../../../core/variables";
import { requirementsIn, type SafetyProof, type Subject } from "../../../kernel/safety";
import { holdWhereReached } from "../../../program/reachable-values";
import type { Effort } from "../../../provers/prove";
import { candidateFacts } from "../supports/candidates";
import { flagFacts } from "../supports/flags";
import { houdini } from "../supports/houdini";
import { drawLimits, keptByUpdates } from "../supports/relations";
import { BreachSearch, traceOf, type Breach, type Walk } from "./faults";
import {
  ellipsoids,
  equalities,
  facets,
  feeding,
  goals,
  images,
  linearRelations,
  modes,
  residues,
  signs,
  stronger,
  type Guess,
} from "./guesses";
import { observe, type Observed, type Role } from "./observed";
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
  search?: BreachSearch;
  readonly observed: Map<Site, Observed>;
}

type Method = (attempt: Attempt) => Outcome | undefined | Promise<Outcome | undefined>;

/** More facts make every later claim harder, so each kind is tried only where those before it fall short. */
const STRATEGY: readonly Method[] = [
  byShortRuns(1500),
  byWalks(
    "typical",
    [3, 12, 60].map((scale) => ({ scale, runs: 24, work: 240 })),
  ),
  // The supports for safety serve the proof of a value too, and linear ones suit that best.
  (attempt) =>
    attempt.problem.isOfAssertions ? undefined : byObserved(equalities(1), signs, linearRelations)(attempt),
  byObserved(equalities(2), goals),
  byWalks("far", [{ scale: 1000, runs: 3, work: 3000 }]),
  byObserved(ellipsoids),
  byObserved(equalities(6)),
  byWalks(
    "far",
    [20, 1000].map((scale) => ({ scale, runs: 12, work: 500 })),
  ),
  byObserved(stronger, residues, signs),
  byListing(20_000),
  byObserved(equalities(2), goals, facets(1), images),
  byObserved(equalities(6), goals, facets(2), ellipsoids),
  byObserved(goals, modes),
  byWalks("far", [{ scale: 1000, runs: 6, work: 10_000 }]),
  byListing(200_000),
  byShortRuns(60_000),
  byObserved(equalities(2), goals, facets(3), linearRelations),
  byWalks("far", [
    { scale: 3000, runs: 12, work: 25_000 },
    { scale: 1e6, runs: 3, work: 400_000 },
  ]),
  byListing(1_000_000),
  (attempt) => provedFromSupports(attempt, "thorough"),
];

/** Supports that are known to hold take the place of the first guesses. */
export async function settleRequirements(
  problem: Subject,
  context: Context,
  known?: Supports,
): Promise<Outcome> {
  const supports = known ?? new Map();
  const attempt: Attempt = { problem, context, supports, doubts: [], wanted: [], observed: new Map() };
  let outcome = await (known ? provedFromSupports(attempt, "quick") : byFacts(attempt, () => []));
  for (const method of STRATEGY) outcome ??= await method(attempt);
  return (
    outcome ?? {
      kind: "unknown",
      proof: { supports: attempt.supports },
      reason: reasonFor(attempt.doubts[0]!),
    }
  );
}

/** Houdini on the plain guesses, the supports so far and some more. Nothing is done where none of these is new. */
async function byFacts(
  attempt: Attempt,
  moreFacts: (loop: Loop, facts: readonly Condition[], attempt: Attempt) => Condition[],
): Promise<Outcome | undefined> {
  const { problem, context, observed, supports } = attempt;
  let hasNews = attempt.doubts.length === 0;
  const candidates = candidateFacts(problem, (loop, facts) => {
    const known = conjunctsOf(supports.get(loop.site) ?? TRUE);
    const texts = new Set(known.map(print));
    const more = moreFacts(loop, facts, attempt).filter((fact) => !texts.has(print(simplifyCondition(fact))));
    hasNews ||= more.length > 0;
    return [
      ...flagFacts(loop, problem.helpers),
      ...drawLimits(loop),
      ...keptByUpdates(loop),
      ...known,
      ...more,
    ];
  });
  if (!hasNews) return undefined;
  for (const [site, own] of observed)
    candidates.set(
      site,
      candidates.get(site)!.filter((fact) => !own.refutes(fact)),
    );
  attempt.supports = await houdini(problem, candidates, context);
  return provedFromSupports(attempt, "quick");
}

function byObserved(...guesses: Guess[]): Method {
  return (attempt) =>
    byFacts(attempt, (loop, facts) => {
      const observed = attempt.observed.get(loop.site)!;
      return guesses
        .flatMap((guess) => guess(observed, attempt, facts))
        .filter((fact) => !observed.refutes(fact));
    });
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

function byShortRuns(steps: number): Method {
  return (attempt) => brokenBy(attempt, (search) => search.listRuns(attempt.doubts, steps));
}

function byWalks(role: Role, walks: readonly Walk[]): Method {
  return (attempt) =>
    brokenBy(attempt, (search) => walks.forEach((walk) => observe(search, walk, role, attempt.observed)));
}

function brokenBy(attempt: Attempt, run: (search: BreachSearch) => void): Outcome | undefined {
  const search = (attempt.search ??= new BreachSearch(attempt.problem, attempt.context));
  run(search);
  const { breaches } = search;
  return breaches.length > 0 ? { kind: "broken", breaches } : undefined;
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
  const asked = doubted.map(({ goal }) => goal);
  const tests = statementsOf(problem.program).flatMap((part) =>
    "target" in part || part.kind === "tick" ? [] : operandsOf(part),
  );
  const followed = [asked, [...asked, ...tests]]
    .map((roots) => [...feeding(roots, problem)])
    .find((names) => holdWhereReached(problem, names, doubted, work));
  return (
    followed && { followed, work, requirements: doubted.map((own) => requirementsIn(problem).indexOf(own)) }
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
