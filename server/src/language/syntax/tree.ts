/** The syntax tree. Every node is its own span. It holds nothing that the text does not, but for `missing`. */
import { entryOf } from "../../algebra/collections";
import type { FormNode } from "../forms/table";
import type { Span } from "./source";

export interface Name extends Span {
  readonly kind: "name";
  /** In Unicode's composed form. */
  readonly text: string;
}

/** Binary operators by how tightly they bind, loosest first. */
export const LEVEL = {
  conditional: 0,
  implication: 1,
  or: 2,
  xor: 3,
  and: 4,
  comparison: 5,
  sum: 6,
  product: 7,
} as const;

/** A number or a condition: the grammar does not tell them apart. */
export type Term =
  | Name
  | Chain
  | Call
  | Fold
  | List
  | Table
  | (Span &
      (
        | { readonly kind: "number"; readonly text: string }
        | { readonly kind: "truth"; readonly value: boolean }
        | { readonly kind: "group"; readonly inner: Term }
        | { readonly kind: "prefix"; readonly operator: string; readonly operand: Term }
        | { readonly kind: "power"; readonly base: Term; readonly exponent: Term }
        | { readonly kind: "element"; readonly array: Name; readonly index: Term }
        /** `c ? a : b` */
        | { readonly kind: "conditional"; readonly operands: readonly [Term, Term, Term] }
        /** Stands where a syntax error has been reported. */
        | { readonly kind: "missing" }
      ));

/** Operands joined by operators of one level, which are in their canonical spelling. */
export interface Chain extends Span {
  readonly kind: "chain";
  readonly level: number;
  readonly operands: readonly Term[];
  readonly operators: readonly string[];
}

export interface Call extends Span {
  readonly kind: "call";
  readonly callee: Name;
  readonly operands: readonly Term[];
  /** What follows the bar of `Pr(a | b)`. */
  readonly given?: Term;
}

/** Values with their probabilities, as the right side of an assignment. */
export interface Table extends Span {
  readonly kind: "table";
  readonly rows: readonly Row[];
}

export interface Row {
  readonly value: Term;
  /** The last row may leave it out, and then has the rest. */
  readonly probability?: Term;
}

/** `sum(i in 1..9, body)` and its like. */
export interface Fold extends Span {
  readonly kind: "fold";
  readonly callee: Name;
  readonly index: Name;
  readonly range: IndexRange;
  readonly body: Term;
}

/** Anything in square brackets: an Iverson bracket, a range or an option's list. */
export interface List extends Span {
  readonly kind: "list";
  readonly elements: readonly Term[];
}

export interface IndexRange extends Span {
  readonly low: Term;
  readonly high: Term;
}

/** What the reader notes of every item, so that one traversal and one formatter serve all forms. */
export interface Anatomy extends Span {
  /** The terms that it holds itself, targets included, in source order. */
  readonly terms: readonly Term[];
  /** The items directly inside it. */
  readonly parts: readonly Item[];
  /** The names that it assigns. */
  readonly targets: readonly Name[];
  /** The names that are known from its end on. */
  readonly declares: readonly Name[];
  /** The names that are known in its parts, and in its terms from the offset `boundFrom` on. */
  readonly binds: readonly Name[];
  readonly boundFrom: number;
}

/** What may stand in a file or a block. */
export type Item = FormNode & Anatomy;

export type ItemOf<Kind extends Item["kind"]> = Extract<Item, { kind: Kind }>;
export type Declaration = ItemOf<"var">;
export type QueryNode = ItemOf<"query">;

export interface Option {
  readonly name: Name;
  readonly value: Term;
}

const NONE: readonly never[] = [];

/** A list that has been pushed to has room for 16 more. Without that room, a tree is half as large, and faster to walk. */
export function compact<Element>(list: readonly Element[]): readonly Element[] {
  return list.length === 0 ? NONE : list.slice();
}

export function subtermsOf(term: Term): readonly Term[] {
  switch (term.kind) {
    case "chain":
    case "conditional":
      return term.operands;
    case "call":
      return term.given ? [...term.operands, term.given] : term.operands;
    case "table":
      return term.rows.flatMap(({ value, probability }) => (probability ? [value, probability] : [value]));
    case "fold":
      return [term.range.low, term.range.high, term.body];
    case "list":
      return term.elements;
    case "group":
      return [term.inner];
    case "prefix":
      return [term.operand];
    case "power":
      return [term.base, term.exponent];
    case "element":
      return [term.array, term.index];
    case "name":
    case "number":
    case "truth":
    case "missing":
      return [];
  }
}

/** The items and all those inside them, in source order. Many checks ask for it, so it is kept. */
export function allItems(items: readonly Item[]): readonly Item[] {
  return entryOf(flattenedItems, items, () => {
    const found: Item[] = [];
    const visit = (item: Item): void => {
      found.push(item);
      item.parts.forEach(visit);
    };
    items.forEach(visit);
    return found;
  });
}

const flattenedItems = new WeakMap<readonly Item[], readonly Item[]>();

/** The items themselves, and those of each block inside them that has several. */
export function sequencesOf(items: readonly Item[]): readonly (readonly Item[])[] {
  return entryOf(sequences, items, () => {
    const blocks = allItems(items).filter(({ kind, parts }) => kind === "block" && parts.length > 1);
    return [items, ...blocks.map((block) => block.parts)];
  });
}

const sequences = new WeakMap<readonly Item[], readonly (readonly Item[])[]>();

/** The terms and all those inside them, in source order. */
export function allTerms(terms: readonly Term[], found: Term[] = []): Term[] {
  for (const term of terms) {
    found.push(term);
    allTerms(subtermsOf(term), found);
  }
  return found;
}

/** The target of every assignment and draw among the items and inside them. */
export function assignedNames(items: readonly Item[]): Name[] {
  return allItems(items).flatMap(({ targets }) => targets);
}
