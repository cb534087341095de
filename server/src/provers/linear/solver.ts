/**
 * Satisfiability in linear arithmetic over reals, integers and Booleans, by DPLL(T). Each connective gets a literal
 * that implies it. A question assumes one such literal, so all that is learned holds for later questions too.
 */
import { entryOf } from "../../algebra/collections";
import type { Condition } from "../../algebra/condition";
import * as Q from "../../algebra/rational";
import type { Budget } from "../../core/budget";
import type { Variables } from "../../core/variables";
import * as A from "./affine";
import type { Affine, Atom, Formula, Model } from "./affine";
import { Clauses, type Clause, type Literal } from "./clauses";
import { Linearisation } from "./linearisation";
import { Theory } from "./theory";

const FIRST_RESTART = 100;
/** No one choice of the constraints that shape a cut ends every search, so cuts take turns. */
const WIDTHS = [0, 100, Infinity];

export class LinearSolver extends Linearisation {
  readonly theory: Theory;
  private readonly clauses: Clauses;
  private readonly literals = new Map<Formula, Literal>();
  private readonly atoms: (Atom | undefined)[] = [];
  private readonly alternatives: (Clause | undefined)[] = [];
  private readonly lowerEnds = new Map<Affine, Atom[]>();
  private cuts = 0;

  /** Its methods throw `OutOfWork` once the budget is spent. */
  constructor(
    variables: Variables,
    readonly budget: Budget,
  ) {
    super(variables);
    this.theory = new Theory(this, budget);
    this.clauses = new Clauses(budget);
  }

  /** A model of all the conditions, if they have one. */
  solve(...conditions: Condition[]): Model | undefined {
    const { clauses } = this;
    clauses.backtrack(0);
    const root = this.literalOf(A.connect("and", conditions.map(this.formulaOf)));
    let [conflicts, restart, checked] = [0, FIRST_RESTART, 0];
    for (;;) {
      const conflict =
        clauses.propagate() ?? (this.hasAtomsFrom(checked) ? this.theoryConflict() : undefined);
      checked = conflict ? 0 : clauses.trail.length;
      if (conflict) {
        clauses.learn(conflict);
        if (++conflicts < restart) continue;
        restart *= 2;
        clauses.backtrack(0);
      } else if (clauses.truths[root]! < 0) return undefined;
      else {
        const next = clauses.truths[root] === 0 ? root : (this.nextAlternative() ?? this.cutOrModel());
        if (typeof next !== "number") return next;
        clauses.decide(next);
      }
    }
  }

  private hasAtomsFrom(place: number): boolean {
    const { trail } = this.clauses;
    return place === 0 || trail.slice(place).some((literal) => this.atoms[literal]);
  }

  private theoryConflict(): Clause | undefined {
    const atoms: Atom[] = [];
    for (const literal of this.clauses.trail) if (this.atoms[literal]) atoms.push(this.atoms[literal]);
    const conflict = this.theory.conflictOf(atoms);
    return conflict && [...conflict.keys()].map((atom) => this.literals.get(atom)! ^ 1);
  }

  /** The most active operand of a disjunction that is true and has no true operand yet. */
  private nextAlternative(): Literal | undefined {
    const { trail, truths, activities } = this.clauses;
    this.budget.spend(trail.length / 16);
    let best: Literal | undefined;
    for (const literal of trail) {
      const operands = this.alternatives[literal];
      if (!operands || operands.some((operand) => truths[operand]! > 0)) continue;
      for (const operand of operands) {
        if (
          truths[operand] === 0 &&
          (best === undefined || activities[operand >> 1]! > activities[best >> 1]!)
        )
          best = operand;
      }
    }
    return best;
  }

  /** Splits towards 0, which keeps the values short. */
  private cutOrModel(): Literal | Model {
    const model = this.theory.model();
    const form = this.theory.fractional(model, WIDTHS[this.cuts++ % WIDTHS.length]!);
    // A Boolean that stands in no sum is only compared with its threshold.
    if (!form)
      return (column) => (this.isBoolean(column) ? Q.of(Number(Q.sign(model(column)) > 0)) : model(column));
    const value = A.valueOf(form, model);
    return this.literalOf(this.atom(A.scaled(A.minus(form, A.constant(value)), Q.of(-Q.sign(value))), true));
  }

  private literalOf(formula: Formula): Literal {
    return entryOf(this.literals, formula, () => {
      if (formula.kind === "atom") return this.newAtom(formula);
      const operands = formula.operands.map((operand) => this.literalOf(operand));
      const own = this.clauses.newLiteral();
      if (formula.kind === "or") this.alternatives[own] = operands;
      for (const rest of formula.kind === "or" ? [operands] : operands.map((operand) => [operand]))
        this.clauses.add([own ^ 1, ...rest]);
      return own;
    });
  }

  /** Clauses tie it to its neighbours among the atoms on the same form. */
  private newAtom(atom: Atom): Literal {
    const own = this.clauses.newLiteral();
    const lower = atom.side > 0 ? atom : this.negated(atom);
    for (const [offset, part] of [lower, this.negated(lower)].entries()) {
      this.literals.set(part, own + offset);
      this.atoms[own + offset] = part;
    }
    const ends = entryOf(this.lowerEnds, atom.form, () => []);
    const place = ends.findLastIndex((other) => A.implies(lower, other)) + 1;
    const [weaker, stronger] = [ends[place - 1], ends[place]];
    ends.splice(place, 0, lower);
    if (weaker) this.clauses.add([own ^ 1, this.literals.get(weaker)!]);
    if (stronger) this.clauses.add([own, this.literals.get(stronger)! ^ 1]);
    return this.literals.get(atom)!;
  }
}
