/** From what holds of one loop in a region of states to the initial states from which runs can enter that region. */
import { and, compare, FALSE, TRUE, type Condition } from "../../algebra/condition";
import { complement } from "../../algebra/definedness";
import type { Valuation } from "../../algebra/evaluate";
import { ONE, ZERO } from "../../algebra/expression";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import type { ExpectationProblem } from "../../core/problem";
import {
  hasAdversary,
  loopsOf,
  sequence,
  withParts,
  type Loop,
  type Site,
  type Statement,
  type Supports,
} from "../../core/program";
import { following } from "../../program/policy";
import { isAt } from "../../program/states";
import { unroll } from "../chains/unrolling";
import { valueThrough, type LoopProofs } from "../loop-proof";
import { viewOf, type LoopView, type Scope } from "../loop-view";
import { isKept } from "../steps";
import { judged, type VerificationCondition } from "../verification-condition";
import { refused, type Shown } from "./endless";

/** One loop of a program, under an adversary that makes some of its choices always in the same way. */
export interface Scene {
  readonly site: Site;
  /** For each such choice, 0 for the left side and 1 for the right. */
  readonly policy: ReadonlyMap<Site, 0 | 1>;
  /** Narrows the loop's support. Each iteration must keep it. */
  readonly within: Condition;
}

export interface Staged {
  readonly program: Statement;
  /** In it, the choices that are left make each mean as small as they can. */
  readonly setting: Scope;
  readonly view: LoopView;
  readonly within: Condition;
  readonly conditions: readonly VerificationCondition[];
}

export function staged(
  { program: whole, variables }: Pick<ExpectationProblem, "program" | "variables">,
  supports: Supports,
  { site, policy, within }: Scene,
): Staged | undefined {
  const decisions = new Map([...policy].map(([choice, index]) => [choice, [{ where: TRUE, index }]]));
  const program = policy.size > 0 ? following(decisions, whole) : whole;
  const loop = loopsOf(program).find((own) => own.site === site);
  if (!loop) return undefined;
  const setting = { variables, supports, optimum: hasAdversary(program) ? "min" : undefined } as const;
  const view = viewOf({ setting, loop, support: and(supports.get(site) ?? TRUE, within) });
  return { program, setting, view, within, conditions: isKept(within, view) };
}

/** How the chance of entering is bounded from below. */
export type Entry =
  /** By the calculus. A loop with no proof makes at most so many iterations. */
  | { readonly kind: "calculus"; readonly iterations: number; readonly loops: LoopProofs }
  | { readonly kind: "unrolling"; readonly state: Valuation; readonly steps: number };

/** The initial states from which runs come to the loop's head, with a positive chance, in a state that an argument covers. */
export function entered(
  problem: ExpectationProblem,
  stage: Staged,
  { from, conditions }: Shown,
  entry: Entry,
): Shown {
  const approach = approachOf(stage, from);
  const premises = [...stage.conditions, ...conditions];
  if (entry.kind === "unrolling") {
    const { value } = unroll({ ...problem, ...APPROACH_QUERY, program: approach }, entry);
    const description = `Exact execution finds a run that comes to the loop where ${print(and(stage.within, from))}.`;
    return {
      from: isAt(entry.state),
      conditions: [...premises, judged("unrolling", description, Q.sign(value) > 0)],
    };
  }
  const { iterations, loops } = entry;
  const cut = cutShort(approach, iterations, (loop) => loops.has(loop.site));
  const chance = valueThrough(cut, ONE, { setting: stage.setting, cost: "none", direction: "lower", loops });
  return chance.value
    ? { from: compare(chance.value, ">", ZERO), conditions: [...premises, ...chance.conditions] }
    : refused("The chance of coming to the loop has no closed form.");
}

const APPROACH_QUERY = {
  quantity: { kind: "wpe", post: ONE },
  goal: { kind: "bound", fromBelow: true },
} as const;

/** The program up to the first state of the region. It rejects the runs that miss it, or meet it only in an outer loop's later iterations. */
export function approachOf({ program, view: { loop }, within }: Staged, from: Condition): Statement {
  const region = and(loop.guard, within, from);
  const holdsLoop = (statement: Statement): boolean => loopsOf(statement).includes(loop);
  const towards = (statement: Statement): Statement => {
    if (statement === loop)
      return sequence({ ...loop, guard: and(loop.guard, complement(region)) }, observing(region));
    if (!holdsLoop(statement)) return observing(FALSE);
    if (statement.kind === "while") return sequence(observing(statement.guard), towards(statement.body));
    if (statement.kind !== "sequence") return withParts(statement, towards);
    const place = statement.statements.findIndex(holdsLoop);
    return sequence(...statement.statements.slice(0, place), towards(statement.statements[place]!));
  };
  return towards(program);
}

/** Rejects the runs that make more than so many iterations of a loop, but for the loops that are solved. */
export function cutShort(
  statement: Statement,
  iterations: number,
  isSolved: (loop: Loop) => boolean,
): Statement {
  if (statement.kind !== "while") return withParts(statement, (part) => cutShort(part, iterations, isSolved));
  if (isSolved(statement)) return statement;
  const { site, guard, body } = statement;
  const consequent = cutShort(body, iterations, () => false);
  const once: Statement = { kind: "if", site, condition: guard, consequent, alternative: sequence() };
  return sequence(...Array.from({ length: iterations }, () => once), observing(complement(guard)));
}

function observing(condition: Condition): Statement {
  return { kind: "observe", site: -1, condition };
}
