/** A plain description of the initial states at which a quantity has no value. */
import { and, any, compare, not, or, type Condition } from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import { holdsAt } from "../../../provers/points/point-check";
import { expressionOf, polynomialOf } from "../../../algebra/expand";
import { subtract, variable, ZERO } from "../../../algebra/expression";
import { factor } from "../../../algebra/factor";
import { simplifyCondition } from "../../../algebra/guarded-sum";
import { comparisonsIn, distinct } from "../../../algebra/queries";
import { nodesOf, variablesOf } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { Point } from "../../../core/variables";
import { decide } from "../../../kernel/verification-condition";
import type { Region } from "../../../program/states";

const MOST_CASES = 4;

/** Where the condition fails in the region, or nothing if it is proved never to. Each case covers one counterexample. */
export async function exceptionsTo(
  isDefined: Condition,
  { variables, condition }: Region,
  context: Context,
): Promise<Condition | undefined> {
  const cases: Condition[] = [];
  const failure = complement(isDefined);
  while (cases.length < MOST_CASES) {
    const verdict = await decide(
      { variables, assumption: condition, goal: or(...cases, isDefined) },
      context,
      "thorough",
    );
    if (verdict.kind === "valid") return cases.length > 0 ? any(cases) : undefined;
    if (verdict.kind === "unknown") break;
    let found: Condition | undefined;
    for (const guess of guessesAt(verdict.point, isDefined)) {
      const claim = { variables, assumption: and(condition, guess), goal: failure };
      if ((await decide(claim, context, "quick")).kind === "valid") found = guess;
      if (found) break;
    }
    if (!found) break;
    cases.push(found);
  }
  return simplifyCondition(failure);
}

/** The wider ones come first. */
function guessesAt(point: Point, isDefined: Condition): Condition[] {
  const tests = comparisonsIn(isDefined).filter((test) => polynomialOf(subtract(test.left, test.right)));
  const zeros = nodesOf(isDefined)
    .flatMap((node) => (node.kind === "sum" ? (polynomialOf(node) ?? []) : []))
    .flatMap((polynomial) => (polynomial.size > 0 ? factor(polynomial).factors : []))
    .map(({ base }) => compare(expressionOf(base), "==", ZERO));
  const own = [...variablesOf(isDefined)].map((name) => compare(variable(name), "==", point.get(name)!));
  const guesses = [...tests, ...tests.map(not), ...own, ...zeros, and(...own)];
  return distinct(guesses.map(simplifyCondition)).filter((guess) => holdsAt(guess, point));
}
