/** A variable that only counts need not be part of a chain's states: what it gains is a cost. */
import { expand, type Atoms } from "../algebra/expand";
import { multiply, number, variable, ZERO, sum, type Expression } from "../algebra/expression";
import * as P from "../algebra/polynomial";
import { mentions } from "../algebra/queries";
import * as Q from "../algebra/rational";
import { substitute, variablesOf } from "../algebra/traverse";
import { changedBy, operandsOf, SKIP, statementsOf, withParts, type Statement } from "../core/program";
import type { Rewarded } from "./chain";

export interface Accumulated extends Rewarded {
  /** What the initial values of the counters add. */
  readonly offset: Expression;
  readonly counters: readonly string[];
}

/**
 * If the program ends almost surely, its value is the offset plus that of the result. A counter is a variable in
 * which the post is linear, which nothing else reads, and which is only added to once it has been set.
 */
export function withoutCounters({ program, post, cost }: Rewarded): Accumulated {
  const parts = program.kind === "sequence" ? program.statements : [program];
  const weights = new Map<string, Q.Rational>();
  const settings = new Set<Statement>();
  for (const name of cost === "none" ? variablesOf(post) : []) {
    const setting = parts.find((part) => changedBy(part).has(name));
    const isSet = setting?.kind === "assign" && ignores(setting, name);
    const isCounter = statementsOf(program).every(
      (part) => (isSet && part === setting) || onlyAdds(part, name),
    );
    const weight = slopeIn(post, name);
    if (!weight || !isCounter) continue;
    weights.set(name, weight);
    if (isSet) settings.add(setting);
  }
  if (weights.size === 0) return { program, post, cost, offset: ZERO, counters: [] };
  const zeros = new Map([...weights.keys()].map((name) => [name, ZERO]));
  const rewritten = (statement: Statement): Statement => {
    if (statement.kind === "tick") return SKIP;
    if (statement.kind !== "assign" || !weights.has(statement.target)) return withParts(statement, rewritten);
    const gain = multiply(number(weights.get(statement.target)!), substitute(statement.value, zeros));
    return { kind: "tick", site: statement.site, cost: gain };
  };
  const set = changedBy({ kind: "sequence", statements: [...settings] });
  return {
    program: rewritten(program),
    post: substitute(post, zeros),
    cost: "ticks",
    offset: sum(
      [...weights].flatMap(([name, weight]) =>
        set.has(name) ? [] : multiply(number(weight), variable(name)),
      ),
    ),
    counters: [...weights.keys()],
  };
}

function slopeIn(expression: Expression, name: string): Q.Rational | undefined {
  const atoms: Atoms = new Map();
  const linear = P.linearIn(expand(expression, atoms), name);
  return [...atoms.values()].some((atom) => mentions(atom, name)) ? undefined : linear?.slope;
}

function ignores(statement: Statement, name: string): boolean {
  return !operandsOf(statement).some((operand) => mentions(operand, name));
}

function onlyAdds(statement: Statement, name: string): boolean {
  if (!("target" in statement) || statement.target !== name) return ignores(statement, name);
  return statement.kind === "assign" && Q.equals(slopeIn(statement.value, name) ?? Q.ZERO, Q.ONE);
}
