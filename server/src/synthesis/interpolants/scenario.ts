/**
 * Algorithm 1 of Xue and Zhan, "Probably Approximately Correct Interpolants Generation" (SETTA 2020). Its
 * guarantee covers one solve of program (12), on a template fixed before sampling, with no rounding after.
 */
import { monomialCount } from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import type { Context } from "../../core/context";
import type { Deadline } from "../../core/deadline";
import { enforceLimit } from "../../core/limits";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { isDecidedAccurately } from "./guarantees/accuracy";
import { overlapBounds } from "./guarantees/overlap";
import { samplersOf, type Samplers } from "./covers";
import { binomialTail, scenarioSampleCount } from "../../kernel/interpolation/statistics";
import type { Examples } from "./learning/examples";
import {
  combination,
  compileTemplate,
  enforceTemplateSize,
  inequality,
  polynomialTemplate,
  type Template,
} from "./learning/template";
import { thickestSlab } from "./learning/thickest-slab";
import { plotSamples } from "./plot-samples";
import { regionsOf } from "../../provers/points/region";
import { bySide, haveSameVariables, sharedVariables, SIDES } from "../../core/sides";

export async function solveByScenario(problem: InterpolationProblem, context: Context): Promise<Answer> {
  const { epsilon, beta } = problem.options;
  const template = templateOf(problem);
  enforceTemplateSize(template.length);
  const unknowns = template.length + 1;
  const sampleCount = scenarioSampleCount(epsilon, beta, unknowns);
  const regions = bySide((side) => regionsOf(problem[side]));
  enforceLimit("samples", sampleCount, "Raise epsilon.");
  const values = sampleCount * (regions.phi.length + regions.psi.length) * template.length;
  enforceLimit("sampledValues", values, "Raise epsilon, or use a smaller template.");

  context.progress(`Drawing ${sampleCount} samples from each disjunct`);
  const samplers = await samplersOf(problem, regions, context);
  if (typeof samplers === "string")
    return { status: "unknown", reason: `${samplers} The default method needs no uniform samples.` };
  const samples = plotSamples(
    problem,
    bySide((side) => samplers[side].map((sampler) => () => sampler.draw())),
  );
  const examples = drawExamples(template, samplers, sampleCount, context.deadline);
  if (typeof examples === "string")
    return { status: "unknown", reason: examples, features: template, samples };

  context.progress("Solving the scenario program");
  const slab = await thickestSlab(examples, problem.options, context.deadline);
  if (typeof slab === "string") return { status: "unknown", reason: slab, features: template, samples };
  // Bound (11) is loose. What the exact bound of Campi and Garatti leaves of beta pays for the volumes.
  const spareBeta = beta - binomialTail(sampleCount, epsilon, unknowns - 1);
  const coefficients = Array.from(slab.coefficients, (value) => Q.fromDecimal(String(value)));
  const result = inequality(combination(template, coefficients), ">");
  if (!SIDES.every((side) => isDecidedAccurately(result, samplers[side], problem.options, context.random))) {
    const reason =
      "The fitted h cannot be evaluated accurately in floating point. Rescale the variables, or use the default method.";
    return { status: "unknown", result, reason, features: template, samples };
  }
  return {
    status: "pac",
    result,
    pac: { epsilon, beta, samples: sampleCount },
    overlap: haveSameVariables(problem) ? overlapBounds(samplers, epsilon, spareBeta) : undefined,
    scenario: { unknowns, slabThickness: 2 * slab.gap },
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
    const { variables } = samplers[side][0]!.region;
    const writeValues = compileTemplate(template, variables);
    const point = new Float64Array(variables.length);
    const sign = side === "phi" ? 1 : -1;
    for (const sampler of samplers[side]) {
      for (let drawn = 0; drawn < sampleCount; drawn++, start += width) {
        if (drawn % 1024 === 0) deadline.check();
        sampler.draw(point);
        writeValues(point, rows, start);
        for (let at = start; at < start + width; at++) {
          if (Number.isFinite((rows[at] = sign * rows[at]!))) continue;
          return `The template's ${print(template[at - start]!)} is undefined or too large at a sample. Narrow the ranges, or leave it out.`;
        }
      }
    }
  }
  const phiCount = sampleCount * samplers.phi.length;
  return { width, count, phiCount, rows, demands: new Float64Array(count).fill(1, 0, phiCount) };
}
