/** The quantities of one query. In an expression, each stands as a variable that is named as it is written. */
import { MIRRORED, type Relation } from "../../algebra/condition";
import { bracket, multiply, ONE, power, subtract, variable, type Expression } from "../../algebra/expression";
import { variablesOf } from "../../algebra/traverse";
import { INFINITY, termName, type Quantity, type Term as QuantityTerm } from "../../core/quantity";
import { fail } from "../syntax/diagnostic";
import { allTerms, LEVEL, type Call, type Name, type Term } from "../syntax/tree";
import { canonicalWord, QUANTITIES } from "./builtins";
import { builtinCalled, checkOperandCount } from "./calls";
import { withQuantity, type Environment } from "./environment";
import type { Program } from "./lowering";
import { lowerCondition, lowerExpression } from "./terms";

export class Quantities {
  /** Whether it writes a mean as `wpe(e)`. */
  writesWpe = false;
  private readonly terms = new Map<string, QuantityTerm>();
  private readonly counts: "ticks" | "iterations";

  constructor(
    program: Program,
    private readonly environment: Environment,
  ) {
    this.counts = program.hasTick ? "ticks" : "iterations";
  }

  isDeclared(name: Name): boolean {
    return this.environment.names.meanings.has(name);
  }

  /** Whether a term mentions a quantity. */
  isIn(term: Term): boolean {
    return allTerms([term]).some(
      (inner) => this.isWord(inner, "ert") || QUANTITIES.has(builtinCalled(inner, this.environment) ?? ""),
    );
  }

  /** One side of a claim, or what is to be found. */
  lower(term: Term): Expression {
    return withQuantity(
      this.environment,
      (inner) => this.lowerQuantity(inner),
      () => lowerExpression(term, this.environment),
    );
  }

  /** What a quantity is taken of. */
  valueOf(term: Term): Expression {
    return withQuantity(this.environment, undefined, () => lowerExpression(term, this.environment));
  }

  /** `bound` is the other side of a claim. */
  quantityOf(formula: Expression, bound?: Expression): Quantity {
    const alone = formula.kind === "variable" && this.terms.size === 1 && this.terms.get(formula.name);
    const isCompared = alone && bound && variablesOf(bound).has(formula.name);
    return alone && !isCompared ? alone : { kind: "arithmetic", formula, terms: this.terms };
  }

  private lowerQuantity(term: Name | Call): Expression {
    const word = canonicalWord(term.kind === "name" ? term.text : term.callee.text);
    if (word === "infinity") {
      if (this.environment.variables.has("infinity"))
        fail(term, "redeclared", "Rename the variable `infinity`, which is written as this is.");
      return INFINITY;
    }
    if (term.kind === "call") checkOperandCount(term, QUANTITIES.get(word)!);
    this.writesWpe ||= word === "wpe";
    if (word === "ert") return this.named({ kind: "ert", counts: this.counts });
    if (term.kind === "name" || word === "distribution") return refuseWord(term, word);
    return withQuantity(this.environment, undefined, () => this.lowerOperator(word, term));
  }

  private lowerOperator(word: string, { operands, given: givenTerm }: Call): Expression {
    const { environment } = this;
    const first = operands[0]!;
    const special = givenTerm ? undefined : word === "Pr" ? this.specialChance(first) : undefined;
    if (special) return special;
    if (!givenTerm && (word === "E" || word === "wpe") && this.isWord(first, "ert"))
      return this.named({ kind: "ert", counts: this.counts });
    const [left, right] = operands.map((operand) =>
      word === "Pr" ? bracket(lowerCondition(operand, environment)) : lowerExpression(operand, environment),
    ) as [Expression, Expression];
    const given = givenTerm && lowerCondition(givenTerm, environment);
    const mean = (post: Expression): Expression =>
      this.named(given ? { kind: "conditional", post, given } : { kind: "wpe", post });
    if (word === "Var")
      return given
        ? subtract(mean(power(left, 2)), power(mean(left), 2))
        : this.named({ kind: "variance", value: left });
    if (word !== "Cov") return mean(left);
    return given
      ? subtract(mean(multiply(left, right)), multiply(mean(left), mean(right)))
      : this.named({ kind: "covariance", left, right });
  }

  /** `Pr(fails)`, `Pr(accepted)`, their negations, and `Pr(ert > e)`. */
  private specialChance(event: Term): Expression | undefined {
    if (event.kind === "group") return this.specialChance(event.inner);
    if (event.kind === "prefix" && event.operator === "!") {
      const opposite = this.specialChance(event.operand);
      return opposite && subtract(ONE, opposite);
    }
    if (this.isWord(event, "fails")) return this.named({ kind: "ert", counts: "failures" });
    if (this.isWord(event, "accepted")) return this.named({ kind: "accepted" });
    if (event.kind !== "chain" || event.level !== LEVEL.comparison || event.operands.length > 2)
      return undefined;
    const side = event.operands.findIndex((operand) => this.isWord(operand, "ert"));
    if (side < 0) return undefined;
    const [written, limit] = [event.operators[0] as Relation, event.operands[1 - side]!];
    const relation = side === 0 ? written : MIRRORED[written];
    return this.named({
      kind: "tail",
      counts: this.counts,
      relation,
      limit: lowerExpression(limit, this.environment),
    });
  }

  private named(term: QuantityTerm): Expression {
    let name = this.writesWpe ? termName(term) : termName(term).replace(/^wpe/, "E");
    // A file may have a variable `ert`, `fails` or `accepted` of its own.
    const isOther = (): boolean => (this.terms.get(name)?.kind ?? term.kind) !== term.kind;
    while (isOther() || this.environment.variables.has(name)) name += "()";
    this.terms.set(name, term);
    return variable(name);
  }

  private isWord(term: Term, word: string): boolean {
    return term.kind === "name" && term.text === word && !this.isDeclared(term);
  }
}

/** For one of the words of queries that stands where it has no meaning. */
export function refuseWord(term: Name | Call, word: string): never {
  const advice = new Map([
    ["ert", "`ert` stands in what a query asks for or claims, or as in `Pr(ert > 100)`."],
    [
      "infinity",
      "`infinity` is a value of a quantity only, as in `prove ert < infinity`, or follows `after`.",
    ],
    ["distribution", "`distribution(e)` stands alone after `find`."],
    ["fails", "`fails` stands alone in `Pr(fails)`."],
    ["accepted", "`accepted` stands alone in `Pr(accepted)`."],
  ]);
  return fail(term, "misplaced", advice.get(word) ?? `\`${word}\` stands alone after \`prove\`.`);
}
