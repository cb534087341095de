/** The largest inductive part of some candidates (Houdini). */
import { entryOf } from "../../algebra/collections";
import { all, and, FALSE, isTruth, not, type Comparison, type Condition } from "../../algebra/condition";
import { ZERO, type Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import { distinct } from "../../algebra/queries";
import type { Transition } from "../../core/system";
import type { Point } from "../../core/variables";
import { flowClaims, hasValues, jumpClaims, systemClaims, type FlowRule } from "../../kernel/systems/claims";
import {
  canChange,
  comparisonsOf,
  initialClaims,
  mayAssumeLater,
  safetyClaims,
  type Barrier,
  type Mode,
} from "../../kernel/systems/invariant";
import { discharge, type Failure, type VerificationCondition } from "../../kernel/verification-condition";
import type { Effort } from "../../provers/prove";
import { cofactorOf } from "./cofactor";
import type { Probes } from "./probes";
import type { StateSpace } from "./state-space";

/** Comparisons from the strongest to the weakest. `false` says that the mode is never entered. */
export type Ladder = readonly Condition[];

/** A condition that did not hold, and where to find it. */
export interface Setback extends Failure {
  readonly values: Point;
  /** The flow or the jump. Without one, it is about the initial states or the unsafe ones. */
  readonly transition?: Transition;
}

interface Known {
  readonly safe: Set<string>;
  readonly rules: Map<string, Barrier["rules"]>;
}

export class Houdini {
  setback?: Setback;
  /** For each mode, what is known to hold there, by its text. A change in one mode then costs little in the others. */
  private readonly known = new Map<Point, Known>();

  constructor(
    private readonly space: StateSpace,
    private readonly probes?: Probes,
    private readonly effort: Effort = "quick",
  ) {}

  /** The modes, which are inductive, with those candidates added that are so too. `isAllOrNothing` stops at the first failure. */
  async extended(
    modes: readonly Mode[],
    candidates: (values: Point) => readonly Ladder[],
    isAllOrNothing = false,
  ): Promise<Mode[] | undefined> {
    const ladders = modes.map((mode) => candidates(mode.values).map((ladder) => [...ladder]));
    for (;;) {
      const heads = ladders.map((own, at) => {
        const known = new Set(comparisonsOf(modes[at]!).map(print));
        const firsts = distinct(own.flatMap((ladder) => ladder.slice(0, 1)));
        // The halves of an equation wait until it has failed, since they only slow the provers down.
        for (const part of [...firsts, ...comparisonsOf(modes[at]!)]) {
          if (part.kind !== "comparison" || part.relation !== "==") continue;
          for (const relation of ["<=", ">="] as const) known.add(print({ ...part, relation }));
        }
        return firsts.filter((head) => !known.has(print(head)));
      });
      const outcome = await this.round(modes, heads, isAllOrNothing);
      if (!(outcome instanceof Set)) return outcome;
      if (isAllOrNothing) return undefined;
      ladders.forEach((own, at) => {
        for (const ladder of own) if (ladder[0] && outcome.has(`${at} ${print(ladder[0])}`)) ladder.shift();
      });
    }
  }

  async isSafe(modes: readonly Mode[]): Promise<boolean> {
    for (const mode of modes) {
      const [{ safe }, own] = [this.knownIn(mode.values), comparisonsOf(mode)];
      const key = own.map(print).join();
      if (
        !safe.has(key) &&
        !(await this.holds(safetyClaims(this.space.problem, mode.values, own), mode.values))
      )
        return false;
      safe.add(key);
    }
    return true;
  }

  excludes(mode: Mode, part: Condition): Promise<boolean> {
    const { problem, system } = this.space;
    const claims = systemClaims(
      system,
      `The invariant is false on ${problem.psi.name}.`,
      and(hasValues(mode.values), part),
      not(all(comparisonsOf(mode))),
    );
    return this.holds(claims, mode.values);
  }

  /** That no jump leads into a mode that was found never to be entered. */
  async isClosedUnderJumps(modes: readonly Mode[]): Promise<boolean> {
    const { space } = this;
    const unentered = space.modes.filter((values) => !modes.some((mode) => mode.values === values));
    for (const mode of modes) {
      const given = and(hasValues(mode.values), ...comparisonsOf(mode));
      for (const jump of space.transitionsIn(mode.values, "jump")) {
        const claims = unentered
          .filter(space.targetsOf(jump, mode.values))
          .flatMap((target) => jumpClaims(space.system, jump, given, hasValues(target), FALSE));
        if (!(await this.holds(claims, mode.values, jump))) return false;
      }
    }
    return true;
  }

  /** The modes with all the candidates, or else some that fail, each after the place of its mode. */
  private async round(
    modes: readonly Mode[],
    heads: readonly (readonly Condition[])[],
    stopsEarly: boolean,
  ): Promise<Mode[] | Set<string>> {
    const { problem, system } = this.space;
    const failed = new Set<string>();
    const test = async (
      check: (values: Point, head: Condition) => Promise<boolean>,
      isTarget?: (values: Point) => boolean,
    ): Promise<void> => {
      for (const [at, { values }] of modes.entries()) {
        for (const head of isTarget?.(values) === false ? [] : heads[at]!) {
          if (stopsEarly && failed.size > 0) return;
          if (!failed.has(`${at} ${print(head)}`) && !(await check(values, head)))
            failed.add(`${at} ${print(head)}`);
        }
      }
    };
    const sets = modes.flatMap((mode, at) => {
      const own = [...comparisonsOf(mode), ...heads[at]!];
      const index = this.space.modes.indexOf(mode.values);
      return index >= 0 && own.every((part) => part.kind === "comparison") ? [[index, own] as const] : [];
    });
    for (const [index, comparison] of (heads.flat().length > 0 ? this.probes?.broken(new Map(sets)) : []) ??
      []) {
      const at = modes.findIndex(({ values }) => values === this.space.modes[index]);
      if (heads[at]!.includes(comparison)) failed.add(`${at} ${print(comparison)}`);
    }
    if (failed.size > 0) return failed;
    await test((values, head) => this.holds(initialClaims(problem, values, head), values));
    if (failed.size > 0) return failed;
    const extended: Mode[] = [];
    for (const [at, { values, barriers: known }] of modes.entries()) {
      const own = heads[at]!;
      if (own.some((head) => isTruth(head, false))) continue;
      const barriers = [...known];
      let waiting = own.filter((head) => head.kind === "comparison");
      const everyOne = [...comparisonsOf(modes[at]!), ...waiting];
      // A barrier that fails at first may hold once later ones can be assumed.
      for (let placed = -1; waiting.length > 0 && placed < barriers.length;) {
        placed = barriers.length;
        for (const comparison of waiting) {
          const barrier = await this.barrierOf(
            values,
            comparison,
            comparisonsOf({ values, barriers }),
            everyOne,
          );
          if (barrier) barriers.push(barrier);
        }
        waiting = waiting.filter((head) => !barriers.some(({ comparison }) => comparison === head));
      }
      for (const head of waiting) failed.add(`${at} ${print(head)}`);
      if (stopsEarly && failed.size > 0) break;
      extended.push({ values, barriers });
    }
    if (failed.size > 0) return failed;
    // Jumps come last, since their claims have a dimension more than those on a boundary.
    for (const [at, mode] of modes.entries()) {
      const given = and(hasValues(mode.values), ...comparisonsOf(mode), ...heads[at]!);
      for (const jump of this.space.transitionsIn(mode.values, "jump")) {
        await test(
          (target, head) =>
            this.holds(jumpClaims(system, jump, given, hasValues(target), head), mode.values, jump),
          this.space.targetsOf(jump, mode.values),
        );
      }
    }
    return failed.size > 0 ? failed : extended;
  }

  private async barrierOf(
    values: Point,
    comparison: Comparison,
    earlier: readonly Comparison[],
    everyOne: readonly Comparison[],
  ): Promise<Barrier | undefined> {
    const { system } = this.space;
    const known = this.knownIn(values).rules;
    const key = [[comparison], earlier, everyOne].map((part) => part.map(print).join()).join(";");
    if (known.has(key)) return { comparison, rules: known.get(key)! };
    const rules = new Map<number, FlowRule>();
    for (const flow of this.space.transitionsIn(values, "flow")) {
      if (!canChange(flow, values, comparison)) continue;
      const index = system.transitions.indexOf(flow);
      const ruleWith = (multiplier?: Expression): FlowRule => ({
        multiplier,
        assumes: everyOne.filter(
          (other) =>
            earlier.includes(other) ||
            (other !== comparison && mayAssumeLater(comparison, { multiplier }, other)),
        ),
      });
      const cofactor = cofactorOf(comparison, flow, values);
      const choices = cofactor?.isExact
        ? [{ multiplier: cofactor.value, assumes: [] }]
        : [
            ...(comparison.relation === "==" ? [] : [ruleWith()]),
            ruleWith(ZERO),
            ...(cofactor ? [ruleWith(cofactor.value)] : []),
          ];
      let first: Setback | undefined;
      for (const rule of choices) {
        if (await this.holds(flowClaims(system, flow, hasValues(values), comparison, rule), values, flow))
          rules.set(index, rule);
        if (rules.has(index)) break;
        first ??= this.setback;
      }
      this.setback = first;
      if (!rules.has(index)) return undefined;
    }
    known.set(key, rules);
    return { comparison, rules };
  }

  private knownIn(values: Point): Known {
    return entryOf(this.known, values, () => ({ safe: new Set(), rules: new Map() }));
  }

  private async holds(
    conditions: readonly VerificationCondition[],
    values: Point,
    transition?: Transition,
  ): Promise<boolean> {
    const outcome = await discharge(conditions, this.space.context, this.effort);
    if (outcome.kind === "failure") this.setback = { ...outcome, values, transition };
    return outcome.kind !== "failure";
  }
}
