/**
 * A post of both signs has a mean only if its magnitude has one. The calculus cannot see that: a fair sign
 * times a value of infinite mean cancels to 0. So the whole program is checked once.
 */
import { call, power, ZERO, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import {
  changedBy,
  contains,
  loopsOf,
  partsOf,
  sequence,
  SKIP,
  statementsOf,
  type Loop,
  type Site,
  type Statement,
} from "../core/program";
import { isIntegerType, type Variables } from "../core/variables";
import { isBounded, type Bounds } from "../program/form/boundedness";
import { updatesOf } from "../program/form/changes";
import { isNonNegative } from "../program/form/evident";
import { isPolynomiallyBounded, keepsMoments } from "../program/form/growth";
import { hasFewOutcomes } from "../program/updates";
import { valueThrough, type LoopProofs } from "./loop-proof";
import { atWorst, postAndCost, wholeView, type Scope } from "./loop-view";
import type { Sign } from "./magnitudes";
import { postIs, type Subject } from "./safety";
import { terminationConditions, type Termination } from "./termination/termination";
import { judged, type VerificationCondition } from "./verification-condition";

export type Integrability =
  /** `short` bounds the iterations of some loops. */
  | { readonly kind: "shape"; readonly short: ReadonlyMap<Site, Termination> }
  | { readonly kind: "sign"; readonly sign: Sign }
  /** The loops bound the mean of the post's square or absolute value. */
  | { readonly kind: "magnitude"; readonly measure: "absolute" | "squared"; readonly loops: LoopProofs };

/** The value must come from the calculus and the proof rules, on whose side conditions these lean. */
export function integrabilityConditions(
  subject: Subject,
  setting: Scope,
  proof: Integrability,
): VerificationCondition[] {
  const { program, variables } = subject;
  const { post } = postAndCost(subject.quantity);
  const bounds: Bounds = { variables, changed: changedBy(program), sides: new Set() };
  if (isNonNegative(post, variables) || isBounded(post, bounds)) return [];
  switch (proof.kind) {
    case "shape": {
      const hasMoments =
        isPolynomiallyBounded(post, bounds) && updatesOf(program).every((own) => keepsMoments(own, bounds));
      const open = loopsOf(program).filter(({ site }) => !proof.short.has(site));
      const short = loopsOf(program).filter((loop) => !open.includes(loop));
      const description = `${print(post)} is integrable, by the program's shape.`;
      return [
        ...short.flatMap((loop) =>
          terminationConditions(proof.short.get(loop.site), "bounded", wholeView(setting, loop)),
        ),
        judged("integrability", description, hasTameShape(subject, open, hasMoments)),
      ];
    }
    case "sign":
      return postIs(proof.sign, ZERO, subject, setting.supports);
    case "magnitude": {
      const walked = {
        ...proof,
        setting: atWorst(setting, program),
        cost: "none",
        direction: "upper",
      } as const;
      return valueThrough(program, magnitudeOf(post, proof.measure), walked).conditions;
    }
  }
}

export function magnitudeOf(post: Expression, measure: "absolute" | "squared"): Expression {
  return measure === "squared" ? power(post, 2) : call("abs", [post]);
}

/**
 * Loop-free statements and loops with a bounded number of iterations have finitely many outcomes, if their
 * draws have. One open loop may follow them, whose proof rule shows the rest.
 */
function hasTameShape(subject: Subject, [last, ...others]: readonly Loop[], hasMoments: boolean): boolean {
  const { program, variables } = subject;
  const isTame = (part: Statement): boolean =>
    areFinite(statementsOf(part), variables) || (hasMoments && !contains(part, "while"));
  if (!last) return isTame(program);
  const rest = restAfter(last, program);
  const isCertain = ({ kind }: Statement): boolean =>
    ["sequence", "assign", "tick", "if", "assert", "observe"].includes(kind);
  if (!rest || others.length > 0 || !statementsOf(rest).every(isCertain)) return false;
  return isTame(last.body) && areFinite(statementsBeside(last, program), variables);
}

/** Whether each statement itself has finitely many outcomes from each state. */
export function areFinite(statements: readonly Statement[], variables: Variables): boolean {
  return statements.every((part) =>
    part.kind === "choose" ? isIntegerType(variables.get(part.target)!) : hasFewOutcomes(part),
  );
}

/** What runs after a loop that is in no other. */
export function restAfter(loop: Loop, statement: Statement): Statement | undefined {
  if (statement.kind === "while") return statement === loop ? SKIP : undefined;
  const parts = partsOf(statement);
  const place = parts.findIndex((part) => loopsOf(part).includes(loop));
  const rest = restAfter(loop, parts[place]!);
  return rest && statement.kind === "sequence" ? sequence(rest, ...parts.slice(place + 1)) : rest;
}

/** The statements that are neither in a loop nor after it. */
export function statementsBeside(loop: Loop, program: Statement): Statement[] {
  const later = new Set([...statementsOf(loop), ...statementsOf(restAfter(loop, program) ?? SKIP)]);
  return statementsOf(program).filter((part) => !later.has(part));
}
