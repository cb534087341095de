/** What a user says of a loop, between its header and its body. It steers the search, and is never trusted. */
import { type Node } from "../../algebra/traverse";
import type { Site } from "../../core/program";
import { purely } from "../semantics/environment";
import type { Lowering } from "../semantics/lowering";
import { lowerExpression, lowerTerm } from "../semantics/terms";
import type { Reader } from "../syntax/parser";
import type { Span } from "../syntax/source";
import * as T from "../syntax/tokens";
import { type Item, type Term } from "../syntax/tree";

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
