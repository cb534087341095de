/** The parts of an answer that only interpolation problems have. */
export interface InterpolationDetails {
  /** `samples` counts the points drawn from each disjunct. */
  readonly pac?: { readonly epsilon: number; readonly beta: number; readonly samples: number };
  /** Bounds on the share of each formula's points that may satisfy the other. */
  readonly overlap?: { readonly phi: number; readonly psi: number };
  /** Of the scenario program: the number m of unknowns, and the thickness 2γ of the separating slab. */
  readonly scenario?: { readonly unknowns: number; readonly slabThickness: number };
}
