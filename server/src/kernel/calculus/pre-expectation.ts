/** The calculus of weakest pre-expectations and expected costs. It assumes that the program is safe. */
import { entryOf } from "../../algebra/collections";
import type { Atoms } from "../../algebra/expand";
import { add, ONE, subtract, ZERO, type Expression } from "../../algebra/expression";
import * as G from "../../algebra/guarded-sum";
import { atomsForWork, NoClosedForm } from "../../algebra/work";
import type { Optimum } from "../../core/problem";
import {
  contains,
  COST_OF_ENDING,
  loopsOf,
  type Cost,
  type Loop,
  type Site,
  type Statement,
} from "../../core/program";
import type { Variables } from "../../core/variables";
import { bestOf, optionsOf } from "./adversary";
import { meanOverDraw, mix } from "./draws";

export interface Calculus {
  readonly variables: Variables;
  readonly cost: Cost;
  /** What an adversary aims at. With none, its choices must not matter. */
  readonly optimum?: Optimum;
  /** The value of a run that an `assert` or an `observe` ends at no cost. By default it is 0. */
  readonly whenStopped?: Expression;
  /** For searches: given the value after each option of an adversary, may give the value before its choice. */
  readonly resolve?: (site: Site, values: Expression[], options: Expression[]) => Expression | undefined;
  /** Makes it give up sooner than usual; see work.ts. */
  readonly mostWork?: number;
  /** Hears the value before each statement, but for those inside loops. */
  readonly listener?: (site: Site, value: Expression) => void;
}

/** A loop whose value the calculus needs. */
export interface LoopRequest {
  readonly loop: Loop;
  readonly post: Expression;
  readonly cost: Cost;
}

/** A computation that stops at each loop, and goes on with the value that it is given. */
export type Walk<T> = Generator<LoopRequest, T, Expression | undefined>;

/**
 * The expected cost of a statement plus the expected post after it, in every state where an allowed run
 * starts it; or nothing, where a loop or an integral has no closed form.
 */
export function preExpectation(
  statement: Statement,
  post: Expression,
  calculus: Calculus,
  valueOfLoop: (request: LoopRequest) => Expression | undefined = () => undefined,
): Expression | undefined {
  const walk = walkBack(statement, post, calculus);
  let step = walk.next();
  while (!step.done) step = walk.next(valueOfLoop(step.value));
  return step.value;
}

/** The same for a caller that has to search for the values of loops. */
export function* walkBack(
  statement: Statement,
  post: Expression,
  calculus: Calculus,
): Walk<Expression | undefined> {
  const { variables, cost, optimum, listener, resolve, whenStopped } = calculus;
  const isPlain = !listener && !resolve && !whenStopped;
  const known = entryOf(results, statement, () => new WeakMap());
  const last = known.get(post);
  if (last?.variables === variables && last.cost === cost && last.optimum === optimum && isPlain)
    return last.value;
  const atoms = atomsForWork(calculus.mostWork);
  try {
    const value = G.toExpression(
      yield* before(statement, G.fromExpression(post, atoms), { ...calculus, atoms }),
      atoms,
    );
    if (isPlain && loopsOf(statement).length === 0) known.set(post, { variables, cost, optimum, value });
    return value;
  } catch (error) {
    if (error instanceof NoClosedForm) return undefined;
    throw error;
  }
}

/** The last result for each loop-free statement and post, so that the kernel does not repeat the search's work. */
const results = new WeakMap<Statement, WeakMap<Expression, Calculus & { value: Expression }>>();

/** The value of Φ(I) where the guard holds, from the value of the body. */
export function withIterationCost(cost: Cost, body: Expression): Expression {
  return add(cost === "iterations" ? ONE : ZERO, body);
}

interface Work extends Calculus {
  readonly atoms: Atoms;
}

function* before(statement: Statement, post: G.GuardedSum, work: Work): Walk<G.GuardedSum> {
  const value = yield* transform(statement, post, work);
  if ("site" in statement) work.listener?.(statement.site, G.toExpression(value, work.atoms));
  return value;
}

function* transform(statement: Statement, post: G.GuardedSum, work: Work): Walk<G.GuardedSum> {
  const { atoms, variables } = work;
  switch (statement.kind) {
    case "sequence": {
      let value = post;
      for (const part of statement.statements.toReversed()) value = yield* before(part, value, work);
      return value;
    }
    case "assign":
      return G.assign(post, statement.target, statement.value, atoms);
    case "draw":
      return meanOverDraw(post, statement.target, statement.distribution, variables, atoms);
    case "tick":
      return work.cost === "ticks" ? G.sum([G.fromExpression(statement.cost, atoms), post]) : post;
    case "choice": {
      const { probability } = statement;
      const left = { probability, value: yield* before(statement.left, post, work) };
      const right = {
        probability: subtract(ONE, probability),
        value: yield* before(statement.right, post, work),
      };
      return mix([left, right], variables, atoms);
    }
    case "if": {
      const consequent = yield* before(statement.consequent, post, work);
      const alternative = yield* before(statement.alternative, post, work);
      return G.select(statement.condition, consequent, alternative);
    }
    case "assert":
    case "observe": {
      const stopped = work.cost === COST_OF_ENDING[statement.kind] ? ONE : (work.whenStopped ?? ZERO);
      return G.select(statement.condition, post, G.fromExpression(stopped, atoms));
    }
    case "adversary": {
      const values = [yield* before(statement.left, post, work), yield* before(statement.right, post, work)];
      return chosen(statement.site, values, [], work);
    }
    case "choose": {
      const options = optionsOf(statement, post, variables, atoms);
      const values = options.map((option) => G.assign(post, statement.target, option, atoms));
      return chosen(statement.site, values, options, work);
    }
    case "while": {
      const cost = contains(statement, ...PAYING[work.cost]) ? work.cost : "none";
      if (cost === "none" && post.size === 0) return post;
      const value = yield { loop: statement, post: G.toExpression(post, atoms), cost };
      if (!value) throw new NoClosedForm();
      return G.fromExpression(value, atoms);
    }
  }
}

const PAYING = {
  none: [],
  ticks: ["tick"],
  iterations: ["while"],
  failures: ["assert"],
  rejections: ["observe"],
} as const;

function chosen(site: Site, values: G.GuardedSum[], options: Expression[], work: Work): G.GuardedSum {
  const { atoms, optimum, resolve } = work;
  const resolved = resolve?.(
    site,
    values.map((value) => G.toExpression(value, atoms)),
    options,
  );
  return resolved ? G.fromExpression(resolved, atoms) : bestOf(values, optimum, atoms);
}
