/** Programs with a counter added, which turn a question about a horizon or a cost's tail into a plain mean. */
import { and, compare, not, or, type Condition } from "../algebra/condition";
import { add, bracket, ONE, subtract, variable, ZERO, type Expression } from "../algebra/expression";
import type { Cut } from "../core/problem";
import {
  contains,
  sequence,
  SKIP,
  statementsOf,
  withParts,
  type Site,
  type Statement,
} from "../core/program";
import type { Variables, VariableType } from "../core/variables";
import { isIntegerValued } from "./form/evident";

export interface Instrumented {
  readonly program: Statement;
  readonly variables: Variables;
  readonly cut?: Cut;
}

/** The variables and one more, whose name is the first free one like the wanted. */
export function withVariable(variables: Variables, wanted: string, type: VariableType): [Variables, string] {
  let name = wanted;
  while (variables.has(name)) name += "_";
  return [new Map([...variables, [name, type]]), name];
}

/** Cuts off the last outermost loop, and leaves out the statements behind it. Nothing if it stands in a branch. */
export function cutOff(own: Instrumented, horizon: Expression | "infinity"): Instrumented | undefined {
  const { statements } = sequence(own.program);
  const place = statements.findLastIndex((part) => contains(part, "while"));
  const loop = statements[place];
  if (loop?.kind !== "while") return undefined;
  const isLimit = horizon === "infinity";
  const [known, limit] = isLimit ? withVariable(own.variables, "n", "nat") : [own.variables, ""];
  const steps = isLimit ? variable(limit) : horizon;
  const [variables, target] = withVariable(known, "iteration", "nat");
  const nextSite = sitesAfter(own.program);
  const counter = variable(target);
  const counted: Statement = {
    ...loop,
    guard: and(compare(counter, "<", steps), loop.guard),
    body: sequence(loop.body, { kind: "assign", site: nextSite(), target, value: add(counter, ONE) }),
  };
  const prefix = statements.slice(0, place);
  return {
    variables,
    program: sequence(...prefix, { kind: "assign", site: nextSite(), target, value: ZERO }, counted),
    cut: { prefix: sequence(...prefix), loop, steps, isLimit },
  };
}

/**
 * A program that ends once its cost stands so to a limit, with a post that is 1 just then. Nothing for `>=` where
 * costs are not whole, since an endless run could reach the limit without ever passing a statement at it.
 */
export function stoppedPast(
  own: Instrumented,
  counts: "ticks" | "iterations",
  relation: ">" | ">=",
  limit: Expression,
): (Instrumented & { readonly post: Expression }) | undefined {
  const costs = statementsOf(own.program).flatMap((part) =>
    counts === "ticks" && part.kind === "tick" ? [part.cost] : [],
  );
  const isWhole = (value: Expression): boolean => isIntegerValued(value, own.variables);
  if (relation === ">=" && contains(own.program, "while") && !costs.every(isWhole)) return undefined;
  const [variables, target] = withVariable(
    own.variables,
    "budget",
    [limit, ...costs].every(isWhole) ? "int" : "real",
  );
  const budget = variable(target);
  const isWithin: Condition = compare(budget, relation === ">" ? ">=" : ">", ZERO);
  const nextSite = sitesAfter(own.program);
  const set = (value: Expression): Statement => ({ kind: "assign", site: nextSite(), target, value });
  const inOrder = ([first, ...rest]: readonly Statement[]): Statement[] => {
    if (!first || rest.length === 0 || !contains(first, "while", "assert"))
      return first ? [stopped(first), ...inOrder(rest)] : [];
    const consequent = sequence(...inOrder(rest));
    return [
      stopped(first),
      { kind: "if", site: nextSite(), condition: isWithin, consequent, alternative: SKIP },
    ];
  };
  const stopped = (statement: Statement): Statement => {
    if (statement.kind === "sequence") return sequence(...inOrder(statement.statements));
    if (statement.kind === "tick" && counts === "ticks")
      return sequence(statement, set(subtract(budget, statement.cost)));
    if (statement.kind === "assert")
      return { ...statement, condition: or(not(isWithin), statement.condition) };
    if (statement.kind !== "while") return withParts(statement, stopped);
    const pay = counts === "iterations" ? [set(subtract(budget, ONE))] : [];
    return {
      ...statement,
      guard: and(isWithin, statement.guard),
      body: sequence(...pay, stopped(statement.body)),
    };
  };
  return { variables, program: sequence(set(limit), stopped(own.program)), post: bracket(not(isWithin)) };
}

function sitesAfter(program: Statement): () => Site {
  let last = statementsOf(program).reduce((most, part) => Math.max(most, "site" in part ? part.site : 0), 0);
  return () => ++last;
}
