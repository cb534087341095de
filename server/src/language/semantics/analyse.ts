import type { CommonOptions, Problem } from "../../core/problem";
import type { Site } from "../../core/program";
import { attempt, errorAt, isHopeless, type Diagnostic } from "../syntax/diagnostic";
import { parse, type Parsed } from "../syntax/parse";
import { hasLineBreak, type Language, type Span } from "../syntax/source";
import { oneLine, tokenIndexAt, withSemicolon } from "../syntax/tokens";
import type { QueryNode } from "../syntax/tree";
import { createEnvironment, measured, type Environment } from "./environment";
import { Lowering } from "./lowering";
import { misreadingsOf } from "./misreadings";
import { lowerQuery } from "./queries";
import { isError, toReport } from "./reporting";
import { resolveNames } from "./names";

export interface AnalysisOptions {
  /** Queries to ask after the file's own, each read as if it stood at the end of the file. */
  readonly extraQueries?: readonly string[];
  /** For the queries that do not set these options themselves. */
  readonly defaults?: Partial<CommonOptions>;
}

/** Says which text a span points into. */
export interface Origin {
  /** An index into `extraQueries`. Without it, the span is in the file. */
  readonly extraQuery?: number;
}

export interface Analysis {
  readonly diagnostics: readonly (Diagnostic & Origin)[];
  readonly queries: readonly Query[];
  /** Where each statement is. Of a `while` or an `if`, only the keyword and the condition. */
  readonly sites: ReadonlyMap<Site, Span>;
  /** The file's text, tokens and tree. */
  readonly source: Parsed;
  /** What its names mean. */
  readonly environment: Environment;
}

export interface Query extends Origin {
  /** With its options and its semicolon. */
  readonly span: Span;
  /** On one line, without comments or the semicolon. */
  readonly text: string;
  /** Its syntax. `claimOf` in query-shape.ts finds the quantity of a query on a program. */
  readonly node: QueryNode;
  /** Missing from every query as long as there is an error anywhere. */
  readonly problem?: Problem;
}

export const EXAMPLE_QUERIES: Readonly<Record<Language, string>> = {
  pint: "interpolate phi, psi",
  prob: "find wpe(x)",
  pgcl: "bound ert",
};

/** Reads and checks a text. It never throws: broken input gives diagnostics. */
export function analyse(text: string, language: Language, options: AnalysisOptions = {}): Analysis {
  const { extraQueries = [], defaults = {} } = options;
  const source = parse(text, language);
  const inFile = [...source.diagnostics];
  const environment = createEnvironment(language, resolveNames(source, inFile));
  const lowering = new Lowering(environment, inFile);
  const program = lowering.program(source.items);

  const lowerQueries = (parsed: Parsed, found: Diagnostic[], origin: Origin, scope: Environment): Query[] =>
    parsed.items
      .filter((item) => item.kind === "query")
      .map((query) => {
        const lower = (): Problem =>
          lowerQuery(query, { program, environment: scope, defaults, diagnostics: found });
        const problem =
          isHopeless(found) || isCutShort(query, parsed)
            ? undefined
            : attempt(found, query, () => measured(scope, lower).value);
        return {
          ...origin,
          span: withSemicolon(parsed.tokens, query),
          text: oneLine(parsed.tokens, query),
          node: query,
          problem,
        };
      });

  let queries = lowerQueries(source, inFile, {}, environment);
  const diagnostics: (Diagnostic & Origin)[] = toReport([
    ...inFile.filter(({ code, span }) => code !== "type" || !isCutShort(span, source)),
    ...misreadingsOf(source, lowering.assumptions),
  ]);
  for (const [extraQuery, queryText] of extraQueries.entries()) {
    const parsed = parse(queryText, language);
    const found = [...parsed.diagnostics];
    const isQuery = parsed.items.length > 0 && parsed.items.every(({ kind }) => kind === "query");
    if (isQuery) {
      const { meanings } = resolveNames(parsed, found, environment.names);
      queries = queries.concat(
        lowerQueries(
          parsed,
          found,
          { extraQuery },
          { ...environment, names: { ...environment.names, meanings } },
        ),
      );
    } else if (found.length === 0) {
      const example = EXAMPLE_QUERIES[language];
      found.push(
        errorAt({ start: 0, end: queryText.length }, "query", `Expected a query, such as \`${example}\`.`),
      );
    }
    diagnostics.push(
      ...toReport(found, diagnostics.some(isError)).map((diagnostic) => ({ ...diagnostic, extraQuery })),
    );
  }
  if (diagnostics.some(isError)) queries = queries.map((query) => ({ ...query, problem: undefined }));
  return { diagnostics, queries, sites: lowering.sites, source, environment };
}

/** Whether a syntax error ends this within its line, so that parts of it only seem to be missing. */
function isCutShort({ end }: Span, { text, tokens, diagnostics }: Parsed): boolean {
  const next = tokens[tokenIndexAt(tokens, end)]?.startOffset;
  return diagnostics.some(({ span }) => span.start === next && !hasLineBreak(text, end, next));
}
