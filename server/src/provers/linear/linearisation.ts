/**
 * Conditions as formulas of linear arithmetic. Each term that is not linear becomes a column. A piecewise one comes
 * with its definition, and any other may take any value. So every point of a condition gives a model of its formula.
 */
import { boundedExpansion } from "../../algebra/bounded-expansion";
import { entryOf, remembered } from "../../algebra/collections";
import { all, signSatisfies, type Condition, type Relation } from "../../algebra/condition";
import { complement, definedWhere } from "../../algebra/definedness";
import { monomialExpression, type Atoms } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import { choiceOf } from "../../algebra/piecewise";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { isIntegerType, type Variables } from "../../core/variables";
import { isIntegerValued } from "../../program/form/evident";
import * as A from "./affine";
import { ALWAYS, connect, NEVER, UNIT, type Affine, type Atom, type Formula } from "./affine";
import { commonPart } from "./common-part";

export interface Column {
  readonly term: Expression;
  readonly isInteger: boolean;
  /** True at every point. Each comparison that mentions the column carries it. */
  definition: Formula;
}

export class Linearisation {
  readonly columns: Column[] = [];
  /** Whether each model is a point. */
  isExact = true;
  private readonly numbers = new Map<string, Affine>();
  private readonly byName = new Map<string, Affine>();
  private readonly forms = new Map<string, { form: Affine; atoms: Map<string, Atom> }>();

  /** The variables are the first columns. */
  constructor(readonly variables: Variables) {
    for (const [name, type] of variables) {
      const own = this.column(E.variable(name), isIntegerType(type), (own) => {
        const ends = type === "nat" ? [own] : [own, A.minus(A.constant(Q.ONE), own)];
        const hasEnds = type !== "real" && type !== "int";
        return connect("and", hasEnds ? ends.map((end) => this.atom(end, type === "prob")) : []);
      });
      this.byName.set(name, own);
    }
  }

  readonly formulaOf = remembered((condition: Condition): Formula => {
    if (condition.kind === "truth") return condition.value ? ALWAYS : NEVER;
    if (condition.kind !== "comparison") {
      const operands = condition.operands.map(this.formulaOf);
      if (condition.kind === "and") return connect("and", operands);
      return connect("and", [connect("or", operands), ...commonPart(operands, this)]);
    }
    const domains = [condition.left, condition.right].map((side) => this.formulaOf(definedWhere(side)));
    return connect("and", [
      ...domains,
      this.related(this.affineOf(condition.left), condition.relation, this.affineOf(condition.right)),
    ]);
  });

  /** It has the value of the expression wherever that is defined. */
  readonly affineOf = remembered((term: Expression): Affine => {
    const [value, guards] = [E.constantOf(term), E.guardsOf(term)];
    if (value) return A.constant(value);
    if (term.kind === "variable") return this.byName.get(term.name)!;
    if (term.kind === "sum")
      return A.combination(...term.terms.map((part) => [Q.ONE, this.affineOf(part)] as const));
    const [first, ...rest] = E.factorsOf(term);
    if (first!.kind === "number") return A.scaled(this.affineOf(E.product(rest)), first!.value);
    if (guards.length > 0) return this.guarded(term, all(guards));
    return this.piecewise(term) ?? this.nonlinear(term);
  });

  /** Says that the function is at least 0, or above it. For integers the threshold moves to the next one. */
  atom(gap: Affine, isStrict: boolean): Formula {
    const columns = A.columnsOf(gap).sort((a, b) => a - b);
    const offset = gap.get(UNIT) ?? Q.ZERO;
    if (columns.length === 0) return signSatisfies(Q.sign(offset), isStrict ? ">" : ">=") ? ALWAYS : NEVER;
    const side = Q.sign(gap.get(columns[0]!)!) as 1 | -1;
    const size = Q.content(columns.map((column) => gap.get(column)!));
    const scale = Q.divide(Q.of(side), size);
    const entries = columns.map((column) => [column, Q.multiply(scale, gap.get(column)!)] as const);
    const key = entries.map(([column, { numerator }]) => `${numerator}*${column}`).join();
    const { form, atoms } = entryOf(this.forms, key, () => ({ form: new Map(entries), atoms: new Map() }));
    let least = Q.negate(Q.divide(offset, size));
    if (this.isInteger(form))
      [least, isStrict] = [Q.of(isStrict ? Q.floor(least) + 1n : Q.ceil(least)), false];
    const threshold = side > 0 ? least : Q.negate(least);
    return entryOf(atoms, `${side} ${Q.toString(threshold)} ${isStrict}`, () => ({
      kind: "atom" as const,
      form,
      side,
      threshold,
      isStrict,
    }));
  }

  readonly negated = remembered(
    (atom: Atom): Atom => this.atom(A.scaled(A.gapOf(atom), Q.MINUS_ONE), !atom.isStrict) as Atom,
  );

  isInteger(affine: Affine): boolean {
    return [...affine].every(
      ([column, factor]) => Q.isInteger(factor) && (column === UNIT || this.columns[column]!.isInteger),
    );
  }

  expressionOf(affine: Affine): Expression {
    const multiple = (column: number): Expression =>
      E.multiply(E.number(affine.get(column) ?? Q.ZERO), this.columns[column]?.term ?? E.ONE);
    const isNegative = (column: number): number => Number(Q.sign(affine.get(column)!) < 0);
    const columns = A.columnsOf(affine).sort((a, b) => isNegative(a) - isNegative(b) || a - b);
    return E.sum([...columns, UNIT].map(multiple));
  }

  isBoolean(column: number): boolean {
    const { term } = this.columns[column]!;
    return term.kind === "variable" && this.variables.get(term.name) === "bool";
  }

  /** With the definitions of its columns. */
  private related(left: Affine, relation: Relation, right: Affine): Formula {
    const difference = A.minus(left, right);
    const columns = A.columnsOf(difference);
    if (columns.length === 1 && this.isBoolean(columns[0]!)) {
      const holdsAt = (bit: Q.Rational): boolean =>
        signSatisfies(Q.sign(A.valueOf(difference, () => bit)), relation);
      const isSet = this.atom(A.minus(A.single(columns[0]!), A.constant(Q.ONE)), false) as Atom;
      if (holdsAt(Q.ONE) === holdsAt(Q.ZERO)) return holdsAt(Q.ONE) ? ALWAYS : NEVER;
      return holdsAt(Q.ONE) ? isSet : this.negated(isSet);
    }
    const isStrict = !signSatisfies(0, relation);
    const sides = [1, -1].filter((sign) => relation === "==" || signSatisfies(sign, relation));
    const atoms = sides.map((sign) => this.atom(A.scaled(difference, Q.of(sign)), isStrict));
    const definitions = columns.map((column) => this.columns[column]!.definition);
    return connect("and", [connect(relation === "!=" ? "or" : "and", atoms), ...definitions]);
  }

  private guarded(term: Expression, guard: Condition): Affine {
    const value = this.affineOf(E.withoutGuards(term));
    return this.column(term, this.isInteger(value), (own) =>
      connect("or", [
        connect("and", [this.formulaOf(guard), this.related(own, "==", value)]),
        connect("and", [this.formulaOf(complement(guard)), this.related(own, "==", A.constant(Q.ZERO))]),
      ]),
    );
  }

  private piecewise(term: Expression): Affine | undefined {
    const choice = choiceOf(term);
    if (choice) {
      const options = choice.options.map(this.affineOf);
      return this.column(
        term,
        options.every((option) => this.isInteger(option)),
        (own) =>
          connect("and", [
            ...options.map((option) => this.related(own, choice.relation, option)),
            connect(
              "or",
              options.map((option) => this.related(own, "==", option)),
            ),
          ]),
      );
    }
    if (term.kind === "remainder" && Q.sign(E.constantOf(term.divisor) ?? Q.ZERO) !== 0) {
      const whole = this.affineOf(E.call("floor", [E.divide(term.dividend, term.divisor)]));
      const value = A.minus(this.affineOf(term.dividend), A.scaled(whole, E.constantOf(term.divisor)!));
      return this.column(term, this.isInteger(value), (own) => this.related(own, "==", value));
    }
    if (term.kind !== "call" || (term.name !== "floor" && term.name !== "ceil")) return undefined;
    const [operand, sign] = [this.affineOf(term.operands[0]!), term.name === "floor" ? Q.ONE : Q.MINUS_ONE];
    return this.column(term, true, (own) =>
      connect("and", [
        this.related(own, sign === Q.ONE ? "<=" : ">=", operand),
        this.related(own, sign === Q.ONE ? ">" : "<", A.minus(operand, A.constant(sign))),
      ]),
    );
  }

  /** A product is multiplied out, so that its monomials can cancel. */
  private nonlinear(term: Expression): Affine {
    const atoms: Atoms = new Map();
    const polynomial = E.isTotal(term) ? boundedExpansion(term, atoms) : undefined;
    const opaque = (own: Expression): Affine => {
      this.isExact = false;
      return this.column(own, isIntegerValued(own, this.variables), () => ALWAYS);
    };
    if (!polynomial) return opaque(term);
    return A.combination(
      ...[...polynomial.values()].map(({ monomial, coefficient }) => {
        const own = monomialExpression(monomial, atoms);
        const isNew = print(own) !== print(term) && own.kind !== "product" && own.kind !== "power";
        return [coefficient, isNew ? this.affineOf(own) : opaque(own)] as const;
      }),
    );
  }

  private column(term: Expression, isInteger: boolean, define: (own: Affine) => Formula): Affine {
    return entryOf(this.numbers, `${term.kind} ${print(term)}`, () => {
      const column: Column = { term, isInteger, definition: ALWAYS };
      const own = A.single(this.columns.push(column) - 1);
      column.definition = define(own);
      return own;
    });
  }
}
