/** Results and diagnostics as they appear in JSON. The library publishes these types, so they import nothing. */

export interface Report {
  readonly results: readonly ResultRecord[];
  readonly diagnostics: readonly DiagnosticRecord[];
}

/** Exact constants by variable, as source text such as `-9/20`. */
export type PointRecord = Readonly<Record<string, string>>;

/** Every formula is canonical source text. A field that does not apply is missing. */
export interface ResultRecord {
  readonly file: string;
  /** Where the query starts, from 1. */
  readonly line: number;
  readonly query: string;
  readonly status: "proved" | "pac" | "inductive" | "refuted" | "unknown";
  /** The interpolant, closed form or bound. With the status `unknown` it is an unverified candidate. */
  readonly result?: string;
  /** The nearest double to a constant result. */
  readonly decimal?: number;
  /** Why the status is no better, and what to try; or what the witness shows. */
  readonly reason?: string;
  /** A common point or a counterexample, checked exactly. */
  readonly witness?: PointRecord;
  /** Where the witness is in decimals: in each variable, a true one is proved to lie so near. */
  readonly witnessRadius?: number;
  /** The interpolants of `interpolate A, B, C`. */
  readonly sequence?: readonly string[];
  /** `samples` counts the points drawn from each disjunct. */
  readonly pac?: { readonly epsilon: number; readonly beta: number; readonly samples: number };
  /** Bounds on the share of the first and of the second formula's points that may satisfy the other. */
  readonly overlap?: { readonly phi: number; readonly psi: number };
  /** Sampled estimates of the same shares, where a common point is known. They bound nothing. */
  readonly overlapEstimate?: { readonly phi: number; readonly psi: number };
  readonly scenario?: {
    readonly unknowns: number;
    readonly slabThickness: number;
    readonly testSamples: number;
  };
  /** Of a system: whether the proof says nothing of runs that leave the ranges. */
  readonly withinRangesOnly?: boolean;
  /** Of a system. It is checked only where the status is `refuted`. A value is exact source text, or an interval. */
  readonly run?: readonly {
    readonly kind: "start" | "flow" | "jump";
    /** The place among the system's flows and jumps, from 0. */
    readonly transition?: number;
    readonly inputs: PointRecord;
    readonly time: string | readonly [number, number];
    readonly state: Readonly<Record<string, string | readonly [number, number]>>;
  }[];
  /** What `ert` counts. */
  readonly counts?: "ticks" | "iterations";
  /** Of the first outermost loop. */
  readonly invariant?: string;
  readonly rule?: string;
  /** Each loop, in source order. One whose value the query does not need has only the `facts` that hold at its head. */
  readonly loops?: readonly {
    readonly line: number;
    readonly invariant?: string;
    readonly rule?: string;
    readonly facts: string;
  }[];
  readonly ruleWitness?: readonly { readonly description: string; readonly value?: string }[];
  /** States where an invariant is not inductive. They refute nothing. */
  readonly inductionFailures?: readonly {
    readonly state: PointRecord;
    readonly invariant: string;
    readonly afterOneStep: string;
  }[];
  /** A run to an `assert` that fails: the state before each statement. The middle of a long run is left out. */
  readonly trace?: readonly { readonly step: number; readonly line: number; readonly state: PointRecord }[];
  /** Proved bounds on a value that is otherwise unknown. */
  readonly lower?: string;
  readonly upper?: string;
  /** The initial states from which the quantity has no value, since its condition has probability 0. */
  readonly undefinedWhere?: string;
  /** For `distribution(e)`, the name that stands for a value of e in `result`. */
  readonly valueName?: string;
  /** The same as a table in numeric order, where the values are few. */
  readonly distribution?: readonly { readonly value: string; readonly probability: string }[];
  /** What was proved of the means from which a quantity is made. In them, a rejected run counts as 0. */
  readonly measures?: readonly {
    readonly name: string;
    readonly relation: "==" | "<=" | ">=";
    readonly value: string;
    readonly invariant?: string;
    readonly rule?: string;
  }[];
  /** How an adversary reaches the extreme value, for each of its choices in source order. */
  readonly policy?: readonly string[];
  /** An initial state from which some runs are known never to end. They count as 0. */
  readonly endless?: PointRecord;
  /** Simulated means, each with half the width of its 95% confidence interval. They prove nothing. */
  readonly estimates?: readonly {
    readonly state: PointRecord;
    /** Both are null where a run was cut short. */
    readonly mean: number | null;
    readonly margin: number | null;
    readonly runs: number;
    readonly cutRuns: number;
  }[];
  readonly provers?: readonly string[];
  readonly features?: readonly string[];
  readonly rounds?: readonly {
    readonly candidate?: string;
    readonly outcome: string;
    readonly loss?: number;
  }[];
  /** The query's own wall time. */
  readonly ms: number;
}

export interface DiagnosticRecord {
  readonly file: string;
  /** From 1. */
  readonly line: number;
  /** From 1, in UTF-16 code units. */
  readonly column: number;
  readonly severity: "error" | "warning";
  readonly code: string;
  readonly message: string;
}
