/**
 * The exact prover for piecewise rational claims. It looks for a point where the assumption holds and the
 * goal does not, by splitting into cases that linear and simple nonlinear reasoning can settle.
 */
import { and, conjunctsOf } from "../../algebra/condition";
import { holds, type Valuation } from "../../algebra/evaluate";
import { constantOf } from "../../algebra/expression";
import { valueAt } from "../../algebra/polynomial";
import { distinct } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { nodesOf } from "../../algebra/traverse";
import { NoClosedForm } from "../../algebra/work";
import { Budget, OutOfWork } from "../../core/budget";
import type { Claim, Verdict } from "../../core/claim";
import type { Context } from "../../core/context";
import type { Deadline } from "../../core/deadline";
import { boundsOfTypes, isIntegerType, toPoint } from "../../core/variables";
import { startOf, type Case } from "./cases";
import { negation } from "./formula";
import type { Model } from "./relaxation";
import { explore } from "./case-splitting";
import { Terms } from "./terms";

const EFFORTS = {
  quick: { work: 150_000, mostGuesses: 4 },
  thorough: { work: 2_000_000, mostGuesses: 8 },
} as const;

export function decideByArithmetic(
  claim: Claim,
  { deadline }: Pick<Context, "deadline">,
  effort: keyof typeof EFFORTS,
): Verdict {
  if (!hasSeveralBases(claim)) return decide(claim, deadline, effort, false);
  const isEquation = conjunctsOf(claim.goal).some(
    (part) => part.kind === "comparison" && part.relation === "==",
  );
  const verdict = decide(claim, deadline, "quick", isEquation);
  return verdict.kind === "unknown" && (isEquation || effort === "thorough")
    ? decide(claim, deadline, effort, false)
    : verdict;
}

/** Whether it may help to split the bases of powers, roots and logarithms into their factors. */
function hasSeveralBases({ goal }: Claim): boolean {
  const bases = nodesOf(goal).flatMap((node) => {
    if (node.kind === "call") return node.name === "sqrt" || node.name === "log" ? node.operands : [];
    return node.kind === "power" && !Q.isInteger(constantOf(node.exponent) ?? Q.of(1, 2)) ? [node.base] : [];
  });
  return distinct(bases).length > 1;
}

function decide(
  claim: Claim,
  deadline: Deadline,
  effort: keyof typeof EFFORTS,
  isFactoring: boolean,
): Verdict {
  const { work, mostGuesses } = EFFORTS[effort];
  const terms = new Terms(claim.variables, new Budget(work, deadline), isFactoring);
  let found: Valuation | undefined;
  const accepts = (model: Model, leaf: Case): boolean => {
    const point = pointOf(claim, model, leaf);
    if (isCounterexample(claim, point)) found = point;
    return found !== undefined;
  };
  try {
    const { typed, formulaOf } = startOf(claim.variables, terms);
    const assumed = formulaOf(claim.assumption);
    const formulas = [assumed, negation(formulaOf(claim.goal))];
    const outcome = explore(typed, formulas, { accepts, mostGuesses, trials: { count: 0 } });
    if (outcome === "contradictory") return { kind: "valid", provers: ["arithmetic"] };
  } catch (error) {
    if (!(error instanceof OutOfWork || error instanceof NoClosedForm)) throw error;
    return { kind: "unknown", reason: "The claim has too many cases for exact arithmetic." };
  }
  if (!found) return { kind: "unknown", reason: "Exact arithmetic could not settle a nonlinear case." };
  return { kind: "counterexample", point: toPoint(found) };
}

function pointOf({ variables }: Claim, model: Model, { solved }: Case): Valuation {
  const values = new Map<string, Q.Rational>();
  const valueOf: Model = (name) => values.get(name) ?? model(name);
  for (const [name, value] of solved) values.set(name, valueAt(value, valueOf));
  return new Map([...variables.keys()].map((name) => [name, valueOf(name)]));
}

function isCounterexample({ variables, assumption, goal }: Claim, point: Valuation): boolean {
  return (
    [...variables].every(([name, type]) => !isIntegerType(type) || Q.isInteger(point.get(name)!)) &&
    holds(and(boundsOfTypes(variables), assumption), point) === true &&
    holds(goal, point) === false
  );
}
