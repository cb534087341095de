/** Asks the product about a random program, and holds each `proved` and `refuted` against the reference. */
import { remembered } from "../../server/src/algebra/collections";
import { rationalValue } from "../../server/src/algebra/evaluate";
import * as Q from "../../server/src/algebra/rational";
import { Random } from "../../server/src/core/random";
import { check } from "../support/check";
import { withinWork } from "../support/work";
import { DECLARATIONS, randomProblem, randomState } from "./random-programs";
import { fraction, fractionNear, simulate, unroll } from "./reference";

/** `confirmed` names each verdict that the reference could test and agreed with, and the draws and endless loops behind it. */
export async function auditRandomProgram(seed, work) {
  const random = new Random(seed);
  const subject = randomProblem(random);
  const isAllowed = subject.when?.at ?? (() => true);
  const states = Array.from({ length: 100 }, () => randomState(random))
    .filter(isAllowed)
    .slice(0, 6);
  const truthOf = remembered((state) => truthAt(subject, state));
  const quantity = subject.post ? `wpe(${subject.post.text})` : "ert";
  const audit = { confirmed: [], wrong: [] };
  const ask = async (query) => {
    const text = `${DECLARATIONS}\n${subject.program.text}\n${query}${subject.when ? ` when ${subject.when.text}` : ""};`;
    const { results, answers, diagnostics } = await withinWork(work, () => check(text));
    if (results.length !== 1) throw new Error(`${text}\n${JSON.stringify(diagnostics)}`);
    const { goal } = answers[0].problem;
    const { status, result, witness } = answers[0].result;
    const relation = goal.relation ?? { find: "==", bound: "<=" }[goal.kind];
    const holdsAt = (state, truth) => decide(truth, relation, valueAt(goal.bound ?? result, state));
    const record = (agreements) => {
      if (agreements.includes(false)) audit.wrong.push(`${text}\n${status}: ${results[0].result}`);
      else if (agreements.includes(true))
        audit.confirmed.push(`${status} ${goal.kind} ${relation}`, ...featuresOf(subject));
    };
    if (status === "proved") record(states.map((state) => holdsAt(state, truthOf(state))));
    if (status === "refuted") {
      const state = stateOf(witness, states[0]);
      const verdict = holdsAt(state, truthAt(subject, state));
      record([isAllowed(state) && (verdict === undefined ? undefined : !verdict)]);
    }
    return results[0];
  };
  const found = await ask(`find ${quantity}`);
  const isFinite = ["proved", "inductive"].includes(found.status) && !found.result.includes("infinity");
  const base = isFinite ? found.result : (subject.post?.text ?? "n");
  for (const relation of ["<=", ">="]) {
    await ask(`prove ${quantity} ${relation} ${base} ${random.pick(["+", "-"])} ${random.pick(NUDGES)}`);
  }
  if (found.status !== "proved" || seed % 4 === 0) await ask(`bound ${quantity}`);
  return audit;
}

function featuresOf({ program }) {
  return [...(program.text.match(/(?<=~ )(\w+|\{)|while \((true|z >= 0)\)/g) ?? [])];
}

const NUDGES = ["0", "1", "n", "[n == 2] / 10", "[x > 1] * x / 2", "(1 - f) * p", "z / 3"];

/** An interval that holds the true value, where unrolling or simulation gives one. */
function truthAt({ program, post, hasReals }, state) {
  const { value, isExact, needsSampling, endedMass } = unroll(program, post, state);
  if (needsSampling) return estimateAt(program, post, state);
  const rounding = hasReals ? value.abs().add(1).div(1e8) : 0;
  if (isExact) return { low: value.sub(rounding), high: value.add(rounding) };
  const slack = value.abs().add(1).div(10_000);
  const hasSettled =
    endedMass > 1 - 1e-9 && unroll(program, post, state, 20).value.sub(value).abs().lt(slack.mul(100));
  if (post?.isSigned) return hasSettled ? { low: value.sub(slack), high: value.add(slack) } : {};
  return { low: value.sub(rounding), high: hasSettled ? value.add(slack) : undefined };
}

/** Rare runs may carry much of a mean, so an estimate bounds it from above only where all runs are alike. */
function estimateAt(program, post, state) {
  const { mean, error, isTame } = simulate(program, post, state, new Random(1));
  const [low, high] = [-1, 1].map((sign) =>
    fractionNear(mean + sign * (6 * error + 0.01 * (1 + Math.abs(mean)))),
  );
  return isTame ? { low, high } : post?.isSigned ? {} : { low };
}

/** Whether the true value stands in the relation to the claimed one, as far as the interval tells. */
function decide({ low, high }, relation, claimed) {
  if (!claimed) return undefined;
  if (relation !== ">=" && low?.gt(claimed)) return false;
  if (relation !== "<=" && high?.lt(claimed)) return false;
  const holds = { "<=": high?.lte(claimed), ">=": low?.gte(claimed), "==": low && high };
  return holds[relation] ? true : undefined;
}

function valueAt(expression, finite) {
  const state = { ...finite, infinity: 1e30 };
  const exact = (value) =>
    typeof value === "object" ? Q.of(value.s * value.n, value.d) : Q.fromNumber(value);
  const value = rationalValue(
    expression,
    new Map(Object.entries(state).map(([name, at]) => [name, exact(at)])),
  );
  return value && fraction(value.numerator, value.denominator);
}

function stateOf(witness, defaults) {
  const entries = [...witness].map(([name, { value }]) => [
    name,
    name === "p" ? fraction(value.numerator, value.denominator) : Q.toNumber(value),
  ]);
  return { ...defaults, ...Object.fromEntries(entries) };
}
