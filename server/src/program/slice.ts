/** The part of a statement that can affect a value. */
import { variablesOf } from "../algebra/traverse";
import { operandsOf, partsOf, SKIP, type Cost, type Statement } from "../core/program";

export interface Slice {
  readonly statement: Statement;
  /** The variables that it reads, or that are needed after it and may keep their value. */
  readonly needed: Set<string>;
}

/** Drops what affects no guard, no cost and no variable that is needed afterwards. What loses nothing stays the same object. */
export function sliceOf(statement: Statement, after: Set<string>, cost: Cost): Slice {
  const slice = sliced(statement, after, cost);
  const [whole, kept] = [partsOf(statement), partsOf(slice.statement)];
  const isWhole = whole.length > 0 && whole.every((part, place) => part === kept[place]);
  return isWhole ? { ...slice, statement } : slice;
}

function sliced(statement: Statement, after: Set<string>, cost: Cost): Slice {
  const dropped = { statement: SKIP, needed: after };
  const reading = (...sets: Iterable<string>[]): Set<string> =>
    new Set([...sets.flatMap((set) => [...set]), ...variablesOf(...operandsOf(statement))]);
  switch (statement.kind) {
    case "sequence": {
      const statements: Statement[] = [];
      let needed = after;
      for (const part of statement.statements.toReversed()) {
        const slice = sliceOf(part, needed, cost);
        if (slice.statement !== SKIP) statements.push(slice.statement);
        needed = slice.needed;
      }
      if (statements.length === 0) return dropped;
      return { statement: { kind: "sequence", statements: statements.reverse() }, needed };
    }
    case "assign":
    case "draw":
    case "choose":
      if (!after.has(statement.target)) return dropped;
      return { statement, needed: reading([...after].filter((name) => name !== statement.target)) };
    case "tick":
      return cost === "ticks" ? { statement, needed: reading(after) } : dropped;
    case "assert":
    case "observe":
      return { statement, needed: reading(after) };
    case "choice":
    case "adversary": {
      const [left, right] = [sliceOf(statement.left, after, cost), sliceOf(statement.right, after, cost)];
      if (left.statement === SKIP && right.statement === SKIP) return dropped;
      return {
        statement: { ...statement, left: left.statement, right: right.statement },
        needed: reading(left.needed, right.needed),
      };
    }
    case "if": {
      const consequent = sliceOf(statement.consequent, after, cost);
      const alternative = sliceOf(statement.alternative, after, cost);
      if (consequent.statement === SKIP && alternative.statement === SKIP) return dropped;
      return {
        statement: { ...statement, consequent: consequent.statement, alternative: alternative.statement },
        needed: reading(consequent.needed, alternative.needed),
      };
    }
    case "while":
      for (let needed = reading(after); ;) {
        const body = sliceOf(statement.body, needed, cost);
        const grown = reading(needed, body.needed);
        if (grown.size === needed.size) return { statement: { ...statement, body: body.statement }, needed };
        needed = grown;
      }
  }
}
