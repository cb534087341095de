/** The calculus of weakest pre-expectations and expected costs. It assumes that the program is safe. */
import type { Atoms } from "../../algebra/expand";
import { add, ONE, subtract, ZERO, type Expression } from "../../algebra/expression";
import { statementsOf, type Loop, type Site, type Statement } from "../../core/program";
import { joinProofs, type Derivation, type Proof } from "../../synthesis/expectations/proof";
import {
  loopTask,
  type Cost,
  type Direction,
  type LoopTask,
  type Setting,
} from "../../synthesis/expectations/task";
import { meanOverDraw, mix } from "./draws";
import * as G from "../../algebra/guarded-sum";
import { atomsForWork, NoClosedForm } from "../../algebra/work";

export interface Calculus {
  readonly setting: Setting;
  readonly cost: Cost;
  /** How the result may stand to the true value, where the statement has loops. By default it is exact. */
  readonly direction?: Direction;
  /** Makes it give up sooner than usual; see work.ts. */
  readonly mostWork?: number;
  /** Hears the value before each statement, but for those inside loops. */
  readonly listener?: (site: Site, value: Expression) => void;
}

/**
 * The expected cost of a statement plus the expected post after it, in every state where an allowed run
 * starts it; or nothing, where a loop or an integral has no closed form.
 */
export async function preExpectation(
  statement: Statement,
  post: Expression,
  calculus: Calculus,
): Promise<Derivation | undefined> {
  const walk: Walk = { ...calculus, atoms: atomsForWork(calculus.mostWork), proofs: [] };
  try {
    const value = await before(statement, G.fromExpression(post, walk.atoms), walk);
    return { value: G.toExpression(value, walk.atoms), ...joinProofs(...walk.proofs) };
  } catch (error) {
    if (error instanceof NoClosedForm) return undefined;
    throw error;
  }
}

/** The value of Φ(I) where the guard holds: the cost of one iteration plus the mean of I after it. */
export async function afterIteration(
  { setting, loop, cost }: LoopTask,
  invariant: Expression,
  direction: Direction = "exact",
): Promise<Derivation | undefined> {
  const step = await preExpectation(loop.body, invariant, { setting, cost, direction });
  return step && { ...step, value: add(cost === "iterations" ? ONE : ZERO, step.value) };
}

interface Walk extends Calculus {
  readonly atoms: Atoms;
  readonly proofs: Proof[];
}

async function before(statement: Statement, post: G.GuardedSum, walk: Walk): Promise<G.GuardedSum> {
  const value = await transform(statement, post, walk);
  if ("site" in statement) walk.listener?.(statement.site, G.toExpression(value, walk.atoms));
  return value;
}

async function transform(statement: Statement, post: G.GuardedSum, walk: Walk): Promise<G.GuardedSum> {
  const { atoms } = walk;
  const { variables } = walk.setting;
  switch (statement.kind) {
    case "sequence": {
      let value = post;
      for (const part of statement.statements.toReversed()) value = await before(part, value, walk);
      return value;
    }
    case "assign":
      return G.assign(post, statement.target, statement.value, atoms);
    case "draw":
      return meanOverDraw(post, statement.target, statement.distribution, variables, atoms);
    case "tick":
      return walk.cost === "ticks" ? G.sum([G.fromExpression(statement.cost, atoms), post]) : post;
    case "choice": {
      const { probability } = statement;
      const left = { probability, value: await before(statement.left, post, walk) };
      const right = {
        probability: subtract(ONE, probability),
        value: await before(statement.right, post, walk),
      };
      return mix([left, right], variables, atoms);
    }
    case "if": {
      const consequent = await before(statement.consequent, post, walk);
      return G.select(
        statement.condition,
        consequent,
        await before(statement.alternative, post, walk),
        atoms,
      );
    }
    case "while":
      return beforeLoop(statement, post, walk);
  }
}

async function beforeLoop(loop: Loop, post: G.GuardedSum, walk: Walk): Promise<G.GuardedSum> {
  const isFree = walk.cost === "ticks" && !statementsOf(loop).some(({ kind }) => kind === "tick");
  const cost = isFree ? "none" : walk.cost;
  if (cost === "none" && post.size === 0) return post;
  const task = loopTask(walk.setting, loop, G.toExpression(post, walk.atoms), cost);
  const solution = await walk.setting.solveLoop(task, walk.direction ?? "exact");
  if (!solution) throw new NoClosedForm();
  walk.proofs.push(solution);
  return G.fromExpression(solution.value, walk.atoms);
}
