/** An inductive invariant of a system, and its verification conditions. */
import {
  all,
  and,
  any,
  conjunctsOf,
  FALSE,
  isTruth,
  not,
  TRUE,
  type Comparison,
  type Condition,
} from "../../algebra/condition";
import { REALS } from "../../algebra/interval";
import { print } from "../../algebra/print";
import { mentionsAny, mentionsOnly } from "../../algebra/queries";
import { substitute } from "../../algebra/traverse";
import { transitionName, type System, type SystemProblem, type Transition } from "../../core/system";
import type { Point } from "../../core/variables";
import { placesOf } from "../../provers/intervals/box";
import { constraintOf, contract } from "../../provers/intervals/enclosure";
import { cited, refusal, type VerificationCondition } from "../verification-condition";
import {
  flowClaims,
  hasValues,
  isClosed,
  jumpClaims,
  regularity,
  systemClaims,
  type FlowRule,
} from "./claims";

export interface InvariantProof {
  readonly kind: "invariant";
  /** The invariant says that the state is in one of them. */
  readonly modes: readonly Mode[];
  /** Whether it also shows that no run leaves the ranges. */
  readonly staysInRanges: boolean;
}

export interface Mode {
  /** Numbers, for variables that no flow changes. */
  readonly values: Point;
  readonly barriers: readonly Barrier[];
}

export interface Barrier {
  readonly comparison: Comparison;
  /** For each flow that changes it, by its place in the system. */
  readonly rules: ReadonlyMap<number, FlowRule>;
}

/** As it is printed: what all modes have in common comes first. */
export function invariantOf(modes: readonly Mode[]): Condition {
  const texts = modes.map(({ barriers }) => new Set(barriers.map(({ comparison }) => print(comparison))));
  const isCommon = (comparison: Comparison): boolean => texts.every((own) => own.has(print(comparison)));
  const cases = modes.map((mode) =>
    and(hasValues(mode.values), ...comparisonsOf(mode).filter((own) => !isCommon(own))),
  );
  return modes[0] ? and(...comparisonsOf(modes[0]).filter(isCommon), any(cases)) : FALSE;
}

export function comparisonsOf({ barriers }: Mode): Comparison[] {
  return barriers.map(({ comparison }) => comparison);
}

export function invariantConditions(
  problem: SystemProblem,
  { modes, staysInRanges }: InvariantProof,
): VerificationCondition[] {
  const { system, phi } = problem;
  const flowing = new Set(flowsOf(system).flatMap(({ equations }) => [...equations.keys()]));
  const isMode = ({ values }: Mode): boolean =>
    [...values].every(
      ([name, value]) => system.variables.has(name) && !flowing.has(name) && value.kind === "number",
    );
  if (!modes.every(isMode) || !mentionsOnly(all(modes.flatMap(comparisonsOf)), system.variables))
    return [refusal("The invariant mentions an input, or has a mode that a flow changes.")];
  const inSomeMode = any(modes.map(({ values }) => hasValues(values)));
  const jumps = system.transitions.filter(({ kind }) => kind === "jump");
  return [
    ...regularity(system),
    ...systemClaims(system, `Each point of ${phi.name} is in one of the modes.`, phi.condition, inSomeMode),
    ...modes.flatMap((mode) => [
      ...comparisonsOf(mode).flatMap((comparison) => initialClaims(problem, mode.values, comparison)),
      ...safetyClaims(problem, mode.values, comparisonsOf(mode)),
      ...flowsOf(system).flatMap((flow) => keptByFlow(system, mode, flow)),
      ...jumps
        .filter((jump) => canStart(jump, mode.values))
        .flatMap((jump) => [
          ...jumpClaims(system, jump, within(mode), TRUE, inSomeMode),
          ...modes.flatMap((target) =>
            comparisonsOf(target).flatMap((goal) =>
              jumpClaims(system, jump, within(mode), hasValues(target.values), goal),
            ),
          ),
        ]),
      ...(staysInRanges ? rangeClaims(system, mode) : []),
    ]),
    ...(flowing.size > 0
      ? [
          cited(
            "barrier certificate",
            "A flow cannot cross a boundary at which it points inwards, nor one that Grönwall's inequality bounds it away from.",
          ),
        ]
      : []),
  ];
}

export function initialClaims(
  { system, phi }: SystemProblem,
  values: Point,
  comparison: Condition,
): VerificationCondition[] {
  return systemClaims(
    system,
    `${print(comparison)} holds on ${phi.name}.`,
    and(hasValues(values), phi.condition),
    comparison,
  );
}

export function safetyClaims(
  problem: SystemProblem,
  values: Point,
  comparisons: readonly Comparison[],
): VerificationCondition[] {
  const { system, psi, separator } = problem;
  const [mode, invariant] = [hasValues(values), all(comparisons)];
  return separator
    ? systemClaims(system, "The invariant implies the condition.", and(mode, invariant), separator)
    : systemClaims(
        system,
        `The invariant is false on ${psi.name}.`,
        and(mode, psi.condition),
        not(invariant),
      );
}

/** Whether the guard is not plainly false in the mode. */
export function canStart({ guard }: Transition, values: Point): boolean {
  return !isTruth(substitute(guard, values), false);
}

/** Whether the flow can run in the mode, and change a variable of the comparison. */
export function canChange(flow: Transition, values: Point, comparison: Comparison): boolean {
  return canStart(flow, values) && mentionsAny(comparison, new Set(flow.equations.keys()));
}

/**
 * Take the last instant before which all barriers held. The closed ones hold at it by continuity, and the open ones
 * by their rules. Then the open ones hold a little longer by continuity, and the closed ones by their rules. Only two
 * arguments look at others of the same kind at a time when those are in doubt, and they must go in order.
 */
export function mayAssumeLater(
  own: Comparison,
  rule: Pick<FlowRule, "multiplier">,
  other: Comparison,
): boolean {
  return isClosed(own) !== isClosed(other) || isClosed(own) === (rule.multiplier === undefined);
}

function keptByFlow(system: System, mode: Mode, flow: Transition): VerificationCondition[] {
  return mode.barriers.flatMap(({ comparison, rules }, place) => {
    if (!canChange(flow, mode.values, comparison)) return [];
    const rule = rules.get(system.transitions.indexOf(flow));
    const allowed = comparisonsOf(mode)
      .filter((other, at) => at < place || (rule && mayAssumeLater(comparison, rule, other)))
      .map(print);
    return rule?.assumes.every((other) => allowed.includes(print(other)))
      ? flowClaims(system, flow, hasValues(mode.values), comparison, rule)
      : [refusal(`No rule shows that ${transitionName(system, flow)} keeps ${print(comparison)}.`)];
  });
}

/** That no jump leads out of the ranges, and that each flow stops at their faces or points inwards there. */
export function rangeClaims(system: System, mode: Mode): VerificationCondition[] {
  const names = [...system.variables.keys(), ...system.inputs.keys()];
  const places = placesOf(names);
  return system.transitions.flatMap((transition) => {
    const guarded = contract(
      constraintOf(transition.guard, places),
      names.map(() => REALS),
    );
    return conjunctsOf(system.ranges).flatMap((range) => {
      if (!guarded || range.kind !== "comparison" || !canChange(transition, mode.values, range)) return [];
      if (transition.kind === "jump") {
        const description = `After ${transitionName(system, transition)}, ${print(range)} holds.`;
        return systemClaims(
          system,
          description,
          and(within(mode), transition.guard),
          substitute(range, transition.equations),
        );
      }
      if (constraintOf(range, places).holdsOn(guarded)) return [];
      return flowClaims(system, transition, hasValues(mode.values), range, { assumes: comparisonsOf(mode) });
    });
  });
}

function within(mode: Mode): Condition {
  return and(hasValues(mode.values), ...comparisonsOf(mode));
}

function flowsOf({ transitions }: System): Transition[] {
  return transitions.filter(({ kind }) => kind === "flow");
}
