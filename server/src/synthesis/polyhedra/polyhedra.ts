/** Sets of states, cut into polyhedra on which a piecewise expression is one polynomial. It proves nothing. */
import { distinctBy } from "../../algebra/collections";
import { compare, type Condition } from "../../algebra/condition";
import { ZERO, type Expression } from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import type { Budget } from "../../core/budget";
import type { Variables } from "../../core/variables";
import { alternativesOf, narrowed, startOf, type Case } from "../../provers/arithmetic/cases";
import { isLinear, literalsOfFact, type Facts } from "../../provers/arithmetic/facts";
import * as F from "../../provers/arithmetic/formula";
import { generatorsOf, reduced, type Generator } from "./generators";
import { lemmasOfAtom } from "../../provers/arithmetic/lemmas";
import { lifted } from "./lifting";
import type { Range } from "../../algebra/range";
import { relaxedModel } from "../../provers/arithmetic/relaxation";
import { Simplifier } from "../../provers/arithmetic/simplify";
import { Terms } from "../../provers/arithmetic/terms";

/** A polynomial, and a polyhedron that holds the part of the set where it applies. */
export interface Polyhedron {
  readonly polynomial: P.Polynomial;
  /** The axes of the polyhedron: all indeterminates of the polynomial but the unknowns. */
  readonly names: readonly string[];
  readonly generators: readonly Generator[];
  /** Whether it is narrow in some direction in which the whole set is not. */
  readonly isAtBoundary: boolean;
}

export class Polyhedra {
  private constructor(
    private readonly known: Case,
    private readonly variables: Variables,
    private readonly formulaOf: (condition: Condition) => F.Formula,
  ) {}

  /** All states. Names that are not among the variables count as unknowns. */
  static of(variables: Variables, budget: Budget): Polyhedra {
    const { typed, formulaOf } = startOf(variables, new Terms(variables, budget));
    return new Polyhedra(typed, variables, formulaOf);
  }

  /** The part where a condition holds, unless that is plainly empty. */
  where(condition: Condition): Polyhedra | undefined {
    const part = narrowed(this.known, [rewritten(this.formulaOf(condition), this.known, 0)]);
    const isInhabited = part && !this.leaves(part, F.FALSE).next().done;
    return isInhabited ? new Polyhedra(part, this.variables, this.formulaOf) : undefined;
  }

  /** Whether some form that has an infinite end in the other set has none in this one. */
  isStripOf(other: Polyhedra): boolean {
    const isFinite = (range: Range | undefined): boolean => !!range?.lower && !!range.upper;
    return [...this.known.facts.byForm].some(
      ([key, fact]) => isFinite(fact) && !isFinite(other.known.facts.byForm.get(key)),
    );
  }

  /** The variable in terms of the others, if an equation gives it. */
  solutionFor(name: string): P.Polynomial | undefined {
    return this.known.solved.find(([solved]) => solved === name)?.[1];
  }

  /**
   * Pieces whose polynomials are positive multiples of the expression; with no divisor, they equal it. A piece
   * on which the expression is plainly positive may be left out, and one on which it is negative may read -1.
   */
  piecesOf(expression: Expression): Polyhedron[] {
    const goal = rewritten(this.formulaOf(compare(expression, ">=", ZERO)), this.known, 0);
    return [...this.leaves(this.known, goal)].map(([leaf, polynomial]) => this.pieceOf(leaf, polynomial));
  }

  private *leaves(current: Case, goal: F.Formula): Leaves {
    const { facts } = current;
    if (goal === F.TRUE || !relaxedModel(facts)) return;
    const simplifier = new Simplifier(facts);
    const [pending, ...rest] = current.pending;
    const open = pending ?? F.literalsOf(goal).find((literal) => !simplifier.isPlain(literal as F.Formula));
    let start = current;
    let parts: readonly F.Formula[];
    if (open && open.kind !== "literal") {
      [start, parts] = [{ ...current, pending: rest }, alternativesOf(open.operands, facts)];
    } else {
      const cut = open
        ? simplifier.splitFor(open)
        : (goal.kind !== "literal" && F.literalsOf(goal)[0]) || sideOfHole(facts);
      if (!cut) return yield [current, goal.kind === "literal" ? goal.polynomial : P.negate(P.ONE)];
      parts = [cut, F.negation(cut)];
    }
    for (const part of parts) {
      const next = narrowed(start, [part]);
      if (next) yield* this.leaves(next, rewritten(goal, next, current.solved.length));
    }
  }

  private pieceOf(leaf: Case, value: P.Polynomial): Polyhedron {
    const { facts } = leaf;
    const { terms } = facts;
    const isAxis = (name: string): boolean => this.variables.has(name) || name.startsWith("#");
    const atoms = [...P.indeterminatesOf(value)].filter((name) => terms.atoms.has(name));
    const literals = [
      ...[...facts.byForm.values()].flatMap(literalsOfFact),
      ...atoms.flatMap((name) =>
        literalsOfFact({ form: P.indeterminate(name), excluded: [], ...facts.box(name) }),
      ),
      ...atoms.flatMap((name) => lemmasOfAtom(name, terms)).filter((lemma) => lemma.kind === "literal"),
    ];
    const sides = literals.flatMap(F.sidesOf);
    const isCurved = (side: P.Polynomial): boolean =>
      P.degree(side) === 2 && !P.mentions(side, (name) => terms.atoms.has(name));
    const flat = sides.filter((side) => P.degree(side) < 2);
    const { polynomial, inequalities } = sides.some(isCurved)
      ? lifted(value, [...flat, ...sides.filter(isCurved)], isAxis, facts.box)
      : { polynomial: value, inequalities: flat };
    const names = [...P.indeterminatesOf(polynomial)].filter(isAxis);
    const axes = new Set(names);
    const touches = (inequality: P.Polynomial): boolean => P.mentions(inequality, (name) => axes.has(name));
    for (let size = 0; size < axes.size;) {
      size = axes.size;
      for (const inequality of inequalities.filter(touches))
        for (const name of P.indeterminatesOf(inequality)) axes.add(name);
    }
    const projected = generatorsOf(inequalities.filter(touches), [...axes], terms.budget)
      .map((generator) => reduced(generator.slice(0, names.length + 1)))
      .filter((generator) => generator.some((entry) => entry !== 0n));
    return {
      polynomial,
      names,
      isAtBoundary: narrowness(leaf) > narrowness(this.known),
      generators: distinctBy(projected, (generator) => generator.join()),
    };
  }
}

type Leaves = IterableIterator<readonly [Case, P.Polynomial]>;

/** Simplifies a formula for a case, given how many of the case's equations it has already met. */
function rewritten(formula: F.Formula, { facts, solved }: Case, met: number): F.Formula {
  const unmet = solved.slice(0, solved.length - met);
  if (unmet.length === 0) return new Simplifier(facts).formula(formula);
  return unmet.reduceRight(
    (result, solution) => new Simplifier(facts, new Map([solution])).formula(result),
    formula,
  );
}

/** A literal that parts the two sides of an excluded value. */
function sideOfHole(facts: Facts): F.Literal | undefined {
  const fact = [...facts.byForm.values()].find(
    (candidate) => isLinear(candidate) && candidate.excluded.length > 0,
  );
  return (
    fact && {
      kind: "literal",
      polynomial: P.subtract(fact.form, P.constant(fact.excluded[0]!)),
      signs: F.POSITIVE,
    }
  );
}

/** The number of forms that have two ends or one value. */
function narrowness({ facts, solved }: Case): number {
  return solved.length + [...facts.byForm.values()].filter(({ lower, upper }) => lower && upper).length;
}
