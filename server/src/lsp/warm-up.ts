/** A worker's first problem pays for loading and compiling an engine, so it gets one while the user still reads. */
import type { WorkerPool } from "../jobs/pool";
import { analyse } from "../language/semantics/analyse";
import type { Language } from "../language/syntax/source";

const PROGRAM =
  "var p: prob; var n, z: nat; while (n > 0) { { n := n - 1; } [p] { z := z + 1; } } find wpe(z);";
const FORMULAS = "var x, y: real in [-2, 2]; interpolate x^2 + y^2 <= 1, y >= x^2 + 1.5;";

export function warmer(pool: WorkerPool): (language: Language) => void {
  const done = new Set<string>();
  return (language) => {
    const text = language === "pint" ? FORMULAS : PROGRAM;
    if (done.has(text)) return;
    done.add(text);
    const { problem } = analyse(text, language === "pint" ? "pint" : "prob").queries[0]!;
    pool.solve(problem!).catch(() => undefined);
  };
}
