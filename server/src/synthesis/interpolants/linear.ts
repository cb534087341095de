/**
 * Craig interpolants in linear arithmetic, with no disjunctive form. For each implicant of the first formula that
 * is not covered yet, half-planes from Farkas' lemma cut off the implicants of the second one by one. Where only
 * the integers keep two implicants apart, a projection takes over. Both have finitely many outcomes, so this ends.
 */
import { all, any, not, type Condition } from "../../algebra/condition";
import { complement } from "../../algebra/definedness";
import { print } from "../../algebra/print";
import { distinct, mentionsOnly } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import * as A from "../../provers/linear/affine";
import { conditionOf, joined } from "../../provers/linear/conditions";
import { projection } from "../../provers/linear/projection";
import type { LinearSolver } from "../../provers/linear/solver";

/** A search that is longer than the best answer by this factor is given up. */
const PATIENCE = 2;
/** Once an interpolant is known, a shorter one is worth so much work. */
const WORK_FOR_SHORTER = 100_000;

/** The formulas have no common model. `known` are interpolants already. */
export function linearInterpolant(
  first: Condition,
  second: Condition,
  shared: ReadonlySet<string>,
  known: readonly Condition[],
  solver: LinearSolver,
): Condition {
  const searches = [
    { cubes: cover(first, second, shared, solver), sign: (own: Condition) => own, length: 0 },
    { cubes: cover(second, first, shared, solver), sign: not, length: 0 },
  ];
  const found: Condition[] = [];
  const shortest = (): Condition | undefined =>
    [...found, ...known].reduce<Condition | undefined>(
      (best, next) => (best && sizeOf(best) <= sizeOf(next) ? best : next),
      undefined,
    );
  let mostWork = Infinity;
  // A conjunction can be far shorter than any disjunction, so the two take turns.
  for (;;) {
    const [search] = searches.sort((a, b) => a.length - b.length);
    const best = shortest();
    if (best) mostWork = Math.min(mostWork, solver.budget.spent + WORK_FOR_SHORTER);
    if (solver.budget.spent > mostWork) return best!;
    if (!search || (best && search.length > PATIENCE * sizeOf(best)) || (found[0] && sizeOf(found[0]) <= 1))
      return best!;
    const step = search.cubes.next();
    if (!step.done) search.length += step.value;
    else {
      found.push(search.sign(step.value));
      searches.shift();
    }
  }
}

/** The number of comparisons, with a little for their length. */
function sizeOf(condition: Condition): number {
  if (condition.kind === "truth") return 0;
  if (condition.kind === "comparison") return Math.max(1, print(condition).length / LONG_COMPARISON);
  return condition.operands.reduce((total, operand) => total + sizeOf(operand), 0);
}

const LONG_COMPARISON = 60;

/** Gives the size of each disjunct as it finds it, and then the interpolant. */
function* cover(
  first: Condition,
  second: Condition,
  shared: ReadonlySet<string>,
  solver: LinearSolver,
): Generator<number, Condition> {
  const isShared = (column: number): boolean => mentionsOnly(solver.columns[column]!.term, shared);
  let cubes: Condition[][] = [];
  const outside = (some: readonly Condition[][]): Condition[] => some.flatMap((cube) => complementOf(cube));
  for (let model; (model = solver.solve(first, ...outside(cubes)));) {
    const inside = A.implicant(solver.formulaOf(first), model);
    let cube: Condition[] = [];
    for (let other; (other = solver.solve(second, ...cube));) {
      const plane = halfPlane(inside, A.implicant(solver.formulaOf(second), other), solver);
      if (plane) cube.push(plane);
      else {
        cube.push(...projection(inside, model, isShared, solver));
        break;
      }
      if (cube.length % LONG_CUBE === 0) yield LONG_CUBE;
    }
    cube = distinct(cube);
    for (const part of cube.length > 1 ? cube.toSorted((a, b) => print(b).length - print(a).length) : []) {
      const rest = cube.filter((own) => own !== part);
      if (!solver.solve(second, ...rest)) cube = rest;
    }
    cubes.push(cube);
    // The next call may show that the disjunction is complete, which should not wait for the other search.
    if (cubes.length > 1 || cube.length > 1) yield cube.length;
  }
  for (const cube of cubes.slice(0, -1)) {
    const rest = cubes.filter((own) => own !== cube);
    if (!solver.solve(first, ...outside(rest))) cubes = rest;
  }
  return factored(cubes, solver);
}

const LONG_CUBE = 8;

const complements = new WeakMap<readonly Condition[], Condition>();

/** One object for each cube, so that the solver reads it once. */
function complementOf(cube: readonly Condition[]): Condition {
  if (!complements.has(cube)) complements.set(cube, complement(all(cube)));
  return complements.get(cube)!;
}

/** The weakest half-plane that a proof of the two implicants' conflict over the reals gives. */
function halfPlane(
  inside: readonly A.Atom[],
  outside: readonly A.Atom[],
  solver: LinearSolver,
): Condition | undefined {
  const conflict = solver.theory.conflictOf([...outside, ...inside]);
  if (!conflict) return undefined;
  const own = new Set(inside);
  const opposed = [...conflict].filter(([atom]) => !own.has(atom));
  const gap = A.combination(
    ...opposed.map(([atom, multiple]) => [Q.negate(multiple), A.gapOf(atom)] as const),
  );
  const plane = solver.atom(gap, !opposed.some(([{ isStrict }]) => isStrict));
  return conditionOf(plane as A.Atom, solver);
}

/** Takes the commonest comparison out of the disjuncts that have it. */
function factored(cubes: readonly Condition[][], solver: LinearSolver): Condition {
  const counts = new Map<string, { part: Condition; count: number }>();
  for (const part of cubes.flat())
    counts.set(print(part), { part, count: (counts.get(print(part))?.count ?? 0) + 1 });
  const [commonest] = [...counts.values()].sort((a, b) => b.count - a.count);
  if (!commonest || commonest.count < 2)
    return joined(
      "or",
      cubes.map((cube) => joined("and", cube, solver)),
      solver,
    );
  const having = cubes.filter((cube) => cube.some((part) => print(part) === print(commonest.part)));
  const common = having[0]!.filter((part) =>
    having.every((cube) => cube.some((own) => print(own) === print(part))),
  );
  const texts = new Set(common.map(print));
  const rest = factored(
    having.map((cube) => cube.filter((part) => !texts.has(print(part)))),
    solver,
  );
  return any([
    joined("and", [...common, rest], solver),
    factored(
      cubes.filter((cube) => !having.includes(cube)),
      solver,
    ),
  ]);
}
