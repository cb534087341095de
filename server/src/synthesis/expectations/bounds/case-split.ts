/** A claim whose bound is a few terms with brackets, proved for each of them with supports of its own. */
import { all, any } from "../../../algebra/condition";
import * as E from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import type { Answer } from "../../../core/result";
import { problemIn, type CaseSplit } from "../../../kernel/case-split";
import type { ProgramProof } from "../../../kernel/check";
import { decide } from "../../../kernel/verification-condition";
import { checked } from "../answers/conclusion";
import { checkSafety } from "../safety/check-safety";
import { createSetting } from "../values/setting";
import type { Query } from "./query";
import type { Claimed } from "./refute";
import { queryFor } from "./solve-bound";

const MOST_CASES = 4;

export async function proveByCases(
  { problem, setting, context }: Query,
  goal: Claimed,
  settle: (query: Query, goal: Claimed) => Promise<Answer>,
): Promise<Answer | undefined> {
  const { variables, initial } = problem;
  const terms = E.termsOf(goal.bound).map((term) => ({
    condition: all(E.guardsOf(term)),
    bound: E.product(E.factorsOf(term).filter(({ kind }) => kind !== "bracket")),
  }));
  if (
    terms.length < 2 ||
    terms.length > MOST_CASES ||
    terms.some(({ condition }) => condition.kind === "truth")
  )
    return undefined;
  const covers = { variables, assumption: initial, goal: any(terms.map(({ condition }) => condition)) };
  if ((await decide(covers, context, "quick")).kind !== "valid") return undefined;
  const quiet = { ...context, offer: () => undefined };
  const cases: CaseSplit["cases"][number][] = [];
  const ruleWitness: { description: string }[] = [];
  for (const own of terms) {
    const part = problemIn(own, problem);
    const safety = await checkSafety(part, quiet);
    if (safety.kind !== "safe") return undefined;
    const answer = await settle(await queryFor(part, createSetting(part, safety.proof, quiet), quiet), {
      ...goal,
      bound: own.bound,
    });
    if (answer.status !== "proved") return undefined;
    cases.push({ ...own, proof: answer.proof as ProgramProof });
    ruleWitness.push({ description: `Where ${print(own.condition)}, the rule is ${answer.rule}` });
  }
  return checked(
    problem,
    { safety: setting.safety, value: { kind: "case-split", cases }, result: goal.bound },
    { rule: "case-split", ruleWitness },
    context,
  );
}
