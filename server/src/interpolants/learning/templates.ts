/** The templates that the default method tries, from the simplest on. */
import { expand, monomialExpression, type Atoms } from "../../algebra/expand";
import { number, ONE, subtract, variable, type Expression } from "../../algebra/expression";
import { monomialDegree } from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import { nodesOf, substitute, variablesOf } from "../../algebra/traverse";
import type { InterpolationProblem } from "../../core/problem";
import { sharedVariables, SIDES } from "../regions/region";
import type { Points } from "./feature-space";
import { shortestNumberBetween } from "./rounding";
import { countMonomials, degreeOf, polynomialTemplate, type Template } from "./template";

export interface Stage {
  readonly template: Template;
  /** Such as "degree 2". */
  readonly name: string;
}

/** The options must have passed the limits. */
export function* stagesOf(problem: InterpolationProblem, points: Points): Generator<Stage, undefined> {
  const { template, degree: highestDegree } = problem.options;
  if (template) {
    yield { template, name: "the given template" };
    return;
  }
  const shared = sharedVariables(problem);
  if (shared.length === 0) return;
  const [farCentres, nearCentres] = [FAR_OFF_CENTRE, OFF_CENTRE].map((offset) =>
    centredVariables(problem, points, offset),
  );
  const polynomials = (degree: number): Template =>
    polynomialTemplate(shared, degree).map((monomial) =>
      substitute(monomial, degree > 2 ? nearCentres! : farCentres!),
    );
  const stageOf = (degree: number): Stage => ({
    template: polynomials(degree),
    name: `degree ${degree}`,
  });
  if (highestDegree !== undefined) {
    for (
      let degree = 1;
      degree <= highestDegree;
      degree += degree < HIGHEST_DEGREE ? 1 : Math.max(1, highestDegree - degree)
    )
      yield stageOf(degree);
    return;
  }
  yield stageOf(1);
  const own = ownTerms(problem, new Set(shared));
  const hasFunctions = own.some((term) => degreeOf(term) === Infinity);
  const fits = (degree: number): boolean => countMonomials(shared.length, degree) <= LARGEST_CHOSEN_TEMPLATE;
  if (fits(2)) yield stageOf(2);
  if (own.length > 0 && own.length <= LARGEST_CHOSEN_TEMPLATE && (hasFunctions || !fits(3))) {
    yield { template: [...polynomials(1), ...own], name: "the formulas' own terms" };
  }
  const functions = own.filter((term) => degreeOf(term) === Infinity).slice(0, MOST_FUNCTIONS);
  for (let degree = 3; degree <= HIGHEST_DEGREE && fits(degree); degree++) {
    const stage = stageOf(degree);
    yield stage;
    if (hasFunctions && degree <= 4)
      yield {
        ...stage,
        template: [...stage.template, ...functions],
        name: `${stage.name} with the formulas' own functions`,
      };
  }
}

const HIGHEST_DEGREE = 10;
const LARGEST_CHOSEN_TEMPLATE = 90;
/** In widths of the samples. High powers are worth centring sooner than low ones. */
const FAR_OFF_CENTRE = 3;
const OFF_CENTRE = 0.35;
const MOST_FUNCTIONS = 12;
const HIGHEST_EXPANDED_DEGREE = 12;

/** `x - 1000` for each variable whose values lie far from 0 for their spread. */
function centredVariables(
  problem: InterpolationProblem,
  points: Points,
  offset: number,
): Map<string, Expression> {
  const centred = new Map<string, Expression>();
  for (const name of sharedVariables(problem)) {
    const values = Float64Array.from(
      SIDES.flatMap((side) => {
        const place = problem[side].variables.indexOf(name);
        return points[side].map((point) => point[place]!);
      }),
    ).sort();
    const [low = 0, high = 0] = [0.15, 0.85].map((share) => values[Math.floor(share * values.length)]);
    if (high === low || Math.abs(low + high) / 2 <= offset * (high - low)) continue;
    centred.set(
      name,
      subtract(variable(name), number(shortestNumberBetween(0.6 * low + 0.4 * high, 0.4 * low + 0.6 * high))),
    );
  }
  return centred;
}

/** The nonlinear terms of the formulas' comparisons that mention only shared variables. */
function ownTerms({ phi, psi }: InterpolationProblem, shared: ReadonlySet<string>): Expression[] {
  const terms = new Map<string, Expression>();
  for (const node of nodesOf(phi.condition, psi.condition)) {
    if (node.kind !== "comparison") continue;
    if (
      nodesOf(node).some(
        (part) =>
          part.kind === "power" && degreeOf(part) > HIGHEST_EXPANDED_DEGREE && degreeOf(part) < Infinity,
      )
    )
      continue;
    const atoms: Atoms = new Map();
    for (const { monomial } of expand(subtract(node.left, node.right), atoms).values()) {
      const term = monomialExpression(monomial, atoms);
      const names = [...variablesOf(term)];
      const isLinear = term === ONE || (monomialDegree(monomial) === 1 && term.kind === "variable");
      const hasBracket = nodesOf(term).some(({ kind }) => kind === "bracket");
      if (!isLinear && !hasBracket && names.length > 0 && names.every((name) => shared.has(name)))
        terms.set(print(term), term);
    }
  }
  return [...terms.values()];
}
