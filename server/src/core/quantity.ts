/** What a query about a program asks for. */
import type { Condition, Relation } from "../algebra/condition";
import { variable, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import type { Cost } from "./program";

/**
 * What the calculus gives: the mean of a post, in which a run that fails, is rejected or never ends counts as 0;
 * or a mean cost. The mean number of `failures` or `rejections` is the chance of one.
 */
export type Measure =
  | { readonly kind: "wpe"; readonly post: Expression }
  | { readonly kind: "ert"; readonly counts: Exclude<Cost, "none"> };

/**
 * A quantity as a user means it. With `observe`, all are conditional on acceptance, but for `accepted` and for the
 * mean of ticks or iterations. `Pr(fails)` is the measure that counts `failures`.
 */
export type Term =
  | Measure
  | { readonly kind: "conditional"; readonly post: Expression; readonly given: Condition }
  | { readonly kind: "variance"; readonly value: Expression }
  | { readonly kind: "covariance"; readonly left: Expression; readonly right: Expression }
  | { readonly kind: "accepted" }
  /** `Pr(ert > limit)`, or with another relation. The limit is read in the initial state. */
  | {
      readonly kind: "tail";
      readonly counts: "ticks" | "iterations";
      readonly relation: Relation;
      readonly limit: Expression;
    };

/**
 * Arithmetic on terms, each of which stands in it as a variable with the name `termName(term)`. The bound of a
 * claim may mention them too. A program's variables stand for their initial values.
 */
export interface Arithmetic {
  readonly kind: "arithmetic";
  readonly formula: Expression;
  readonly terms: ReadonlyMap<string, Term>;
}

export type Quantity = Term | Arithmetic;

/** In a claim or a result, where the program has no variable of that name. No prover knows it. */
export const INFINITY = variable("infinity");

/** As a user writes it. */
export function termName(term: Term): string {
  switch (term.kind) {
    case "wpe":
      return term.post.kind === "bracket" ? `Pr(${print(term.post.condition)})` : `wpe(${print(term.post)})`;
    case "ert":
      return { ticks: "ert", iterations: "ert", failures: "Pr(fails)", rejections: "Pr(!accepted)" }[
        term.counts
      ];
    case "conditional": {
      const { post, given } = term;
      return `${post.kind === "bracket" ? `Pr(${print(post.condition)}` : `E(${print(post)}`} | ${print(given)})`;
    }
    case "variance":
      return `Var(${print(term.value)})`;
    case "covariance":
      return `Cov(${print(term.left)}, ${print(term.right)})`;
    case "accepted":
      return "Pr(accepted)";
    case "tail":
      return `Pr(ert ${term.relation} ${print(term.limit)})`;
  }
}

export function asArithmetic(quantity: Quantity): Arithmetic {
  if (quantity.kind === "arithmetic") return quantity;
  const name = termName(quantity);
  return { kind: "arithmetic", formula: variable(name), terms: new Map([[name, quantity]]) };
}

/** What `ert` counts, where the quantity has it. */
export function countedBy(quantity: Quantity): "ticks" | "iterations" | undefined {
  const counts = [...asArithmetic(quantity).terms.values()].map((term) =>
    "counts" in term ? term.counts : undefined,
  );
  return counts.find((own) => own === "ticks" || own === "iterations");
}
