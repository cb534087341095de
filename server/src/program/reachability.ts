/** What the edges of a complete chain alone show. */
import * as Q from "../algebra/rational";
import type { Chain } from "./chain";

export interface Fate {
  /** 1 for each state from which a reward can be reached. The others have the value 0. */
  readonly isRewarded: Uint8Array;
  /** Whether every run is sure to leave those states. Their equations then have one solution. */
  readonly isTransient: boolean;
  readonly endsAlmostSurely: boolean;
}

export function fateOf(chain: Chain): Fate {
  const reaching = backwardSearch(chain);
  const isEnd = (index: number): boolean => chain.isEnd(index);
  const isRewarded = reaching((index) => !Q.isZero(chain.rewards[index]!));
  return {
    isRewarded,
    isTransient: !reaching((index) => !isRewarded[index] || isEnd(index)).includes(0),
    endsAlmostSurely: !reaching(isEnd).includes(0),
  };
}

/** Marks the states from which a target can be reached. */
function backwardSearch(chain: Chain): (isTarget: (index: number) => boolean) => Uint8Array {
  const { size, targets, firstEdges, lastEdges } = chain;
  // The edges into a state form a list: its newest, and for each edge the one before it.
  const newest = new Int32Array(size).fill(-1);
  const [earlier, sources] = [new Int32Array(targets.length), new Int32Array(targets.length)];
  for (let index = 0; index < size; index++) {
    for (let edge = firstEdges[index]!; edge < lastEdges[index]!; edge++) {
      sources[edge] = index;
      earlier[edge] = newest[targets[edge]!]!;
      newest[targets[edge]!] = edge;
    }
  }
  return (isTarget) => {
    const marks = new Uint8Array(size);
    const pending: number[] = [];
    const mark = (index: number): void => {
      if (!marks[index]) pending.push(index);
      marks[index] = 1;
    };
    for (let index = 0; index < size; index++) if (isTarget(index)) mark(index);
    while (pending.length > 0) {
      for (let edge = newest[pending.pop()!]!; edge >= 0; edge = earlier[edge]!) mark(sources[edge]!);
    }
    return marks;
  };
}
