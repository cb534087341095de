import { MIRRORED, type Relation } from "../../algebra/condition";
import { LEVEL, subtermsOf, type Call, type Name, type QueryNode, type Term } from "../syntax/tree";
import { canonicalWord, QUANTITIES } from "./builtins";

/** What a query on a program asks about, and what it compares that with. */
export interface ClaimNode {
  readonly quantity: Name | Call;
  readonly comparison?: { readonly relation: Relation; readonly bound: Term };
}

/** Reads `Q`, `Q REL e` and `e REL Q`. */
export function claimOf({ verb, operands, separates }: QueryNode): ClaimNode | undefined {
  const [term] = operands;
  if (!term || operands.length > 1 || separates || verb.text === "interpolate") return undefined;
  if (isQuantity(term)) return { quantity: term };
  if (term.kind !== "chain" || term.level !== LEVEL.comparison || term.operands.length > 2) return undefined;
  const [left, right] = term.operands as [Term, Term];
  const relation = term.operators[0] as Relation;
  if (isQuantity(left)) return { quantity: left, comparison: { relation, bound: right } };
  return isQuantity(right)
    ? { quantity: right, comparison: { relation: MIRRORED[relation], bound: left } }
    : undefined;
}

function isQuantity(term: Term): term is Name | Call {
  return term.kind === "name"
    ? term.text === "ert"
    : term.kind === "call" && QUANTITIES.has(canonicalWord(term.callee.text));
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
