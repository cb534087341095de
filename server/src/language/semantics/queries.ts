/** Every kind of query. A new one is a file that lowers it, a line here, and its clauses in forms/query.ts. */
import type { CommonOptions, Problem } from "../../core/problem";
import { fail, type Diagnostic } from "../syntax/diagnostic";
import type { QueryNode } from "../syntax/tree";
import type { Environment } from "./environment";
import { lowerExpectationQuery } from "./expectation-query";
import { isFormulaQuery, lowerFormulaQuery } from "./formula-query";
import { lowerInterpolationQuery } from "./interpolation-query";
import type { Program } from "./lowering";
import { lowerSystemQuery } from "./system-query";

export interface QueryContext {
  readonly program: Program;
  readonly environment: Environment;
  readonly defaults: Partial<CommonOptions>;
  /** For warnings. An error is thrown with `fail`. */
  readonly diagnostics: Diagnostic[];
}

interface QueryKind {
  readonly takes: (query: QueryNode, environment: Environment) => boolean;
  readonly lower: (query: QueryNode, context: QueryContext) => Problem;
}

/** The first that takes a query lowers it, or says what is wrong with it. */
const QUERY_KINDS: readonly QueryKind[] = [
  { takes: ({ along }) => along !== undefined, lower: lowerSystemQuery },
  { takes: (_, { language }) => language !== "pint", lower: lowerExpectationQuery },
  { takes: isFormulaQuery, lower: lowerFormulaQuery },
  { takes: () => true, lower: lowerInterpolationQuery },
];

export function lowerQuery(query: QueryNode, context: QueryContext): Problem {
  const { verb, after, isFromBelow } = query;
  if (isFromBelow && verb.text !== "bound") fail(verb, "query", "Only `bound` takes `from below`.");
  if (after && context.environment.language === "pint")
    fail(
      after,
      "query",
      "`after` cuts off the loop of a program, in a .prob file. For a horizon, give a system a clock.",
    );
  return QUERY_KINDS.find(({ takes }) => takes(query, context.environment))!.lower(query, context);
}
