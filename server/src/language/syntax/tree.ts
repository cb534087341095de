/** The syntax tree. Every node is its own span. It holds nothing that the text does not, but for `missing`. */
import { entryOf } from "../../algebra/collections";
import type { Span } from "./source";

export interface Name extends Span {
  readonly kind: "name";
  /** In Unicode's composed form. */
  readonly text: string;
}

/** Binary operators by how tightly they bind, loosest first. */
export const LEVEL = { or: 0, and: 1, comparison: 2, sum: 3, product: 4 } as const;

/** A number or a condition: the grammar does not tell them apart. */
export type Term =
  | Name
  | Chain
  | Call
  | Fold
  | List
  | (Span &
      (
        | { readonly kind: "number"; readonly text: string }
        | { readonly kind: "truth"; readonly value: boolean }
        | { readonly kind: "group"; readonly inner: Term }
        | { readonly kind: "prefix"; readonly operator: string; readonly operand: Term }
        | { readonly kind: "power"; readonly base: Term; readonly exponent: Term }
        | { readonly kind: "element"; readonly array: Name; readonly index: Term }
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

/** What may stand in a file or a block. */
export type Item = Declaration | Let | Assume | QueryNode | StatementNode;

export interface Declaration extends Span {
  readonly kind: "var";
  readonly declarators: readonly Declarator[];
  /** Missing after a syntax error. */
  readonly type?: Name;
  readonly range?: List;
}

export interface Declarator {
  readonly name: Name;
  readonly indices?: IndexRange;
}

export interface Let extends Span {
  readonly kind: "let";
  readonly name: Name;
  readonly value: Term;
}

export interface Assume extends Span {
  readonly kind: "assume";
  readonly condition: Term;
}

export interface QueryNode extends Span {
  readonly kind: "query";
  readonly verb: Name;
  readonly operands: readonly Term[];
  readonly separates?: readonly Term[];
  readonly conditions: readonly Term[];
  readonly options: readonly Option[];
}

export interface Option {
  readonly name: Name;
  readonly value: Term;
}

type StatementNode =
  | Block
  | (Span &
      (
        | { readonly kind: "skip" }
        | { readonly kind: "assign" | "draw"; readonly target: Name; readonly value: Term }
        | { readonly kind: "weighted"; readonly target: Name; readonly outcomes: readonly OutcomeNode[] }
        | { readonly kind: "tick"; readonly cost: Term }
        | { readonly kind: "choice"; readonly left: Item; readonly probability: Term; readonly right: Item }
        | { readonly kind: "while"; readonly condition: Term; readonly body: Item }
        | {
            readonly kind: "if";
            readonly condition: Term;
            readonly consequent: Item;
            readonly alternative?: Item;
          }
      ));

interface Block extends Span {
  readonly kind: "block";
  readonly items: readonly Item[];
}

export interface OutcomeNode {
  readonly value: Term;
  readonly probability: Term;
}

export function subtermsOf(term: Term): readonly Term[] {
  switch (term.kind) {
    case "chain":
    case "call":
      return term.operands;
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
    default:
      return [];
  }
}

/** The terms that an item itself holds, without those of the items inside it. */
export function termsIn(item: Item): readonly Term[] {
  switch (item.kind) {
    case "var": {
      const bounds = item.declarators.flatMap(({ indices }) => (indices ? [indices.low, indices.high] : []));
      return item.range ? [...bounds, item.range] : bounds;
    }
    case "let":
      return [item.value];
    case "assume":
    case "while":
    case "if":
      return [item.condition];
    case "query":
      return item.operands.concat(
        item.separates ?? [],
        item.conditions,
        item.options.map(({ value }) => value),
      );
    case "assign":
    case "draw":
      return [item.target, item.value];
    case "weighted":
      return [item.target, ...item.outcomes.flatMap(({ value, probability }) => [value, probability])];
    case "tick":
      return [item.cost];
    case "choice":
      return [item.probability];
    default:
      return [];
  }
}

export function itemsIn(item: Item): readonly Item[] {
  switch (item.kind) {
    case "block":
      return item.items;
    case "choice":
      return [item.left, item.right];
    case "while":
      return [item.body];
    case "if":
      return item.alternative ? [item.consequent, item.alternative] : [item.consequent];
    default:
      return [];
  }
}

/** The items and all those inside them, in source order. Many checks ask for it, so it is kept. */
export function allItems(items: readonly Item[]): readonly Item[] {
  return entryOf(flattenedItems, items, () => {
    const found: Item[] = [];
    const visit = (item: Item): void => {
      found.push(item);
      itemsIn(item).forEach(visit);
    };
    items.forEach(visit);
    return found;
  });
}

const flattenedItems = new WeakMap<readonly Item[], readonly Item[]>();

/** The items themselves, and those of each block inside them. */
export function sequencesOf(items: readonly Item[]): (readonly Item[])[] {
  const blocks = allItems(items).filter((item) => item.kind === "block");
  return [items, ...blocks.map((block) => block.items)];
}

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
  return allItems(items)
    .filter((item) => "target" in item)
    .map(({ target }) => target);
}
