/** `if` and the choices of chance and of an adversary. */
import { SKIP } from "../../core/program";
import { folded } from "../semantics/rewriting";
import { lowerCondition, lowerExpression } from "../semantics/terms";
import * as T from "../syntax/tokens";
import type { Item, Term } from "../syntax/tree";
import type { Form } from "./form";

/** Its parts are the consequent and, if there is one, the alternative. */
export const IF: Form<{ readonly kind: "if"; readonly condition: Term }> = {
  keywords: { if: "Branches on a condition." },
  connectives: { then: "May follow the condition of an `if`.", elif: "The same as `else if`." },
  belongsIn: "programs",
  read(reader) {
    reader.style(reader.take(), { text: "if" });
    const condition = reader.guard("then");
    const consequent = reader.part(condition);
    const elif = reader.is(T.Semicolon) ? 2 : 1;
    if (reader.peek(elif).image === "elif" && !reader.startsItem(elif)) {
      reader.accept(T.Semicolon);
      reader.nested("branches", () => reader.link(undefined, IF));
    } else if (reader.acceptAfterPart(T.Else)) {
      if (reader.is(T.If)) reader.nested("branches", () => reader.link());
      else reader.part();
    } else if (reader.language === "pgcl" && consequent.kind === "block" && reader.is(T.OpenBrace)) {
      reader.part();
    }
    return { kind: "if", condition };
  },
  lower(item, lowering) {
    const site = lowering.site();
    const condition = lowering.checked(item.condition, lowerCondition);
    const [consequent = SKIP, alternative = SKIP] = item.parts.map((part) => lowering.statement(part));
    if (!condition) return;
    const statement = { kind: "if", site, condition, consequent, alternative } as const;
    lowering.emit(lowering.environment.expansions > 0 ? folded(statement) : statement);
  },
};

/** Its left part has been read when the parser meets the `[`. With no probability, an adversary chooses. */
export const CHOICE: Form<{ readonly kind: "choice"; readonly probability?: Term }> = {
  keywords: {},
  belongsIn: "programs",
  read(reader) {
    reader.acceptAfterPart(T.OpenBracket);
    const readProbability = (): Term => {
      const inner = reader.term();
      reader.expect(T.CloseBracket);
      return inner;
    };
    const probability = reader.accept(T.CloseBracket) ? undefined : reader.termOrMissing(readProbability);
    reader.nested("branches", () => reader.link(probability));
    return { kind: "choice", probability };
  },
  lower(item, lowering) {
    const site = lowering.site();
    const probability = item.probability && lowering.checked(item.probability, lowerExpression);
    const [left = SKIP, right = SKIP] = item.parts.map((part) => lowering.statement(part));
    if (!item.probability) lowering.emit({ kind: "adversary", site, left, right });
    else if (probability) lowering.emit({ kind: "choice", site, probability, left, right });
  },
};

/** Whether an `else` after this item would belong to it. */
export function lacksElse({ kind, parts }: Item): boolean {
  return kind === "if" && (!parts[1] || lacksElse(parts[1]));
}
