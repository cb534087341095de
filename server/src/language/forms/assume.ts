import { lowerCondition } from "../semantics/terms";
import type { Term } from "../syntax/tree";
import type { Form } from "./form";

export const ASSUME: Form<{ readonly kind: "assume"; readonly condition: Term }> = {
  keywords: { assume: "Restricts the initial states of every query." },
  belongsIn: "programs",
  topLevelName: "`assume`",
  read(reader) {
    reader.take();
    return { kind: "assume", condition: reader.term() };
  },
  lower(item, { environment, assumptions }) {
    assumptions.set(item, lowerCondition(item.condition, environment));
  },
};
