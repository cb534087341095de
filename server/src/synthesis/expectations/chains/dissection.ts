/** Nested dissection: an order of states in which elimination fills in few entries. */
import type { Edges } from "../../../program/chain";

/** Reorders a block so that the states that separate it into parts come after those parts. */
export function dissect(block: Int32Array, { firstEdges, lastEdges, targets }: Edges): void {
  if (block.length <= SMALL_PART) return;
  const states = [...block];
  const places = new Map(states.map((state, place) => [state, place]));
  const neighbours = states.map((): number[] => []);
  states.forEach((state, place) => {
    for (let edge = firstEdges[state]!; edge < lastEdges[state]!; edge++) {
      const other = places.get(targets[edge]!);
      if (other === undefined) continue;
      neighbours[place]!.push(other);
      neighbours[other]!.push(place);
    }
  });
  // A state is seen by a search if it bears that search's stamp. One that has its place bears the greatest.
  const stamps = new Float64Array(states.length);
  let [stamp, free] = [0, states.length];
  const placeLast = (places: readonly number[]): void => {
    for (const place of places) {
      block[--free] = states[place]!;
      stamps[place] = Infinity;
    }
  };
  const levelsFrom = (root: number): number[][] => {
    stamps[root] = ++stamp;
    const levels = [[root]];
    for (const level of levels) {
      const next = level.flatMap((place) =>
        neighbours[place]!.filter((other) => stamps[other]! < stamp && (stamps[other] = stamp)),
      );
      if (next.length > 0) levels.push(next);
    }
    return levels;
  };
  // A hub, such as a state that every failure leads back to, would put all others on one level.
  placeLast([...states.keys()].filter((place) => neighbours[place]!.length > HUB * Math.sqrt(states.length)));
  for (let root = 0; root < states.length; root++) {
    while (stamps[root]! < Infinity) {
      const levels = levelsFrom(levelsFrom(root).at(-1)![0]!);
      const part = levels.flat();
      let half = part.length / 2;
      placeLast(part.length <= SMALL_PART ? part : levels.find((level) => (half -= level.length) <= 0)!);
    }
  }
}

const SMALL_PART = 16;
const HUB = 4;
