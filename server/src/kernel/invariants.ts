/** The value of a whole program by the calculus, with a proved invariant in the place of each loop. */
import { power, variable, ZERO, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { mentionsAny } from "../algebra/queries";
import { isWorthExpanding } from "../algebra/readable";
import { rewrite, substitute, type Node } from "../algebra/traverse";
import type { ExpectationProblem } from "../core/problem";
import { changedBy, loopsOf, type Site, type Statement } from "../core/program";
import type { Derived, Direction } from "./derived";
import { integrabilityConditions, type Integrability } from "./integrability";
import { valueThrough, type LoopProofs } from "./loop-proof";
import { postAndCost, type Scope } from "./loop-view";

export interface InvariantProof {
  readonly kind: "invariants";
  readonly direction: Direction;
  /** Of the outermost loops. Each holds the proofs of those inside it. */
  readonly loops: LoopProofs;
  readonly integrability: Integrability;
}

export function invariantValue(problem: ExpectationProblem, setting: Scope, proof: InvariantProof): Derived {
  const { direction, loops, integrability } = proof;
  const { post, cost } = postAndCost(problem.quantity);
  const { prepared, restored } = namedBases(problem.program);
  const { value, conditions } = valueThrough(problem.program, post, {
    setting,
    cost,
    direction,
    loops,
    prepared,
  });
  return {
    value: value ? restored(value) : ZERO,
    direction,
    conditions: [...conditions, ...integrabilityConditions(problem, setting, integrability)],
  };
}

/**
 * In the first loop's invariant, names each base of a power that the program never changes. The calculus would
 * otherwise multiply out `(1 - p)^n` when it meets `n := 1000` before the loop.
 */
export function namedBases(program: Statement): {
  prepared: (invariant: Expression, site: Site) => Expression;
  restored: (value: Expression) => Expression;
} {
  const changed = changedBy(program);
  const first = loopsOf(program)[0]?.site;
  const bases = new Map<string, Expression>();
  const expression = (node: Expression, original: Node): Expression => {
    if (original.kind !== "power" || isWorthExpanding(original) || mentionsAny(original.base, changed))
      return node;
    const name = `#${print(original.base)}#`;
    bases.set(name, original.base);
    return power(variable(name), original.exponent);
  };
  return {
    prepared: (invariant, site) => (site === first ? rewrite(invariant, { expression }) : invariant),
    restored: (value) => substitute(value, bases),
  };
}
