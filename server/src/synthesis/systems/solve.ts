import type { Context } from "../../core/context";
import type { Answer } from "../../core/result";
import type { SystemProblem } from "../../core/system";

export async function solveSystem({ system }: SystemProblem, { progress }: Context): Promise<Answer> {
  progress(`Reading ${system.name}`);
  return { status: "unknown", reason: "Systems are read, and not yet solved." };
}
