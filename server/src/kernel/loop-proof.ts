/** The proof of one loop's value, and its verification conditions. */
import { and, any, compare, isTruth, type Condition } from "../algebra/condition";
import { complement } from "../algebra/definedness";
import { bracket, multiply, variable, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { mentionsOnly } from "../algebra/queries";
import { substitute } from "../algebra/traverse";
import type { Cost, Loop, Site, Statement } from "../core/program";
import { preExpectation, withIterationCost, type LoopRequest } from "./calculus/pre-expectation";
import type { Direction } from "./derived";
import { generalised, type Generalisation } from "./generalisation";
import { loopQuestion, viewOf, type LoopQuestion, type Scope } from "./loop-view";
import { hasValue } from "./magnitudes";
import { memoised } from "./memoised";
import { byPolicy, type PolicyProof } from "./policy";
import { repetitionConditions, type RepetitionProof } from "./repetition";
import { ruleFor, type RuleUse } from "./rules/rules";
import { alwaysAfter, BEFORE, isKept } from "./steps";
import { reasonOf, terminationConditions, type Termination } from "./termination/termination";
import {
  cited,
  claimed,
  refusal,
  type ClaimCondition,
  type VerificationCondition,
} from "./verification-condition";

/** Of the loops that one walk of the calculus meets. */
export type LoopProofs = ReadonlyMap<Site, LoopProof>;

export interface Invariant {
  readonly invariant: Expression;
  readonly direction: Direction;
}

/** An invariant that is inductive, given the values of the loops in the body. */
export interface Inductive extends Invariant {
  readonly inner: LoopProofs;
}

export interface RuleProof extends Inductive {
  readonly kind: "rule";
  readonly rule: RuleUse;
  readonly termination?: Termination;
}

/** One proof for each part of the support. A run must stay in the part in which it starts. */
export interface CaseProof extends Invariant {
  readonly kind: "cases";
  readonly cases: readonly { readonly condition: Condition; readonly proof: LoopProof }[];
}

/** A proof for the loop with names in the place of some numbers. Each of its steps is one for those numbers. */
export interface GeneralProof extends Invariant, Generalisation {
  readonly kind: "generalised";
  readonly proof: LoopProof;
}

/** A proof that may assume that a quantity stays below a constant: its first value, since no iteration raises it. */
export interface CeilingProof extends Invariant {
  readonly kind: "ceiling";
  readonly quantity: Expression;
  readonly proof: LoopProof;
}

export type LoopProof = RuleProof | CaseProof | GeneralProof | PolicyProof | CeilingProof | RepetitionProof;

/** How an invariant stands to what it is compared with. */
export const RELATIONS = { exact: "==", lower: "<=", upper: ">=" } as const;
export const IN_WORDS = { exact: "equals", lower: "is at most", upper: "is at least" } as const;

/** They show that the proof's invariant stands to the loop's true value in the wanted direction. */
export function loopConditions(
  question: LoopQuestion,
  wanted: Direction,
  proof: LoopProof,
): VerificationCondition[] {
  if (proof.direction !== "exact" && proof.direction !== wanted)
    return [refusal(`The proof of a loop gives no ${wanted} value.`)];
  if (!mentionsOnly(proof.invariant, question.setting.variables))
    return [refusal("The invariant mentions a variable that the program does not have.")];
  return derivedOnce(question, proof);
}

const derivedOnce = memoised(conditionsOf, ({ loop, setting, cost, support, post }, proof) => {
  return [
    proof,
    loop,
    setting.variables,
    setting.supports,
    setting.optimum,
    cost,
    print(support),
    print(post),
  ];
});

function conditionsOf(question: LoopQuestion, proof: LoopProof): VerificationCondition[] {
  switch (proof.kind) {
    case "rule":
      return byRule(question, proof);
    case "cases":
      return byCases(question, proof);
    case "ceiling":
      return byCeiling(question, proof);
    case "repetition":
      return repetitionConditions(question, proof);
    case "policy":
      return byPolicy(question, proof);
    case "generalised":
      return byGeneralising(question, proof);
  }
}

function byRule(question: LoopQuestion, proof: RuleProof): VerificationCondition[] {
  const { invariant, direction, rule: use, termination } = proof;
  const { needs, conditions } = ruleFor(use);
  const view = viewOf(question);
  const conclusion = `The invariant ${print(invariant)} ${IN_WORDS[direction]} the value of the loop with the guard ${print(question.loop.guard)}.`;
  return [
    ...inductionConditions(question, proof),
    ...conditions(use, { ...proof, question, view }),
    ...(needs ? terminationConditions(termination, needs, view) : []),
    cited(use.name, conclusion + reasonOf(needs && termination)),
  ];
}

function byCases(
  question: LoopQuestion,
  { invariant, direction, cases }: CaseProof,
): VerificationCondition[] {
  const { support } = question;
  const { variables } = question.setting;
  const goal = any(cases.map(({ condition }) => condition));
  return [
    claimed("One of the cases holds at the loop's head.", { variables, assumption: support, goal }),
    ...cases.flatMap(({ condition, proof }) => {
      const part = { ...question, support: and(support, condition) };
      return [
        ...isKept(condition, viewOf(part)),
        ...loopConditions(part, direction, proof),
        claimed(`Where ${print(condition)}, the invariant is that of the case.`, {
          variables,
          assumption: part.support,
          goal: compare(invariant, "==", proof.invariant),
        }),
      ];
    }),
  ];
}

function byCeiling(
  question: LoopQuestion,
  { invariant, direction, quantity, proof }: CeilingProof,
): VerificationCondition[] {
  const view = viewOf(question);
  if (print(proof.invariant) !== print(invariant) || question.setting.variables.has(CEILING))
    return [refusal("The proof under the ceiling has another invariant.")];
  return [
    ...hasValue(quantity, view.atHead),
    ...alwaysAfter(
      view,
      compare(quantity, "<=", BEFORE),
      quantity,
      `No iteration raises ${print(quantity)}.`,
    ),
    ...loopConditions(underCeiling(quantity, question), direction, proof),
  ];
}

/** No program has this name. */
const CEILING = "'ceiling";

export function underCeiling<Question extends LoopQuestion>(
  quantity: Expression,
  question: Question,
): Question {
  const { setting, support } = question;
  const variables = new Map(setting.variables).set(CEILING, "real");
  return {
    ...question,
    setting: { ...setting, variables },
    support: and(support, compare(quantity, "<=", variable(CEILING))),
  };
}

function byGeneralising(question: LoopQuestion, general: GeneralProof): VerificationCondition[] {
  const { invariant, direction, constants, assumption, proof } = general;
  const wider = generalised(question, general);
  const isInstance =
    isTruth(substitute(assumption, constants), true) &&
    print(substitute(proof.invariant, constants)) === print(invariant);
  if (!wider || !isInstance) return [refusal("The loop is no instance of the general one.")];
  return loopConditions(wider, direction, proof);
}

/** I = Φ(I), I <= Φ(I) or Φ(I) <= I on the whole support. An invariant that passes has a value on all of it. */
export function inductionConditions(
  question: LoopQuestion,
  { invariant, direction, inner }: Inductive,
): VerificationCondition[] {
  const { setting, loop, cost } = question;
  const body = valueThrough(loop.body, invariant, { setting, cost, direction, loops: inner });
  if (!body.value) return body.conditions;
  const step = withIterationCost(cost, body.value);
  return [...body.conditions, ...inductionClaims(question, { invariant, direction }, step)];
}

/** The claim where the guard fails, and the one where it holds and Φ(I) is `step`. */
export function inductionClaims(
  { setting: { variables }, loop: { guard }, support, post }: LoopQuestion,
  { invariant, direction }: Invariant,
  step: Expression,
): ClaimCondition[] {
  const claim = (states: Condition, verb: string, other: Expression, name: string): ClaimCondition =>
    claimed(`Where the guard ${print(guard)} ${verb}, the invariant ${IN_WORDS[direction]} ${name}.`, {
      variables,
      assumption: and(support, states),
      goal: compare(invariant, RELATIONS[direction], other),
    });
  return [
    claim(complement(guard), "fails", post, "the post"),
    claim(guard, "holds", step, "its mean after one iteration, with the cost of that"),
  ];
}

/** A bound on the mean of a quantity after one iteration, over the runs that go on. */
export function meanWhileRunning(
  quantity: Expression,
  loop: Loop,
  walked: Omit<Walked, "cost">,
): ReturnType<typeof valueThrough> {
  return valueThrough(loop.body, multiply(bracket(loop.guard), quantity), { ...walked, cost: "none" });
}

export interface Walked {
  readonly setting: Scope;
  readonly cost: Cost;
  readonly direction: Direction;
  readonly loops: LoopProofs;
  /** Rewrites a loop's invariant before the calculus takes it. */
  readonly prepared?: (invariant: Expression, site: Site) => Expression;
}

/** The calculus with each loop's invariant in its place, and the conditions for those. With no value, one fails. */
export function valueThrough(
  statement: Statement,
  post: Expression,
  { setting, cost, direction, loops, prepared }: Walked,
): { value?: Expression; conditions: VerificationCondition[] } {
  const conditions: VerificationCondition[] = [];
  const valueOfLoop = (request: LoopRequest): Expression | undefined => {
    const proof = loops.get(request.loop.site);
    if (!proof) return undefined;
    conditions.push(...loopConditions(loopQuestion(setting, request), direction, proof));
    return prepared?.(proof.invariant, request.loop.site) ?? proof.invariant;
  };
  const { variables, optimum } = setting;
  const value = preExpectation(statement, post, { variables, optimum, cost }, valueOfLoop);
  if (!value) conditions.push(refusal("A loop has no proof, or a mean over a draw has no closed form."));
  return { value, conditions };
}
