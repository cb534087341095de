/** Lowers all of a file but its queries. Each form emits its own core statements. */
import { all, type Condition } from "../../algebra/condition";
import type { Site, Statement } from "../../core/program";
import { formOf, isAllowedIn, isStatement } from "../forms/table";
import { attempt, fail, isHopeless, type Diagnostic } from "../syntax/diagnostic";
import type { Span } from "../syntax/source";
import { allItems, type Item, type Term } from "../syntax/tree";
import { measured, type Environment } from "./environment";

export interface Program {
  readonly body: Statement;
  /** The ranges and every `assume`. */
  readonly initial: Condition;
  readonly hasTick: boolean;
}

const MISPLACED = {
  programs: "A .pint file holds formulas. Statements and `assume` belong in a .prob file.",
  formulas: "This belongs in a .pint file.",
};

export class Lowering {
  readonly sites = new Map<Site, Span>();
  readonly assumptions = new Map<Item, Condition>();
  private emitted: Statement[] = [];

  constructor(
    readonly environment: Environment,
    readonly diagnostics: Diagnostic[],
  ) {}

  program(items: readonly Item[]): Program {
    const { environment } = this;
    for (const item of items) {
      if (isHopeless(this.diagnostics)) break;
      environment.truncatesSubtraction = environment.language === "pgcl" && isStatement(item);
      measured(environment, () => this.lower(item, true));
    }
    environment.truncatesSubtraction = false;
    return {
      body: sequenceOf(this.emitted),
      initial: all([...environment.ranges.values(), ...this.assumptions.values()]),
      hasTick: allItems(items).some(({ kind }) => kind === "tick"),
    };
  }

  /** A statement with an error becomes `skip`, so that those around it are still checked. */
  statement(item: Item): Statement {
    const outer = this.emitted;
    const own = (this.emitted = []);
    this.lower(item, false);
    this.emitted = outer;
    return sequenceOf(own);
  }

  emit(statement: Statement): void {
    this.emitted.push(statement);
  }

  /** Numbers a statement. */
  siteAt({ start, end }: Span): Site {
    this.sites.set(this.sites.size, { start, end });
    return this.sites.size - 1;
  }

  /** Lowers a term of a statement's header, whose error leaves the parts to be checked. */
  checked<Value>(term: Term, lower: (term: Term, environment: Environment) => Value): Value | undefined {
    return attempt(this.diagnostics, term, () => lower(term, this.environment));
  }

  private lower(item: Item, isAtTop: boolean): void {
    const form = formOf(item);
    // What a statement mentions is of no interest, so its extent need not be new.
    this.environment.extent.size = 0;
    attempt(this.diagnostics, item, () => {
      if (!isAllowedIn(this.environment.language, form)) fail(item, "misplaced", MISPLACED[form.belongsIn!]);
      if (form.topLevelName && !isAtTop)
        fail(
          item,
          "misplaced",
          `${form.topLevelName} belongs at the top level of the file, outside every block.`,
        );
      form.lower(item, this);
    });
  }
}

/** Flat, and without a wrapper around a single statement. */
function sequenceOf(parts: readonly Statement[]): Statement {
  const statements = parts.flatMap((part) => (part.kind === "sequence" ? part.statements : [part]));
  return statements.length === 1 ? statements[0]! : { kind: "sequence", statements };
}
