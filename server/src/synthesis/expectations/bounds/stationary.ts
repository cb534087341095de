/** Bounds that hold for every horizon, as for a stable queue: the potential comes from a linear program. */
import { and, compare, TRUE } from "../../../algebra/condition";
import { monomialExpression, polynomialOf } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import * as P from "../../../algebra/polynomial";
import { comparisonsIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { preExpectation } from "../../../kernel/calculus/pre-expectation";
import {
  endlessChainOf,
  isMonotone,
  stationaryValue,
  type StationaryProof,
} from "../../../kernel/stationary";
import { discharge } from "../../../kernel/verification-condition";
import { pinnedValues } from "../../../program/states";
import { substitute } from "../../../algebra/traverse";
import { axesOf } from "../boundaries";
import { checkSafety } from "../safety/check-safety";
import type { ProgramValue } from "../values/program-value";
import { combinationOf, solveInequalities, unknown } from "./farkas";
import type { Query } from "./query";

const NEAR_VALUES = 6;
const MOST_STATE_VARIABLES = 3;
/** Of the powers that follow a tail. */
const BASES = [Q.of(21, 20), Q.of(6, 5), Q.of(7, 5), Q.of(9, 5), Q.of(5, 2), Q.of(4)];

export async function stationaryBound({
  problem,
  setting,
  context,
}: Query): Promise<ProgramValue | undefined> {
  const chain = endlessChainOf(problem);
  if (!chain || chain.state.length === 0 || chain.state.length > MOST_STATE_VARIABLES) return undefined;
  const { prefix, loop, post, state } = chain;
  const calculus = { variables: problem.variables, cost: "none" } as const;
  const firsts = state.map((name) => preExpectation(prefix, E.variable(name), calculus));
  const start = new Map(
    state.map((name, at) => [
      name,
      substitute(firsts[at] ?? E.variable(name), pinnedValues(problem.initial)),
    ]),
  );
  if (![...start.values()].every((value) => E.constantOf(value))) return undefined;
  const checked = await checkSafety(chain.problem, context);
  if (checked.kind !== "safe") return undefined;
  const safety = checked.proof;
  const where = safety.supports.get(loop.site) ?? TRUE;
  if ((await discharge(isMonotone(chain, where), context, "quick")).kind === "failure") return undefined;
  const degree = polynomialOf(post) && P.degree(polynomialOf(post)!);
  const monomials = P.monomialsUpTo(state, (degree ?? 1) + 1).map((monomial) => monomialExpression(monomial));
  const powers =
    degree === undefined && state.length === 1
      ? BASES.map((base) => [E.ONE, ...state.map((name) => E.power(E.number(base), E.variable(name)))])
      : [];
  // The chain behaves differently at its floor, and a polynomial's rows are exact on a single point.
  const parts = [...start].reduce(
    (known, [name, first]) =>
      known.flatMap((part) =>
        (["==", "!="] as const).map((relation) => and(part, compare(E.variable(name), relation, first))),
      ),
    [where],
  );
  // No polyhedron ties a power to its exponent, so its rows come from the values up to the post's last threshold.
  const last = axesOf(comparisonsIn(post))
    .flatMap(({ thresholds }) => thresholds)
    .reduce(Q.max, Q.ZERO);
  const points = [
    ...Array.from({ length: NEAR_VALUES }, (_, value) => Q.of(value)),
    ...[-1, 0, 1].map((shift) => Q.add(last, Q.of(shift))),
  ].map((value) => and(where, ...state.map((name) => compare(E.variable(name), "==", E.number(value)))));
  const proofs: StationaryProof[] = [];
  for (const basis of [monomials, ...powers]) {
    const [potential, bound] = [combinationOf("potential", basis), unknown("bound")];
    const next = preExpectation(loop.body, potential, calculus);
    const values: Expression[] = next
      ? [potential, bound, E.subtract(E.add(potential, bound), E.add(next, post))]
      : [];
    const solved =
      next &&
      (await solveInequalities(
        values.flatMap((value) =>
          (basis === monomials ? parts : points).map((part) => ({ where: part, value })),
        ),
        [polynomialOf(bound)!],
        problem.variables,
        context.deadline,
      ));
    if (solved)
      proofs.push({
        kind: "stationary",
        safety,
        start,
        potential: simplify(solved(potential)),
        bound: solved(bound),
      });
  }
  for (const proof of proofs.sort((a, b) => Q.compare(E.constantOf(a.bound)!, E.constantOf(b.bound)!))) {
    if ((await discharge(stationaryValue(problem, proof).conditions, context, "quick")).kind === "failure")
      continue;
    const ruleWitness = [
      {
        description: "The chain is monotone, and this potential bounds the time average",
        value: proof.potential,
      },
    ];
    return {
      status: "established",
      direction: "upper",
      value: proof.bound,
      rule: "stationary-bound",
      ruleWitness,
      proof: { safety: setting.safety, value: proof },
    };
  }
  return undefined;
}
