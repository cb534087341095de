/** Searches for the reasons why a quantity that is never negative is infinite. */
import { compare, type Condition } from "../../../algebra/condition";
import { rationalValue } from "../../../algebra/evaluate";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { distinct, mentionsAny } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { readable } from "../../../algebra/readable";
import { optimumOf } from "../../../core/problem";
import { changedBy, loopsOf } from "../../../core/program";
import type { Point } from "../../../core/variables";
import { grows, rewardOf, type Divergence, type Growth } from "../../../kernel/liveness/divergence";
import { restAfter } from "../../../kernel/integrability";
import { unboundedTerms } from "../../../kernel/magnitudes";
import { meanOfStep } from "../../../kernel/steps";
import { postIs } from "../../../kernel/safety";
import { discharge } from "../../../kernel/verification-condition";
import { isBounded } from "../../../program/form/boundedness";
import { preExpectation } from "../calculus";
import { atState, leastOf } from "../rules/constants";
import { samplesOf } from "../rules/establish";
import { postAndCost, type Cost } from "../task";
import { findTermination } from "../termination/termination";
import {
  infiniteTimes,
  isShown,
  narrowed,
  regimeOf,
  shotsOf,
  witnessOf,
  type Found,
  type Inquiry,
  type Shot,
} from "./scenes";

/** What is proved of one loop, from the states at its head that satisfy a condition. */
export interface LoopDivergence extends Shot, Pick<Divergence, "growth" | "later"> {
  readonly from: Condition;
}

export async function* loopDivergences(
  inquiry: Inquiry,
  isWanted: (shot: Shot) => boolean = () => true,
): AsyncGenerator<LoopDivergence> {
  const { problem, setting, context } = inquiry;
  const { program, variables } = problem;
  const { post, cost } = postAndCost(problem.quantity);
  const isFinite =
    cost !== "ticks" &&
    cost !== "iterations" &&
    isBounded(post, { variables, changed: changedBy(program), sides: new Set() });
  if (isFinite || loopsOf(program).length === 0) return;
  if ((await discharge(postIs(">=", E.ZERO, problem, setting.supports), context, "quick")).kind === "failure")
    return;
  context.progress("looking for a reason why the value is infinite");
  for (const shot of shotsOf(inquiry, optimumOf(problem) === "max")) {
    const { stage } = shot;
    const rest = restAfter(stage.view.loop, stage.program);
    const after =
      rest &&
      (await preExpectation(rest, post, {
        setting: { ...setting, ...stage.setting },
        cost,
        direction: "lower",
      }));
    const own = after?.value ?? E.ZERO;
    for (const guesses of [timeGrowths, weightGrowths]) {
      for await (const found of isWanted(shot) ? guesses(shot, own, cost, inquiry) : []) {
        const shown = grows(found.argument, found.stage, own, cost);
        if (await isShown(shown, found, context))
          yield { ...found, growth: found.argument, later: after?.loops, from: shown.from };
        if (!isWanted(shot)) break;
      }
    }
  }
}

/** An allowed initial state from which the value is infinite. */
export async function infiniteState(
  inquiry: Inquiry,
): Promise<{ divergence: Divergence; witness: Point } | undefined> {
  for await (const found of loopDivergences(inquiry)) {
    const start = await witnessOf(found.from, found, inquiry);
    if (start)
      return {
        divergence: { ...found.scene, growth: found.growth, later: found.later, entry: start.entry },
        witness: start.witness,
      };
  }
  return undefined;
}

async function* timeGrowths(
  shot: Shot,
  post: Expression,
  cost: Cost,
  inquiry: Inquiry,
): AsyncGenerator<Found<Growth>> {
  const { view: whole } = shot.stage;
  const kind = cost === "none" ? "gain" : "cost";
  const rate =
    kind === "cost" ? rewardOf(whole, E.ZERO, cost) : meanOfStep(whole, post, (step) => step, "min");
  if (!rate || Q.sign(E.constantOf(rate) ?? Q.ONE) <= 0) return;
  for await (const found of infiniteTimes(shot, inquiry)) {
    const time = found.argument;
    // Where the walk drifts away, a run that never ends counts as 0. So a gain is infinite only on the edge of that.
    const { within } = found.scene;
    const isOnEdge = kind === "gain" && within.kind === "comparison";
    const own = isOnEdge ? narrowed(found, { ...within, relation: "==" }, inquiry) : found;
    const { view } = own.stage;
    const least = leastOf(rate, view.running);
    if (least && kind === "cost") yield { ...own, argument: { kind, time, least } };
    const ends = least && kind === "gain" && (await findTermination(view, "almost-sure", inquiry.context));
    if (ends) yield { ...own, argument: { kind: "gain", time, least, ends } };
  }
}

/** The weights are the terms that make an iteration's reward large, that reward itself, and 1. */
async function* weightGrowths(
  shot: Shot,
  post: Expression,
  cost: Cost,
  inquiry: Inquiry,
): AsyncGenerator<Found<Growth>> {
  const { view, setting: scope } = shot.stage;
  const { loop, running } = view;
  const reward = rewardOf(view, post, cost);
  if (!reward) return;
  for (const weight of distinct([...(unboundedTerms(reward, running) ?? []), reward, E.ONE])) {
    const state = samplesOf(running).findLast((own) => Q.sign(rationalValue(weight, own) ?? Q.ZERO) > 0);
    const options = { setting: { ...inquiry.setting, ...scope }, cost: "none", direction: "lower" } as const;
    const next =
      state && (await preExpectation(loop.body, E.multiply(E.bracket(loop.guard), weight), options));
    if (!next) continue;
    const perWeight = (value: Expression): Expression =>
      readable(atState(E.divide(value, weight), state, view));
    const keepsUp = compare(perWeight(next.value), ">=", E.ONE);
    if (keepsUp.kind === "truth" && !keepsUp.value) continue;
    const share = E.divide(
      perWeight(reward),
      E.number(mentionsAny(readable(E.divide(reward, weight)), running.bounds.changed) ? SHARE_MARGIN : 1),
    );
    yield {
      ...narrowed(shot, regimeOf(keepsUp, loop), inquiry),
      argument: { kind: "weight", weight, share, inner: next.loops },
    };
  }
}

const SHARE_MARGIN = 1_000_000;
