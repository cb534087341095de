/** Claim: what is proved of the measures of a quantity, with one adversary for all of them, gives the answer. */
import { all, and, compare, FALSE, not, TRUE, type Condition, type Relation } from "../algebra/condition";
import { complement, definedWhere } from "../algebra/definedness";
import { expand, type Atoms } from "../algebra/expand";
import * as E from "../algebra/expression";
import type { Expression } from "../algebra/expression";
import * as P from "../algebra/polynomial";
import { print } from "../algebra/print";
import { mentions, mentionsOnly } from "../algebra/queries";
import * as Q from "../algebra/rational";
import { substitute } from "../algebra/traverse";
import type { Context } from "../core/context";
import type { MeasureGoal, Optimum, ProgramProblem } from "../core/problem";
import { hasAdversary } from "../core/program";
import type { Point, Variables } from "../core/variables";
import { isNonNegative } from "../program/form/evident";
import { concluded, conditions, directionOf, failsAt, resultCondition, type ProgramProof } from "./check";
import type { Direction } from "./derived";
import { decompose, partProblem, type Decomposition, type Part } from "./measures";
import type { Theorem } from "./theorem";
import { claimed, refusal, type Failure, type VerificationCondition } from "./verification-condition";

/** The answer to a query about one measure. */
export interface PartProof {
  readonly name: string;
  readonly goal: MeasureGoal;
  readonly proof: ProgramProof;
}

export interface ArithmeticProof {
  readonly parts: readonly PartProof[];
  readonly result?: Expression;
  /** Just where a value that was found does not exist, as where no run is accepted. */
  readonly undefinedWhere?: Condition;
  readonly witness?: Point;
}

export function checkArithmetic(
  problem: ProgramProblem,
  proof: ArithmeticProof,
  context: Context,
): Promise<Theorem | Failure> {
  return concluded(proof, proof, arithmeticConditions(problem, proof), context);
}

export function arithmeticConditions(
  problem: ProgramProblem,
  proof: ArithmeticProof,
): VerificationCondition[] {
  const whole = decompose(problem);
  if (typeof whole === "string") return [refusal(whole)];
  const isComplete = [...whole.parts.keys()].every((name) => proof.parts.some((part) => part.name === name));
  if (!isComplete || proof.parts.some(({ name }) => !whole.parts.has(name)))
    return [refusal("Each measure needs a proof.")];
  return [
    ...proof.parts.flatMap(({ name, goal, proof: own }) =>
      conditions(partProblem(problem, whole.parts.get(name)!, goal), own).map((condition) => ({
        ...condition,
        description: `For ${name}: ${condition.description}`,
      })),
    ),
    ...conclusion(problem, whole, proof),
  ];
}

/** The conditions that lead from the parts to the answer. */
export function conclusion(
  problem: ProgramProblem,
  whole: Decomposition,
  proof: ArithmeticProof,
): VerificationCondition[] {
  const { goal } = problem;
  const { result, witness } = proof;
  if (goal.kind === "terminates" || (witness && goal.kind !== "prove")) return [NO_ANSWER];
  if (goal.kind === "prove" && proof.parts.some((part) => part.proof.witness))
    return refutedByPart(goal.relation, whole, proof) ? [] : [NO_ANSWER];
  const known = knowledgeOf(problem, whole, proof.parts);
  if (!known) return [NO_ANSWER];
  const { values, variables, assumption } = known;
  const [formula, isExact] = [substitute(whole.formula, values), values.size === whole.parts.size];
  if (goal.kind === "find" || goal.kind === "distribution")
    return result && isExact ? isValue(problem, whole, values, result, proof.undefinedWhere) : [NO_ANSWER];
  const [relation, bound] =
    goal.kind === "prove"
      ? [goal.relation, substitute(whole.bound!, values)]
      : [goal.fromBelow ? (">=" as const) : ("<=" as const), result];
  if (!bound || (result && (goal.kind === "prove" || !mentionsOnly(result, whole.variables))))
    return [NO_ANSWER];
  const claim = compare(formula, relation, bound);
  if (!witness)
    return [
      claimed("The answer follows from what is proved of each measure.", {
        variables,
        assumption,
        goal: claim,
      }),
    ];
  // A quotient of two limits that are 0 may have a limit.
  const fails = problem.horizon === "infinity" ? not(claim) : complement(claim);
  return isExact ? [failsAt(problem, fails, witness)] : [NO_ANSWER];
}

const NO_ANSWER = refusal("The proofs of the measures give no answer of the kind that the query asks for.");

function isValue(
  { initial, horizon }: ProgramProblem,
  { variables, formula }: Decomposition,
  values: ReadonlyMap<string, Expression>,
  result: Expression,
  undefinedWhere: Condition = FALSE,
): VerificationCondition[] {
  const isDefined = substitute(definedWhere(formula), values);
  // A quotient of two limits that are 0 may have a limit.
  if (horizon === "infinity" && undefinedWhere !== FALSE) return [NO_ANSWER];
  const assumption = and(initial, complement(undefinedWhere));
  const elsewhere = { variables, assumption: and(initial, undefinedWhere), goal: complement(isDefined) };
  return [
    ...(isDefined === TRUE
      ? []
      : [claimed("No divisor in the quantity is 0.", { variables, assumption, goal: isDefined })]),
    ...(undefinedWhere === FALSE
      ? []
      : [claimed(`The quantity has no value where ${print(undefinedWhere)}.`, elsewhere)]),
    resultCondition({ variables, initial: assumption }, result, {
      value: substitute(formula, values),
      direction: "exact",
    }),
  ];
}

interface Knowledge {
  /** Of the parts that are known exactly. */
  readonly values: ReadonlyMap<string, Expression>;
  /** With a real for each other part, and its bounds. */
  readonly variables: Variables;
  readonly assumption: Condition;
}

/** Nothing unless each part is known to be finite. One side is enough for a part that the query compares alone. */
function knowledgeOf(
  problem: ProgramProblem,
  whole: Decomposition,
  proofs: readonly PartProof[],
): Knowledge | undefined {
  const values = new Map<string, Expression>();
  const variables = new Map(whole.variables);
  const facts = [problem.initial];
  for (const [name, part] of whole.parts) {
    const sides = new Map<Direction, Expression>(evidentBounds(part));
    for (const { goal, proof } of proofs.filter((own) => own.name === name)) {
      if (proof.witness || !proof.result || !mentionsOnly(proof.result, whole.variables)) return undefined;
      sides.set(directionFor(goal, part, optimumOfPart(problem, whole)), proof.result);
    }
    const [exact, lower, upper] = [sides.get("exact"), sides.get("lower"), sides.get("upper")];
    if (exact) values.set(name, exact);
    else if (!(lower && upper) && !isAlone(whole)) return undefined;
    else {
      variables.set(name, "real");
      facts.push(
        lower ? compare(E.variable(name), ">=", lower) : TRUE,
        upper ? compare(E.variable(name), "<=", upper) : TRUE,
      );
    }
  }
  return { values, variables, assumption: all(facts) };
}

function evidentBounds({ quantity, variables }: Part): [Direction, Expression][] {
  const isChance =
    quantity.kind === "wpe"
      ? quantity.post.kind === "bracket"
      : ["failures", "rejections"].includes(quantity.counts);
  const lower: [Direction, Expression][] =
    quantity.kind === "ert" || isNonNegative(quantity.post, variables) ? [["lower", E.ZERO]] : [];
  return isChance ? [...lower, ["upper", E.ONE]] : lower;
}

/** An extreme value is only a bound for the other adversaries, unless it is the very one that is asked for. */
function directionFor(goal: MeasureGoal, { program }: Part, wanted: Optimum | undefined): Direction {
  if (goal.kind !== "find" || !goal.optimum || goal.optimum === wanted || !hasAdversary(program))
    return directionOf({ goal });
  return goal.optimum === "max" ? "upper" : "lower";
}

/** The extreme of the one measure that gives that of the quantity, where that is a multiple of it plus a constant. */
export function optimumOfPart(
  { goal }: ProgramProblem,
  { formula, parts }: Decomposition,
): Optimum | undefined {
  const [name, ...others] = parts.keys();
  if (goal.kind !== "find" || !goal.optimum || others.length > 0) return undefined;
  const atoms: Atoms = new Map();
  const linear = P.linearIn(expand(formula, atoms), name!);
  if (!linear || [...atoms.values()].some((atom) => mentions(atom, name!))) return undefined;
  return Q.sign(linear.slope) >= 0 === (goal.optimum === "max") ? "max" : "min";
}

/** Whether the quantity is one measure, and the bound has none. */
export function isAlone({ formula, bound, parts, variables }: Decomposition): boolean {
  const isMeasure = formula.kind === "variable" && parts.has(formula.name);
  return isMeasure && parts.size === 1 && (!bound || mentionsOnly(bound, variables));
}

/** Whether the only part is a refutation of the same claim, or of a weaker one. */
function refutedByPart(
  relation: Relation,
  whole: Decomposition,
  { parts, witness, result }: ArithmeticProof,
): boolean {
  const { goal, proof } = parts[0]!;
  if (!isAlone(whole) || result || !witness || proof.witness !== witness || goal.kind !== "prove")
    return false;
  return (
    print(goal.bound) === print(whole.bound!) && (relation === "==" || goal.relation === `${relation[0]}=`)
  );
}
