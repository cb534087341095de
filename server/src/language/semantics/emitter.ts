/**
 * Collects core statements. A draw, a call or a computed index inside an expression emits those that must run
 * before it, and leaves its value in a helper variable.
 */
import { isTruth, type Condition } from "../../algebra/condition";
import { isTotal, number, ONE, variable, ZERO, type Expression } from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import { isCondition, variablesOf, type Node } from "../../algebra/traverse";
import { enforceLimit } from "../../core/limits";
import { changedBy, withParts, type Distribution, type Site, type Statement } from "../../core/program";
import type { VariableType } from "../../core/variables";
import { isEvident } from "../../program/form/evident";
import { lawOf } from "../../program/distributions/table";
import { isProbability } from "../../program/distributions/needs";
import { emptySpan, type Span } from "../syntax/source";
import { spend, type Environment } from "./environment";
import { sequenceOf, withoutHelper } from "./rewriting";
import { typeOfValue } from "./values";

/** Gives a term's value, given those of the operands before it. */
export type Operand = (earlier: readonly Node[]) => Node;

const MOST_FUSED = 20;

/** Whether the lowering made this variable up. No name in a text has a `$`. */
export function isHelper(name: string): boolean {
  return name.includes("$");
}

export class Emitter {
  /** The variables that the file does not declare at its top level. */
  readonly locals = new Set<string>();
  /** What a site without a place of its own points to. */
  protected span: Span = emptySpan(0);
  /** The locals whose values may yet be read. */
  protected held = new Set<string>();
  /** For each kind of local, a number below which all are in use. */
  private readonly firstFree = new Map<string, number>();
  private scratchName?: string;
  private emitted: Statement[] = [];
  private readonly helperDraws = new Set<Statement>();

  /** No local takes a `reserved` name. */
  constructor(
    readonly environment: Environment,
    readonly sites: Map<Site, Span>,
    private readonly reserved: ReadonlySet<string>,
  ) {}

  emit(statement: Statement): void {
    if (statement.kind !== "sequence") this.emitted.push(statement);
    else for (const part of statement.statements) this.emitted.push(part);
  }

  assign(target: string, value: Expression): void {
    this.emit({ kind: "assign", site: this.site(), target, value });
  }

  /** Numbers a statement. */
  site({ start, end } = this.span): Site {
    if (this.environment.expansions > 0) enforceLimit("statements", ++this.environment.expandedStatements);
    this.sites.set(this.sites.size, { start, end });
    return this.sites.size - 1;
  }

  /** The same statement with sites of its own. */
  copyOf(statement: Statement): Statement {
    const site = statement.kind === "sequence" ? undefined : this.site(this.sites.get(statement.site));
    return withParts(site === undefined ? statement : ({ ...statement, site } as Statement), (part) =>
      this.copyOf(part),
    );
  }

  /** Runs a step, and gives what it would have emitted. */
  captured<Value>(step: () => Value): [Value, Statement] {
    const outer = this.emitted;
    const own: Statement[] = (this.emitted = []);
    try {
      return [step(), own.length === 1 ? own[0]! : { kind: "sequence", statements: own }];
    } finally {
      this.emitted = outer;
    }
  }

  /** A variable that nothing else needs just now. Those that are free again are reused, so that there are few. */
  local(stem: string, type: VariableType, isShared = true): string {
    const { variables } = this.environment;
    const kind = `${stem} ${type} ${isShared}`;
    for (let count = this.firstFree.get(kind) ?? 1; ; count++) {
      const name = count === 1 ? stem : stem + (isHelper(stem) ? "" : "_") + count;
      const isTaken =
        variables.has(name) && (!isShared || this.held.has(name) || variables.get(name) !== type);
      spend(this.environment, 1);
      if (isTaken || name === this.scratchName || this.reserved.has(name)) continue;
      variables.set(name, type);
      enforceLimit("variables", variables.size);
      this.firstFree.set(kind, count + 1);
      this.locals.add(name);
      this.held.add(name);
      return name;
    }
  }

  /** A variable that is assigned for the sake of its type, and never read. */
  scratch(): string {
    this.scratchName ??= this.local("margin$", "nat", false);
    return this.scratchName;
  }

  /** Gives a local some value of its type. */
  initialise(name: string): void {
    this.assign(name, this.environment.variables.get(name) === "prob" ? number(Q.of(1, 2)) : ZERO);
  }

  /** The variables that the statements of the innermost capture assign. */
  lastChanged(): Set<string> {
    return changedBy(sequenceOf(this.emitted));
  }

  /** The value of a fresh draw. */
  drawn(distribution: Distribution, type: VariableType): Expression {
    const target = this.local(type === "bool" ? "coin$" : "draw$", type);
    const draw: Statement = { kind: "draw", site: this.site(), target, distribution };
    this.helperDraws.add(draw);
    this.emit(draw);
    return variable(target);
  }

  /** A variable that keeps what a term's value is now. */
  kept(node: Node, stem = "value$", isShared = true): Expression {
    const target = this.local(stem, typeOfValue(node, this.environment), isShared);
    if (!isCondition(node)) this.assign(target, node);
    else
      this.branch(
        node,
        () => this.assign(target, ONE),
        () => this.assign(target, ZERO),
      );
    return variable(target);
  }

  branch(condition: Condition, emitConsequent: () => void, emitAlternative: () => void): void {
    const site = this.site();
    const [[, consequent], [, alternative]] = [this.captured(emitConsequent), this.captured(emitAlternative)];
    this.emit({ kind: "if", site, condition, consequent, alternative });
  }

  /** Evaluates from left to right: a value is kept before a later operand's call changes what it reads. */
  inOrder(operands: readonly Operand[]): Node[] {
    const values: Node[] = [];
    for (const operand of operands) {
      const mark = this.emitted.length;
      const value = operand(values);
      if (this.emitted.length > mark && values.length > 0) {
        const effects = sequenceOf(this.emitted.splice(mark));
        const changed = [...changedBy(effects)].filter((name) => !this.locals.has(name));
        for (const [index, earlier] of changed.length > 0 ? values.entries() : []) {
          const read = variablesOf(earlier);
          // The effects run while it is kept, and may use any local that is free by now.
          if (changed.some((name) => read.has(name))) values[index] = this.kept(earlier, "before$", false);
        }
        this.emit(effects);
      }
      values.push(value);
    }
    return values;
  }

  /** Evaluates a term only where a condition holds. Elsewhere its value means nothing. */
  onlyIf(conditionOf: () => Condition, operand: () => Node): Node {
    const [value, effects] = this.captured(operand);
    const statements = effects.kind === "sequence" ? effects.statements : [effects];
    const condition = statements.every((statement) => this.isHarmless(statement)) ? undefined : conditionOf();
    if (!condition || isTruth(condition, true)) {
      this.emit(effects);
      return value;
    }
    // Every local is assigned before it is read.
    const read = variablesOf(value);
    const helpers = [...changedBy(effects)].filter((name) => this.locals.has(name) && read.has(name));
    this.branch(
      condition,
      () => this.emit(effects),
      () => helpers.forEach((name) => this.initialise(name)),
    );
    return value;
  }

  /** Runs the step that lowers one statement. Its locals are then free, unless it declares them. */
  scoped(span: Span, keepsLocals: boolean, step: () => void): void {
    const [outer, heldBefore] = [this.span, this.held.size];
    this.span = span;
    try {
      this.emit(this.withoutHelperDraws(this.captured(step)[1]));
    } finally {
      this.span = outer;
      if (!keepsLocals && this.held.size > heldBefore) {
        this.held = new Set([...this.held].slice(0, heldBefore));
        this.firstFree.clear();
      }
    }
  }

  private withoutHelperDraws(statement: Statement): Statement {
    if (statement.kind !== "sequence" || this.helperDraws.size === 0) return statement;
    const statements = [...statement.statements];
    for (let index = statements.length - 1; index >= 0; index--) {
      const draw = statements[index]!;
      if (draw.kind !== "draw" || !this.helperDraws.delete(draw) || statements.length - index > MOST_FUSED)
        continue;
      const fused = withoutHelper(draw, statements.slice(index + 1));
      if (fused) statements.splice(index, Infinity, ...fused);
    }
    return sequenceOf(statements);
  }

  /** A draw that cannot go wrong may as well be made where it is not needed. */
  private isHarmless(statement: Statement): boolean {
    if (statement.kind !== "draw" || !this.helperDraws.has(statement)) return false;
    const { distribution } = statement;
    const law = lawOf(distribution);
    const needs = [
      ...law.needs.map(({ goal }) => goal),
      ...(law.kind === "listed" ? law.chances.map(isProbability) : []),
    ];
    return (
      distribution.parameters.every(isTotal) &&
      needs.every((need) => isEvident(need, this.environment.variables))
    );
  }
}
