/**
 * Algorithm 1 of Xue and Zhan, "Probably Approximately Correct Interpolants Generation" (SETTA 2020). Its theorem is
 * about exact samples and an exact optimum, so the printed coefficients must then pass the kernel's test as well.
 */
import { negate } from "../../algebra/expression";
import { monomialCount } from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import type { Context } from "../../core/context";
import type { Deadline } from "../../core/deadline";
import { enforceLimit } from "../../core/limits";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import type { Samplers } from "../../kernel/interpolation/pac";
import type { UniformSampler } from "../../kernel/interpolation/uniform-sampler";
import { findCommonPoint, meetingAnswer } from "./common-point";
import { pacTestOf } from "./covers";
import type { Examples } from "./learning/examples";
import {
  combination,
  compileTemplate,
  enforceTemplateSize,
  inequality,
  polynomialTemplate,
  type Template,
  type TemplateValues,
} from "./learning/template";
import { thickestSlab } from "./learning/thickest-slab";
import { plotSamples } from "./plot-samples";
import { regionsOf, type Region } from "../../provers/points/region";
import { bySide, sharedVariables, SIDES, type BySide } from "../../core/sides";

export async function solveByScenario(problem: InterpolationProblem, context: Context): Promise<Answer> {
  const regions = bySide((side) => regionsOf(problem[side]));
  const answer = await scenarioAnswer(problem, regions, context);
  context.offer(answer);
  const { witness } = findCommonPoint(problem, regions, context);
  if (!witness) return answer;
  const details = answer.status === "pac" ? { pac: answer } : { note: answer.reason };
  return { ...(await meetingAnswer(problem, witness, context, details)), samples: answer.samples };
}

/** Bound (11) of the paper, for a program with this many unknowns. */
function scenarioSampleCount(epsilon: number, beta: number, unknowns: number): number {
  return Math.ceil((2 / epsilon) * (unknowns - Math.log(beta)));
}

async function scenarioAnswer(
  problem: InterpolationProblem,
  regions: BySide<readonly Region[]>,
  context: Context,
): Promise<Answer> {
  const { epsilon, beta } = problem.options;
  const template = templateOf(problem);
  enforceTemplateSize(template.length);
  const unknowns = template.length + 1;
  const sampleCount = scenarioSampleCount(epsilon, beta, unknowns);
  enforceLimit("samples", sampleCount, "Raise epsilon.");
  const values = sampleCount * (regions.phi.length + regions.psi.length) * template.length;
  enforceLimit("sampledValues", values, "Raise epsilon, or use a smaller template.");

  context.progress(`Drawing ${sampleCount} samples from each disjunct`);
  const test = await pacTestOf(problem, regions, context);
  if (typeof test === "string") return { status: "unknown", reason: test };
  const { samplers } = test;
  const samples = plotSamples(
    problem,
    bySide((side) => samplers[side].map((sampler) => () => sampler.draw())),
  );
  const examples = drawExamples(template, samplers, sampleCount, context.deadline);
  if (typeof examples === "string")
    return { status: "unknown", reason: examples, features: template, samples };

  context.progress("Solving the scenario program");
  const slab = thickestSlab(examples, problem.options, context.deadline);
  if (typeof slab === "string") return { status: "unknown", reason: slab, features: template, samples };
  const coefficients = Array.from(slab.coefficients, (value) => Q.fromDecimal(String(value)));
  const result = inequality(combination(template, coefficients), ">");
  context.progress("Testing on fresh samples");
  const tested = test.check(result);
  if (!tested?.pac) {
    const reason =
      "The fitted h failed its test on fresh samples, where a point counts as an error if rounding leaves it undecided. Rescale or rewrite the formulas.";
    return { status: "unknown", result, reason, features: template, samples };
  }
  return {
    ...tested,
    pac: { ...tested.pac, samples: sampleCount },
    scenario: { unknowns, slabThickness: 2 * slab.gap, testSamples: tested.pac.samples },
    features: template,
    samples,
  };
}

const LARGEST_QUADRATIC_TEMPLATE = 70;

function templateOf(problem: InterpolationProblem): Template {
  const { template, degree } = problem.options;
  const shared = sharedVariables(problem);
  return (
    template ??
    polynomialTemplate(
      shared,
      degree ?? (monomialCount(shared.length, 2) <= LARGEST_QUADRATIC_TEMPLATE ? 2 : 1),
    )
  );
}

/** A string says why there are none. */
function drawExamples(
  template: Template,
  samplers: Samplers,
  sampleCount: number,
  deadline: Deadline,
): Examples | string {
  const width = template.length;
  const count = sampleCount * (samplers.phi.length + samplers.psi.length);
  const rows = new Float64Array(count * width);
  let start = 0;
  for (const side of SIDES) {
    const signed = side === "phi" ? template : template.map(negate);
    const writeValues = compileTemplate(signed, samplers[side][0]!.region.variables);
    for (const sampler of samplers[side]) {
      for (const end = start + sampleCount * width; start < end;) {
        deadline.check();
        start = writeRows(sampler, writeValues, rows, start, Math.min(end, start + BATCH * width), width);
      }
    }
  }
  const faulty = firstNotFinite(rows);
  if (faulty >= 0)
    return `The template's ${print(template[faulty % width]!)} is undefined or too large at a sample. Narrow the ranges, or leave it out.`;
  const phiCount = sampleCount * samplers.phi.length;
  return { width, count, phiCount, rows, demands: new Float64Array(count).fill(1, 0, phiCount) };
}

const BATCH = 500;

function writeRows(
  sampler: UniformSampler,
  write: TemplateValues,
  rows: Float64Array,
  start: number,
  end: number,
  width: number,
): number {
  const point = new Float64Array(sampler.region.variables.length);
  for (let at = start; at < end; at += width) write(sampler.draw(point), rows, at);
  return end;
}

function firstNotFinite(values: Float64Array): number {
  for (let at = 0; at < values.length; at++) if (values[at]! * 0 !== 0) return at;
  return -1;
}
