/** What a query's quantity means: arithmetic on measures, each of which the calculus can give. */
import { and, compare, NEGATED, type Relation } from "../algebra/condition";
import { expand, expressionOf, type Atoms } from "../algebra/expand";
import * as E from "../algebra/expression";
import type { Expression } from "../algebra/expression";
import * as P from "../algebra/polynomial";
import { print } from "../algebra/print";
import { mentionsAny, mentionsOnly } from "../algebra/queries";
import { nodesOf, substitute, type Node } from "../algebra/traverse";
import { asMeasured, type ExpectationProblem, type MeasureGoal, type ProgramProblem } from "../core/problem";
import { changedBy, contains, hasAdversary, statementsOf } from "../core/program";
import { asArithmetic, termName, type Measure, type Term } from "../core/quantity";
import type { Variables } from "../core/variables";
import { isBounded } from "../program/form/boundedness";
import { isIntegerValued } from "../program/form/evident";
import { cutOff, stoppedPast, withVariable, type Instrumented } from "../program/instrument";
import { areFinite } from "./integrability";
import { memoised } from "./memoised";

export interface Part extends Instrumented {
  readonly quantity: Measure;
}

export interface Decomposition {
  /** The program's, and for a distribution the one that stands for the value. */
  readonly variables: Variables;
  readonly valueName?: string;
  /** Each part stands in them as a variable with its name. */
  readonly formula: Expression;
  readonly bound?: Expression;
  readonly parts: ReadonlyMap<string, Part>;
}

/** A text says why the query has no meaning here. */
export const decompose = memoised((problem: ProgramProblem): Decomposition | string => {
  try {
    return decomposed(problem);
  } catch (error) {
    if (error instanceof Meaningless) return error.message;
    throw error;
  }
});

/** The same object for the same part and goal, so that what is derived from it can be kept. */
export const partProblem = memoised(
  (problem: ProgramProblem, part: Part, goal: MeasureGoal): ExpectationProblem => {
    const counters = [...changedBy(part.program)].filter((name) => !problem.variables.has(name));
    const locals = new Set([...(problem.locals ?? []), ...counters]);
    return { ...problem, ...part, goal, horizon: undefined, locals };
  },
);

/** The problem about one measure that says just what this one does, if there is one. */
export function singleMeasure(problem: ProgramProblem): ExpectationProblem | undefined {
  const { goal, variables } = problem;
  const measured = asMeasured(problem);
  if (measured || goal.kind === "terminates" || goal.kind === "distribution") return measured;
  const whole = decompose(problem);
  const part =
    typeof whole !== "string" && whole.formula.kind === "variable" && whole.parts.get(whole.formula.name);
  const isPlain =
    goal.kind !== "prove" ||
    (goal.relation.length === 2 &&
      part &&
      mentionsOnly(goal.bound, variables) &&
      print(whole.bound!) === print(goal.bound));
  return part && isPlain ? partProblem(problem, part, goal as MeasureGoal) : undefined;
}

class Meaningless extends Error {}

function refuse(reason: string): never {
  throw new Meaningless(reason);
}

function decomposed(problem: ProgramProblem): Decomposition {
  const { goal, horizon } = problem;
  const { variables, valueName, quantity } = asked(problem);
  const own = { program: problem.program, variables };
  const subject = horizon
    ? (cutOff(own, horizon) ?? refuse("`after` needs a last loop that stands in no branch."))
    : own;
  const observes = contains(subject.program, "observe");
  if (observes && hasAdversary(subject.program))
    refuse("`observe` together with an adversary has no agreed meaning.");
  const parts = new Map<string, Part>();
  const named = (name: string, part: Part): Expression => {
    if (!parts.has(name)) parts.set(name, part);
    return E.variable(name);
  };
  const raw = (measure: Measure): Expression => named(termName(measure), { ...subject, quantity: measure });
  const accepted = (): Expression =>
    observes ? E.subtract(E.ONE, raw({ kind: "ert", counts: "rejections" })) : E.ONE;
  const mean = (post: Expression): Expression => E.divide(raw({ kind: "wpe", post }), accepted());
  const tail = (term: Extract<Term, { kind: "tail" }>, relation: Relation): Expression => {
    if (observes || horizon === "infinity")
      refuse("The tail of `ert` is not defined with `observe` or `after infinity`.");
    if (relation === "==") return E.subtract(tail(term, ">="), tail(term, ">"));
    if (relation !== ">" && relation !== ">=") return E.subtract(E.ONE, tail(term, NEGATED[relation]));
    const { post, ...stopped } =
      stoppedPast(subject, term.counts, relation, term.limit) ??
      refuse("Where costs are not whole numbers, compare `ert` with `>` or `<=`.");
    return named(termName({ ...term, relation }), { ...stopped, quantity: { kind: "wpe", post } });
  };
  const meaningOf = (term: Term): Expression => {
    switch (term.kind) {
      case "wpe":
        return mean(term.post);
      case "ert":
        return term.counts === "failures" ? E.divide(raw(term), accepted()) : raw(term);
      case "accepted":
        return accepted();
      case "conditional": {
        const given = E.bracket(term.given);
        const both =
          term.post.kind === "bracket"
            ? E.bracket(and(term.given, term.post.condition))
            : E.multiply(given, term.post);
        return E.divide(raw({ kind: "wpe", post: both }), raw({ kind: "wpe", post: given }));
      }
      case "variance":
        return E.subtract(mean(E.power(term.value, 2)), E.power(mean(term.value), 2));
      case "covariance":
        return E.subtract(
          mean(E.multiply(term.left, term.right)),
          E.multiply(mean(term.left), mean(term.right)),
        );
      case "tail":
        return tail(term, term.relation);
    }
  };
  const { formula, terms } = asArithmetic(quantity);
  const meanings = new Map([...terms].map(([name, term]) => [name, meaningOf(term)]));
  // A query is about a safe program, even where its quantity is a constant.
  if (parts.size === 0) raw({ kind: "wpe", post: E.ZERO });
  const bound = goal.kind === "prove" ? substitute(goal.bound, meanings) : undefined;
  const whole = { variables, valueName, formula: substitute(formula, meanings), bound, parts };
  if (
    horizon === "infinity" &&
    !nodesOf(whole.formula, bound ?? E.ZERO).every((node) => isContinuous(node, parts))
  )
    refuse("A limit is found only of sums, products, quotients and square roots of quantities.");
  return (hasAdversary(subject.program) && merged(whole)) || whole;
}

function isContinuous(node: Node, parts: ReadonlyMap<string, Part>): boolean {
  if (node.kind === "power" && E.naturalExponent(node.exponent) !== undefined) return true;
  const isSmooth =
    ["variable", "sum", "product", "quotient"].includes(node.kind) ||
    (node.kind === "call" && node.name === "sqrt");
  return isSmooth || !mentionsAny(node, new Set(parts.keys()));
}

/** A linear combination of means that are plainly finite is one mean, whose extremes one adversary reaches. */
function merged(whole: Decomposition): Decomposition | undefined {
  const { variables, formula, bound, parts } = whole;
  const [first, ...others] = parts.values();
  const { program } = first!;
  const movesBound = bound !== undefined && !mentionsOnly(bound, variables);
  const atoms: Atoms = new Map();
  let rest = expand(movesBound ? E.subtract(formula, bound) : formula, atoms);
  const posts: Expression[] = [];
  const isFew = !contains(program, "while") && areFinite(statementsOf(program), variables);
  for (const [name, { quantity, program: own }] of parts) {
    const linear = P.linearIn(rest, name);
    if (!linear || own !== program || quantity.kind !== "wpe") return undefined;
    if (!isFew && !isBounded(quantity.post, { variables, changed: changedBy(program), sides: new Set() }))
      return undefined;
    // A post that cancels must still have a value.
    if (!E.isTotal(quantity.post)) return undefined;
    posts.push(E.multiply(E.number(linear.slope), quantity.post));
    rest = linear.rest;
  }
  if (others.length === 0 || atoms.size > 0) return undefined;
  const quantity = { kind: "wpe", post: E.sum(posts) } as const;
  const [mean, offset] = [E.variable(termName(quantity)), expressionOf(rest)];
  const sides = bound
    ? { formula: mean, bound: E.subtract(movesBound ? E.ZERO : bound, offset) }
    : { formula: E.add(mean, offset) };
  return { ...whole, ...sides, parts: new Map([[termName(quantity), { ...first!, quantity }]]) };
}

/** A distribution is the chance of each value, as a function of that. */
function asked(
  problem: ProgramProblem,
): Pick<ProgramProblem, "variables" | "quantity"> & { valueName?: string } {
  const { goal, quantity } = problem;
  if (goal.kind !== "distribution") return problem;
  if (quantity.kind !== "wpe" || !isIntegerValued(quantity.post, problem.variables))
    refuse("A distribution needs an expression whose values are integers by its types. Try `floor`.");
  const [variables, valueName] = withVariable(problem.variables, "k", "int");
  const post = E.bracket(compare(quantity.post, "==", E.variable(valueName)));
  return { variables, valueName, quantity: { kind: "wpe", post } };
}
