/** What the explorer is asked, and what it shows of a result. Nothing here has any bearing on a status. */
import type { Problem } from "../core/problem";
import type { Answer } from "../core/result";
import type { Plot, Window } from "../report/plot";
import type { Formula, TypesetPhrase } from "../report/typeset";

export interface Subject<P extends Problem = Problem> {
  readonly problem: P;
  readonly answer: Answer;
}

/** Whatever is missing, or does not fit the problem, is chosen by the explorer. */
export interface Choice {
  /** Two variables for an interpolant, and one for a program. */
  readonly axes?: readonly string[];
  /** An initial state, as the user typed it. */
  readonly state?: readonly Input[];
  /** The part of the plane that the user has zoomed or panned to, in which regions are traced anew. */
  readonly window?: Window;
}

export interface Input {
  readonly name: string;
  readonly value: string;
}

export interface Exploration extends Choice {
  readonly plots: readonly Plot[];
  /** The variables that can be an axis. */
  readonly variables: readonly string[];
  /** The values at the state, or the function h of the plots. */
  readonly values?: readonly TypesetPhrase[];
  /** For the variables that can vary at this state. */
  readonly sliders?: readonly Slider[];
  readonly pieces?: Pieces;
  /** What is left out or wrong, in plain sentences. */
  readonly notes: readonly string[];
}

export interface Slider {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  readonly step: number;
}

export interface Picture extends Pick<Plot, "name" | "title"> {
  readonly svg: string;
}

export type Pieces =
  | { readonly value: Formula }
  | { readonly condition: Formula; readonly whenTrue: Pieces; readonly whenFalse: Pieces };
