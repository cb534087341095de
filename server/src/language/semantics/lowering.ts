/** Lowers all of a file but its queries. Each form emits its own core statements. */
import { all, type Condition } from "../../algebra/condition";
import { ONE } from "../../algebra/expression";
import { variablesOf } from "../../algebra/traverse";
import { enforceLimit } from "../../core/limits";
import { allOperandsOf, changedBy, type Site, type Statement } from "../../core/program";
import type { Variables } from "../../core/variables";
import { annotationsOf, type LoweredAnnotation } from "../forms/annotations";
import { formOf, isAllowedIn } from "../forms/table";
import { attempt, fail, isHopeless, type Diagnostic } from "../syntax/diagnostic";
import type { Parsed } from "../syntax/parse";
import type { Span } from "../syntax/source";
import { allItems, type Item, type Term } from "../syntax/tree";
import { Emitter, isHelper } from "./emitter";
import { measured, type Environment } from "./environment";
import { inOrderOfUse } from "./names";
import { polarAssumptions, withPromisesChecked } from "./polar";
import { withDistinctSites, withJumpsResolved } from "./rewriting";

export interface Program {
  readonly body: Statement;
  readonly variables: Variables;
  /** The variables that the top level does not declare, and those that it declares with a value. */
  readonly locals: ReadonlySet<string>;
  readonly initialised: ReadonlySet<string>;
  /** The locals that nothing declares. */
  readonly helpers: ReadonlySet<string>;
  /** The ranges and every `assume`. */
  readonly initial: Condition;
  readonly hasTick: boolean;
  readonly annotations: readonly LoweredAnnotation[];
}

export interface LoweringSettings {
  readonly diagnostics: Diagnostic[];
  readonly sites: Map<Site, Span>;
  /** The names that no local may take. */
  readonly reserved: ReadonlySet<string>;
  /** Whether a short `for` may be written out, since nothing counts its iterations. */
  readonly mayUnroll: boolean;
}

/** What each jump does here. `return` also has a variable for its value. */
export interface Jumps {
  readonly break?: () => void;
  readonly continue?: () => void;
  readonly return?: () => void;
  readonly result?: { readonly name: string; readonly isTypeKnown: boolean };
}

const MISPLACED = {
  programs: "A .pint file holds formulas. Statements and `assume` belong in a .prob file.",
  formulas: "This belongs in a .pint file.",
};

export class Lowering extends Emitter {
  readonly diagnostics: Diagnostic[];
  readonly assumptions = new Map<Item, Condition>();
  readonly initialised = new Set<string>();
  /** What the `types` block of a Polar file says of each variable. */
  readonly promises = new Map<string, Condition>();
  readonly annotations: LoweredAnnotation[] = [];
  /** Whether the file has a `for` that is better written out. */
  hasShortLoop = false;
  jumps: Jumps = {};
  private depth = 0;
  /** The flags that loops and procedures have reserved, and whether any jump sets each. */
  private readonly flags = new Map<string, boolean>();

  constructor(
    environment: Environment,
    readonly settings: LoweringSettings,
  ) {
    super(environment, settings.sites, settings.reserved);
    this.diagnostics = settings.diagnostics;
  }

  get isAtTop(): boolean {
    return this.depth === 1;
  }

  program(source: Parsed): Program {
    const { environment, sites } = this;
    const items = inOrderOfUse(source);
    let [, body] = this.captured(() => items.forEach((item) => measured(environment, () => this.item(item))));
    const assumed = source.isPolar ? polarAssumptions(body, this) : [];
    if (this.promises.size > 0) body = withPromisesChecked(body, this);
    const locals = new Set<string>();
    if ([...this.locals].some((name) => !this.flags.has(name) || this.flags.get(name))) {
      body = withDistinctSites(body, (site) => this.site(sites.get(site)));
      const used = new Set([
        ...changedBy(body),
        ...allOperandsOf(body).flatMap((operand) => [...variablesOf(operand)]),
      ]);
      for (const name of this.locals) if (used.has(name)) locals.add(name);
    }
    const names = [...[...environment.variables.keys()].filter((name) => !this.locals.has(name)), ...locals];
    const variables = new Map(names.map((name) => [name, environment.variables.get(name)!]));
    return {
      body,
      variables,
      locals,
      helpers: new Set([...locals].filter(isHelper)),
      annotations: this.annotations,
      initialised: this.initialised,
      initial: all([...environment.ranges.values(), ...this.assumptions.values(), ...assumed]),
      hasTick: allItems(source.items).some(({ kind }) => kind === "tick"),
    };
  }

  /** One with an error emits nothing, so that those around it are still checked. */
  item(item: Item): void {
    if (isHopeless(this.diagnostics)) return;
    const { environment } = this;
    const [form, { emitter }] = [formOf(item), environment];
    // What a statement mentions is of no interest, so its extent need not be new.
    environment.extent.size = 0;
    environment.emitter = form.topLevelName || environment.language === "pint" ? undefined : this;
    this.depth++;
    attempt(this.diagnostics, item, () => {
      enforceLimit("depth", this.depth);
      if (!isAllowedIn(environment.language, form)) fail(item, "misplaced", MISPLACED[form.belongsIn!]);
      if (form.topLevelName && !this.isAtTop)
        fail(
          item,
          "misplaced",
          `${form.topLevelName} belongs at the top level of the file, outside every block.`,
        );
      const keepsLocals = item.kind === "var" && !this.isAtTop;
      this.scoped(headerOf(item), keepsLocals, () => form.lower(item, this));
    });
    this.depth--;
    environment.emitter = emitter;
  }

  statement(item: Item): Statement {
    return this.captured(() => this.item(item))[1];
  }

  /** Lowers a term of a statement's header, whose error leaves the parts to be checked. */
  checked<Value>(term: Term, lower: (term: Term, environment: Environment) => Value): Value | undefined {
    return attempt(this.diagnostics, term, () => lower(term, this.environment));
  }

  /** Runs a step that is given a jump to its own end. `jumpsOf` says which words mean that jump. */
  leavable(stem: string, jumpsOf: (leave: () => void) => Jumps, step: (flag: string) => void): void {
    const [outer, flag] = [this.jumps, this.local(stem, "bool")];
    let isLeft = false;
    if (!this.flags.has(flag)) this.flags.set(flag, false);
    const leave = (): void => {
      isLeft = true;
      this.flags.set(flag, true);
      this.assign(flag, ONE);
    };
    this.jumps = { ...outer, ...jumpsOf(leave) };
    try {
      const [, statement] = this.captured(() => step(flag));
      this.emit(isLeft ? withJumpsResolved(statement, flag, () => this.site()) : statement);
    } finally {
      this.jumps = outer;
    }
  }
}

/** Of a loop or a branch, only the keyword and the condition. */
function headerOf(item: Item): Span {
  if (item.parts.length === 0) return item;
  const limit = annotationsOf(item)[0]?.start ?? Infinity;
  const [last, first] = [item.terms.findLast(({ start }) => start < limit), item.parts[0]];
  return last && first && last.end <= first.start ? { start: item.start, end: last.end } : item;
}
