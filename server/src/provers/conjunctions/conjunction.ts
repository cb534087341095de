/** The places where a claim may fail, as conjunctions of comparisons in as few variables as is easy. */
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
import { comparisonOf, signConditionOf, type SignCondition } from "./sign-condition";

export interface Conjunction {
  /** Those that the sign conditions and the other conditions mention. */
  readonly variables: Variables;
  readonly signConditions: readonly SignCondition[];
  /** Disjunctions that would have made too many conjunctions. */
  readonly others: readonly C.Condition[];
  readonly atoms: Atoms;
  /** Variables that were replaced, each in terms of the later ones and `variables`. */
  readonly solved: readonly (readonly [name: string, value: Expression])[];
}

const MOST_CONJUNCTIONS = 256;

/** If the condition has a solution, then one of the conjunctions has. */
export function* conjunctionsOf(
  condition: C.Condition,
  variables: Variables,
  deadline: Deadline,
): Generator<Conjunction> {
  const atoms: Atoms = new Map();
  const signConditionFor = remembered((part: C.Condition) => signConditionOf(part, atoms));
  for (let current of casesOf(condition, MOST_CONJUNCTIONS)) {
    const solved: [string, Expression][] = [];
    while (!C.isTruth(current, false)) {
      deadline.check();
      const parts = C.conjunctsOf(current);
      const signConditions = parts.flatMap((part) => signConditionFor(part) ?? []);
      const others = parts.filter((part) => !signConditionFor(part));
      const replacement = replacementIn(signConditions, others, variables, atoms);
      if (replacement) {
        const { values, used } = replacement;
        const rest = used
          ? C.and(definedWhere(used.expression), ...parts.filter((part) => signConditionFor(part) !== used))
          : current;
        current = substitute(rest, values);
        solved.push(...values);
        continue;
      }
      const all = signConditions.flatMap((signCondition) => [
        signCondition,
        ...shorterFormOf(signCondition, atoms),
      ]);
      const names = variablesOf(current);
      const mentioned = new Map([...variables].filter(([name]) => names.has(name)));
      if (!all.some(isContradiction))
        yield { variables: mentioned, signConditions: all, others, atoms, solved };
      break;
    }
  }
}

export function conditionOf({ signConditions, others }: Conjunction): C.Condition {
  return C.all([...signConditions.map(comparisonOf), ...others]);
}

/** The atoms that the sign conditions use, which are therefore defined at each point of the conjunction. */
export function atomNamesOf({ signConditions, atoms }: Conjunction): string[] {
  const names = signConditions.flatMap(({ polynomial }) => [...P.indeterminatesOf(polynomial ?? P.ZERO)]);
  return [...new Set(names)].filter((name) => atoms.has(name));
}

/** What identities or cancellation leave of a sign condition with atoms, if they shorten it. */
function shorterFormOf({ expression, polynomial, relation }: SignCondition, atoms: Atoms): SignCondition[] {
  if (!polynomial || atoms.size === 0) return [];
  const reduced = reduceByIdentities(polynomial, atoms);
  const shorter = expressionOf(reduced, atoms);
  return 1.5 * print(shorter).length < print(expression).length
    ? [{ expression: shorter, polynomial: reduced, relation }]
    : [];
}

function isContradiction({ polynomial, relation }: SignCondition): boolean {
  const value = polynomial && P.constantOf(polynomial);
  return value !== undefined && !C.signSatisfies(Q.sign(value), relation);
}
