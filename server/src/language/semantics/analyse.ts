import type { CommonOptions, Problem } from "../../core/problem";
import type { Site } from "../../core/program";
import { attempt, errorAt, isHopeless, type Diagnostic } from "../syntax/diagnostic";
import { parse, type Parsed } from "../syntax/parse";
import { hasLineBreak, type Language, type Span } from "../syntax/source";
import { oneLine, tokenIndexAt, withSemicolon } from "../syntax/tokens";
import { allTerms, type QueryNode, type Term } from "../syntax/tree";
import { createEnvironment, measured, type Environment } from "./environment";
import { Lowering, type Program } from "./lowering";
import { misreadingsOf } from "./misreadings";
import { lowerQuery } from "./queries";
import { isError, toReport } from "./reporting";
import { resolveNames, type Names } from "./names";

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

interface LoweredFile {
  readonly lowering: Lowering;
  readonly program: Program;
}

export const EXAMPLE_QUERIES: Readonly<Record<Language, string>> = {
  pint: "interpolate phi, psi",
  prob: "find E(x)",
  pgcl: "bound ert",
};

/** Reads and checks a text. It never throws: broken input gives diagnostics. */
export function analyse(text: string, language: Language, options: AnalysisOptions = {}): Analysis {
  const { extraQueries = [], defaults = {} } = options;
  const source = parse(text, language);
  const inFile = [...source.diagnostics];
  const extras = extraQueries.map((queryText) => parse(queryText, language));
  const names = resolveNames(source, inFile);
  const sites = new Map<Site, Span>();
  const reserved = reservedNames([source, ...extras]);
  const lowerFile = (diagnostics: Diagnostic[], mayUnroll: boolean): LoweredFile => {
    const lowering = new Lowering(createEnvironment(language, names), {
      diagnostics,
      sites,
      reserved,
      mayUnroll,
    });
    return { lowering, program: lowering.program(source) };
  };
  const looped = lowerFile(inFile, false);
  let unrolled: LoweredFile | undefined;
  const fileFor = (query: QueryNode): LoweredFile => {
    if (!looped.lowering.hasShortLoop || needsLoops(query, looped.program) || inFile.some(isError))
      return looped;
    unrolled ??= lowerFile([], true);
    return unrolled.lowering.diagnostics.some(isError) ? looped : unrolled;
  };

  const lowerQueries = (parsed: Parsed, found: Diagnostic[], origin: Origin, { meanings }: Names): Query[] =>
    parsed.items
      .filter((item) => item.kind === "query")
      .map((query) => {
        const { lowering, program } = fileFor(query);
        const own = lowering.environment;
        const scope = meanings === names.meanings ? own : { ...own, names: { ...names, meanings } };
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

  let queries = lowerQueries(source, inFile, {}, names);
  const diagnostics: (Diagnostic & Origin)[] = toReport([
    ...inFile.filter(({ code, span }) => code !== "type" || !isCutShort(span, source)),
    ...misreadingsOf(source, looped.lowering.assumptions),
  ]);
  for (const [extraQuery, queryText] of extraQueries.entries()) {
    const parsed = extras[extraQuery]!;
    const found = [...parsed.diagnostics];
    const isQuery = parsed.items.length > 0 && parsed.items.every(({ kind }) => kind === "query");
    if (isQuery) {
      queries = queries.concat(
        lowerQueries(parsed, found, { extraQuery }, resolveNames(parsed, found, names)),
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
  return { diagnostics, queries, sites, source, environment: looped.lowering.environment };
}

/** The names of the variables at the top level, and those that a query may add with `after`. */
function reservedNames(sources: readonly Parsed[]): Set<string> {
  const terms = sources.flatMap(({ items }) =>
    items.flatMap((item): readonly Term[] =>
      item.kind === "query"
        ? allTerms(item.after ? [item.after] : [])
        : item.kind === "proc"
          ? []
          : item.declares,
    ),
  );
  return new Set([
    "pi",
    "infinity",
    "ert",
    ...terms.flatMap((term) => (term.kind === "name" ? term.text : [])),
  ]);
}

/** Whether a query counts or cuts iterations, or says something of a loop. */
function needsLoops({ after, options, operands }: QueryNode, { hasTick }: Program): boolean {
  const isErt = (term: Term): boolean =>
    term.kind === "call" ? isErt(term.callee) : term.kind === "name" && term.text === "ert";
  return (
    after !== undefined ||
    options.some(({ name }) => name.text === "invariant") ||
    (!hasTick && allTerms(operands).some(isErt))
  );
}

/** Whether a syntax error ends this within its line, so that parts of it only seem to be missing. */
function isCutShort({ end }: Span, { text, tokens, diagnostics }: Parsed): boolean {
  const next = tokens[tokenIndexAt(tokens, end)]?.startOffset;
  return diagnostics.some(({ span }) => span.start === next && !hasLineBreak(text, end, next));
}
