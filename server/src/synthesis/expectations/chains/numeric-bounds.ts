/** Bounds in doubles for the states of a chain: its values, once each reward has gained a margin for the errors. */
import { entryOf } from "../../../algebra/collections";
import type { Budget } from "../../../core/budget";
import type { Optimum } from "../../../core/problem";
import { stepAt, type Truncated } from "../../../kernel/chains/enclosure";
import { following, successorsOf, type Edges } from "../../../program/chain";
import { Reachability, type States } from "../../../program/reachability";
import { LARGEST_DIRECT, largestOf, solverOf, type Matrix, type Solver } from "./multigrid";
import { systemOf, type System } from "./system";
import { firstPolicy, improve } from "./values";

/** The equations of a chain under one policy. */
interface Equations {
  readonly edges: Edges;
  readonly endless: States;
  readonly system: System;
  readonly solvers: Map<number, Solver>;
}

/** Both sides of a chain with no frontier share its values and its factors. */
export class NumericChain {
  private readonly policy: Map<number, number>;
  private readonly values: Float64Array;
  private equations: Equations;
  private lastBounds?: Float64Array;

  /** It throws `OutOfWork`. */
  constructor(
    private readonly chain: Truncated,
    private readonly optimum: Optimum | undefined,
    private readonly budget: Budget,
  ) {
    this.policy = firstPolicy(chain, (index) => chain.rewards[index] !== 0);
    this.values = new Float64Array(chain.size);
    this.equations = this.equationsOfPolicy();
    this.optimise(this.values, undefined);
  }

  /** Nothing where some value is infinite. With `isForAll`, no option of the adversary passes the bounds. */
  bounds(sign: 1 | -1, isForAll: boolean): { bounds: Float64Array; policy: Map<number, number> } | undefined {
    const { chain, values } = this;
    if (this.equations.endless.includes(1) || !values.every(Number.isFinite)) return undefined;
    const margins = values.map((value, index) => {
      const { mean, error } = stepAt(chain, this.equations.edges, index, values);
      return sign * MARGIN * (error + Math.abs(value - mean));
    });
    this.forBlocks((states) => {
      if (states.length <= LARGEST_DIRECT) return;
      const widest = states.reduce((most, state) => Math.max(most, sign * margins[state]!), 0);
      for (const state of states) margins[state] = sign * widest;
    });
    // With no choices the equations are linear, so the mirror image of the other side nearly solves them.
    const mirrored = chain.choices.length === 0 ? this.lastBounds : undefined;
    const bounds = values.map((value, index) => 2 * value - (mirrored?.[index] ?? value));
    this.lastBounds = bounds;
    if (isForAll) this.optimise(bounds, margins);
    else this.solve(bounds, margins);
    for (const index of isForAll ? chain.choices.toReversed() : []) {
      for (const next of successorsOf(chain, index))
        if (sign * bounds[next]! > sign * bounds[index]!) bounds[index] = bounds[next]!;
    }
    return { bounds, policy: new Map(this.policy) };
  }

  private optimise(values: Float64Array, margins: Float64Array | undefined): void {
    const { chain, optimum, policy } = this;
    const isBetter = (a: number, b: number): boolean =>
      (optimum === "min" ? b - a : a - b) > (margins ? 4e-16 : 1e-13) * Math.abs(b);
    for (let round = 0; round < MOST_IMPROVEMENTS; round++) {
      this.solve(values, margins);
      if (!improve(policy, chain, values, this.equations.endless, optimum, isBetter)) return;
      this.equations = this.equationsOfPolicy();
    }
    this.solve(values, margins);
  }

  private equationsOfPolicy(): Equations {
    const edges = following(this.policy, this.chain);
    const { transient, endless } = new Reachability(edges).fates((index) => this.chain.rewards[index] !== 0);
    this.budget.spend(WORK_PER_STATE * edges.size);
    return { edges, endless, system: systemOf(edges, transient), solvers: new Map() };
  }

  private forBlocks(visit: (states: Int32Array, first: number) => void): void {
    const { states, blockEnds } = this.equations.system;
    blockEnds.forEach((end, block) =>
      visit(states.subarray(blockEnds[block - 1] ?? 0, end), blockEnds[block - 1] ?? 0),
    );
  }

  /** Block by block, from the values that are there. */
  private solve(values: Float64Array, margins: Float64Array | undefined): void {
    const { system, solvers } = this.equations;
    const { starts, columns, edges } = system;
    const { rewards, chances } = this.chain;
    this.forBlocks((states, first) => {
      let staying = 0;
      const rightSide = (row: number): number => {
        const state = system.states[row]!;
        let total = rewards[state]! + (margins?.[state] ?? 0);
        for (let entry = starts[row]!; entry < starts[row + 1]!; entry++) {
          if (columns[entry]! < first)
            total += chances[edges[entry]!]! * values[system.states[columns[entry]!]!]!;
          else staying += chances[edges[entry]!]!;
        }
        return total;
      };
      if (states.length === 1) {
        values[states[0]!] = rightSide(first) / (1 - staying);
        return;
      }
      const b = new Float64Array(states.length).map((_, place) => rightSide(first + place));
      const x = b.map((_, place) => values[states[place]!]!);
      const newSolver = (): Solver => solverOf(blockOf(system, chances, first, states.length), this.budget);
      const solver = states.length > LARGEST_DIRECT ? entryOf(solvers, first, newSolver) : newSolver();
      solver(b, x, (own) => (margins ? Math.abs(margins[states[0]!]!) / 2 : PRECISION * largestOf(own)));
      states.forEach((state, place) => (values[state] = x[place]!));
    });
  }
}

const MARGIN = 4;
const PRECISION = 1e-14;
const MOST_IMPROVEMENTS = 60;
const WORK_PER_STATE = 200;

function blockOf(system: System, chances: Float64Array, first: number, size: number): Matrix {
  const most = system.starts[first + size]! - system.starts[first]!;
  const [diagonal, starts] = [new Float64Array(size).fill(1), new Int32Array(size + 1)];
  const [columns, weights] = [new Int32Array(most), new Float64Array(most)];
  let filled = 0;
  for (let row = 0; row < size; row++) {
    for (let entry = system.starts[first + row]!; entry < system.starts[first + row + 1]!; entry++) {
      const column = system.columns[entry]! - first;
      if (column === row) diagonal[row]! -= chances[system.edges[entry]!]!;
      else if (column >= 0) {
        columns[filled] = column;
        weights[filled++] = chances[system.edges[entry]!]!;
      }
    }
    starts[row + 1] = filled;
  }
  return { diagonal, starts, columns: columns.subarray(0, filled), weights: weights.subarray(0, filled) };
}
