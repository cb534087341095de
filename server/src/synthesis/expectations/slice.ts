/** Which variables can affect the value of a loop, and the loop without the rest. */
import { variablesOf } from "../../algebra/traverse";
import { operandsOf, SKIP, type Loop, type Statement } from "../../core/program";
import type { Cost, LoopTask } from "./task";

type Sliced = Pick<LoopTask, "loop" | "post" | "cost">;

/** The variables whose value at the loop's head can affect a guard, a cost or the post. */
export function relevantVariables({ loop, post, cost }: Sliced): Set<string> {
  return sliceOf(loop, variablesOf(post), cost).needed;
}

/** The variables whose value at the loop's head can affect a guard. */
export function decidingVariables(loop: Loop): Set<string> {
  return sliceOf(loop, new Set(), "none").needed;
}

/** The loop without the statements that affect no guard, no cost and not the post. Every loop stays. */
export function slicedLoop({ loop, post, cost }: Sliced): Loop {
  return sliceOf(loop, variablesOf(post), cost).statement as Loop;
}

export interface Slice {
  readonly statement: Statement;
  /** The variables that it reads, or that are needed after it and may keep their value. */
  readonly needed: Set<string>;
}

/** Drops what affects no guard, no cost and no variable that is needed afterwards. */
export function sliceOf(statement: Statement, after: Set<string>, cost: Cost): Slice {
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
      if (!after.has(statement.target)) return dropped;
      return { statement, needed: reading([...after].filter((name) => name !== statement.target)) };
    case "tick":
      return cost === "ticks" ? { statement, needed: reading(after) } : dropped;
    case "choice": {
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
