/** The exact value of one loop: searched as a whole and, where it has several fixed points, in parts. */
import { all, and, not, type Condition } from "../../../algebra/condition";
import { bracket, multiply, sum, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { distinct } from "../../../algebra/queries";
import { lengthOf } from "../../../algebra/readable-fraction";
import type { Context } from "../../../core/context";
import type { ExpectationOptions } from "../../../core/problem";
import { hasAdversary } from "../../../core/program";
import { loopConditions, type LoopProof } from "../../../kernel/loop-proof";
import { discharge } from "../../../kernel/verification-condition";
import type { Effort } from "../../../provers/prove";
import { optimalLoopValue } from "../adversary/policy-iteration";
import { regimesOf, stoppedAtTrap } from "../learners/inductive-predicates";
import { cutsTheRange, valueByRepetition } from "../sums/by-repetition";
import { hasVaryingChances, valueBySums } from "../sums/by-sums";
import { harmonicFeatures, renewalFeatures } from "../sums/features";
import { valueByFirstPassage } from "../sums/first-passage";
import type { LoopTask } from "../task";
import { isAmbiguous, learnLoopValue, type Lesson } from "./learn-loop";
import type { LoopValue } from "./loop-value";
import { valueOfManyBranches } from "./many-branches";
import { withSymbolicLimits } from "./symbolic-limit";
import { valueByIteration } from "./value-iteration";

/** `isSettled` may say that the query has an answer by other means, which spares the methods after the templates. */
export async function findLoopValue(
  task: LoopTask,
  options: ExpectationOptions,
  effort: Effort,
  context: Context,
  isSettled?: () => Promise<boolean>,
): Promise<LoopValue> {
  if (hasAdversary(task.loop))
    return optimalLoopValue(task, (own) => findLoopValue(own, options, "quick", context), context);
  const lesson = { task, options, effort, context };
  if (options.method === "model_tree") return learnLoopValue(lesson);
  const [isVarying, isCut] = [hasVaryingChances(task), cutsTheRange(task)];
  const summed = async (isFirst: boolean): Promise<LoopValue | undefined> =>
    ((isVarying || isCut) === isFirst ? await valueByRepetition(task, context) : undefined) ??
    (isVarying === isFirst ? await valueBySums(task, context) : undefined);
  const early =
    (await valueOfManyBranches(task, context)) ??
    (await summed(true)) ??
    (await withFeatures(harmonicFeatures(task), lesson));
  if (early) return early;
  const general = effort === "thorough" ? await valueForAnyLimit(lesson) : undefined;
  if (general) return general;
  let known: Condition[][] | undefined;
  const partitions = async (): Promise<Condition[][]> => (known ??= await regimesOf(task, context));
  const hasRegimes = async (): Promise<boolean> => (await partitions()).length > 0;
  const found = await learnLoopValue({ ...lesson, stopsEarly: hasRegimes });
  if (found.status === "established" || (await isSettled?.())) return found;
  if (!(found.invariant || isAmbiguous(found)))
    return (
      (await summed(false)) ??
      (await withFeatures(renewalFeatures(task), lesson)) ??
      (await valueByFirstPassage(task, context)) ??
      ((effort === "thorough" && (await valueByIteration(task, context))) || found)
    );
  let partial: LoopValue | undefined;
  for (const regimes of await partitions()) {
    const value = await valueByRegimes(regimes, lesson);
    if (value?.status === "established") return value;
    partial ??= value;
  }
  if (partial) return partial;
  const passage = await valueByFirstPassage(task, context);
  if (passage) return passage;
  const stopped = isAmbiguous(found) ? await stoppedAtTrap(task, context) : undefined;
  const again = stopped && (await learnLoopValue({ ...lesson, learned: stopped }));
  return again && again.status !== "unknown" ? again : found;
}

/** Nothing unless it is proved. */
async function withFeatures(features: Expression[], lesson: Lesson): Promise<LoopValue | undefined> {
  const found =
    features.length > 0 &&
    (await learnLoopValue({ ...lesson, effort: "quick", options: { ...lesson.options, features } }));
  return found && found.status === "established" ? found : undefined;
}

/** A long proved value, such as a table, gives way to a much shorter one that holds for any limit. */
export async function withShorterInvariant(found: LoopValue, lesson: Lesson): Promise<LoopValue> {
  const length = found.status === "established" ? lengthOf(found.invariant!) : 0;
  const general = length > LONG_INVARIANT ? await valueForAnyLimit(lesson) : undefined;
  return general && lengthOf(general.invariant!) < SHORTER_SHARE * length ? general : found;
}

const LONG_INVARIANT = 70;
const SHORTER_SHARE = 0.9;

/** Nothing unless it is proved. */
export async function valueForAnyLimit(lesson: Lesson): Promise<LoopValue | undefined> {
  if (hasAdversary(lesson.task.loop)) return undefined;
  for (const { task, specialise } of withSymbolicLimits(lesson.task)) {
    const found = await learnLoopValue({ ...lesson, task, effort: "quick" });
    const proof = found.proof && specialise(found.proof);
    if (proof) return { ...found, invariant: proof.invariant, proof };
  }
  return undefined;
}

/** One proof for each regime. If only some succeed, the first of those is the candidate; if none does, nothing. */
async function valueByRegimes(regimes: readonly Condition[], lesson: Lesson): Promise<LoopValue | undefined> {
  const { task } = lesson;
  const proved: (LoopValue & { regime: Condition })[] = [];
  for (const regime of regimes) {
    const found = await learnLoopValue({
      ...lesson,
      task: { ...task, support: and(task.support, regime) },
      effort: "quick",
    });
    if (found.status === "established") proved.push({ ...found, regime });
  }
  const [first] = proved;
  if (!first) return undefined;
  const { features, invariant, regime } = first;
  const rounds = proved.flatMap((found) => found.rounds ?? []);
  if (proved.length < regimes.length) {
    const reason = `The candidate is proved only where ${print(regime)}. Add \`when ${print(regime)}\`.`;
    return { status: "unknown", invariant, reason, features, rounds };
  }
  const cases = proved.map((found) => ({ condition: found.regime, proof: found.proof! }));
  const proof: LoopProof = { kind: "cases", invariant: pieced(proved), direction: "exact", cases };
  const outcome = await discharge(loopConditions(task, "exact", proof), lesson.context, "quick");
  if (outcome.kind === "failure") return undefined;
  return { status: "established", invariant: proof.invariant, features, rounds, proof };
}

/** Each invariant once, where none of the regimes with another one holds. */
function pieced(values: readonly (LoopValue & { regime: Condition })[]): Expression {
  return sum(
    distinct(values.map(({ invariant }) => invariant!)).map((invariant) => {
      const isOwn = (value: LoopValue): boolean => print(value.invariant!) === print(invariant);
      const own = values.filter(isOwn);
      const elsewhere = values.filter((value) => !isOwn(value)).map(({ regime }) => not(regime));
      return multiply(bracket(own.length === 1 ? own[0]!.regime : all(elsewhere)), invariant);
    }),
  );
}
