/** Results and claims that are infinite from some initial states, and finite from the others. */
import {
  all,
  and,
  any,
  compare,
  conjunctsOf,
  FALSE,
  isTruth,
  not,
  TRUE,
  type Condition,
} from "../../../algebra/condition";
import { complement, definedWhere } from "../../../algebra/definedness";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplifyCondition } from "../../../algebra/guarded-sum";
import { print } from "../../../algebra/print";
import { comparisonsIn, distinct } from "../../../algebra/queries";
import type { Context } from "../../../core/context";
import type { ExpectationProblem, ProgramProblem } from "../../../core/problem";
import type { Site } from "../../../core/program";
import type { Answer } from "../../../core/result";
import type { ProgramProof } from "../../../kernel/check";
import { finitePart } from "../../../kernel/liveness/check";
import { summaryOf, type Divergence } from "../../../kernel/liveness/divergence";
import { approachOf, cutShort, entered } from "../../../kernel/liveness/entry";
import { decide } from "../../../kernel/verification-condition";
import { preExpectation } from "../calculus";
import { tidy } from "../tidy/tidy";
import { loopDivergences } from "./divergences";
import type { Inquiry } from "./scenes";
import { concluded } from "./conclusion";

export type Solver = (problem: ExpectationProblem, context: Context) => Promise<Answer>;

/**
 * Answers `find`, or a claim whose bound is infinite where `claimed` holds. Nothing if the value is not found to be
 * infinite anywhere.
 */
export async function withInfinitePieces(
  asked: ProgramProblem,
  inquiry: Inquiry,
  solve: Solver,
  claimed?: Condition,
): Promise<Answer | undefined> {
  const { setting, context } = inquiry;
  const isUpper = asked.goal.kind === "prove" && asked.goal.relation === "<=";
  const found = isUpper ? { divergences: [], where: claimed! } : await infiniteRegion(inquiry);
  if (!isUpper && found.divergences.length === 0) return undefined;
  const where = claimed ?? (await plainly(found.where, inquiry));
  const elsewhere = finitePart(asked, where);
  if (!elsewhere) return undefined;
  const remarks = found.divergences.map(({ growth }) => ({ description: summaryOf(growth) }));
  const finding = isUpper ? "" : `The value is infinite where ${print(where)}. `;
  context.offer({ status: "unknown", reason: finding });
  const rest = (await implies(elsewhere.initial, FALSE, inquiry))
    ? undefined
    : await solve(elsewhere, { ...context, offer: () => undefined });
  if (rest && rest.status !== "proved")
    return { status: "unknown", reason: `${finding}Elsewhere: ${rest.reason ?? "no proof was found."}` };
  const proof = {
    kind: "infinite",
    safety: setting.safety,
    where,
    divergences: found.divergences,
    rest: rest?.proof as ProgramProof | undefined,
    finite: await finiteTerm((rest?.result ?? E.ZERO) as Expression, where, inquiry),
  } as const;
  const rule = [...(isUpper ? [] : ["divergence"]), ...(rest?.rule ? [rest.rule] : [])].join(", ");
  return concluded(asked, proof, { rule, ruleWitness: [...remarks, ...(rest?.ruleWitness ?? [])] }, context);
}

const UNROLLED_ITERATIONS = 2;

export async function infiniteRegion(
  inquiry: Inquiry,
): Promise<{ divergences: Divergence[]; where: Condition }> {
  const { problem, setting } = inquiry;
  const divergences: Divergence[] = [];
  const covered = new Set<Site>();
  let where = FALSE;
  for await (const { scene, stage, growth, later, from } of loopDivergences(
    inquiry,
    ({ scene: own }) => !covered.has(own.site),
  )) {
    const { site } = scene;
    const isWhole = await implies(stage.view.running.condition, from, inquiry);
    const isTrap = "time" in growth && growth.time.kind === "trap";
    const iterations = isWhole && !isTrap ? 0 : UNROLLED_ITERATIONS;
    const approach = cutShort(approachOf(stage, from), iterations, (loop) => loop.site !== site);
    const earlier = await preExpectation(approach, E.ONE, {
      setting: { ...setting, ...stage.setting },
      cost: "none",
      direction: "lower",
    });
    const entry = { kind: "calculus", iterations, loops: earlier?.loops ?? new Map() } as const;
    const start = entered(problem, stage, { from, conditions: [] }, entry);
    if (!earlier || (await implies(and(problem.initial, start.from), where, inquiry))) continue;
    divergences.push({ ...scene, growth, later, entry });
    where = any([where, start.from]);
    if (isWhole && isTruth(scene.within, true)) covered.add(site);
    if (await implies(problem.initial, where, inquiry)) return { divergences, where: TRUE };
  }
  return { divergences, where };
}

/** A conjunction or a disjunction of the comparisons in a condition, if one says the same of the allowed initial states. */
async function plainly(condition: Condition, inquiry: Inquiry): Promise<Condition> {
  const { initial } = inquiry.problem;
  const tests = comparisonsIn(simplifyCondition(condition)).filter(
    (test) => comparisonsIn(test).length === 1,
  );
  const conjunctionFor = async (goal: Condition): Promise<Condition | undefined> => {
    let needed: Condition[] = [];
    for (const test of distinct([...tests, ...tests.map(not)]))
      if (await implies(and(initial, goal), test, inquiry)) needed.push(test);
    if (!(await implies(and(initial, ...needed), goal, inquiry))) return undefined;
    // Inequalities read best, so the other comparisons go first.
    for (const test of needed.toSorted(
      (a, b) =>
        Number(print(b).includes("!=")) - Number(print(a).includes("!=")) ||
        print(b).length - print(a).length,
    )) {
      const others = needed.filter((other) => other !== test);
      if (await implies(and(initial, ...others), test, inquiry)) needed = others;
    }
    return all(needed);
  };
  const conjunction = await conjunctionFor(condition);
  const opposite = conjunction ? undefined : await conjunctionFor(complement(condition));
  return conjunction ?? (opposite ? not(opposite) : simplifyCondition(condition));
}

/** The finite value by itself if it has one everywhere, and else under the shortest guard that gives it one. */
async function finiteTerm(value: Expression, where: Condition, inquiry: Inquiry): Promise<Expression> {
  const { variables, initial } = inquiry.problem;
  const tests = conjunctsOf(where).map(complement);
  const guarded = [TRUE, ...tests].map((test) => E.multiply(E.bracket(test), value));
  for (const form of guarded.map((own, place) => (place === 0 ? own : tidy(own, variables)))) {
    const isSame = any([where, compare(form, "==", value)]);
    if (await implies(initial, and(definedWhere(form), isSame), inquiry)) return form;
  }
  return E.multiply(E.bracket(complement(where)), value);
}

async function implies(
  assumption: Condition,
  goal: Condition,
  { problem, context }: Inquiry,
): Promise<boolean> {
  return (
    (await decide({ variables: problem.variables, assumption, goal }, context, "quick")).kind === "valid"
  );
}
