/** Proves that no allowed run leaves a type, meets an undefined value, or has a bad cost or probability. */
import { holds, rationalValue, type Valuation } from "../../algebra/evaluate";
import type * as Q from "../../algebra/rational";
import type { Context } from "../../core/context";
import type { Fault } from "../../core/expectation-details";
import type { ExpectationProblem } from "../../core/problem";
import { statementsOf, type Statement } from "../../core/program";
import type { Point } from "../../core/variables";
import { prove } from "../../solvers/prove";
import { claimsFor, type Demand } from "../calculus/demands";
import { sampleStates, toPoint } from "../simulation/states";
import { joinProofs, type Proof, type Supports } from "../task";
import { explore } from "./explore";
import { isDefined, requirementsOf, type Requirement } from "./requirements";

export type Safety =
  | ({ readonly kind: "safe" } & Proof)
  | { readonly kind: "faulty"; readonly faults: readonly Fault[] }
  | { readonly kind: "unknown"; readonly reason: string };

export type Subject = Pick<ExpectationProblem, "variables" | "initial" | "program" | "quantity">;

/** It also proves that the post has a value wherever a run ends. */
export async function checkSafety(problem: Subject, supports: Supports, context: Context): Promise<Safety> {
  const requirements = requirementsIn(problem);
  const { proof, doubts } = await proveRequirements(problem, supports, context);
  if (doubts.length === 0) return { kind: "safe", ...proof };
  const faults = findFaults(problem, requirements, doubts, context);
  if (faults.length > 0) return { kind: "faulty", faults };
  const { requirement } = doubts[0]!;
  const advice = requirements.get(undefined)!.includes(requirement)
    ? "Guard the post with a bracket, or restrict the initial states."
    : "No run that breaks it was found either. An `assume` that the program keeps may help.";
  return {
    kind: "unknown",
    reason: `This could not be proved of every run: ${requirement.inWords} ${advice}`,
  };
}

/** A requirement that was not proved, with a state that may or may not be reachable. */
export interface Doubt {
  readonly requirement: Requirement;
  readonly point?: Point;
}

export async function proveRequirements(
  problem: Subject,
  supports: Supports,
  context: Context,
): Promise<{ proof: Proof; doubts: Doubt[] }> {
  const requirements = requirementsIn(problem);
  const demandsAt = (statement?: Statement): Demand<Requirement>[] =>
    requirements.get(statement)!.map((tag) => ({ tag, goal: tag.goal }));
  const claims = claimsFor(problem.program, {
    variables: problem.variables,
    supports,
    assumption: problem.initial,
    before: demandsAt,
    atEnd: demandsAt(),
  });
  const proofs: Proof[] = [];
  const doubts: Doubt[] = [];
  for (const { tag, claim } of claims) {
    if (doubts.some(({ requirement }) => requirement === tag)) continue;
    const verdict = await prove(claim, context, doubts.length > 0 ? "quick" : "thorough");
    if (verdict.kind === "valid")
      proofs.push({ obligations: [{ description: tag.inWords, claim }], provers: verdict.provers });
    else
      doubts.push({ requirement: tag, point: verdict.kind === "counterexample" ? verdict.point : undefined });
  }
  return { proof: joinProofs(...proofs), doubts };
}

/** By statement; those of the program's end are under `undefined`. */
type Requirements = ReadonlyMap<Statement | undefined, readonly Requirement[]>;

const knownRequirements = new WeakMap<Subject, Requirements>();

function requirementsIn(problem: Subject): Requirements {
  const { program, variables, quantity } = problem;
  const requirements =
    knownRequirements.get(problem) ??
    new Map<Statement | undefined, Requirement[]>([
      ...statementsOf(program).map((statement) => [statement, requirementsOf(statement, variables)] as const),
      [undefined, quantity.kind === "wpe" ? [isDefined(quantity.post)] : []],
    ]);
  knownRequirements.set(problem, requirements);
  return requirements;
}

const SAMPLED_STARTS = 12;

function findFaults(
  problem: Subject,
  requirements: Requirements,
  doubts: readonly Doubt[],
  context: Context,
): Fault[] {
  const { variables, initial, program } = problem;
  const points = doubts.flatMap(({ point }) => (point ? [rationalPart(point)] : []));
  const sampled = [2, 20].flatMap((upTo) =>
    sampleStates({ variables, condition: initial, upTo }, SAMPLED_STARTS, context.random),
  );
  const starts = [
    ...points
      .filter((point) => [...variables.keys()].every((name) => point.has(name)))
      .map((point) => new Map([...variables.keys()].map((name) => [name, point.get(name)!])))
      .filter((state) => holds(initial, state)),
    ...sampled,
  ];
  const hints = points.flatMap((point) =>
    [...point].flatMap(([name, value]) => (variables.has(name) ? [] : [value])),
  );
  const open = new Set(doubts.map(({ requirement }) => requirement));
  const faults = new Map<Statement, Fault>();
  explore(
    program,
    starts,
    hints,
    (statement, state, start) => {
      if (open.size === 0 || !statement || !("site" in statement)) return open.size === 0 ? "stop" : "go on";
      const own = requirements.get(statement)!;
      const broken = own.find(({ goal }) => holds(goal, state) !== true);
      if (!broken) return "go on";
      if (holds(broken.goal, state) === false && !faults.has(statement)) {
        faults.set(statement, {
          site: statement.site,
          code: broken.code,
          message: broken.failure,
          state: toPoint(start),
        });
        for (const requirement of own) open.delete(requirement);
      }
      return "stop";
    },
    context.deadline,
  );
  return [...faults.values()].sort((a, b) => a.site - b.site);
}

function rationalPart(point: Point): Valuation {
  const none = new Map<string, Q.Rational>();
  return new Map(
    [...point].flatMap(([name, constant]) => {
      const value = rationalValue(constant, none);
      return value ? [[name, value] as const] : [];
    }),
  );
}
