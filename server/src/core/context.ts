import type { Verdict } from "./claim";
import { Deadline } from "./deadline";
import type { CommonOptions } from "./problem";
import { Random } from "./random";
import type { Answer } from "./result";

/** What an engine may use beside its problem. */
export interface Context {
  readonly deadline: Deadline;
  readonly random: Random;
  /** What the provers have said in this job, by claim. Only the kernel reads and writes it. */
  readonly verdicts: Map<string, { readonly verdict: Verdict; readonly isThorough: boolean }>;
  /** Says in a few words what the job is doing now. */
  readonly progress: (activity: string) => void;
  /** Records the best answer so far, which stands if time runs out. It must be true as it is. */
  readonly offer: (answer: Answer) => void;
}

export function createContext(
  { seed, timeout }: CommonOptions,
  listeners: Partial<Pick<Context, "progress" | "offer">> = {},
): Context {
  const ignore = (): void => undefined;
  return {
    deadline: new Deadline(1000 * timeout),
    random: new Random(seed),
    verdicts: new Map(),
    progress: ignore,
    offer: ignore,
    ...listeners,
  };
}
