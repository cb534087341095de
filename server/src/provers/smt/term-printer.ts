/** The one printer of SMT-LIB terms, for the provers' scripts, for certificates and for answers. */
import { entryOf } from "../../algebra/collections";
import {
  conjunctsOf,
  signSatisfies,
  type Comparison,
  type Condition,
  type Relation,
} from "../../algebra/condition";
import { definedWhere } from "../../algebra/definedness";
import * as E from "../../algebra/expression";
import { isPiecewiseLinear } from "../../algebra/piecewise";
import { withoutMinus } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { childrenOf, isCondition, type Node } from "../../algebra/traverse";

export type NumberSort = "Int" | "Real";
export type Sort = NumberSort | "Bool";

/** What differs between the readers of a term. */
export interface Dialect {
  /** A variable of sort Bool stands for 1 or 0. */
  readonly variable: (name: string) => { readonly symbol: string; readonly sort: Sort };
  /** The real constant that stands for a term, if one does. */
  readonly constantFor: (term: E.Expression) => string | undefined;
  /** Whether a comparison must say that its sides are defined. SMT-LIB gives `(/ 1 0)` some value. */
  readonly statesDomains: boolean;
  /** The sort of a comparison that has only numerals and brackets. */
  readonly numbers: NumberSort;
  /** A symbol that is defined as the text, or else the text. */
  readonly abbreviate: (text: string, sort: Sort) => string;
}

/** Higher powers are written with `^`, which is common but not standard. */
const MOST_REPEATED_FACTORS = 64;

const RELATIONS: Partial<Record<Relation, string>> = { "==": "=", "!=": "distinct" };

export class TermPrinter {
  /** Whether a term of sort Int has been printed. */
  usesIntegers = false;
  private readonly texts = { Int: new Map<Node, string>(), Real: new Map(), Bool: new Map() };
  private readonly sorts = new Map<E.Expression, NumberSort | undefined>();

  constructor(private readonly dialect: Dialect) {}

  /** A number has the value of the expression wherever that is defined. Only an integer may be asked for as Int. */
  print(node: Node, sort: Sort = isCondition(node) ? "Bool" : "Real"): string {
    this.usesIntegers ||= sort === "Int";
    return entryOf(this.texts[sort], node, () =>
      this.dialect.abbreviate(
        isCondition(node) ? this.formula(node) : this.guarded(node, sort as NumberSort),
        sort,
      ),
    );
  }

  private formula(condition: Condition): string {
    if (condition.kind === "truth") return String(condition.value);
    if (condition.kind !== "comparison") return apply(condition.kind, this.all(condition.operands, "Bool"));
    const sides = [condition.left, condition.right];
    const domain = this.dialect.statesDomains ? sides.map(definedWhere).flatMap(conjunctsOf) : [];
    const relation = RELATIONS[condition.relation] ?? condition.relation;
    const atom =
      this.literal(condition) ??
      apply(relation, this.all(sides, this.commonSort(sides) ?? this.dialect.numbers));
    return apply("and", [...new Set(this.all(domain, "Bool")), atom]);
  }

  /** A Boolean compared with a number. */
  private literal({ left, relation, right }: Comparison): string | undefined {
    const [declared, value] = [
      left.kind === "variable" && this.dialect.variable(left.name),
      E.constantOf(right),
    ];
    if (!declared || declared.sort !== "Bool" || !value) return undefined;
    const [ifTrue, ifFalse] = [Q.ONE, Q.ZERO].map((bit) => signSatisfies(Q.compare(bit, value), relation));
    return ifTrue === ifFalse ? String(ifTrue) : ifTrue ? declared.symbol : `(not ${declared.symbol})`;
  }

  private guarded(term: E.Expression, sort: NumberSort): string {
    if (sort === "Real" && this.sortOf(term) === "Int") return `(to_real ${this.print(term, "Int")})`;
    const guards = this.all(E.guardsOf(term), "Bool");
    if (guards.length === 0) return this.unguarded(term, sort);
    return `(ite ${apply("and", guards)} ${this.all([E.withoutGuards(term), E.ZERO], sort).join(" ")})`;
  }

  private unguarded(term: E.Expression, sort: NumberSort): string {
    const constant = this.dialect.constantFor(term);
    if (constant) return constant;
    switch (term.kind) {
      case "number":
        return numeral(term.value, sort);
      case "pi":
        return "real.pi";
      case "bracket":
        return this.guarded(term, sort);
      case "variable": {
        const { symbol, sort: declared } = this.dialect.variable(term.name);
        return declared === "Bool" ? `(ite ${symbol} ${this.all([E.ONE, E.ZERO], sort).join(" ")})` : symbol;
      }
      case "sum": {
        const [first, ...rest] = term.terms;
        const subtracted = rest.map(withoutMinus);
        const isDifference = subtracted.every((part) => part !== undefined);
        return isDifference
          ? apply("-", this.all([first!, ...subtracted], sort))
          : apply("+", this.all(term.terms, sort));
      }
      case "product":
        return Q.equals(E.constantOf(term.factors[0]!) ?? Q.ONE, Q.MINUS_ONE)
          ? `(- ${this.print(withoutMinus(term)!, sort)})`
          : apply("*", this.all(term.factors.flatMap(repeated), sort));
      case "quotient":
        return apply("/", this.all([term.dividend, term.divisor], sort));
      case "remainder": {
        const { dividend, divisor } = term;
        if (sort === "Int" && isPositiveInteger(divisor))
          return apply("mod", this.all([dividend, divisor], sort));
        const whole = E.call("floor", [E.divide(dividend, divisor)]);
        return `(- ${this.print(dividend, sort)} ${apply("*", this.all([divisor, whole], sort))})`;
      }
      case "power":
        return this.power(term, sort);
      case "call":
        return this.call(term, sort);
      case "series":
        throw new Error("SMT-LIB has no sums: the dialect must give a constant");
    }
  }

  private power(term: Extract<E.Expression, { kind: "power" }>, sort: NumberSort): string {
    const times = shortExponentOf(term);
    if (times === undefined) return apply("^", this.all([term.base, term.exponent], "Real"));
    if (times === 0) return numeral(Q.ONE, sort);
    const raised = apply("*", new Array<string>(Math.abs(times)).fill(this.print(term.base, sort)));
    return times > 0 ? raised : `(/ 1.0 ${raised})`;
  }

  private call({ name, operands }: Extract<E.Expression, { kind: "call" }>, sort: NumberSort): string {
    const operand = operands[0]!;
    if (name === "floor") return this.floor(operand);
    if (name === "ceil") return `(- ${this.floor(E.negate(operand))})`;
    if (!isPiecewiseLinear(name)) return `(${name} ${this.all(operands, "Real").join(" ")})`;
    const relation = name === "min" ? "<=" : ">=";
    return this.all(name === "abs" ? [operand, E.negate(operand)] : operands, sort).reduce(
      (best, next) => `(let ((a ${best}) (b ${next})) (ite (${relation} a b) a b))`,
    );
  }

  /** Integer logics have `div`, and no `to_int`. */
  private floor(operand: E.Expression): string {
    const [first, ...rest] = E.factorsOf(operand);
    const scale = E.constantOf(first!);
    if (this.sortOf(operand) !== "Real") return this.print(operand, "Int");
    if (!scale || this.commonSort(rest) === "Real") return `(to_int ${this.print(operand, "Real")})`;
    return `(div ${this.print(E.product([E.number(scale.numerator), ...rest]), "Int")} ${scale.denominator})`;
  }

  /** An integer that is made of numerals and brackets has no sort of its own, and takes that of its place. */
  private sortOf(term: E.Expression): NumberSort | undefined {
    if (!this.sorts.has(term)) this.sorts.set(term, this.newSortOf(term));
    return this.sorts.get(term);
  }

  private newSortOf(term: E.Expression): NumberSort | undefined {
    if (this.dialect.constantFor(term)) return "Real";
    switch (term.kind) {
      case "number":
        return Q.isInteger(term.value) ? undefined : "Real";
      case "bracket":
        return undefined;
      case "variable": {
        const { sort } = this.dialect.variable(term.name);
        return sort === "Bool" ? undefined : sort;
      }
      case "pi":
      case "series":
      case "quotient":
        return "Real";
      case "power":
        return (shortExponentOf(term) ?? -1) >= 0 ? this.sortOf(term.base) : "Real";
      case "call":
        if (term.name === "floor" || term.name === "ceil") return "Int";
        return isPiecewiseLinear(term.name) ? this.commonSort(term.operands) : "Real";
      case "remainder":
        return this.commonSort([term.dividend, term.divisor]) ?? "Int";
      case "sum":
      case "product":
        return this.commonSort(childrenOf(term) as E.Expression[]);
    }
  }

  private commonSort(terms: readonly E.Expression[]): NumberSort | undefined {
    const sorts = terms.map((term) => this.sortOf(term));
    return sorts.includes("Real") ? "Real" : sorts.includes("Int") ? "Int" : undefined;
  }

  private all(nodes: readonly Node[], sort: Sort): string[] {
    return nodes.map((node) => this.print(node, sort));
  }
}

function apply(operator: string, operands: readonly string[]): string {
  return operands.length === 1 ? operands[0]! : `(${operator} ${operands.join(" ")})`;
}

function numeral(value: Q.Rational, sort: NumberSort): string {
  if (Q.sign(value) < 0) return `(- ${numeral(Q.negate(value), sort)})`;
  if (!Q.isInteger(value)) return `(/ ${value.numerator}.0 ${value.denominator}.0)`;
  return sort === "Int" ? `${value.numerator}` : `${value.numerator}.0`;
}

function isPositiveInteger(term: E.Expression): boolean {
  return term.kind === "number" && Q.isInteger(term.value) && Q.sign(term.value) > 0;
}

/** The exponent of a power that is written as a product. */
function shortExponentOf({ exponent }: { readonly exponent: E.Expression }): number | undefined {
  const value = E.constantOf(exponent);
  const isShort = value && Q.isInteger(value) && Q.abs(value).numerator <= MOST_REPEATED_FACTORS;
  return isShort ? Number(value.numerator) : undefined;
}

/** The factors of a small natural power of a variable, or else the expression alone. */
function repeated(factor: E.Expression): E.Expression[] {
  if (factor.kind !== "power" || factor.base.kind !== "variable") return [factor];
  const times = shortExponentOf(factor) ?? 0;
  return times > 1 ? new Array<E.Expression>(times).fill(factor.base) : [factor];
}
