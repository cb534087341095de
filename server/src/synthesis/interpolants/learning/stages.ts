/** The templates that the default method tries, from the simplest on. */
import { expandedTermBound } from "../../../algebra/bounded-expansion";
import { expand, monomialExpression, type Atoms } from "../../../algebra/expand";
import {
  factorsOf,
  number,
  product,
  subtract,
  termsOf,
  variable,
  type Expression,
} from "../../../algebra/expression";
import { monomialCount } from "../../../algebra/polynomial";
import { print } from "../../../algebra/print";
import { nodesOf, substitute } from "../../../algebra/traverse";
import type { InterpolationProblem } from "../../../core/problem";
import { sharedVariables, SIDES } from "../../../core/sides";
import type { Points } from "./feature-space";
import { shortestNumberBetween } from "./rounding";
import { degreeOf, mayBeInH, polynomialTemplate, type Template } from "./template";

export interface Stage {
  readonly template: Template;
  /** Such as "degree 2". */
  readonly name: string;
}

export interface Stages {
  /** The linear template, or the given one. */
  readonly first: readonly Stage[];
  readonly quadratic: () => Stage[];
  readonly higher: () => Stage[];
}

/** The later templates are built only when they are asked for. The options must have passed the limits. */
export function stagesOf(problem: InterpolationProblem, points: Points): Stages {
  const { template, degree: givenDegree } = problem.options;
  const shared = sharedVariables(problem);
  if (template || shared.length === 0) {
    return {
      first: template ? [{ template, name: "the given template" }] : [],
      quadratic: () => [],
      higher: () => [],
    };
  }
  const [farCentres, nearCentres] = [FAR_OFF_CENTRE, OFF_CENTRE].map((offset) =>
    centredVariables(problem, points, offset),
  );
  const centred = (terms: Template, degree: number): Template =>
    terms.map((term) => substitute(term, degree > 2 ? nearCentres! : farCentres!));
  const stageOf = (degree: number): Stage => ({
    template: centred(polynomialTemplate(shared, degree), degree),
    name: `degree ${degree}`,
  });
  const isAllowed = (degree: number): boolean =>
    givenDegree === undefined
      ? monomialCount(shared.length, degree) <= LARGEST_CHOSEN_TEMPLATE
      : degree <= givenDegree;
  const linear = stageOf(1);
  const withOwn = (terms: Template, name: string): Stage[] =>
    terms.length > 0 && terms.length <= LARGEST_CHOSEN_TEMPLATE
      ? [{ template: [...linear.template, ...terms], name }]
      : [];

  const quadratic = (): Stage[] => {
    if (givenDegree === 1) return [];
    const own = ownTerms(problem).filter((term) => degreeOf(term) === 2);
    const isComplete = linear.template.length + own.length >= monomialCount(shared.length, 2);
    return [
      ...withOwn(isComplete ? [] : centred(own, 2), "the formulas' own terms of degree 2"),
      ...(isAllowed(2) ? [stageOf(2)] : []),
    ];
  };
  const higher = (): Stage[] => {
    const own = givenDegree === undefined ? ownTerms(problem) : [];
    const functions = own.filter((term) => degreeOf(term) === Infinity).slice(0, MOST_FUNCTIONS);
    const needsOwn = functions.length > 0 || (!isAllowed(3) && own.some((term) => degreeOf(term) > 2));
    const stages = withOwn(needsOwn ? own : [], "the formulas' own terms");
    for (let degree = 3; degree <= HIGHEST_DEGREE && isAllowed(degree); degree++) {
      const stage = stageOf(degree);
      stages.push(stage);
      if (functions.length === 0 || degree > HIGHEST_DEGREE_WITH_FUNCTIONS) continue;
      stages.push({
        template: [...stage.template, ...functions],
        name: `${stage.name} with the formulas' own functions`,
      });
    }
    return givenDegree && givenDegree > HIGHEST_DEGREE ? [...stages, stageOf(givenDegree)] : stages;
  };
  return { first: [linear], quadratic, higher };
}

const HIGHEST_DEGREE = 10;
const HIGHEST_DEGREE_WITH_FUNCTIONS = 4;
const LARGEST_CHOSEN_TEMPLATE = 90;
/** In widths of the samples. High powers are worth centring sooner than low ones. */
const FAR_OFF_CENTRE = 3;
const OFF_CENTRE = 0.35;
const MOST_FUNCTIONS = 12;
const MOST_EXPANDED_TERMS = 2000;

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

/** The nonlinear terms of the formulas' comparisons, without the factors that h may not hold. */
function ownTerms(problem: InterpolationProblem): Expression[] {
  const shared = new Set(sharedVariables(problem));
  const terms = new Map<string, Expression>();
  for (const node of nodesOf(problem.phi.condition, problem.psi.condition)) {
    if (node.kind !== "comparison" || !isCheapToExpand(subtract(node.left, node.right))) continue;
    const atoms: Atoms = new Map();
    for (const { monomial } of expand(subtract(node.left, node.right), atoms).values()) {
      const term = product(
        factorsOf(monomialExpression(monomial, atoms)).filter(
          (factor) => degreeOf(factor) > 0 && mayBeInH(factor, shared),
        ),
      );
      if (degreeOf(term) > 1) terms.set(print(term), term);
    }
  }
  return [...terms.values()];
}

function isCheapToExpand(expression: Expression): boolean {
  return termsOf(expression).every((term) => expandedTermBound(term) <= MOST_EXPANDED_TERMS);
}
