/** A variable that occurs only in waves, such as `sin(2 * x + y)`, need be searched over just one period. */
import { boundedExpansion } from "../../algebra/bounded-expansion";
import type { Atoms } from "../../algebra/expand";
import { FUNCTIONS } from "../../algebra/functions/table";
import * as I from "../../algebra/interval";
import { PI } from "../../algebra/interval-functions";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { childrenOf, variablesOf, type Node } from "../../algebra/traverse";
import { conditionOf, type Conjunction } from "../conjunctions/conjunction";
import type { Box } from "./box";

/** A box that has a point of the conjunction, if the conjunction has any. */
export function periodBox(conjunction: Conjunction): Box {
  const notPeriodic = new Set<string>();
  /** The period is this many full turns. */
  const turns = new Map<string, bigint>();
  const seen = new Set<Node>();
  const visit = (node: Node): void => {
    if (seen.has(node)) return;
    seen.add(node);
    if (node.kind === "variable") notPeriodic.add(node.name);
    const isWave = node.kind === "call" && FUNCTIONS[node.name].isPeriodic;
    const atoms: Atoms = new Map();
    const phase = isWave ? boundedExpansion(node.operands[0]!, atoms) : undefined;
    if (!phase) return childrenOf(node).forEach(visit);
    for (const name of variablesOf(...atoms.values())) notPeriodic.add(name);
    for (const { monomial, coefficient } of phase.values()) {
      for (const [name] of monomial) {
        if (P.monomialDegree(monomial) > 1) notPeriodic.add(name);
        turns.set(name, Q.lcm(turns.get(name) ?? 1n, coefficient.denominator));
      }
    }
  };
  visit(conditionOf(conjunction));
  return [...conjunction.variables].map(([name, type]) => {
    const count = type === "real" && !notPeriodic.has(name) && turns.get(name);
    return count ? I.multiply(I.multiply(PI, I.fromRational(Q.of(count))), I.of(-1, 1)) : I.REALS;
  });
}
