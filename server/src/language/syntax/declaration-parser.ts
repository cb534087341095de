/** The part of the grammar that reads declarations and queries. */
import { fail } from "./diagnostic";
import { RecoveringParser } from "./recovering-parser";
import * as T from "./tokens";
import type { Declarator, Item, Option, Term } from "./tree";

export abstract class DeclarationParser extends RecoveringParser {
  protected readonly declaration = this.RULE("declaration", (): Item => {
    const start = this.CONSUME(T.Var).startOffset;
    const declarators: Declarator[] = [];
    const rest = this.recovering(() => {
      this.AT_LEAST_ONE_SEP({
        SEP: T.Comma,
        ERR_MSG: "a name",
        DEF: () => this.SUBRULE(this.declarator, { ARGS: [declarators] }),
      });
      this.ACTION(() => this.refuseValue());
      this.CONSUME(T.Colon, { ERR_MSG: "`:` and a type" });
      const type = this.nameOf(this.CONSUME(T.Identifier, { ERR_MSG: "a type" }));
      const range = this.OPTION(() => {
        this.CONSUME(T.In);
        this.ACTION(() => this.is(T.OpenBracket) || this.refuse("a closed range such as `[0, 1]`"));
        return this.SUBRULE(this.list);
      });
      this.ACTION(() => this.recovering(() => this.refuseValue()));
      return { type, range };
    });
    return { kind: "var", declarators, ...rest, start, end: this.end() };
  });

  private readonly declarator = this.RULE("declarator", (declarators: Declarator[]): void => {
    const name = this.nameOf(this.CONSUME(T.Identifier));
    this.ACTION(() => declarators.push({ name }));
    this.OPTION(() => {
      this.CONSUME(T.OpenBracket);
      const indices = this.SUBRULE(this.indexRange);
      this.CONSUME(T.CloseBracket);
      this.ACTION(() => declarators.splice(-1, 1, { name, indices }));
    });
  });

  /** `nat x [0, 10]` */
  protected readonly typedDeclaration = this.RULE("typedDeclaration", (): Item => {
    const type = this.nameOf(this.CONSUME(T.Identifier));
    const declarators: Declarator[] = [];
    this.AT_LEAST_ONE_SEP({
      SEP: T.Comma,
      DEF: () => declarators.push({ name: this.nameOf(this.CONSUME2(T.Identifier)) }),
    });
    const range = this.OPTION(() => this.recovering(() => this.SUBRULE(this.list)));
    this.ACTION(() => this.recovering(() => this.refuseValue()));
    return { kind: "var", declarators, type, range, start: type.start, end: this.end() };
  });

  /** What follows `let` or `const`. */
  protected readonly definition = this.RULE("definition", (keyword: T.Token): Item => {
    const name = this.nameOf(this.CONSUME(T.Identifier));
    const value = this.termOrMissing(() => {
      this.ACTION(() => {
        if (!this.is(T.OpenParenthesis)) return;
        fail(T.spanOf(this.LA(1)), "syntax", "A `let` takes no parameters: it names one expression.");
      });
      this.OR({
        DEF: [{ ALT: () => this.CONSUME(T.Equals) }, { ALT: () => this.CONSUME(T.Assign) }],
        ERR_MSG: "`=`",
      });
      return this.SUBRULE(this.term);
    });
    return this.ACTION(() => ({ kind: "let", name, value, start: keyword.startOffset, end: this.end() }));
  });

  protected readonly query = this.RULE("query", (): Item => {
    const verb = this.nameOf(this.CONSUME(T.Identifier));
    this.ACTION(() => {
      if (!this.is(T.OpenParenthesis) || !this.is(T.Comma, 3)) return;
      fail(T.spanOf(this.LA(1)), "syntax", "Leave out these parentheses, as in `interpolate phi, psi`.");
    });
    const operands = this.SUBRULE(this.terms);
    const separates = this.OPTION({
      GATE: () => this.isWord("separates"),
      DEF: () => {
        this.CONSUME2(T.Identifier);
        return this.SUBRULE2(this.terms);
      },
    });
    const conditions: Term[] = [];
    const options: Option[] = [];
    this.MANY({
      GATE: () => this.isWord("when") || this.isWord("with"),
      DEF: () => {
        const isWhen = this.CONSUME3(T.Identifier).image === "when";
        if (isWhen || this.RECORDING_PHASE) conditions.push(this.SUBRULE(this.term));
        if (isWhen) return;
        this.AT_LEAST_ONE_SEP({
          SEP: T.Comma,
          ERR_MSG: "an option",
          DEF: () => options.push(this.SUBRULE(this.setting)),
        });
      },
    });
    return {
      kind: "query",
      verb,
      operands,
      separates,
      conditions,
      options,
      start: verb.start,
      end: this.end(),
    };
  });

  private readonly setting = this.RULE("setting", (): Option => {
    const name = this.nameOf(this.CONSUME(T.Identifier, { ERR_MSG: "an option" }));
    this.CONSUME(T.Equals, { ERR_MSG: "`=` and a value" });
    return { name, value: this.SUBRULE(this.term) };
  });

  private refuseValue(): void {
    if (!this.is(T.Equals) && !this.is(T.Assign)) return;
    const message =
      "A declaration gives no value, only a type. Assign one in a statement, or name a constant with `let`.";
    fail(T.spanOf(this.LA(1)), "syntax", message);
  }
}
