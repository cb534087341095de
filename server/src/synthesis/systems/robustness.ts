/** How deep a state lies inside a condition, in floating point. */
import { gapOf } from "../../algebra/comparison";
import { arraySlots, expressionCode, generate, type Compiled, type SlotOf } from "../../algebra/compile";
import type { Condition } from "../../algebra/condition";
import { isClosed } from "../../kernel/systems/claims";

/** Within this of 0, a comparison counts as an equality. */
export const TOLERANCE = 1e-8;

/** Code for a number that is not negative where the condition holds, and the larger the deeper inside. */
function robustnessCode(condition: Condition, slots: SlotOf): string {
  if (condition.kind === "truth") return condition.value ? "1" : "-1";
  if (condition.kind !== "comparison") {
    const parts = condition.operands.map((part) => robustnessCode(part, slots));
    return `Math.${condition.kind === "and" ? "min" : "max"}(${parts.join()})`;
  }
  const gap = expressionCode(gapOf(condition), slots);
  const { relation } = condition;
  const margin = relation === "==" ? `-Math.abs(${gap})` : relation === "!=" ? `Math.abs(${gap})` : gap;
  return `defined(${margin}${isClosed(condition) ? "" : ` - ${3 * TOLERANCE}`})`;
}

export function robustnessOf(condition: Condition, names: readonly string[]): Compiled<number> {
  const defined = (margin: number): number => (Number.isNaN(margin) ? -Infinity : margin);
  return generate(`return (x, at = 0) => ${robustnessCode(condition, arraySlots(names))};`, { defined });
}
