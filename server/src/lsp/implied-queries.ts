/** The questions that a file raises without asking them. The editor offers each where it arises. */
import { not } from "../algebra/condition";
import { constantOf } from "../algebra/expression";
import type { ProgramProblem } from "../core/problem";
import { SKIP, withParts, type Statement } from "../core/program";
import { LOOP_KINDS } from "../language/forms/loops";
import { analyse, type Analysis, type AnalysisOptions, type Query } from "../language/semantics/analyse";
import type { Span } from "../language/syntax/source";
import { oneLine } from "../language/syntax/tokens";
import { allItems, assignedNames } from "../language/syntax/tree";

export interface EditorQuery extends Query {
  /** What its lens offers, if it is not in the text. */
  readonly offer?: string;
  /** Whether it asks if one `assert` holds. */
  readonly isAssertion?: boolean;
}

const MOST_MEANS = 4;
const MOST_ASSERTIONS = 100;

/** The file's own queries, and then the implied ones. */
export function queriesOf(analysis: Analysis, options: AnalysisOptions): EditorQuery[] {
  const { text, language } = analysis.source;
  const ask = (extraQueries: string[]): Query[] =>
    analyse(text, language, { ...options, extraQueries }).queries.slice(analysis.queries.length);
  return [...analysis.queries, ...obviousQuestions(analysis, ask), ...assertions(analysis, ask)];
}

export function claimsSafety({ problem }: Query): boolean {
  if (problem?.kind !== "expectation" || problem.goal.kind !== "prove") return false;
  const { quantity, goal } = problem;
  return (
    quantity.kind === "ert" &&
    quantity.counts === "failures" &&
    goal.relation === "==" &&
    constantOf(goal.bound)?.numerator === 0n
  );
}

/** Other tools' programs come without queries. Polar's are about means after n iterations, and pGCL's about the running time. */
function obviousQuestions(
  { queries, source, environment }: Analysis,
  ask: (texts: string[]) => Query[],
): EditorQuery[] {
  if (queries.length > 0 || (source.language !== "pgcl" && !source.isPolar)) return [];
  const loops = allItems(source.items).filter(({ kind }) => LOOP_KINDS.includes(kind));
  if (!loops[0]) return [];
  const span: Span = { start: loops[0].start, end: loops[0].terms[0]?.end ?? loops[0].end };
  if (!source.isPolar)
    return ask(["bound ert"]).map((query) => ({ ...query, span, offer: "Bound the running time" }));
  let steps = "n";
  while (environment.variables.has(steps)) steps += "_";
  const changed = [...new Set(assignedNames(loops).map(({ text }) => text))].slice(-MOST_MEANS);
  const asked = ask(changed.map((name) => `find E(${name}) after ${steps}`));
  return asked.map((query) => ({ ...query, span, offer: query.text.replace("find", "Find") }));
}

/** Each is about the initial states of the file's `prove safe`, or else about all. */
function assertions({ queries, source, sites }: Analysis, ask: (texts: string[]) => Query[]): EditorQuery[] {
  const items = allItems(source.items).filter((item) => item.kind === "test" && item.word === "assert");
  if (items.length === 0) return [];
  const [whole] = [queries.find(claimsSafety) ?? ask(["prove Pr(fails) == 0"])].flat();
  if (!whole) return [];
  const problem = whole.problem as ProgramProblem | undefined;
  return items.slice(0, MOST_ASSERTIONS).map(({ start, end }) => {
    // A run that another `assert` stops never reaches this one, just like a run that never ends.
    const alone = (statement: Statement): Statement =>
      statement.kind === "assert" && sites.get(statement.site)?.start !== start
        ? { kind: "while", site: statement.site, guard: not(statement.condition), body: SKIP }
        : withParts(statement, alone);
    return {
      ...whole,
      extraQuery: 0,
      span: { start, end },
      text: oneLine(source.tokens, { start, end }),
      problem: problem && (items.length === 1 ? problem : { ...problem, program: alone(problem.program) }),
      offer: "Check this assert",
      isAssertion: true,
    };
  });
}
