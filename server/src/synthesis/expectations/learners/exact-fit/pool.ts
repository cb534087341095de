import { holds, type Valuation } from "../../../../algebra/evaluate";
import { createBatch, type Batch } from "./batch";
import type { Pieces } from "./pieces";
import { drawStates, type Subject } from "./subject";

const BATCH_SIZE = 32;
const SURVEYED_BATCHES = 3;

/** Batches of states, drawn when first needed and from ever wider ranges. Counterexamples come first. */
export class Pool {
  private readonly batches: Batch[] = [];

  constructor(
    private readonly subject: Subject,
    readonly pieces: Pieces,
  ) {}

  batchAt(index: number): Batch {
    const { subject, pieces, batches } = this;
    while (batches.length <= index) {
      subject.context.deadline.check();
      const upTo = batches.length % 3 === 1 ? 5 : 20 + 8 * batches.length;
      batches.push(
        createBatch(subject, drawStates(subject, [...pieces.visible, ...pieces.hidden], BATCH_SIZE, upTo)),
      );
    }
    return batches[index]!;
  }

  /** Enough states to tell which pieces exist. */
  survey(batches = SURVEYED_BATCHES): Valuation[] {
    this.batchAt(batches - 1);
    return this.batches.flatMap(({ states }) => states);
  }

  /** Adds the states, and crossings of them with others, which tend to lie in the same thin piece. */
  addAround(centres: readonly Valuation[]): void {
    const { space, pinned, context } = this.subject;
    const others = this.batchAt(0).states;
    const crossed = (state: Valuation, share: number): Valuation => {
      const other = context.random.pick(others) ?? state;
      const parentOf = (): Valuation => (context.random.next() < share ? other : state);
      return new Map(
        [...space.variables.keys()].map((name) => [name, pinned.get(name) ?? parentOf().get(name)!]),
      );
    };
    const states = [
      ...centres.map((state) => crossed(state, 0)),
      ...Array.from({ length: BATCH_SIZE }, () => crossed(context.random.pick(centres), 0.4)),
    ];
    this.batches.unshift(
      createBatch(
        this.subject,
        states.filter((state) => holds(space.condition, state)),
      ),
    );
  }
}
