/** The places where a claim may fail, as systems of comparisons with their simple equations solved. */
import * as C from "../algebra/condition";
import { definedWhere } from "../algebra/definedness";
import { expressionOf, type Atoms } from "../algebra/expand";
import { multiply, number, subtract, ZERO, type Expression } from "../algebra/expression";
import * as P from "../algebra/polynomial";
import { print } from "../algebra/print";
import * as Q from "../algebra/rational";
import { substitute, variablesOf } from "../algebra/traverse";
import type { Deadline } from "../core/deadline";
import { isIntegerType, type Variables } from "../core/variables";
import { boundedExpansion } from "./bounded-expansion";
import { casesOf } from "./cases";
import { reduceByIdentities } from "./identities";

/** Says that the expression is defined, and stands in the relation to 0. */
export interface Requirement {
  readonly expression: Expression;
  readonly relation: ">" | ">=" | "==";
  /** The expression multiplied out, over the system's atoms. */
  readonly polynomial?: P.Polynomial;
}

export interface System {
  /** Those that the requirements and the other conditions mention. */
  readonly variables: Variables;
  readonly requirements: readonly Requirement[];
  /** Disjunctions that would have made too many systems. */
  readonly others: readonly C.Condition[];
  readonly atoms: Atoms;
  /** Variables that equations fix, each in terms of the later ones and `variables`. */
  readonly solved: readonly (readonly [name: string, value: Expression])[];
}

const MOST_SYSTEMS = 256;

/** Each point that satisfies the condition satisfies one of the systems. */
export function* systemsOf(
  condition: C.Condition,
  variables: Variables,
  deadline: Deadline,
): Generator<System> {
  const atoms: Atoms = new Map();
  const known = new Map<C.Condition, Requirement | undefined>();
  const requirementFor = (part: C.Condition): Requirement | undefined => {
    if (!known.has(part)) known.set(part, requirementOf(part, atoms));
    return known.get(part);
  };
  for (const conjunction of casesOf(condition, MOST_SYSTEMS)) {
    const system = solveEquations(conjunction, { variables, atoms, requirementFor, deadline });
    if (system) yield system;
  }
}

export function conditionOf({ requirements, others }: System): C.Condition {
  const comparisons = requirements.map(({ expression, relation }) => C.compare(expression, relation, ZERO));
  return C.all([...comparisons, ...others]);
}

/** The atoms that the requirements use, which are therefore defined at each point of the system. */
export function atomNamesOf({ requirements, atoms }: System): string[] {
  const names = requirements.flatMap(({ polynomial }) =>
    polynomial ? [...P.indeterminatesOf(polynomial)] : [],
  );
  return [...new Set(names)].filter((name) => atoms.has(name));
}

/** What the systems of one condition share. */
interface Workspace {
  readonly variables: Variables;
  readonly atoms: Atoms;
  readonly requirementFor: (part: C.Condition) => Requirement | undefined;
  readonly deadline: Deadline;
}

/** Nothing, if the conjunction is plainly false. */
function solveEquations(
  conjunction: C.Condition,
  { variables, atoms, requirementFor, deadline }: Workspace,
): System | undefined {
  const solved: [string, Expression][] = [];
  let parts = C.conjunctsOf(conjunction);
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index]!;
    const equation = part.kind === "comparison" && part.relation === "==" && requirementFor(part);
    const solution = equation && solutionOf(equation, variables, atoms);
    if (!solution) continue;
    deadline.check();
    solved.push(solution);
    const rest = C.and(definedWhere(equation.expression), ...parts.filter((other) => other !== part));
    parts = C.conjunctsOf(substitute(rest, new Map([solution])));
    index = -1;
  }
  const requirements = parts.flatMap((part) => requirementFor(part) ?? []);
  const others = parts.filter((part) => !requirementFor(part));
  if (others.some((part) => C.isTruth(part, false))) return undefined;
  if (requirements.some((requirement) => isContradiction(requirement, atoms))) return undefined;
  const names = variablesOf(C.all(parts));
  const mentioned = new Map([...variables].filter(([name]) => names.has(name)));
  return { variables: mentioned, requirements, others, atoms, solved };
}

export function requirementOf(condition: C.Condition, atoms: Atoms): Requirement | undefined {
  if (condition.kind !== "comparison" || condition.relation === "!=") return undefined;
  const { left, right, relation } = condition;
  if (relation === "<" || relation === "<=") return requirementOf(mirror(condition), atoms);
  const expression = subtract(left, right);
  return { expression, relation, polynomial: boundedExpansion(expression, atoms) };
}

function mirror({ left, relation, right }: C.Comparison): C.Comparison {
  return { kind: "comparison", left: right, relation: C.MIRRORED[relation], right: left };
}

function isContradiction({ polynomial, relation }: Requirement, atoms: Atoms): boolean {
  const value =
    polynomial && P.constantOf(atoms.size > 0 ? reduceByIdentities(polynomial, atoms) : polynomial);
  return value !== undefined && !C.signSatisfies(Q.sign(value), relation);
}

/** Solves for a real variable that occurs once, with a constant coefficient. */
function solutionOf(
  { expression, polynomial }: Requirement,
  variables: Variables,
  atoms: Atoms,
): [string, Expression] | undefined {
  if (!polynomial) return undefined;
  const names = [...P.indeterminatesOf(polynomial)];
  const hidden = variablesOf(...names.flatMap((name) => atoms.get(name) ?? []));
  for (const name of names) {
    const type = variables.get(name);
    if (!type || isIntegerType(type) || hidden.has(name)) continue;
    const [rest, slope, ...higher] = P.coefficientsIn(polynomial, name);
    const coefficient = higher.length === 0 && P.constantOf(slope!);
    if (!coefficient) continue;
    const scale = Q.divide(Q.MINUS_ONE, coefficient);
    const expanded = expressionOf(P.scale(rest!, scale), atoms);
    if (variablesOf(definedWhere(expression)).has(name)) return [name, expanded];
    // Intervals do better on the shorter form.
    const written = multiply(number(scale), substitute(expression, new Map([[name, ZERO]])));
    return [name, print(written).length < print(expanded).length ? written : expanded];
  }
  return undefined;
}
