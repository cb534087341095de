import type { Condition } from "../algebra/condition";
import type { Expression } from "../algebra/expression";

/** Numbers a program's statements in source order. Only the front ends know where a site is in the text. */
export type Site = number;

export type Statement =
  /** With no statements, it is `skip`. */
  | { readonly kind: "sequence"; readonly statements: readonly Statement[] }
  | { readonly kind: "assign"; readonly site: Site; readonly target: string; readonly value: Expression }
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
  | Loop;

export interface Loop {
  readonly kind: "while";
  readonly site: Site;
  readonly guard: Condition;
  readonly body: Statement;
}

export type Distribution =
  | { readonly kind: "bernoulli"; readonly probability: Expression }
  | { readonly kind: "uniform_int"; readonly low: Expression; readonly high: Expression }
  | { readonly kind: "uniform"; readonly low: Expression; readonly high: Expression }
  | { readonly kind: "normal"; readonly mean: Expression; readonly deviation: Expression }
  | { readonly kind: "exponential"; readonly rate: Expression }
  | { readonly kind: "weighted"; readonly outcomes: readonly Outcome[] };

export interface Outcome {
  readonly value: Expression;
  readonly probability: Expression;
}

export const SKIP: Statement = { kind: "sequence", statements: [] };

/** A statement and all that it contains, in source order. */
export function statementsOf(statement: Statement): Statement[] {
  return [statement, ...partsOf(statement).flatMap(statementsOf)];
}

/** The statements directly inside one. */
export function partsOf(statement: Statement): readonly Statement[] {
  switch (statement.kind) {
    case "sequence":
      return statement.statements;
    case "choice":
      return [statement.left, statement.right];
    case "if":
      return [statement.consequent, statement.alternative];
    case "while":
      return [statement.body];
    default:
      return [];
  }
}

/** The expressions and conditions that a statement itself reads, without those of its parts. */
export function operandsOf(statement: Statement): (Expression | Condition)[] {
  switch (statement.kind) {
    case "sequence":
      return [];
    case "assign":
      return [statement.value];
    case "draw":
      return parametersOf(statement.distribution);
    case "tick":
      return [statement.cost];
    case "choice":
      return [statement.probability];
    case "if":
      return [statement.condition];
    case "while":
      return [statement.guard];
  }
}

export function parametersOf(distribution: Distribution): Expression[] {
  switch (distribution.kind) {
    case "bernoulli":
      return [distribution.probability];
    case "uniform_int":
    case "uniform":
      return [distribution.low, distribution.high];
    case "normal":
      return [distribution.mean, distribution.deviation];
    case "exponential":
      return [distribution.rate];
    case "weighted":
      return distribution.outcomes.flatMap(({ value, probability }) => [value, probability]);
  }
}

/** The expressions and conditions that a statement and all its parts read. */
export function allOperandsOf(statement: Statement): (Expression | Condition)[] {
  return statementsOf(statement).flatMap(operandsOf);
}

export function isContinuousDraw(statement: Statement): statement is Extract<Statement, { kind: "draw" }> {
  return (
    statement.kind === "draw" && ["uniform", "normal", "exponential"].includes(statement.distribution.kind)
  );
}

/** The statements before the first that holds a loop, and the rest. */
export function splitAtFirstLoop(program: Statement): [prefix: Statement, rest: readonly Statement[]] {
  const statements = program.kind === "sequence" ? program.statements : [program];
  const first = statements.findIndex((statement) => loopsOf(statement).length > 0);
  const end = first < 0 ? statements.length : first;
  return [{ kind: "sequence", statements: statements.slice(0, end) }, statements.slice(end)];
}

/** The operands of a statement that weigh its outcomes, as against those that give a value. */
export function chancesOf(statement: Statement): Expression[] {
  if (statement.kind === "choice") return [statement.probability];
  if (statement.kind !== "draw") return [];
  const { distribution } = statement;
  if (distribution.kind === "weighted") return distribution.outcomes.map(({ probability }) => probability);
  return distribution.kind === "bernoulli" || isContinuousDraw(statement) ? parametersOf(distribution) : [];
}

/** The operands of a statement that are no chances. */
export function valueOperandsOf(statement: Statement): (Expression | Condition)[] {
  const chances: (Expression | Condition)[] = chancesOf(statement);
  return operandsOf(statement).filter((operand) => !chances.includes(operand));
}

export function loopsOf(statement: Statement): Loop[] {
  return statementsOf(statement).filter((part) => part.kind === "while");
}

/** The variables that a statement may change. */
export function changedBy(statement: Statement): Set<string> {
  return new Set(statementsOf(statement).flatMap((part) => ("target" in part ? [part.target] : [])));
}
