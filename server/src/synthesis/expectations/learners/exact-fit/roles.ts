/** The part that each variable plays in a loop, which decides how it may enter an invariant. */
import { reachedFrom } from "../../../../algebra/collections";
import { constantOf, naturalExponent, type Expression } from "../../../../algebra/expression";
import { isPiecewiseLinear } from "../../../../algebra/piecewise";
import * as P from "../../../../algebra/polynomial";
import { mentions, mentionsAny } from "../../../../algebra/queries";
import { childrenOf, nodesOf, variablesOf, type Node } from "../../../../algebra/traverse";
import { changedBy, operandsOf, statementsOf, type Statement } from "../../../../core/program";
import { chancesOf, isContinuousDraw, valueOperandsOf } from "../../../../program/updates";
import type { LoopTask } from "../../task";
import { monomialsNeeded } from "./data-monomials";

export interface Roles {
  /** Variables whose value can reach a comparison, an exponent or the like. */
  readonly tested: ReadonlySet<string>;
  /** The tested variables, and others that the invariant may depend on in any way. */
  readonly control: ReadonlySet<string>;
  /** Control variables that only name a phase: they are set to constants, and read by comparisons. */
  readonly labels: ReadonlySet<string>;
  /** Unchanged variables that nothing tests. An invariant's coefficients are rational functions of them. */
  readonly parameters: ReadonlySet<string>;
  /** The remaining variables only take part in polynomial arithmetic, and enter through these monomials. */
  readonly dataMonomials: readonly P.Monomial[];
}

/** For a task whose loop is sliced. The support restricts the `bound` variables, which count as control. */
export function rolesOf(task: LoopTask, hints: readonly Expression[], bound: Iterable<string>): Roles {
  const statements = statementsOf(task.loop);
  const changed = changedBy(task.loop);
  const roots = [...statements.flatMap(operandsOf), task.post, ...hints];
  const mentioned = [...new Set([...variablesOf(...roots), ...changed])];
  const tested = withSources(testedIn(roots, statements, changed), statements);
  const isFlag = (name: string): boolean => task.variables.get(name) === "bool";
  const weighing = [...variablesOf(...statements.flatMap(chancesOf))].filter((name) => changed.has(name));
  const sources = [...withSources(weighing, statements)].filter((name) => changed.has(name));
  const control = new Set([...tested, ...sources, ...mentioned.filter(isFlag), ...bound]);
  const parameters = new Set(mentioned.filter((name) => !changed.has(name) && !control.has(name)));
  const data = new Set([...changed].filter((name) => !control.has(name)));
  const dataMonomials = monomialsNeeded(task, data);
  const labels = new Set([...changed].filter((name) => !isFlag(name) && isLabel(name, roots, statements)));
  if (dataMonomials) return { tested, control, labels, parameters, dataMonomials };
  return { tested, control: new Set([...control, ...data]), labels, parameters, dataMonomials: [[]] };
}

function testedIn(roots: readonly Node[], statements: readonly Statement[], changed: Set<string>): string[] {
  const drawnReals = new Set(statements.flatMap((part) => (isContinuousDraw(part) ? [part.target] : [])));
  const changedIn = (node: Node): string[] => [...variablesOf(node)].filter((name) => changed.has(name));
  return nodesOf(...roots).flatMap((node) => {
    switch (node.kind) {
      case "comparison":
        // A comparison with a continuous draw is a coin, whose bias is arithmetic in the other side.
        return mentionsAny(node, drawnReals) ? changedIn(node) : [...variablesOf(node)];
      case "remainder":
        return [...variablesOf(node)];
      case "call":
        return isPiecewiseLinear(node.name) ? [...variablesOf(node)] : changedIn(node);
      case "quotient":
        return changedIn(node.divisor);
      case "power":
        return naturalExponent(node.exponent) !== undefined
          ? []
          : [...changedIn(node.base), ...variablesOf(node.exponent)];
      default:
        return [];
    }
  });
}

function isLabel(name: string, roots: readonly Node[], statements: readonly Statement[]): boolean {
  const isOnlyCompared = (node: Node): boolean => {
    if (node.kind === "variable") return node.name !== name;
    const isEquation = node.kind === "comparison" && node.left.kind === "variable" && constantOf(node.right);
    return Boolean(isEquation) || childrenOf(node).every(isOnlyCompared);
  };
  const isEquated = nodesOf(...roots).some(
    (node) => node.kind === "comparison" && node.relation === "==" && mentions(node, name),
  );
  const setsConstant = (part: Statement): boolean =>
    !("target" in part) ||
    part.target !== name ||
    (part.kind === "assign" && constantOf(part.value) !== undefined);
  return isEquated && statements.every(setsConstant) && roots.every(isOnlyCompared);
}

/** The names, and every variable whose value can flow into one of them. */
function withSources(names: readonly string[], statements: readonly Statement[]): Set<string> {
  return reachedFrom(names, (name) =>
    variablesOf(
      ...statements.filter((part) => "target" in part && part.target === name).flatMap(valueOperandsOf),
    ),
  );
}
