/** Proves that no allowed run leaves a type, meets an undefined value, or has a bad cost or probability. */
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import { print } from "../../../algebra/print";
import { mentions } from "../../../algebra/queries";
import type * as Q from "../../../algebra/rational";
import type { Context } from "../../../core/context";
import type { Fault } from "../../../core/expectation-details";
import type { Statement } from "../../../core/program";
import { toPoint, type Point } from "../../../core/variables";
import { argument, joinProofs, type Proof } from "../proof";
import { sampleAtScales } from "../simulation/sample-states";
import type { Supports } from "../task";
import { followRuns } from "./possible-runs";
import { proveRequirements, type Doubt, type Requirements, type Subject } from "./prove-requirements";
import { holdInEveryState } from "./reachable-values";

export type Safety =
  | ({ readonly kind: "safe" } & Proof)
  | { readonly kind: "faulty"; readonly faults: readonly Fault[] }
  | { readonly kind: "unknown"; readonly reason: string };

/** It also proves that the post has a value wherever a run ends. */
export async function checkSafety(problem: Subject, supports: Supports, context: Context): Promise<Safety> {
  const { requirements, proof, doubts } = await proveRequirements(problem, supports, context);
  if (doubts.length === 0) return { kind: "safe", ...proof };
  const doubted = new Set(doubts.map(({ requirement }) => requirement));
  if (holdInEveryState(problem, requirements, doubted, context.deadline)) {
    const listed = [...doubted].map(({ inWords }) =>
      argument(`${inWords} This was checked in a list of all reachable values.`),
    );
    return { kind: "safe", ...joinProofs(proof, ...listed) };
  }
  const faults = findFaults(problem, requirements, doubts, context);
  if (faults.length > 0) return { kind: "faulty", faults };
  const { requirement, goal, point } = doubts[0]!;
  const values = [...(point ?? [])].filter(([name]) => mentions(goal, name));
  const place =
    values.length > 0
      ? ` The proof fails where the program or a loop test starts with ${values.map(([name, value]) => `${name} = ${print(value)}`).join(", ")}.`
      : "";
  const advice = requirements.get(undefined)!.includes(requirement)
    ? "Guard the post with a bracket, or restrict the initial states."
    : "No run that breaks it was found either. An `assume` that the program keeps may help.";
  return {
    kind: "unknown",
    reason: `This could not be proved of every run: ${requirement.inWords}${place} ${advice}`,
  };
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
  const sampled = sampleAtScales({ variables, condition: initial }, [2, 20], SAMPLED_STARTS, context.random);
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
  followRuns(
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
