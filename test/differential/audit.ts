/** Asks the product about a random program, and holds each `proved` and `refuted` against the reference. */
import { rationalValue } from "../../server/src/algebra/evaluate";
import * as Q from "../../server/src/algebra/rational";
import { Random } from "../../server/src/core/random";
import { check } from "../support/check";
import { DECLARATIONS, randomProblem, randomState } from "./random-programs";
import { fraction, unroll } from "./reference";

/** `confirmed` names each verdict that the reference could test and agreed with. */
export async function auditRandomProgram(seed, timeout) {
  const random = new Random(seed);
  const subject = randomProblem(random);
  const isAllowed = subject.when?.at ?? (() => true);
  const states = Array.from({ length: 100 }, () => randomState(random))
    .filter(isAllowed)
    .slice(0, 6);
  const truths = states.map((state) => truthAt(subject, state));
  const quantity = subject.post ? `wpe(${subject.post.text})` : "ert";
  const audit = { confirmed: [], wrong: [] };
  const ask = async (query) => {
    const text = `${DECLARATIONS}\n${subject.program.text}\n${query}${subject.when ? ` when ${subject.when.text}` : ""};`;
    const { results, answers, diagnostics } = await check(text, { defaults: { timeout } });
    if (results.length !== 1) throw new Error(`${text}\n${JSON.stringify(diagnostics)}`);
    const { goal } = answers[0].problem;
    const { status, result, witness } = answers[0].result;
    const relation = goal.relation ?? { find: "==", bound: "<=" }[goal.kind];
    const holdsAt = (state, truth) => decide(truth, relation, valueAt(goal.bound ?? result, state));
    const record = (agreements) => {
      if (agreements.includes(false)) audit.wrong.push(`${text}\n${status}: ${results[0].result}`);
      else if (agreements.includes(true)) audit.confirmed.push(`${status} ${goal.kind} ${relation}`);
    };
    if (status === "proved") record(states.map((state, index) => holdsAt(state, truths[index])));
    if (status === "refuted") {
      const state = stateOf(witness, states[0]);
      const verdict = holdsAt(state, truthAt(subject, state));
      record([isAllowed(state) && (verdict === undefined ? undefined : !verdict)]);
    }
    return results[0];
  };
  const found = await ask(`find ${quantity}`);
  const base =
    found.status === "proved" || found.status === "inductive" ? found.result : (subject.post?.text ?? "n");
  for (const relation of ["<=", ">="]) {
    await ask(`prove ${quantity} ${relation} ${base} ${random.pick(["+", "-"])} ${random.pick(NUDGES)}`);
  }
  if (found.status !== "proved" || seed % 4 === 0) await ask(`bound ${quantity}`);
  return audit;
}

const NUDGES = ["0", "1", "n", "[n == 2] / 10", "[x > 1] * x / 2", "(1 - f) * p", "z / 3"];

/** An interval that holds the true value, where the unrolling gives one. */
function truthAt({ program, post }, state) {
  const { value, isExact, endedMass } = unroll(program, post, state);
  if (isExact) return { low: value, high: value };
  const slack = value.abs().add(1).div(10_000);
  const hasSettled =
    endedMass > 1 - 1e-9 && unroll(program, post, state, 20).value.sub(value).abs().lt(slack.mul(100));
  if (post?.isSigned) return hasSettled ? { low: value.sub(slack), high: value.add(slack) } : {};
  return { low: value, high: hasSettled ? value.add(slack) : undefined };
}

/** Whether the true value stands in the relation to the claimed one, as far as the interval tells. */
function decide({ low, high }, relation, claimed) {
  if (!claimed) return undefined;
  if (relation !== ">=" && low?.gt(claimed)) return false;
  if (relation !== "<=" && high?.lt(claimed)) return false;
  const holds = { "<=": high?.lte(claimed), ">=": low?.gte(claimed), "==": low && high };
  return holds[relation] ? true : undefined;
}

function valueAt(expression, state) {
  const exact = (value) => (typeof value === "object" ? Q.of(value.s * value.n, value.d) : Q.of(value));
  const value = rationalValue(
    expression,
    new Map(Object.entries(state).map(([name, at]) => [name, exact(at)])),
  );
  return value && fraction(value.numerator, value.denominator);
}

function stateOf(witness, defaults) {
  const entries = [...witness].map(([name, { value }]) => [
    name,
    name === "p" ? fraction(value.numerator, value.denominator) : Number(value.numerator),
  ]);
  return { ...defaults, ...Object.fromEntries(entries) };
}
