/** The exact value of a program whose runs reach only finitely many states, with no invariant. */
import { all, any, compare } from "../../../algebra/condition";
import type { Valuation } from "../../../algebra/evaluate";
import { expand, type Atoms } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import { print } from "../../../algebra/print";
import { mentions } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { variablesOf } from "../../../algebra/traverse";
import type { Obligation } from "../../../core/claim";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import {
  changedBy,
  loopsOf,
  operandsOf,
  splitAtFirstLoop,
  statementsOf,
  type Statement,
} from "../../../core/program";
import { count } from "../../../core/words";
import { prove } from "../../../provers/prove";
import { preExpectation } from "../../../kernel/calculus/pre-expectation";
import { NO_PROOF_NEEDED, provedStep, type Proof } from "../proof";
import { sampleStates, spaceAround } from "../simulation/sample-states";
import { stepFrom } from "../../../program/successors";
import { sliceOf } from "../../../program/slice";
import { isAt } from "../../../program/states";
import { postAndCost, type Setting } from "../task";
import type { ProgramValue } from "../values/program-value";
import { chainOf, type Chain, type Walked } from "./chain";
import { endsAlmostSurely, valuesOf } from "./values";

/** Solves the chain if it has at most so many states. */
export type ChainSolver = (mostStates: number) => Promise<ProgramValue | undefined>;

/** Nothing where the initial states that matter are not proved to be few. The program must be safe. */
export async function chainSolver(
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
): Promise<ChainSolver | undefined> {
  const { post, cost } = postAndCost(problem.quantity);
  const { statement: sliced, needed } = sliceOf(problem.program, variablesOf(post), cost);
  if (loopsOf(sliced).length === 0) return undefined;
  const [prefix, statements] = splitAtFirstLoop(sliced);
  const program: Statement = { kind: "sequence", statements };
  const walked = { program, post, cost, accumulators: accumulatorsOf(prefix, program, post) };
  const cases = await initialCases(
    problem,
    [...needed].filter((name) => !walked.accumulators.has(name)),
    context,
  );
  if (!cases) return undefined;
  const zeros = [...needed, ...changedBy(sliced)].map((name) => [name, Q.ZERO] as const);
  const starts = cases.states.map((state) => stepFrom(prefix, new Map([...zeros, ...state]))?.successors);
  const accumulated = E.sum(
    [...walked.accumulators].map(([name, weight]) => E.multiply(E.number(weight), E.variable(name))),
  );
  const early = await preExpectation(prefix, accumulated, { setting, cost });
  if (!early || !starts.every((start) => start !== undefined)) return undefined;
  return async (mostStates) => {
    context.progress("solving the chain of reachable states");
    const chain = chainOf(walked, starts, mostStates, context.deadline);
    if (!chain || (walked.accumulators.size > 0 && !endsAlmostSurely(chain))) return undefined;
    const values = valuesOf(chain, WORK_PER_STATE * mostStates, context.deadline);
    if (values === "endless") return ENDLESS;
    if (!values) return undefined;
    const table = chain.starts.map((start, index) => {
      const mean = [...start].reduce(
        (total, [at, chance]) => Q.add(total, Q.multiply(chance, values[at]!)),
        Q.ZERO,
      );
      return E.multiply(
        chain.starts.length > 1 ? E.bracket(isAt(cases.states[index]!)) : E.ONE,
        E.number(mean),
      );
    });
    return {
      status: "proved",
      direction: "exact",
      value: E.sum([early.value, ...table]),
      rule: "finite-chain",
      ruleWitness: [
        {
          description: `Runs reach ${count(chain.states.length, "state")}, whose equations were solved exactly`,
        },
      ],
      proof: {
        obligations: [...cases.obligations, ...chainObligations(chain, values)],
        provers: [...cases.provers, "exact linear algebra"],
      },
    };
  };
}

const MOST_INITIAL_STATES = 24;
const WORK_PER_STATE = 100;
const MOST_CERTIFIED_STATES = 200;

const ENDLESS: ProgramValue = {
  status: "unknown",
  direction: "exact",
  reason:
    "The value is infinite from some allowed initial state: a run can enter states that it never leaves, and keep paying there.",
  proof: NO_PROOF_NEEDED,
};

/** Variables in which the post is linear, which nothing else reads, and which after the prefix are only added to. */
function accumulatorsOf(prefix: Statement, program: Statement, post: Expression): Walked["accumulators"] {
  const slopeIn = (expression: Expression, name: string): Q.Rational | undefined => {
    const atoms: Atoms = new Map();
    const linear = P.linearIn(expand(expression, atoms), name);
    return [...atoms.values()].some((atom) => mentions(atom, name)) ? undefined : linear?.slope;
  };
  const isAssigned = (statement: Statement, name: string): boolean =>
    "target" in statement && statement.target === name;
  const ignores = (statement: Statement, name: string): boolean =>
    !operandsOf(statement).some((operand) => mentions(operand, name));
  const onlyAdds = (statement: Statement, name: string): boolean =>
    isAssigned(statement, name)
      ? statement.kind === "assign" && Q.equals(slopeIn(statement.value, name) ?? Q.ZERO, Q.ONE)
      : ignores(statement, name);
  const accumulators = new Map<string, Q.Rational>();
  for (const name of variablesOf(post)) {
    const weight = slopeIn(post, name);
    const isAccumulator =
      statementsOf(program).every((part) => onlyAdds(part, name)) &&
      statementsOf(prefix).every((part) => onlyAdds(part, name) || ignores(part, name));
    if (weight && isAccumulator) accumulators.set(name, weight);
  }
  return accumulators;
}

/** The values that the named variables can have at the start: found by sampling, and proved to be all. */
async function initialCases(
  { variables, initial }: ExpectationProblem,
  names: readonly string[],
  context: Context,
): Promise<(Proof & { states: Valuation[] }) | undefined> {
  if (names.length === 0) return { states: [new Map()], ...NO_PROOF_NEEDED };
  const space = spaceAround(names, variables, initial, 10 * MOST_INITIAL_STATES);
  const found = new Map<string, Valuation>();
  for (let size = -1; size < found.size;) {
    size = found.size;
    for (const drawn of sampleStates(space, 2 * MOST_INITIAL_STATES, context.random)) {
      const state = new Map(names.map((name) => [name, drawn.get(name)!]));
      found.set(print(isAt(state)), state);
    }
    if (found.size === 0 || found.size > MOST_INITIAL_STATES) return undefined;
  }
  const states = [...found.values()];
  const claim = { variables, assumption: initial, goal: any(states.map(isAt)) };
  const verdict = await prove(claim, context, "quick");
  if (verdict.kind !== "valid") return undefined;
  const description = "Every allowed initial state is one of those that the chain starts from.";
  return { states, ...provedStep(description, claim, verdict) };
}

function chainObligations({ states }: Chain, values: readonly Q.Rational[]): Obligation[] {
  const listed = {
    description:
      "The reachable states were listed by exact execution. Those that can reach no reward have the value 0, and a run is sure to leave the others, so their equations have one solution.",
  };
  if (states.length > MOST_CERTIFIED_STATES) return [listed];
  const unknowns = states.map((_, index) => E.variable(`state${index}`));
  const equations = states.map(({ reward, transitions }, index) =>
    compare(
      unknowns[index]!,
      "==",
      E.sum([
        E.number(reward),
        ...[...transitions].map(([next, chance]) => E.multiply(E.number(chance), unknowns[next]!)),
      ]),
    ),
  );
  const claim = {
    variables: new Map(unknowns.map((unknown) => [print(unknown), "real" as const])),
    assumption: all(unknowns.map((unknown, index) => compare(unknown, "==", E.number(values[index]!)))),
    goal: all(equations),
  };
  return [listed, { description: "The values of the states satisfy the equations of the chain.", claim }];
}
