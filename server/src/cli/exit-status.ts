export const EXIT = {
  success: 0,
  /** The input was in order, but the answer is no. */
  failure: 1,
  /** In the input or the call. */
  error: 2,
  brokenPipe: 141,
} as const;

export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];
