/**
 * A post of both signs has a mean only if its magnitude has one. The calculus cannot see that: a fair sign
 * times a value of infinite mean cancels to 0. So the whole program is checked once.
 */
import { compare } from "../algebra/condition";
import { call, power, ZERO, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import type { ExpectationProblem } from "../core/problem";
import {
  changedBy,
  loopsOf,
  partsOf,
  statementsOf,
  type Loop,
  type Site,
  type Statement,
} from "../core/program";
import { hasFewOutcomes } from "../program/updates";
import { updatesOf } from "../program/form/changes";
import { claimsFor } from "./calculus/demands";
import { isNonNegative } from "../program/form/evident";
import { isBounded, type Bounds } from "../program/form/boundedness";
import { isPolynomiallyBounded, keepsMoments } from "../program/form/growth";
import { valueThrough, type LoopProofs } from "./loop-proof";
import { atWorst, postAndCost, wholeView, type Scope } from "./loop-view";
import type { Sign } from "./magnitudes";
import { terminationConditions, type Termination } from "./termination/termination";
import { claimed, judged, type VerificationCondition } from "./verification-condition";

export type Integrability =
  /** `short` bounds the iterations of some loops. */
  | { readonly kind: "shape"; readonly short: ReadonlyMap<Site, Termination> }
  | { readonly kind: "sign"; readonly sign: Sign }
  /** The loops bound the mean of the post's square or absolute value. */
  | { readonly kind: "magnitude"; readonly measure: "absolute" | "squared"; readonly loops: LoopProofs };

type Subject = Pick<ExpectationProblem, "program" | "quantity" | "variables" | "initial">;

/** The value must come from the calculus and the proof rules, on whose side conditions these lean. */
export function integrabilityConditions(
  subject: Subject,
  setting: Scope,
  proof: Integrability,
): VerificationCondition[] {
  const { program, variables, initial } = subject;
  const { post } = postAndCost(subject.quantity);
  const bounds: Bounds = { variables, changed: changedBy(program), sides: new Set() };
  if (isNonNegative(post, variables) || isBounded(post, bounds)) return [];
  switch (proof.kind) {
    case "shape": {
      const hasMoments =
        isPolynomiallyBounded(post, bounds) && updatesOf(program).every((own) => keepsMoments(own, bounds));
      const loops = loopsOf(program);
      const short = loops.filter(({ site }) => proof.short.has(site));
      const open = loops.filter((loop) => !short.includes(loop));
      return [
        ...short.flatMap((loop) =>
          terminationConditions(proof.short.get(loop.site), "bounded", wholeView(setting, loop)),
        ),
        judged(
          "integrability",
          `${print(post)} is integrable, by the program's shape.`,
          hasTameShape(program, open, hasMoments),
        ),
      ];
    }
    case "sign": {
      const atEnd = [{ tag: 0, goal: compare(post, proof.sign, ZERO) }];
      return claimsFor(program, { variables, supports: setting.supports, assumption: initial, atEnd }).map(
        ({ claim }) => claimed("The post has one sign at the program's end.", claim),
      );
    }
    case "magnitude": {
      const walked = {
        setting: atWorst(setting, program),
        cost: "none",
        direction: "upper",
        loops: proof.loops,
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
function hasTameShape(program: Statement, open: readonly Loop[], hasMoments: boolean): boolean {
  const [last, ...others] = open;
  if (!last) return isFinite(program) || (hasMoments && loopsOf(program).length === 0);
  const hasTameBody = isFinite(last) || (hasMoments && loopsOf(last.body).length === 0);
  return others.length === 0 && hasTameBody && leavesAllTo(last, program);
}

function isFinite(statement: Statement): boolean {
  return statementsOf(statement).every(hasFewOutcomes);
}

/** Whether the loop is an outermost one, with finitely many outcomes before it and nothing random after it. */
function leavesAllTo(loop: Loop, statement: Statement): boolean {
  if (statement.kind === "while") return statement === loop;
  const parts = partsOf(statement);
  const place = parts.findIndex((part) => loopsOf(part).includes(loop));
  const isCertain = (part: Statement): boolean =>
    statementsOf(part).every(({ kind }) =>
      ["sequence", "assign", "tick", "if", "assert", "observe"].includes(kind),
    );
  return parts.every((part, index) => {
    if (index === place) return leavesAllTo(loop, part);
    return statement.kind === "sequence" && index > place ? isCertain(part) : isFinite(part);
  });
}
