import { all, conjunctsOf, type Condition } from "../algebra/condition";
import type { Expression } from "../algebra/expression";
import { mentionsAny, mentionsOnly } from "../algebra/queries";

/** Numbers a program's statements in source order. Only the front ends know where a site is in the text. */
export type Site = number;

export type Statement =
  /** With no statements, it is `skip`. */
  | { readonly kind: "sequence"; readonly statements: readonly Statement[] }
  | {
      readonly kind: "assign";
      readonly site: Site;
      readonly target: string;
      readonly value: Expression;
      readonly check?: Check;
    }
  | {
      readonly kind: "draw";
      readonly site: Site;
      readonly target: string;
      readonly distribution: Distribution;
    }
  | { readonly kind: "tick"; readonly site: Site; readonly cost: Expression }
  /** Runs `left` with the given probability. */
  | {
      readonly kind: "choice";
      readonly site: Site;
      readonly probability: Expression;
      readonly left: Statement;
      readonly right: Statement;
    }
  | {
      readonly kind: "if";
      readonly site: Site;
      readonly condition: Condition;
      readonly consequent: Statement;
      readonly alternative: Statement;
    }
  /** Where the condition is false, the run ends: it fails, or it is rejected. */
  | { readonly kind: "assert" | "observe"; readonly site: Site; readonly condition: Condition }
  /** An adversary picks a side. */
  | { readonly kind: "adversary"; readonly site: Site; readonly left: Statement; readonly right: Statement }
  /** An adversary picks a value of the target's type, from `low` to `high`. */
  | {
      readonly kind: "choose";
      readonly site: Site;
      readonly target: string;
      readonly low: Expression;
      readonly high: Expression;
    }
  | Loop;

/** What an assignment stands for if its only purpose is that the value be of the target's type. */
export interface Check {
  readonly code: "bad-index" | "leaves-type";
  readonly inWords: string;
  readonly failure: string;
}

export interface Loop {
  readonly kind: "while";
  readonly site: Site;
  readonly guard: Condition;
  readonly body: Statement;
  /** The kernel never reads it. */
  readonly hint?: LoopHint;
  /** The draws and calls of the guard as it was written. They also end the body, and a copy stands before the loop. */
  readonly test?: Statement;
}

/** What a user says of one loop. */
export interface LoopHint {
  readonly invariant?: Expression;
  /** To be proved at its head, and then used. */
  readonly facts?: Condition;
  readonly ranking?: Expression;
}

export type Draw = Extract<Statement, { kind: "draw" }>;
export type Update = Extract<Statement, { kind: "assign" | "draw" | "choose" }>;

export interface Distribution {
  /** Its name in the table of distributions. */
  readonly family: string;
  readonly parameters: readonly Expression[];
}

/** A statement's value is its expected cost, plus the expected post over the runs that reach its end. */
export type Cost = "none" | "ticks" | "iterations" | "failures" | "rejections";

/** The cost under which a run pays 1 for ending at such a statement. */
export const COST_OF_ENDING = { assert: "failures", observe: "rejections" } as const;

/** For each loop, a set that holds every state in which an allowed run tests its guard. */
export type Supports = ReadonlyMap<Site, Condition>;

export const SKIP: Statement = { kind: "sequence", statements: [] };

/** The statements one after the other, with no sequence directly inside it. */
export function sequence(...parts: readonly Statement[]): Extract<Statement, { kind: "sequence" }> {
  const statements = parts.flatMap((part) =>
    part.kind === "sequence" ? sequence(...part.statements).statements : part,
  );
  return { kind: "sequence", statements };
}

/** A statement and all that it contains, in source order. */
export function statementsOf(statement: Statement): Statement[] {
  const found: Statement[] = [];
  const visit = (own: Statement): void => {
    found.push(own);
    partsOf(own).forEach(visit);
  };
  visit(statement);
  return found;
}

/** The statements directly inside one. */
export function partsOf(statement: Statement): readonly Statement[] {
  switch (statement.kind) {
    case "sequence":
      return statement.statements;
    case "choice":
    case "adversary":
      return [statement.left, statement.right];
    case "if":
      return [statement.consequent, statement.alternative];
    case "while":
      return [statement.body];
    case "assign":
    case "draw":
    case "choose":
    case "tick":
    case "assert":
    case "observe":
      return [];
  }
}

/** The statement with each of its parts changed. */
export function withParts(statement: Statement, change: (part: Statement) => Statement): Statement {
  switch (statement.kind) {
    case "sequence":
      return { ...statement, statements: statement.statements.map(change) };
    case "choice":
    case "adversary":
      return { ...statement, left: change(statement.left), right: change(statement.right) };
    case "if":
      return {
        ...statement,
        consequent: change(statement.consequent),
        alternative: change(statement.alternative),
      };
    case "while":
      return { ...statement, body: change(statement.body) };
    case "assign":
    case "draw":
    case "choose":
    case "tick":
    case "assert":
    case "observe":
      return statement;
  }
}

/** The expressions and conditions that a statement itself reads, without those of its parts. */
export function operandsOf(statement: Statement): (Expression | Condition)[] {
  switch (statement.kind) {
    case "sequence":
    case "adversary":
      return [];
    case "choose":
      return [statement.low, statement.high];
    case "assign":
      return [statement.value];
    case "draw":
      return [...statement.distribution.parameters];
    case "tick":
      return [statement.cost];
    case "choice":
      return [statement.probability];
    case "if":
    case "assert":
    case "observe":
      return [statement.condition];
    case "while":
      return [statement.guard];
  }
}

/** The statement with each of its own operands changed, an expression to an expression and a condition to a condition. */
export function withOperands(
  statement: Statement,
  change: (operand: Expression | Condition) => Expression | Condition,
): Statement {
  const changed = <Operand extends Expression | Condition>(operand: Operand): Operand =>
    change(operand) as Operand;
  switch (statement.kind) {
    case "sequence":
    case "adversary":
      return statement;
    case "assign":
      return { ...statement, value: changed(statement.value) };
    case "draw": {
      const { family, parameters } = statement.distribution;
      return { ...statement, distribution: { family, parameters: parameters.map(changed) } };
    }
    case "choose":
      return { ...statement, low: changed(statement.low), high: changed(statement.high) };
    case "tick":
      return { ...statement, cost: changed(statement.cost) };
    case "choice":
      return { ...statement, probability: changed(statement.probability) };
    case "if":
    case "assert":
    case "observe":
      return { ...statement, condition: changed(statement.condition) };
    case "while":
      return { ...statement, guard: changed(statement.guard) };
  }
}

/** The expressions and conditions that a statement and all its parts read. */
export function allOperandsOf(statement: Statement): (Expression | Condition)[] {
  return statementsOf(statement).flatMap(operandsOf);
}

/** The statements before the first that holds a loop, and the rest. */
export function splitAtFirstLoop(program: Statement): [prefix: Statement, rest: readonly Statement[]] {
  const statements = program.kind === "sequence" ? program.statements : [program];
  const first = statements.findIndex((statement) => loopsOf(statement).length > 0);
  const end = first < 0 ? statements.length : first;
  return [{ kind: "sequence", statements: statements.slice(0, end) }, statements.slice(end)];
}

export function contains(statement: Statement, ...kinds: Statement["kind"][]): boolean {
  return statementsOf(statement).some(({ kind }) => kinds.includes(kind));
}

export function hasAdversary(statement: Statement): boolean {
  return contains(statement, "adversary", "choose");
}

export function loopsOf(statement: Statement): Loop[] {
  return statementsOf(statement).filter((part) => part.kind === "while");
}

/** The variables that a statement may change. */
export function changedBy(statement: Statement): Set<string> {
  return new Set(statementsOf(statement).flatMap((part) => ("target" in part ? [part.target] : [])));
}

/** The part of a loop's guard which says that no `break` or `return` has happened. */
export function jumpGuardOf(
  { guard, test = SKIP }: Loop,
  helpers: ReadonlySet<string> = new Set(),
): Condition {
  const tested = changedBy(test);
  const flags = new Set([...helpers].filter((name) => !tested.has(name)));
  return all(conjunctsOf(guard).filter((part) => mentionsAny(part, flags) && mentionsOnly(part, flags)));
}
