import { print } from "../algebra/print";
import type { Problem } from "../core/problem";
import { countedBy } from "../core/quantity";
import type { Site } from "../core/program";
import type { Result } from "../core/result";
import type { Enclosed } from "../core/system";
import type { Point } from "../core/variables";
import { outlinesOf } from "./explain-loop";
import { constantValue } from "./phrase";
import type { PointRecord, ResultRecord } from "./records";

export interface QueryPlace extends Pick<ResultRecord, "file" | "line" | "query"> {
  readonly lineOf: (site: Site) => number;
}

export function resultRecord(
  { lineOf, ...place }: QueryPlace,
  problem: Problem,
  answer: Result,
): ResultRecord {
  const quantity = problem.kind === "expectation" ? problem.quantity : undefined;
  const invariant = answer.invariant ?? answer.strengthening;
  const loops = outlinesOf(problem, answer);
  const record: ResultRecord = {
    ...place,
    status: answer.status,
    result: answer.result && print(answer.result),
    decimal: answer.result && constantValue(answer.result),
    trace: answer.trace?.map(({ step, site, state }) => ({
      step,
      line: lineOf(site),
      state: pointRecord(state),
    })),
    lower: answer.lower && print(answer.lower),
    upper: answer.upper && print(answer.upper),
    reason: answer.reason,
    witness: answer.witness && pointRecord(answer.witness),
    witnessRadius: answer.witnessRadius,
    sequence: answer.sequence?.map(print),
    pac: answer.pac,
    overlap: answer.overlap,
    overlapEstimate: answer.overlapEstimate,
    scenario: answer.scenario,
    counts: quantity && countedBy(quantity),
    withinRangesOnly: answer.withinRangesOnly,
    run: answer.run?.map(({ inputs, time, state, ...step }) => ({
      ...step,
      inputs: pointRecord(inputs),
      time: enclosedRecord(time),
      state: Object.fromEntries([...state].map(([name, value]) => [name, enclosedRecord(value)])),
    })),
    invariant: invariant && print(invariant),
    rule: answer.rule,
    loops:
      loops.length > 0
        ? loops.map(({ site, invariant, rule, support }) => ({
            line: lineOf(site),
            ...(invariant && { invariant: print(invariant) }),
            ...(rule && { rule }),
            facts: print(support),
          }))
        : undefined,
    ruleWitness: answer.ruleWitness?.map(({ description, value }) =>
      value ? { description, value: print(value) } : { description },
    ),
    inductionFailures: answer.inductionFailures?.map(({ state, invariant, afterOneStep }) => ({
      state: pointRecord(state),
      invariant: print(invariant),
      afterOneStep: print(afterOneStep),
    })),
    undefinedWhere: answer.undefinedWhere && print(answer.undefinedWhere),
    valueName: answer.distribution?.variable,
    distribution: answer.distribution?.table?.map(({ value, probability }) => ({
      value: print(value),
      probability: print(probability),
    })),
    measures: answer.measures?.map(({ value, invariant, ...measure }) => ({
      ...measure,
      value: print(value),
      ...(invariant && { invariant: print(invariant) }),
    })),
    policy: answer.policy?.map(({ description }) => description),
    endless: answer.endless && pointRecord(answer.endless),
    estimates: answer.estimates?.map((estimate) => ({
      ...estimate,
      ...(estimate.cutRuns > 0 && { mean: null, margin: null }),
      state: pointRecord(estimate.state),
    })),
    provers: answer.provers,
    features: answer.features?.map(print),
    rounds: answer.rounds?.map(({ candidate, ...round }) =>
      candidate ? { candidate: print(candidate), ...round } : round,
    ),
    ms: Math.round(10 * answer.ms) / 10,
  };
  return Object.fromEntries(
    Object.entries(record).filter(([, value]) => value !== undefined),
  ) as typeof record;
}

function enclosedRecord(value: Enclosed): string | readonly [number, number] {
  return "kind" in value ? print(value) : value;
}

function pointRecord(point: Point): PointRecord {
  return Object.fromEntries([...point].map(([name, value]) => [name, print(value)]));
}
