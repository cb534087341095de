import { DEFAULT_COMMON_OPTIONS, type CommonOptions } from "../core/problem";

export function commonOptionsOf({
  seed = DEFAULT_COMMON_OPTIONS.seed,
  timeout = DEFAULT_COMMON_OPTIONS.timeout,
}: Partial<CommonOptions>): CommonOptions {
  return { seed, timeout };
}
