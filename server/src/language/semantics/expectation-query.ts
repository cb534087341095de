/** Lowers the queries on a program. */
import { all } from "../../algebra/condition";
import { bracket } from "../../algebra/expression";
import { enforceLimit } from "../../core/limits";
import type { ExpectationOptions, Goal, ProgramProblem } from "../../core/problem";
import type { Quantity } from "../../core/quantity";
import { fail, replacement } from "../syntax/diagnostic";
import type { Call, Name, QueryNode } from "../syntax/tree";
import { QUANTITIES } from "./builtins";
import type { Environment } from "./environment";
import type { Program } from "./lowering";
import { lowerOptions } from "./options";
import type { QueryContext } from "./queries";
import { claimOf, type ClaimNode } from "./query-shape";
import { checkOperandCount, lowerCondition, lowerExpression } from "./terms";

export function lowerExpectationQuery(
  query: QueryNode,
  { program, environment, defaults }: QueryContext,
): ProgramProblem {
  if (query.verb.text === "interpolate" || query.separates) {
    fail(
      query,
      "query",
      "This query belongs in a .pint file. Here, write `find`, `prove` or `bound` with `wpe(e)`, `Pr(c)` or `ert`.",
    );
  }
  const claim = claimOf(query) ?? refuseShape(query);
  const quantity = quantityOf(claim.quantity, program, environment);
  const goal = goalOf(query, claim, environment);
  const conditions = query.conditions.map((term) => lowerCondition(term, environment));
  const initial = conditions.length > 0 ? all([program.initial, ...conditions]) : program.initial;
  const options = lowerOptions<ExpectationOptions>(query.options, environment, defaults);
  enforceLimit("simulatedRuns", options.states * options.runs, "Lower `states` or `runs`.");
  return {
    kind: "expectation",
    variables: environment.variables,
    initial,
    program: program.body,
    quantity,
    goal,
    options,
  };
}

function refuseShape(query: QueryNode): never {
  const verb = query.verb.text;
  const example = verb === "prove" ? "prove wpe(x) <= x + 1" : `${verb} wpe(x)`;
  const wanted = `\`wpe(e)\`, \`Pr(c)\` or \`ert\`${verb === "prove" ? " compared with one bound" : " alone"}`;
  return fail(query, "query", `Expected ${wanted}, as in \`${example}\`.`);
}

function quantityOf(term: Name | Call, { hasTick }: Program, environment: Environment): Quantity {
  if (term.kind === "call") checkOperandCount(term, QUANTITIES.get(term.callee.text)!);
  if (term.kind === "name" || term.callee.text === "ert")
    return { kind: "ert", counts: hasTick ? "ticks" : "iterations" };
  const operand = term.operands[0]!;
  const post =
    term.callee.text === "Pr"
      ? bracket(lowerCondition(operand, environment))
      : lowerExpression(operand, environment);
  return { kind: "wpe", post };
}

function goalOf(query: QueryNode, { comparison }: ClaimNode, environment: Environment): Goal {
  const { verb } = query;
  if (verb.text !== "prove") {
    if (comparison)
      fail(verb, "query", `\`${verb.text}\` takes no comparison. To check a claim, write \`prove\`.`, [
        replacement(verb, "prove"),
      ]);
    return { kind: verb.text as "find" | "bound" };
  }
  const { relation, bound } = comparison ?? refuseShape(query);
  if (relation !== "<=" && relation !== ">=" && relation !== "==") {
    fail(query.operands[0]!, "query", "A claim compares with `<=`, `>=` or `==`.");
  }
  return { kind: "prove", relation, bound: lowerExpression(bound, environment) };
}
