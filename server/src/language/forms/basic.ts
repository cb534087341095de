/** Blocks, `skip`, `tick`, `observe` and `assert`. */
import { lowerCondition, lowerExpression } from "../semantics/terms";
import { errorAt, insertion } from "../syntax/diagnostic";
import * as T from "../syntax/tokens";
import type { Term } from "../syntax/tree";
import type { Form } from "./form";

export const BLOCK: Form<{ readonly kind: "block" }> = {
  keywords: {},
  synonyms: ["{"],
  belongsIn: "programs",
  read(reader) {
    const brace = reader.take();
    reader.nested("nesting", () => reader.partsUntil(() => reader.is(T.CloseBrace)));
    if (!reader.accept(T.CloseBrace)) {
      const fix = insertion(reader.text.length, "\n}\n");
      reader.report(errorAt(T.spanOf(brace), "syntax", "This `{` has no closing `}`.", [fix]));
    }
    return { kind: "block" };
  },
  lower({ parts }, lowering) {
    for (const part of parts) lowering.item(part);
  },
};

export const SKIP_FORM: Form<{ readonly kind: "skip" }> = {
  keywords: { skip: "Does nothing." },
  belongsIn: "programs",
  read(reader) {
    reader.take();
    return { kind: "skip" };
  },
  lower: () => undefined,
};

export const TICK: Form<{ readonly kind: "tick"; readonly cost: Term }> = {
  keywords: { tick: "Adds a cost to the running time." },
  opens: (_, next) => next.tokenType === T.OpenParenthesis,
  belongsIn: "programs",
  read(reader) {
    reader.style(reader.take(), { touchesNext: true });
    return { kind: "tick", cost: reader.group() };
  },
  lower(item, lowering) {
    const cost = lowerExpression(item.cost, lowering.environment);
    lowering.emit({ kind: "tick", site: lowering.site(), cost });
  },
};

export const TEST: Form<{
  readonly kind: "test";
  readonly word: "observe" | "assert";
  readonly condition: Term;
}> = {
  keywords: {
    observe: "Rejects the run unless a condition holds. Means and probabilities are then conditional.",
    assert: "Where its condition is false, the run fails and stops.",
  },
  belongsIn: "programs",
  read(reader) {
    const keyword = reader.take();
    reader.style(keyword, { touchesNext: true });
    return {
      kind: "test",
      word: keyword.image === "observe" ? "observe" : "assert",
      condition: reader.guard(),
    };
  },
  lower(item, lowering) {
    const condition = lowerCondition(item.condition, lowering.environment);
    lowering.emit({ kind: item.word, site: lowering.site(), condition });
  },
};
