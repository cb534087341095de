import { lowerCondition } from "../semantics/terms";
import { spanning } from "../syntax/source";
import type { Term } from "../syntax/tree";
import type { Form } from "./form";

export const WHILE: Form<{ readonly kind: "while"; readonly condition: Term }> = {
  keywords: { while: "Repeats a statement as long as a condition holds." },
  connectives: { do: "May follow the condition of a `while`." },
  belongsIn: "programs",
  read(reader) {
    reader.take();
    const condition = reader.guard("do");
    reader.part(condition);
    return { kind: "while", condition };
  },
  lower(item, lowering) {
    const site = lowering.siteAt(spanning(item, item.condition));
    const guard = lowering.checked(item.condition, lowerCondition);
    const body = lowering.statement(item.parts[0]!);
    if (guard) lowering.emit({ kind: "while", site, guard, body });
  },
};
