import { DEFAULT_COMMON_OPTIONS, type CommonOptions, type Problem } from "../core/problem";

export function commonOptionsOf({
  seed = DEFAULT_COMMON_OPTIONS.seed,
  timeout = DEFAULT_COMMON_OPTIONS.timeout,
}: Partial<CommonOptions>): CommonOptions {
  return { seed, timeout };
}

/** A query's own timeout may be too short to draw in. */
export function drawingOptions({ options }: Problem): CommonOptions {
  return commonOptionsOf({ seed: options.seed });
}
