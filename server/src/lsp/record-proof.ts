/** Writes a proof onto the loops of the file. */
import { withShortNumbers } from "../algebra/decimal";
import { print } from "../algebra/print";
import { mentionsAny } from "../algebra/queries";
import { asMeasured } from "../core/problem";
import { changedBy, loopsOf } from "../core/program";
import { annotationsOf } from "../language/forms/annotations";
import { emptySpan, lineBreakOf, type Edit, type Span } from "../language/syntax/source";
import { endOf, oneLine, tokenIndexAt } from "../language/syntax/tokens";
import { LEVEL } from "../language/syntax/tree";
import { outlinesOf } from "../report/explain-loop";
import type { Snapshot } from "./boards";
import { loopsAround } from "./loops";
import type { Entry } from "./query-board";
import type { Finished } from "./runs";

/** Each loop's invariant and ranking function, under a label that fits this query and spares the others. */
export function annotationEdits(snapshot: Snapshot, { query }: Entry, { problem, result }: Finished): Edit[] {
  const measured = problem.kind === "expectation" && asMeasured(problem);
  if (!measured || query.extraQuery !== undefined || measured.options.invariant) return [];
  const { text, tokens } = snapshot.analysis.source;
  const written = (span: Span): string => oneLine(tokens, span);
  const label = written(query.node.operands[0]!);
  const isAffected = ({ query: { node } }: Entry): boolean => {
    const [claim] = node.operands;
    const sides = claim?.kind === "chain" && claim.level === LEVEL.comparison ? claim.operands : [];
    return node !== query.node && [claim!, ...sides].some((term) => written(term) === label);
  };
  // An exact invariant from every state serves each query on its quantity. Any other could cost one its answer.
  const servesAll =
    measured.goal.kind === "find" && !measured.goal.optimum && query.node.conditions.length === 0;
  if (
    !servesAll &&
    snapshot.entries.some((entry) => entry.query.extraQuery === undefined && isAffected(entry))
  )
    return [];
  const outlines = outlinesOf(problem, result).filter(({ rule }) => rule);
  const loops = outlines.map(({ site }) => loopsAround(snapshot, site).at(-1));
  // A loop in a procedure may have another invariant at each call.
  if (
    new Set(loops).size < loops.length ||
    outlines.some(({ invariant }, index) => !invariant || !loops[index])
  )
    return [];
  return outlines.flatMap(({ site, invariant, termination = [] }, index) => {
    const changed = changedBy(loopsOf(measured.program).find((loop) => loop.site === site)!);
    const ranking = termination.find(({ value }) => value && mentionsAny(value, changed))?.value;
    const [loop, given] = [loops[index]!, measured.options.hints?.get(site)];
    const lines = [
      ...(given?.invariant ? [] : [`invariant ${label}: ${print(withShortNumbers(invariant!))}`]),
      ...(given?.ranking || !ranking || annotationsOf(loop).some(({ word }) => word === "decreases")
        ? []
        : [`decreases ${print(ranking)}`]),
    ];
    const indent = /^[^\S\r\n]*/.exec(text.slice(text.lastIndexOf("\n", loop.start) + 1))![0];
    const headerEnd = endOf(tokens[tokenIndexAt(tokens, loop.parts[0]!.start) - 1]!);
    return lines.length > 0
      ? {
          span: emptySpan(headerEnd),
          text: lines.map((line) => `${lineBreakOf(text)}${indent}  ${line}`).join(""),
        }
      : [];
  });
}
