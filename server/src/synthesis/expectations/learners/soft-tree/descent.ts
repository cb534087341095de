/** Adds the gradient of a loss at `parameters` to `gradient`, and returns the loss. */
export type Loss = (parameters: Float64Array, gradient: Float64Array, progress: number) => number;

export interface Schedule {
  readonly steps: number;
  readonly firstRate: number;
  readonly lastRate: number;
}

/** Gradient descent with Adam's step sizes, at a rate that falls geometrically. It changes `parameters`. */
export function descend(
  loss: Loss,
  parameters: Float64Array,
  { steps, firstRate, lastRate }: Schedule,
): void {
  const gradient = new Float64Array(parameters.length);
  const momentum = new Float64Array(parameters.length);
  const energy = new Float64Array(parameters.length);
  for (let step = 1; step <= steps; step++) {
    if (loss(parameters, gradient.fill(0), step / steps) === 0) return;
    const rate = firstRate * (lastRate / firstRate) ** (step / steps);
    const scale = (rate * Math.sqrt(1 - ENERGY_DECAY ** step)) / (1 - MOMENTUM_DECAY ** step);
    for (let index = 0; index < parameters.length; index++) {
      const slope = gradient[index]!;
      momentum[index] = MOMENTUM_DECAY * momentum[index]! + (1 - MOMENTUM_DECAY) * slope;
      energy[index] = ENERGY_DECAY * energy[index]! + (1 - ENERGY_DECAY) * slope * slope;
      parameters[index]! -= (scale * momentum[index]!) / (Math.sqrt(energy[index]!) + 1e-12);
    }
  }
}

const MOMENTUM_DECAY = 0.9;
const ENERGY_DECAY = 0.99;
