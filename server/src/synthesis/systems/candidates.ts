/** Candidates for Houdini: comparisons that the problem states, and bounds on simple functions of the reached states. */
import { pairsOf } from "../../algebra/collections";
import { gapOf } from "../../algebra/comparison";
import { approximate, compileExpression } from "../../algebra/compile";
import { compare, conjunctsOf, FALSE, not, type Comparison, type Condition } from "../../algebra/condition";
import {
  add,
  isTotal,
  number,
  power,
  remainder,
  subtract,
  sum,
  variable,
  ZERO,
  type Expression,
} from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { comparisonsIn, distinct, mentionsOnly } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { smoothWhere } from "../../algebra/smoothness";
import { substitute, variablesOf } from "../../algebra/traverse";
import { isIntegerType, type Point } from "../../core/variables";
import { forbidden } from "../../kernel/systems/check";
import { casesOf } from "../../provers/conjunctions/cases";
import { shortestNumberBetween } from "../interpolants/learning/rounding";
import { degreeOf } from "../interpolants/learning/template";
import type { Patch } from "../interpolants/sample-pool";
import { conservedQuantities, guardsAsConserved } from "./conserved";
import type { Falsifier } from "./falsification";
import type { Ladder } from "./houdini";
import type { StateSpace } from "./state-space";
import { rewritten, written } from "./writing";

/** As shares of the spread of the reached values. */
const SLACKS = [0.1, 0.4, 1.5];
const MOST_SAFE_LEVELS = 2;
const MOST_PREIMAGES = 16;
const MOST_FOR_PAIRS = 3;

export class Candidates {
  private readonly conserved = new Map<Point, Expression[]>();

  constructor(
    private readonly space: StateSpace,
    private readonly falsifier: Falsifier,
  ) {}

  /** The conjuncts of the query's separator. */
  claimed(mode: Point): Ladder[] {
    const { separator } = this.space.problem;
    const cases = separator ? casesOf(substitute(separator, mode), 8) : undefined;
    if (cases?.length === 0) return [[FALSE]];
    const common =
      cases?.length === 1
        ? conjunctsOf(cases[0]!)
        : separator
          ? conjunctsOf(substitute(separator, mode))
          : [];
    return common.filter((part) => part.kind === "comparison").map((part) => [part]);
  }

  /** Signs, the problem's own comparisons and the exact levels of conserved quantities. */
  evident(mode: Point, hasLevels = true): Ladder[] {
    const { problem, names, box } = this.space;
    const unsafe = casesOf(substitute(forbidden(problem), mode), 16);
    const apart = unsafe.flatMap((part) => {
      const gaps = comparisonsIn(part)
        .filter(({ relation }) => relation === "==")
        .map(gapOf);
      return gaps.length > 1 ? [compare(sum(gaps.map((gap) => power(gap, 2))), ">", ZERO)] : [];
    });
    const guards = comparisonsIn(...this.space.transitionsIn(mode).map(({ guard }) => guard)).flatMap(
      ({ left, right }) => [compare(left, "<=", right), compare(left, ">=", right)],
    );
    const signs = names.flatMap((name, place) => {
      const signed = (relations: readonly Comparison["relation"][]): Ladder =>
        relations.map((relation) => compare(variable(name), relation, ZERO));
      return box[place]!.low < 0 && box[place]!.high > 0
        ? [signed([">", ">="]), signed(["<", "<="])]
        : box[place]!.low === 0
          ? [signed([">"])]
          : [];
    });
    const curved = comparisonsIn(problem.phi.condition).filter(
      (part) => degreeOf(gapOf(part)) > 1 && names.length > MOST_FOR_PAIRS,
    );
    const own = [...curved, ...guards, ...apart, ...comparisonsIn(...unsafe).map(not)].map((part) => [
      rewritten(substitute(part, mode)),
    ]);
    const levels = (hasLevels ? this.quantities(mode) : []).flatMap((quantity) => [
      ...this.bounds(quantity, mode, []),
      ...this.safeLevels(quantity, mode),
    ]);
    const entries = guardsAsConserved(this.space, mode).map((part) => [part]);
    return this.screened([...signs, ...own, ...levels, ...entries, ...this.congruences(mode)], mode);
  }

  /** That the next few states are safe too. This is what k-induction assumes, as an invariant of one step. */
  preimages(mode: Point): Ladder[] {
    const { problem, names } = this.space;
    const jumps = this.space.transitionsIn(mode, "jump");
    let latest = comparisonsIn(substitute(forbidden(problem), mode)).map(not);
    const found = [...latest];
    for (
      let depth = 0;
      depth < names.length && found.length + latest.length * jumps.length <= MOST_PREIMAGES;
      depth++
    ) {
      latest = jumps
        .flatMap(({ equations }) => latest.map((part) => substitute(substitute(part, equations), mode)))
        .flatMap((part) =>
          part.kind === "comparison" && degreeOf(gapOf(part)) <= 2
            ? [written(subtract(part.left, part.right), part.relation)]
            : [],
        );
      found.push(...latest);
    }
    return this.screened(
      distinct(found).map((part) => [part]),
      mode,
    );
  }

  /** Bounds of rising slack on the variables, on conserved quantities, and on the sums and differences of pairs. */
  templates(mode: Point): Ladder[] {
    const coordinates = this.space.names.map(variable);
    const quantities = this.quantities(mode);
    const combined = (list: readonly Expression[]): Expression[] =>
      list.length > MOST_FOR_PAIRS ? [] : pairsOf(list).flatMap(([a, b]) => [add(a, b), subtract(a, b)]);
    const directions = distinct([
      ...combined(coordinates),
      ...combined(quantities),
      ...quantities,
      ...coordinates,
    ]);
    return [
      ...this.screened(
        directions.flatMap((direction) => this.bounds(direction, mode, SLACKS)),
        mode,
      ),
      ...this.evident(mode),
    ];
  }

  /** Those that the flows of the mode conserve, or all the jumps if there is no flow. */
  quantities(mode: Point): Expression[] {
    const hasFlow = this.space.system.transitions.some(({ kind }) => kind === "flow");
    const own = this.space.transitionsIn(mode, hasFlow ? "flow" : "jump");
    if (!this.conserved.has(mode))
      this.conserved.set(mode, own.length > 0 ? conservedQuantities(this.space, own, mode) : []);
    return this.conserved.get(mode)!;
  }

  /** Bounds around the reached states, on the variables whose ranges are far wider. Nothing, if there is none. */
  window(reach: number): Condition[] {
    const { names, box } = this.space;
    const points = this.falsifier.reached.flat();
    const bounds = names.map((name, place) => {
      const seen = points.map((point) => I.of(point[place]!)).reduce(I.hull, I.EMPTY);
      const room = reach * I.width(seen);
      if (!(room > 0 && I.width(seen) + 2 * room < I.width(box[place]!) / 2)) return [];
      const [low, high] = [
        shortestNumberBetween(seen.low - 1.2 * room, seen.low - room),
        shortestNumberBetween(seen.high + room, seen.high + 1.2 * room),
      ];
      return [
        ...(Q.toNumber(low) > box[place]!.low ? [compare(variable(name), ">=", number(low))] : []),
        ...(Q.toNumber(high) < box[place]!.high ? [compare(variable(name), "<=", number(high))] : []),
      ];
    });
    return bounds.flat();
  }

  /** For each integer variable, the remainder that its reached values share. */
  private congruences(mode: Point): Ladder[] {
    const { names, system } = this.space;
    return names.flatMap((name, place) => {
      const reached = isIntegerType(system.variables.get(name)!) ? this.reached(mode) : [];
      const values = reached
        .map((point) => point[place]!)
        .filter(Number.isSafeInteger)
        .map(BigInt);
      const modulus = number(Q.of(values.reduce((common, value) => Q.gcd(common, value - values[0]!), 0n)));
      if (approximate(modulus) < 2) return [];
      return [
        [compare(remainder(variable(name), modulus), "==", remainder(number(Q.of(values[0]!)), modulus))],
      ];
    });
  }

  private reached(mode: Point): readonly Float64Array[] {
    return this.falsifier.reached[this.space.modes.indexOf(mode)]!;
  }

  /** For each end of the reached values: the simplest number at it, and then simple ones farther out. */
  private bounds(direction: Expression, mode: Point, slacks: readonly number[]): Ladder[] {
    const valueAt = compileExpression(direction, this.space.names);
    const origins = this.falsifier.origins.filter((origin) => this.space.modes[origin.mode] === mode);
    const [low, high] = [-1, 1].map((sign) => {
      const lower = (point: Float64Array): number => -sign * valueAt(point);
      const atStart = Math.min(...origins.map((origin) => leastOn(origin, lower)));
      return -sign * this.reached(mode).reduce((least, point) => Math.min(least, lower(point)), atStart);
    }) as [number, number];
    const size = Math.max(high - low, Math.abs(low), Math.abs(high));
    if (!(low <= high && size < 1e12)) return [];
    const [noise, spread] = [1e-5 * size + 1e-9, high - low || size || 1];
    const bound = (sign: number, from: number, to: number): Condition => {
      const end = sign > 0 ? high : low;
      const level = shortestNumberBetween(
        ...([end + sign * from, end + sign * to].sort((a, b) => a - b) as [number, number]),
      );
      return written(subtract(direction, number(level)), sign > 0 ? "<=" : ">=");
    };
    const ladders = [-1, 1].map((sign) => [
      bound(sign, -noise, noise),
      bound(sign, noise, noise + 0.02 * spread),
      ...slacks.map((slack) => bound(sign, (slack * spread) / 2, slack * spread)),
    ]);
    const level = ladders[0]![0]!;
    return high - low <= noise && level.kind === "comparison"
      ? [...ladders, [{ ...level, relation: "==" }]]
      : ladders;
  }

  /** The weakest bounds that keep a quantity from the values that it has on the unsafe states. */
  private safeLevels(quantity: Expression, mode: Point): Ladder[] {
    const valueAt = compileExpression(quantity, this.space.names);
    return this.space
      .unsafePatches(mode)
      .slice(0, MOST_SAFE_LEVELS)
      .flatMap((patch) => {
        const [first] = this.reached(mode);
        const sign = first && valueAt(first) < valueAt(patch.points[0]!) ? 1 : -1;
        const level = sign * leastOn(patch, (point) => sign * valueAt(point));
        const noise = 1e-5 * Math.abs(level) + 1e-9;
        if (!(Math.abs(level) < 1e12)) return [];
        const gap = subtract(quantity, number(shortestNumberBetween(level - noise, level + noise)));
        return [
          (sign > 0 ? (["<", "<="] as const) : ([">", ">="] as const)).map((relation) =>
            written(gap, relation),
          ),
        ];
      });
  }

  /** Without the comparisons that a reached state breaks. A mode that no run has reached may be unreachable. */
  private screened(ladders: readonly Ladder[], mode: Point): Ladder[] {
    const { names } = this.space;
    const [reached, state] = [this.reached(mode), new Set(names)];
    const hasFlow = this.space.transitionsIn(mode, "flow").length > 0;
    const fits = (part: Condition): boolean => {
      if (part.kind !== "comparison" || !mentionsOnly(part, state) || variablesOf(part).size === 0)
        return false;
      const gap = gapOf(part);
      if (!isTotal(gap) && !smoothWhere(gap, state)) return false;
      const gapAt = compileExpression(gap, names);
      if (part.relation === "!=") return !hasFlow && reached.every((point) => gapAt(point) !== 0);
      const isStrict = part.relation.length === 1;
      let [least, most] = [Infinity, 0];
      for (let at = 0; at < reached.length; at++) {
        const value = gapAt(reached[at]!);
        if (isStrict && value === 0) return false;
        least = Math.min(least, value);
        most = Math.max(most, Math.abs(value));
      }
      return least >= -1e-4 * (1 + most);
    };
    return [
      ...(reached.length === 0 ? [[FALSE]] : []),
      ...ladders.map((ladder) => distinct(ladder).filter(fits)),
    ];
  }
}

function leastOn({ finder, points }: Patch, valueAt: (point: Float64Array) => number): number {
  return valueAt(
    finder.descend(
      points.reduce((a, b) => (valueAt(b) < valueAt(a) ? b : a)),
      valueAt,
    ),
  );
}
