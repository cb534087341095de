/** The exact check of a condition at a point, whose values may be constants such as `sqrt(2)` or `cos(1/2)`. */
import { and, signSatisfies, truth, type Comparison, type Condition } from "../../algebra/condition";
import { complement } from "../../algebra/definedness";
import { holds } from "../../algebra/evaluate";
import type { Atoms } from "../../algebra/expand";
import { constantOf, subtract } from "../../algebra/expression";
import { fromExpression } from "../../algebra/fraction";
import * as I from "../../algebra/interval";
import * as Q from "../../algebra/rational";
import { nodesOf, rewrite, substitute, type Node } from "../../algebra/traverse";
import type { Claim } from "../../core/claim";
import { boundsOfTypes, isIntegerType, type Point } from "../../core/variables";
import { HIGHEST_DEGREE } from "../../algebra/bounded-expansion";
import { reduceByIdentities } from "../opaque-terms/identities";
import { Enclosure, rangeSatisfies } from "../intervals/enclosure";

/** Whether a condition holds at a point that gives all its variables, or `undefined` if that stays open. */
export function holdsAt(condition: Condition, point: Point): boolean | undefined {
  const rationals = new Map<string, Q.Rational>();
  for (const [name, value] of point) if (value.kind === "number") rationals.set(name, value.value);
  const outcome = rationals.size === point.size ? holds(condition, rationals) : undefined;
  if (outcome !== undefined) return outcome;
  const decided = rewrite(substitute(condition, point), {
    condition: (part) => {
      const value = part.kind === "comparison" ? decideConstants(part) : undefined;
      return value === undefined ? part : truth(value);
    },
  });
  return decided.kind === "truth" ? decided.value : undefined;
}

/** Holds exactly where the claim fails, if the variables of integer types are integers. */
export function failureOf({ variables, assumption, goal }: Claim): Condition {
  return and(boundsOfTypes(variables), assumption, complement(goal));
}

/** Whether the point surely gives each variable a value of its type, and the claim fails there. */
export function isCounterexample(claim: Claim, point: Point): boolean {
  for (const [name, type] of claim.variables) {
    const value = point.get(name);
    if (!value) return false;
    const exact = constantOf(value);
    if (isIntegerType(type) && !(exact && Q.isInteger(exact))) return false;
    if (exact) continue;
    const enclosure = new Enclosure(value, new Map());
    if (I.isEmpty(enclosure.range([])) || !enclosure.isDefined) return false;
  }
  return holdsAt(failureOf(claim), point) === true;
}

/** Intervals settle a comparison of constants that differ, and identities one of constants that are equal. */
function decideConstants(comparison: Comparison): boolean | undefined {
  const exact = holds(comparison, new Map());
  if (exact !== undefined) return exact;
  const difference = subtract(comparison.left, comparison.right);
  const enclosure = new Enclosure(difference, new Map());
  const outcome = rangeSatisfies(enclosure.range([]), comparison.relation);
  if (outcome === false) return false;
  if (!enclosure.isDefined) return undefined;
  if (outcome) return true;
  if (nodesOf(difference).some(isHugePower)) return undefined;
  const atoms: Atoms = new Map();
  const { numerator } = fromExpression(difference, atoms);
  return reduceByIdentities(numerator, atoms).size === 0 ? signSatisfies(0, comparison.relation) : undefined;
}

function isHugePower(node: Node): boolean {
  const exponent = node.kind === "power" && constantOf(node.exponent);
  return exponent ? Math.abs(Q.toNumber(exponent)) > HIGHEST_DEGREE : false;
}
