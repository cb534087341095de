/** What enclosures give a query: bounds beside an unknown value, a bound, or the proof or refutation of a claim. */
import { compileExpression } from "../../../algebra/compile";
import { holds, type Valuation } from "../../../algebra/evaluate";
import { number, termsOf, withoutGuards, type Expression } from "../../../algebra/expression";
import { distinct } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { rewrite } from "../../../algebra/traverse";
import type { Answer } from "../../../core/result";
import { count } from "../../../core/words";

import { enclosedValue, type EnclosureProof } from "../../../kernel/chains/enclosure";
import { directionOf, isProvedBound } from "../../../kernel/check";
import { toVector } from "../../../program/states";
import { answerFrom } from "../answers/conclusion";
import type { Query } from "../bounds/query";
import { refuteAt, refuteByBound, type Claimed } from "../bounds/refute";
import { compileRun } from "../simulation/compile-run";
import { summarise } from "../simulation/estimate";
import { sampleAtScales } from "../simulation/sample-states";
import type { ProgramValue } from "../values/program-value";
import { enclosures, gapOf, SIDES, type Enclosure, type Side } from "./enclosure";

type Job = Pick<Query, "problem" | "setting" | "context">;

/** Ever tighter proved bounds. */
export async function* enclosedBounds(job: Job): AsyncGenerator<Pick<Answer, Side>> {
  const { problem, setting, context } = job;
  const bounds: Partial<Record<Side, Expression>> = {};
  for await (const enclosure of enclosures(problem, setting, context, {})) {
    for (const value of SIDES.flatMap((side) => enclosure[side] ?? [])) {
      const result = boundOf(value, job)?.shown;
      if (result && (await isProvedBound(problem, { safety: setting.safety, value, result }, context)))
        bounds[value.direction] = result;
    }
    yield { ...bounds };
  }
}

/** For `bound`. Nothing unless the two sides agree to a few digits. */
export async function boundByEnclosure(job: Job): Promise<Answer | undefined> {
  const { problem, setting, context } = job;
  let last: Enclosure = {};
  for await (const enclosure of enclosures(problem, setting, context, {})) last = enclosure;
  const bound = gapOf(last, problem) < 1e-3 && boundOf(last[directionOf(problem) as Side]!, job);
  return bound ? answerFrom(bound, problem, context) : undefined;
}

/** For `prove`: what each enclosure makes of the claim. */
export async function* claimByEnclosure(
  job: Job,
  goal: Claimed,
  most?: number,
): AsyncGenerator<Answer | undefined> {
  const { problem, setting, context } = job;
  for await (const enclosure of enclosures(problem, setting, context, { most })) {
    for (const bound of SIDES.flatMap((side) => (enclosure[side] && boundOf(enclosure[side], job)) ?? [])) {
      if (bound.direction !== directionOf(problem)) yield refuteByBound(problem, goal, bound, context);
      else
        for (const shown of [bound.shown, bound.value])
          yield answerFrom({ ...bound, shown }, problem, context);
    }
  }
}

/** Simulated runs from small and large states show where a claim seems to fail, and an enclosure there decides. */
export async function refuteFarAway(job: Job, goal: Claimed): Promise<Answer | undefined> {
  const { problem, setting, context } = job;
  for (const { state, side } of suspectsOf(job, goal)) {
    for await (const enclosure of enclosures(problem, setting, context, {
      state,
      sides: [side],
      most: MOST_REFUTING_STATES,
    })) {
      const bound = boundOf(enclosure[side]!, job);
      const answer = bound && (await refuteAt(state, problem, goal.bound, bound, context));
      if (answer) return answer;
    }
  }
  return undefined;
}

const DIGITS = 8;
const SCALES = [5, 20, 50, 120, 300, 1000];
const STATES_PER_SCALE = 12;
const SIMULATION = { runs: 300, iterationsPerRun: 10_000, iterations: 20_000 };
const CLEAR_MISS = 1.5;
const SHRINKING_ROUNDS = 6;
const MOST_SUSPECTS = 3;
const MOST_REFUTING_STATES = 125_000;

interface Suspect {
  readonly state: Valuation;
  /** From which a bound could refute the claim. */
  readonly side: Side;
  /** By how many margins of error the simulated mean is on the wrong side. */
  readonly miss: number;
}

/** The worst state of each scale, made as small as it can be while the claim still seems to fail. */
function* suspectsOf({ problem, context }: Job, { relation, bound }: Claimed): Generator<Suspect> {
  const { variables, initial } = problem;
  const run = compileRun(problem, context.random);
  const claimedAt = compileExpression(bound, [...variables.keys()]);
  const tried = (state: Valuation): Suspect => {
    const start = toVector(state, variables);
    const { mean, margin } = summarise(run, start, SIMULATION);
    const excess = (mean - claimedAt(start)) / (margin + 1e-9 * Math.abs(mean));
    return {
      state,
      side: excess > 0 ? "lower" : "upper",
      miss: { "<=": excess, ">=": -excess, "==": Math.abs(excess) }[relation],
    };
  };
  const shrunk = (suspect: Suspect, [name, value]: [string, Q.Rational]): Suspect => {
    const smaller = [0, 0.5, 0.75].map((share) => Q.of(Q.floor(Q.multiply(value, Q.fromNumber(share)))));
    for (const state of Q.isInteger(value)
      ? smaller.map((own) => new Map(suspect.state).set(name, own))
      : []) {
      const next = holds(initial, state) && tried(state);
      if (next && next.miss > 2 * CLEAR_MISS) return next;
    }
    return suspect;
  };
  let found = 0;
  for (const scale of SCALES) {
    context.deadline.check();
    let [worst] = sampleAtScales({ variables, condition: initial }, [scale], STATES_PER_SCALE, context.random)
      .map(tried)
      .filter(({ miss }) => miss > CLEAR_MISS)
      .sort((a, b) => b.miss - a.miss);
    if (!worst) continue;
    for (let round = 0; round < SHRINKING_ROUNDS; round++)
      worst = [...(worst as Suspect).state].reduce(shrunk, worst);
    yield worst;
    if (++found === MOST_SUSPECTS) return;
  }
}

function boundOf(proof: EnclosureProof, { problem, setting: { safety } }: Job): ProgramValue | undefined {
  const { value, direction, conditions } = enclosedValue(problem, proof, safety.supports);
  if (conditions.some((condition) => condition.kind === "judgement" && !condition.holds)) return undefined;
  const expression = (node: Expression): Expression =>
    node.kind === "number" ? number(outward(node.value, proof.direction)) : node;
  const rounded = rewrite(value, { expression });
  const [first, ...others] = distinct(termsOf(rounded).map(withoutGuards));
  const isUniform = others.length === 0 && termsOf(rounded).length === proof.starts.length && !proof.isLocal;
  return {
    status: "established",
    value,
    shown: isUniform ? first : rounded,
    direction,
    rule: "enclosure",
    ruleWitness: [
      {
        description: `Bounds for ${count(proof.bounds.length, "state")} were checked, allowing for rounding`,
      },
    ],
    proof: { safety, value: proof },
  };
}

/** The nearest short decimal on that side of a double. */
export function outward(value: Q.Rational, side: Side): Q.Rational {
  if (Q.size(value) <= 32) return value;
  const unit = Q.power(Q.of(10), Math.floor(Math.log10(Math.abs(Q.toNumber(value)))) + 1 - DIGITS);
  return Q.multiply(Q.of((side === "lower" ? Q.floor : Q.ceil)(Q.divide(value, unit))), unit);
}
