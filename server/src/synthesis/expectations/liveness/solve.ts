/** `prove terminates`, `prove Q < infinity`, and the other claims that mention `infinity`. */
import { TRUE } from "../../../algebra/condition";
import { ZERO } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import type { Context } from "../../../core/context";
import type { LoopOutline } from "../../../core/expectation-details";
import type { ExpectationProblem, ProgramProblem } from "../../../core/problem";
import { loopsOf, type Site } from "../../../core/program";
import type { Answer } from "../../../core/result";
import type { ProgramProof } from "../../../kernel/check";
import { claimsFinite, splitAtInfinity, sureToEnd, withGoal } from "../../../kernel/liveness/check";
import { summaryOf } from "../../../kernel/liveness/divergence";
import { timeIsInfinite } from "../../../kernel/liveness/endless";
import { hasTameShape, strengthFor } from "../../../kernel/liveness/finite-time";
import { wholeView } from "../../../kernel/loop-view";
import { argumentFor, type Termination } from "../../../kernel/termination/termination";
import { loopName } from "../advice";
import type { Claimed } from "../bounds/refute";
import { BRIEF_STRATEGY, ESCAPE_STRATEGY, settleClaim } from "../bounds/settle-claim";
import { queryFor } from "../bounds/solve-bound";
import { anyBound } from "../bounds/tightest-bound";
import { FINITE_PART, solveExpectation, whenSafe } from "../solve";
import { loopTask } from "../task";
import { seemsEndless, solvedRunningTime } from "../termination/running-time";
import { findTermination } from "../termination/termination";
import { createSetting } from "../values/setting";
import { concluded } from "./conclusion";
import { infiniteState } from "./divergences";
import { withInfinitePieces } from "./infinite-pieces";
import { escapes, shotsOf, witnessOf, type Inquiry } from "./scenes";

const STRATEGIES: Record<"terminates" | "finite", readonly Method[]> = {
  terminates: [
    byDrift,
    byWitnesses(false),
    byEscape,
    byBound("quick"),
    byWitnesses(true),
    byChanceOfEnding(BRIEF_STRATEGY),
    byBound("thorough"),
  ],
  finite: [byWitnesses(false), byDivergence, byBound("thorough"), byWitnesses(true)],
};

/** Nothing for a query of another kind. */
export async function solveLiveness(asked: ProgramProblem, context: Context): Promise<Answer | undefined> {
  const { goal } = asked;
  const split = goal.kind === "prove" ? splitAtInfinity(goal.bound, asked) : undefined;
  const isLower = goal.kind === "prove" && (goal.relation === ">=" || goal.relation === "==");
  const problem =
    goal.kind === "terminates" || split ? withGoal(asked, { kind: "bound", fromBelow: isLower }) : undefined;
  if (!problem) return undefined;
  const strategy =
    goal.kind === "terminates" ? STRATEGIES.terminates : claimsFinite(asked) ? STRATEGIES.finite : undefined;
  return whenSafe(problem, context, async (setting) => {
    // What the searches offer on the way answers other questions.
    const trial: Trial = { asked, problem, setting, context: { ...context, offer: () => undefined } };
    if (!strategy) {
      const solve = (part: ExpectationProblem, own: Context): Promise<Answer> =>
        solveExpectation(part, own, FINITE_PART);
      const answer = await withInfinitePieces(asked, trial, solve, split!.where);
      return (
        answer ?? {
          status: "unknown",
          reason: `The value was not shown to be infinite where ${print(split!.where)}.`,
        }
      );
    }
    for (const method of strategy) {
      const answer = await method(trial);
      if (answer && answer.status !== "unknown") return answer;
    }
    const open = trial.open ? ` for ${loopName(trial.open)}` : "";
    return { status: "unknown", reason: `No proof was found${open}, and no state that refutes the claim.` };
  });
}

interface Trial extends Inquiry {
  readonly asked: ProgramProblem;
  /** The first loop that has no witness. */
  open?: Parameters<typeof loopName>[0];
}

type Method = (trial: Trial) => Promise<Answer | undefined>;

/** A termination witness for each loop; as a last resort, a bound on its own running time. */
function byWitnesses(solvesTimes: boolean): Method {
  return async (trial) => {
    const { asked, problem, setting, context } = trial;
    const { program, quantity } = problem;
    const isFinite = asked.goal.kind !== "terminates";
    if (isFinite && (quantity.kind !== "ert" || !hasTameShape(program, quantity.counts === "ticks", setting)))
      return undefined;
    const witnesses = new Map<Site, Termination>();
    for (const loop of loopsOf(program)) {
      const time = solvesTimes ? () => solvedRunningTime(loopTask(setting, loop, ZERO, "none")) : undefined;
      const witness = await findTermination(
        wholeView(setting, loop),
        isFinite ? strengthFor(loop, program) : "almost-sure",
        context,
        time,
      );
      trial.open = witness ? undefined : loop;
      if (!witness) return undefined;
      witnesses.set(loop.site, witness);
    }
    const loops = [...witnesses].map(([site, witness]): LoopOutline => ({
      site,
      support: setting.supports.get(site) ?? TRUE,
      rule: witness.kind,
      termination: [argumentFor(witness).summary(witness)],
    }));
    const rule = [...new Set(loops.map((own) => own.rule))].join(", ") || "calculus";
    const details = { loops, rule, ruleWitness: loops.flatMap(({ termination }) => termination!) };
    return concluded(
      asked,
      { kind: "loops-end", safety: setting.safety, loops: witnesses },
      details,
      context,
    );
  };
}

async function byEscape(trial: Trial): ReturnType<Method> {
  const { asked, setting, context } = trial;
  context.progress("looking for runs that never end");
  for (const shot of shotsOf(trial, true)) {
    if (
      await findTermination(
        wholeView(
          setting,
          loopsOf(asked.program).find(({ site }) => site === shot.scene.site)!,
        ),
        "almost-sure",
        context,
      )
    )
      continue;
    for await (const found of escapes(shot, trial)) {
      const escape = found.argument;
      const start = await witnessOf(timeIsInfinite(escape, found.stage.view).from, found, trial);
      if (!start) continue;
      const { within } = found.scene;
      const where = within.kind === "truth" ? "" : `, where ${print(within)}`;
      const reason = `From this state some runs never end. ${summaryOf(escape)}${where}.`;
      return concluded(
        asked,
        { kind: "escape", safety: setting.safety, ...found.scene, escape, ...start },
        { reason, rule: escape.kind },
        context,
      );
    }
  }
  return undefined;
}

async function byDivergence(trial: Trial): ReturnType<Method> {
  const found = await infiniteState(trial);
  if (!found) return undefined;
  const reason = `At this state the value is infinite. ${summaryOf(found.divergence.growth)}.`;
  return concluded(
    trial.asked,
    { kind: "infinite-at", safety: trial.setting.safety, ...found },
    { reason, rule: "divergence" },
    trial.context,
  );
}

function byBound(effort: "quick" | "thorough"): Method {
  return async ({ asked, problem, setting, context }) => {
    const answer = await anyBound(await queryFor(problem, setting, context), effort);
    return (
      answer &&
      concluded(asked, { kind: "bounded", proof: answer.proof as ProgramProof }, detailsOf(answer), context)
    );
  };
}

/** The search for a witness fails slowly, so Lundberg's bound goes first where runs are long. */
async function byDrift(trial: Trial): ReturnType<Method> {
  const { problem, setting } = trial;
  const [loop, ...others] = loopsOf(problem.program);
  const view = loop && others.length === 0 && wholeView(setting, loop);
  if (!view || !seemsEndless(view, LONG_RUN)) return undefined;
  return byChanceOfEnding(ESCAPE_STRATEGY)(trial);
}

const LONG_RUN = 3000;

function byChanceOfEnding(strategy: typeof BRIEF_STRATEGY): Method {
  return async ({ asked, problem, setting, context }) => {
    const claim = sureToEnd(problem);
    const answer = await settleClaim(
      await queryFor(claim, createSetting(claim, setting.safety, context), context),
      claim.goal as Claimed,
      strategy,
    );
    if (answer.status !== "proved" && answer.status !== "refuted") return undefined;
    const reason = answer.reason?.replace("the true value", "the chance of ending");
    return concluded(
      asked,
      { kind: "chance-of-ending", proof: answer.proof as ProgramProof },
      { ...detailsOf(answer), reason },
      context,
    );
  };
}

function detailsOf({ invariant, rule, ruleWitness, loops, rounds }: Answer): Omit<Answer, "status"> {
  return { invariant, rule, ruleWitness, loops, rounds };
}
