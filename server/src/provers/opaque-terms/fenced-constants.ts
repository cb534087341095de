/**
 * For claims that turn on digits of `pi` or `exp(1/2)` that doubles do not hold. Each such constant becomes
 * a variable between two close fractions, and exact arithmetic decides the claim for all of its values.
 */
import { all, and, compare, type Condition } from "../../algebra/condition";
import { constantOf, number, variable, type Expression } from "../../algebra/expression";
import { FUNCTIONS } from "../../algebra/functions/table";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { rewrite, substitute } from "../../algebra/traverse";
import type { Claim, Verdict } from "../../core/claim";
import type { Context } from "../../core/context";
import type { VariableType } from "../../core/variables";
import { decideByArithmetic } from "../arithmetic/decide";
import { failureOf } from "../points/point-check";
import type { PreciseFunction } from "./high-precision";

/** Nothing if the claim has no such constant, or stays open. */
export async function decideByDigits(claim: Claim, context: Context): Promise<Verdict | undefined> {
  const constants = new Map<string, Constant>();
  const named = (node: Expression): Expression => {
    const constant = constantIn(node);
    if (!constant) return node;
    // No variable of a user has such a name.
    const name = `'${print(node)}`;
    constants.set(name, constant);
    return variable(name);
  };
  const [assumption, goal] = [claim.assumption, claim.goal].map((part) =>
    rewrite(part, { expression: named }),
  ) as [Condition, Condition];
  if (constants.size === 0) return undefined;
  const { fenceOf } = await import("./high-precision");
  const ends = [...constants].map(
    ([name, { applied, operand }]) => [name, fenceOf(applied, operand)] as const,
  );
  const between = (low: 0 | 1, high: 0 | 1): Condition =>
    all(
      ends.flatMap(([name, fence]) => [
        compare(variable(name), ">=", number(fence[low])),
        compare(variable(name), "<=", number(fence[high])),
      ]),
    );
  const fenced = new Map<string, VariableType>(ends.map(([name]) => [name, "real"]));
  const variables = new Map([...claim.variables, ...fenced]);
  const decide = (own: Claim): Verdict => decideByArithmetic(own, context, "quick");
  const decideBetween = (low: 0 | 1, high: 0 | 1): Verdict =>
    decide({ variables, assumption: and(between(low, high), assumption), goal });
  if (decideBetween(0, 1).kind === "valid") return { kind: "valid", provers: ["arithmetic", "digits"] };
  // A point that fails at one end of the fences counts if it fails between them too.
  for (const verdict of [decideBetween(0, 0), decideBetween(1, 1)]) {
    if (verdict.kind !== "counterexample") continue;
    const point = new Map([...verdict.point].filter(([name]) => !fenced.has(name)));
    const fails = substitute(failureOf({ variables, assumption, goal }), point);
    if (decide({ variables: fenced, assumption: between(0, 1), goal: fails }).kind === "valid")
      return { kind: "counterexample", point };
  }
  return undefined;
}

interface Constant {
  readonly applied: PreciseFunction;
  readonly operand: Q.Rational;
}

const LARGEST_OPERAND = Q.of(1000);

function constantIn(node: Expression): Constant | undefined {
  if (node.kind === "pi") return { applied: "acos", operand: Q.MINUS_ONE };
  if (node.kind !== "call") return undefined;
  const [{ precise, exact }, operand] = [FUNCTIONS[node.name], constantOf(node.operands[0]!)];
  if (!precise || !operand || Q.compare(Q.abs(operand), LARGEST_OPERAND) > 0) return undefined;
  return exact(operand) === "undefined" ? undefined : { applied: precise, operand };
}
