/** `let` and `const`. */
import { boundedDepth } from "../semantics/bounded-arithmetic";
import { measured } from "../semantics/environment";
import { lowerTerm } from "../semantics/terms";
import * as T from "../syntax/tokens";
import type { Name, Term } from "../syntax/tree";
import type { Form } from "./form";

export const DEFINITION: Form<{
  readonly kind: "let";
  readonly name: Name;
  readonly parameters?: readonly Name[];
  readonly value: Term;
}> = {
  keywords: { let: "Names a number, an expression, a condition or a function." },
  synonyms: ["const"],
  opens: (word, next) => word === "let" || next.tokenType === T.Identifier,
  topLevelName: "A `let`",
  read(reader) {
    const text = reader.take().image === "let" ? "=" : ":=";
    const name = reader.declared();
    let parameters: Name[] | undefined;
    const value = reader.termOrMissing(() => {
      if (reader.accept(T.OpenParenthesis)) {
        reader.style(reader.peek(-1), { touchesNext: true });
        parameters = reader.is(T.CloseParenthesis) ? [] : reader.separated(() => reader.name());
        reader.bind(parameters);
        reader.expect(T.CloseParenthesis);
      }
      reader.style(reader.accept(T.Assign) ?? reader.expect(T.Equals, "`=`"), { text });
      return reader.term();
    });
    return { kind: "let", name, parameters, value };
  },
  lower({ name, parameters, value: term }, { environment }) {
    const { bindings, names } = environment;
    const definition = names.meanings.get(name)!;
    if (parameters)
      return void bindings.set(definition, {
        kind: "function",
        parameters: parameters.map((own) => names.meanings.get(own)!),
        body: term,
      });
    const { value, extent } = measured(environment, () => boundedDepth(lowerTerm(term, environment)));
    bindings.set(definition, { kind: "value", value, extent });
  },
};
