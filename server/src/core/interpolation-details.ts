import type { Condition } from "../algebra/condition";

/** The parts of an answer that only interpolation problems have. */
export interface InterpolationDetails {
  /** One interpolant after each formula but the last. */
  readonly sequence?: readonly Condition[];
  /** Where the witness is in decimals: in each variable, a true one is proved to lie so near. */
  readonly witnessRadius?: number;
  /** `samples` counts the points drawn from each disjunct. */
  readonly pac?: { readonly epsilon: number; readonly beta: number; readonly samples: number };
  /** Bounds on the share of each formula's points that may satisfy the other, at the confidence of `pac`. */
  readonly overlap?: Shares;
  /** Estimates of the same shares from samples, where a common point is known. They bound nothing. */
  readonly overlapEstimate?: Shares;
  /** Of the scenario program: the number m of unknowns, the thickness 2γ of the slab, and the fresh points that tested h. */
  readonly scenario?: {
    readonly unknowns: number;
    readonly slabThickness: number;
    readonly testSamples: number;
  };
  readonly samples?: PlotSamples;
}

export interface Shares {
  readonly phi: number;
  readonly psi: number;
}

/** A few hundred points of each formula, for plots. Each point has one coordinate for each variable. */
export interface PlotSamples {
  /** The variables that the formulas share, in order of declaration. */
  readonly variables: readonly string[];
  readonly phi: readonly (readonly number[])[];
  readonly psi: readonly (readonly number[])[];
}
