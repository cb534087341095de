/** The places where a claim may fail, as systems of comparisons in as few variables as is easy. */
import { remembered } from "../../algebra/collections";
import * as C from "../../algebra/condition";
import { definedWhere } from "../../algebra/definedness";
import { expressionOf, type Atoms } from "../../algebra/expand";
import type { Expression } from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { substitute, variablesOf } from "../../algebra/traverse";
import type { Deadline } from "../../core/deadline";
import type { Variables } from "../../core/variables";
import { reduceByIdentities } from "../opaque-terms/identities";
import { casesOf } from "./cases";
import { replacementIn } from "./replacements";
import { comparisonOf, requirementOf, type Requirement } from "./requirement";

export interface System {
  /** Those that the requirements and the other conditions mention. */
  readonly variables: Variables;
  readonly requirements: readonly Requirement[];
  /** Disjunctions that would have made too many systems. */
  readonly others: readonly C.Condition[];
  readonly atoms: Atoms;
  /** Variables that were replaced, each in terms of the later ones and `variables`. */
  readonly solved: readonly (readonly [name: string, value: Expression])[];
}

const MOST_SYSTEMS = 256;

/** If the condition has a solution, then one of the systems has. */
export function* systemsOf(
  condition: C.Condition,
  variables: Variables,
  deadline: Deadline,
): Generator<System> {
  const atoms: Atoms = new Map();
  const requirementFor = remembered((part: C.Condition) => requirementOf(part, atoms));
  for (let conjunction of casesOf(condition, MOST_SYSTEMS)) {
    const solved: [string, Expression][] = [];
    while (!C.isTruth(conjunction, false)) {
      deadline.check();
      const parts = C.conjunctsOf(conjunction);
      const requirements = parts.flatMap((part) => requirementFor(part) ?? []);
      const others = parts.filter((part) => !requirementFor(part));
      const replacement = replacementIn(requirements, others, variables, atoms);
      if (replacement) {
        const { values, used } = replacement;
        const rest = used
          ? C.and(definedWhere(used.expression), ...parts.filter((part) => requirementFor(part) !== used))
          : conjunction;
        conjunction = substitute(rest, values);
        solved.push(...values);
        continue;
      }
      const all = requirements.flatMap((requirement) => [requirement, ...shorterFormOf(requirement, atoms)]);
      const names = variablesOf(conjunction);
      const mentioned = new Map([...variables].filter(([name]) => names.has(name)));
      if (!all.some(isContradiction))
        yield { variables: mentioned, requirements: all, others, atoms, solved };
      break;
    }
  }
}

export function conditionOf({ requirements, others }: System): C.Condition {
  return C.all([...requirements.map(comparisonOf), ...others]);
}

/** The atoms that the requirements use, which are therefore defined at each point of the system. */
export function atomNamesOf({ requirements, atoms }: System): string[] {
  const names = requirements.flatMap(({ polynomial }) => [...P.indeterminatesOf(polynomial ?? P.ZERO)]);
  return [...new Set(names)].filter((name) => atoms.has(name));
}

/** What identities or cancellation leave of a requirement with atoms, if they shorten it. */
function shorterFormOf({ expression, polynomial, relation }: Requirement, atoms: Atoms): Requirement[] {
  if (!polynomial || atoms.size === 0) return [];
  const reduced = reduceByIdentities(polynomial, atoms);
  const shorter = expressionOf(reduced, atoms);
  return 1.5 * print(shorter).length < print(expression).length
    ? [{ expression: shorter, polynomial: reduced, relation }]
    : [];
}

function isContradiction({ polynomial, relation }: Requirement): boolean {
  const value = polynomial && P.constantOf(polynomial);
  return value !== undefined && !C.signSatisfies(Q.sign(value), relation);
}
