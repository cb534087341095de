/** The one source of randomness: the small fast counter generator sfc32, with 128 bits of state. */
export class Random {
  private readonly state = new Int32Array(4);

  constructor(seed: number) {
    this.state.set([0x9e3779b9, seed, Math.floor(seed / 2 ** 32), 1]);
    for (let round = 0; round < 16; round++) this.bits();
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    const state = this.state;
    const second = state[1]!;
    const third = state[2]!;
    const output = (((state[0]! + second) | 0) + state[3]!) | 0;
    state[0] = second ^ (second >>> 9);
    state[1] = (third + (third << 3)) | 0;
    state[2] = (((third << 21) | (third >>> 11)) + output) | 0;
    state[3] = (state[3]! + 1) | 0;
    return output;
  }

  /** Uniform in [0, 1), with 53 random bits. */
  next(): number {
    return ((this.bits() >>> 5) * 67108864 + (this.bits() >>> 6)) / 9007199254740992;
  }

  /** As many calls of `next`, with the state in local variables, which is several times faster. */
  fill(target: Float64Array): void {
    const state = this.state;
    let first = state[0]!,
      second = state[1]!,
      third = state[2]!,
      counter = state[3]!,
      high = 0;
    for (let half = 0; half < 2 * target.length; half++) {
      const output = (((first + second) | 0) + counter) | 0;
      first = second ^ (second >>> 9);
      second = (third + (third << 3)) | 0;
      third = (((third << 21) | (third >>> 11)) + output) | 0;
      counter = (counter + 1) | 0;
      if ((half & 1) === 0) high = output >>> 5;
      else target[half >> 1] = (high * 67108864 + (output >>> 6)) * 2 ** -53;
    }
    state.set([first, second, third, counter]);
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  /** Uniform on the integers from low to high, both included. */
  integer(low: number, high: number): number {
    return low + Math.floor((high - low + 1) * this.next());
  }

  /** Standard normal, by the Box-Muller transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  pick<T>(items: readonly T[]): T {
    return items[this.integer(0, items.length - 1)]!;
  }
}
