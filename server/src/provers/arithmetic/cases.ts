/** One case of the search, and the step that turns all that it can into facts. */
import { concatenated, copyOf, entryOf } from "../../algebra/collections";
import type { Condition } from "../../algebra/condition";
import * as P from "../../algebra/polynomial";
import { TYPE_RANGES, type Variables } from "../../core/variables";
import { OutOfWork } from "../../core/budget";
import { Facts, isFixed, literalsOfFact, type Fact } from "./facts";
import * as F from "./formula";
import { solvedFor } from "./nonlinear";
import { Simplifier } from "./simplify";
import { type Terms } from "./terms";
import { translator } from "./translate";

export interface Case {
  readonly facts: Facts;
  /** Formulas that hold too, but are not facts yet. */
  readonly pending: readonly F.Formula[];
  /** Variables that equations have removed, latest first, each in terms of those that were left. */
  readonly solved: readonly Solution[];
  /** Keys of the lemmas and factorings that have been used. */
  readonly used: ReadonlySet<string>;
  /** How many splits were guesses, with no bracket or connective to ask for them. */
  readonly guesses: number;
  /** How many cases it lies in. */
  readonly depth: number;
}

export type Solution = readonly [name: string, value: P.Polynomial];

/** The search is recursive, and this keeps it well within the stack. */
const DEEPEST = 500;

/** The case that assumes only the bounds of the types, and the translation of conditions under it. */
export function startOf(
  variables: Variables,
  terms: Terms,
): { typed: Case; formulaOf: (condition: Condition) => F.Formula } {
  const facts = new Facts(terms, copyOf(entryOf(typeFacts, variables, () => factsOfTypes(variables))));
  const typed: Case = { facts, pending: [], solved: [], used: new Set(), guesses: 0, depth: 1 };
  const simplifier = new Simplifier(facts);
  return { typed, formulaOf: translator(terms, (formula) => simplifier.formula(formula)).formulaOf };
}

const typeFacts = new WeakMap<Variables, ReadonlyMap<string, Fact>>();

function factsOfTypes(variables: Variables): Map<string, Fact> {
  const facts = new Map<string, Fact>();
  variables.forEach((type, name) => {
    const { lower, upper } = TYPE_RANGES[type];
    if (lower) facts.set(F.keyOfName(name), { form: P.indeterminate(name), lower, upper, excluded: [] });
  });
  return facts;
}

/** The cases of a disjunction. Where that is cheap, each leaves out those before it. */
export function alternativesOf(operands: readonly F.Formula[], facts: Facts): F.Formula[] {
  const simplifier = new Simplifier(facts);
  return operands.map((operand, index) => {
    const earlier = operands.slice(0, index).filter((other) => simplifier.isPlain(other));
    return F.connect("and", [...earlier.map(F.negation), operand]);
  });
}

/** The case with some formulas added and everything simplified, or nothing if that shows a contradiction. */
export function narrowed(start: Case, added: readonly F.Formula[]): Case | undefined {
  if (start.depth > DEEPEST) throw new OutOfWork();
  const facts = start.facts.copy();
  let { solved } = start;
  let pending = [...added, ...start.pending];
  for (let hasGrown = true; hasGrown;) {
    hasGrown = false;
    let simplifier = new Simplifier(facts);
    const queue = pending.reverse();
    pending = [];
    while (queue.length > 0) {
      const formula = simplifier.formula(queue.pop()!);
      if (formula === F.FALSE) return undefined;
      if (formula.kind === "and") queue.push(...[...formula.operands].reverse());
      else if (!simplifier.isPlain(formula)) pending.push(formula);
      else {
        const fact = facts.assume(formula);
        if (!fact) return undefined;
        hasGrown ||= pending.length > 0;
        const solution = isFixed(fact) ? solutionOf(fact, facts.terms) : undefined;
        if (solution) {
          solved = [solution, ...solved];
          const affected = withdraw(solution[0], facts);
          const replacing = new Simplifier(facts, new Map([solution]));
          const rewritten = [...queue, ...pending.reverse(), ...affected].map((other) =>
            replacing.formula(other),
          );
          queue.splice(0, queue.length, ...rewritten);
          pending = [];
        }
        simplifier = new Simplifier(facts);
      }
    }
  }
  return { ...start, facts, pending, solved, depth: start.depth + 1 };
}

/** Solves an equation for a variable, but for an integer only if the value is sure to be one. */
function solutionOf({ form, lower }: Fact, terms: Terms): Solution | undefined {
  const equation = P.subtract(form, P.constant(lower!.value));
  for (const name of P.indeterminatesOf(form)) {
    const value = !terms.atoms.has(name) && solvedFor(equation, name);
    if (!value || terms.namesUnder([value]).has(name)) continue;
    if (!terms.isInteger(name) || terms.hasIntegerTerms(value)) return [name, value];
  }
  return undefined;
}

/** Takes out the facts that depend on a variable, and returns them as literals. */
function withdraw(variable: string, facts: Facts): F.Literal[] {
  const { terms } = facts;
  const depends = (name: string): boolean =>
    name === variable || (terms.atoms.has(name) && terms.namesUnder([P.indeterminate(name)]).has(variable));
  const affected: Fact[] = [];
  facts.byForm.forEach((fact, key) => {
    if (!P.mentions(fact.form, depends)) return;
    affected.push(fact);
    facts.byForm.delete(key);
  });
  return concatenated(affected, literalsOfFact);
}
