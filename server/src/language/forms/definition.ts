/** `let` and `const`. */
import { boundedDepth } from "../semantics/bounded-arithmetic";
import { measured } from "../semantics/environment";
import { lowerTerm } from "../semantics/terms";
import { fail } from "../syntax/diagnostic";
import * as T from "../syntax/tokens";
import type { Name, Term } from "../syntax/tree";
import type { Form } from "./form";

export const DEFINITION: Form<{ readonly kind: "let"; readonly name: Name; readonly value: Term }> = {
  keywords: { let: "Names a number, an expression or a condition." },
  synonyms: ["const"],
  opens: (word, next) => word === "let" || next.tokenType === T.Identifier,
  topLevelName: "A `let`",
  read(reader) {
    const text = reader.take().image === "let" ? "=" : ":=";
    const name = reader.declared();
    const value = reader.termOrMissing(() => {
      if (reader.is(T.OpenParenthesis))
        fail(T.spanOf(reader.peek()), "syntax", "A `let` takes no parameters: it names one expression.");
      reader.style(reader.accept(T.Assign) ?? reader.expect(T.Equals, "`=`"), { text });
      return reader.term();
    });
    return { kind: "let", name, value };
  },
  lower({ name, value: term }, { environment }) {
    const { value, extent } = measured(environment, () => boundedDepth(lowerTerm(term, environment)));
    environment.bindings.set(environment.names.meanings.get(name)!, { kind: "value", value, extent });
  },
};
