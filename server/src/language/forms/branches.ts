/** `if` and probabilistic choice. */
import { SKIP } from "../../core/program";
import { lowerCondition, lowerExpression } from "../semantics/terms";
import { SourceError } from "../syntax/diagnostic";
import { spanning } from "../syntax/source";
import { unsupported } from "../syntax/syntax-errors";
import * as T from "../syntax/tokens";
import type { Item, Term } from "../syntax/tree";
import type { Form } from "./form";

/** Its parts are the consequent and, if there is one, the alternative. */
export const IF: Form<{ readonly kind: "if"; readonly condition: Term }> = {
  keywords: { if: "Branches on a condition." },
  connectives: { then: "May follow the condition of an `if`." },
  belongsIn: "programs",
  read(reader) {
    reader.take();
    const condition = reader.guard("then");
    const consequent = reader.part(condition);
    if (reader.acceptAfterPart(T.Else)) {
      if (reader.is(T.If)) reader.nested("branches", () => reader.link());
      else reader.part();
    } else if (reader.language === "pgcl" && consequent.kind === "block" && reader.is(T.OpenBrace)) {
      reader.part();
    }
    return { kind: "if", condition };
  },
  lower(item, lowering) {
    const site = lowering.siteAt(spanning(item, item.condition));
    const condition = lowering.checked(item.condition, lowerCondition);
    const [consequent = SKIP, alternative = SKIP] = item.parts.map((part) => lowering.statement(part));
    if (condition) lowering.emit({ kind: "if", site, condition, consequent, alternative });
  },
};

/** Its left part has been read when the parser meets the `[`. */
export const CHOICE: Form<{ readonly kind: "choice"; readonly probability: Term }> = {
  keywords: {},
  belongsIn: "programs",
  read(reader) {
    const start = reader.acceptAfterPart(T.OpenBracket)!.startOffset;
    const probability = reader.termOrMissing(() => {
      if (reader.is(T.CloseBracket))
        throw new SourceError(
          unsupported({ start, end: T.endOf(reader.peek()) }, "Nondeterministic choice `[]` is"),
        );
      const inner = reader.term();
      reader.expect(T.CloseBracket);
      return inner;
    });
    reader.nested("branches", () => reader.link(probability));
    return { kind: "choice", probability };
  },
  lower(item, lowering) {
    const site = lowering.siteAt(item);
    const probability = lowering.checked(item.probability, lowerExpression);
    const [left = SKIP, right = SKIP] = item.parts.map((part) => lowering.statement(part));
    if (probability) lowering.emit({ kind: "choice", site, probability, left, right });
  },
};

/** Whether an `else` after this item would belong to it. */
export function lacksElse({ kind, parts }: Item): boolean {
  return kind === "if" && (!parts[1] || lacksElse(parts[1]));
}
