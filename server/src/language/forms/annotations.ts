/** What a user says of a loop, between its header and its body. It steers the search, and is never trusted. */
import { all } from "../../algebra/condition";
import { mentions } from "../../algebra/queries";
import { isCondition, type Node } from "../../algebra/traverse";
import { asMeasured, type ProgramProblem } from "../../core/problem";
import type { LoopHint, Site } from "../../core/program";
import { asArithmetic } from "../../core/quantity";
import { canonicalWord } from "../semantics/builtins";
import { purely } from "../semantics/environment";
import type { Lowering } from "../semantics/lowering";
import type { QueryContext } from "../semantics/queries";
import { lowerExpression, lowerTerm } from "../semantics/terms";
import { fail, warningAt } from "../syntax/diagnostic";
import type { Reader } from "../syntax/parser";
import type { Span } from "../syntax/source";
import * as T from "../syntax/tokens";
import { LEVEL, subtermsOf, type Item, type QueryNode, type Term } from "../syntax/tree";

export interface Annotation extends Span {
  readonly word: keyof typeof ANNOTATIONS;
  /** The quantity or the claim that it is for. Without one, it is for every query. */
  readonly label?: Term;
  readonly value: Term;
}

export interface Annotated {
  readonly annotations: readonly Annotation[];
}

export interface LoweredAnnotation {
  readonly site: Site;
  readonly annotation: Annotation;
  readonly value: Node;
}

export const ANNOTATIONS = {
  invariant:
    "Gives the loop's invariant, or a condition that holds at its head. `invariant E(x): e` is for one quantity.",
  decreases: "Gives a ranking function, which shows that the loop ends.",
};

export function readAnnotations(reader: Reader): Annotation[] {
  const annotations: Annotation[] = [];
  for (;;) {
    const start = reader.peek().startOffset;
    const word = (["invariant", "decreases"] as const).find((word) => reader.acceptWord(word));
    if (!word) return annotations;
    const first = reader.termOrMissing(() => reader.term());
    const value = reader.accept(T.Colon) ? reader.termOrMissing(() => reader.term()) : first;
    annotations.push({ word, label: value === first ? undefined : first, value, start, end: value.end });
  }
}

export function annotationsOf(item: Item): readonly Annotation[] {
  return "annotations" in item ? item.annotations : [];
}

export function lowerAnnotations({ annotations }: Annotated, site: Site, lowering: Lowering): void {
  for (const annotation of annotations) {
    const lower = annotation.word === "invariant" ? lowerTerm : lowerExpression;
    const value = purely(lowering.environment, () => lowering.checked<Node>(annotation.value, lower));
    if (value) lowering.annotations.push({ site, annotation, value });
  }
}

/** Of several invariants that fit a query, that for its whole claim comes first, and then that for its quantity. */
export function withHints(
  problem: ProgramProblem,
  query: QueryNode,
  { program, diagnostics }: QueryContext,
): ProgramProblem {
  const options = { ...problem.options };
  const obstacle = obstacleToInvariant(problem);
  const option = query.options.find(({ name }) => name.text === "invariant");
  if (option && obstacle) {
    delete options.invariant;
    diagnostics.push(warningAt(option.name, "unused-invariant", `This is not used, since ${obstacle}.`));
  }
  let ignored: string | undefined;
  const claim = query.operands[0]!;
  const isComparison = claim.kind === "chain" && claim.level === LEVEL.comparison;
  const labels = [undefined, ...(isComparison ? claim.operands : []), claim].map(
    (term) => term && shapeOf(term),
  );
  const hints = new Map<Site, LoopHint>();
  for (const wanted of labels) {
    const given = new Set<string>();
    for (const { site, annotation, value } of program.annotations) {
      if ((annotation.label && shapeOf(annotation.label)) !== wanted) continue;
      const hint = hints.get(site);
      if (isCondition(value)) {
        hints.set(site, { ...hint, facts: all([...(hint?.facts ? [hint.facts] : []), value]) });
        continue;
      }
      if (given.has(`${site} ${annotation.word}`)) {
        fail(
          annotation,
          "option",
          `This loop has another \`${annotation.word}\` for the same query. Name its quantity, as in \`${annotation.word} E(x): …\`.`,
        );
      }
      given.add(`${site} ${annotation.word}`);
      if (annotation.word === "decreases") hints.set(site, { ...hint, ranking: value });
      else if (obstacle)
        ignored = `since ${obstacle}.${wanted ? "" : " Tie it to its own quantity, as in `invariant E(x): …`."}`;
      // One without a label is not meant for a claim that the program ends, or that a value is finite.
      else if (wanted || !isQualitative(problem)) hints.set(site, { ...hint, invariant: value });
    }
  }
  if (ignored)
    diagnostics.push(
      warningAt(claim, "unused-invariant", `This query does not use the loop's \`invariant\`, ${ignored}`),
    );
  return { ...problem, options: hints.size > 0 ? { ...options, hints } : options };
}

function obstacleToInvariant(problem: ProgramProblem): string | undefined {
  if (problem.horizon) return "with `after` the value also depends on the iterations that are left";
  const [quantity, ...others] = asArithmetic(problem.quantity).terms.values();
  const isMeasure = quantity && asMeasured({ ...problem, quantity, goal: { kind: "find" } });
  if (isMeasure && others.length === 0 && problem.goal.kind !== "distribution") return undefined;
  return "the quantity is made of other means, each with an invariant of its own";
}

function isQualitative({ goal }: ProgramProblem): boolean {
  return goal.kind === "terminates" || (goal.kind === "prove" && mentions(goal.bound, "infinity"));
}

/** The same for terms that differ only in spacing and spelling. */
export function shapeOf(term: Term): string {
  const own =
    term.kind === "call"
      ? term.callee.text.replace(/^E$/, "wpe")
      : "text" in term
        ? term.text
        : "operators" in term
          ? term.operators.join()
          : "operator" in term
            ? term.operator
            : "value" in term
              ? `${term.value}`
              : term.kind;
  return `${canonicalWord(own)}(${subtermsOf(term).map(shapeOf).join()})`;
}
