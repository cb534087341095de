/** The one parser, for every kind of file. Here are its statements; it inherits the rest of the grammar. */
import { EOF, type IOrAlt, type TokenType } from "chevrotain";
import { DeclarationParser } from "./declaration-parser";
import { errorAt, replacement, SourceError, type Diagnostic } from "./diagnostic";
import type { Opening } from "./recovering-parser";
import { emptySpan, type Language } from "./source";
import { strayToken } from "./stray-tokens";
import { unsupported } from "./syntax-errors";
import * as T from "./tokens";
import { LEVEL, type Item, type Name, type OutcomeNode, type Term } from "./tree";

export class Parser extends DeclarationParser {
  constructor(validate: boolean) {
    super(validate);
    this.performSelfAnalysis();
  }

  read(text: string, tokens: T.Token[], language: Language): { items: Item[]; diagnostics: Diagnostic[] } {
    this.input = tokens;
    this.text = text;
    this.language = language;
    this.diagnostics = [];
    this.depths = { nesting: 0, branches: 0 };
    return { items: this.file(), diagnostics: this.diagnostics };
  }

  private readonly file = this.RULE("file", (): Item[] => this.itemsUntil(EOF));

  /** `[p]` groups to the right. Like `else if`, it is read in a loop, which spares the stack. */
  private readonly item = this.RULE("item", (): Item => {
    const { branches } = this.depths;
    const arms: { left: Item; probability: Term }[] = [];
    let last = this.SUBRULE(this.simpleItem);
    this.MANY({
      GATE: () => this.language !== "pint" && this.comesNext(T.OpenBracket),
      DEF: () => {
        const probability = this.SUBRULE(this.probability);
        this.descend("branches");
        arms.push({ left: last, probability });
        last = this.absentPart(probability) ?? this.SUBRULE2(this.simpleItem);
      },
    });
    this.depths.branches = branches;
    return arms.reduceRight(
      (right, { left, probability }): Item => ({
        kind: "choice",
        left,
        probability,
        right,
        start: left.start,
        end: right.end,
      }),
      last,
    );
  });

  private readonly simpleItem = this.RULE("simpleItem", (): Item => {
    this.ACTION(() => this.checkOpening());
    return this.OR(this.itemForms);
  });

  private readonly itemForms: IOrAlt<Item>[] = [
    this.opensWith("assignment", () => this.SUBRULE(this.assignment)),
    this.opensWith("query", () => this.SUBRULE(this.query)),
    this.opensWith("typed", () => this.SUBRULE(this.typedDeclaration)),
    this.opensWith("const", () => this.SUBRULE(this.definition, { ARGS: [this.CONSUME(T.Identifier)] })),
    this.opensWith("assume", () => {
      const start = this.CONSUME2(T.Identifier).startOffset;
      return { kind: "assume", condition: this.SUBRULE(this.term), start, end: this.end() };
    }),
    this.opensWith("tick", () => {
      const start = this.CONSUME3(T.Identifier).startOffset;
      return { kind: "tick", cost: this.SUBRULE(this.group), start, end: this.end() };
    }),
    { ALT: () => this.SUBRULE(this.block) },
    { ALT: () => this.SUBRULE(this.declaration) },
    { ALT: () => this.SUBRULE2(this.definition, { ARGS: [this.CONSUME(T.Let)] }) },
    { ALT: () => this.SUBRULE(this.loop) },
    { ALT: () => this.SUBRULE(this.conditional) },
    { ALT: () => ({ kind: "skip", ...T.spanOf(this.CONSUME(T.Skip)) }) },
  ];

  private readonly assignment = this.RULE("assignment", (): Item => {
    const target = this.nameOf(this.CONSUME(T.Identifier));
    const operator = this.OR(this.assignmentOperators);
    const { start } = target;
    if (operator.tokenType === T.Equals) this.diagnostics.push(this.equalsSign(target, operator));
    const table = this.OPTION(() => this.SUBRULE(this.outcomeTable));
    if (table && !this.RECORDING_PHASE)
      return { kind: "weighted", target, outcomes: table, start, end: this.end() };
    const value = this.SUBRULE(this.term);
    const outcomes = this.OPTION2(() => this.SUBRULE(this.outcomeSum, { ARGS: [value] }));
    if (outcomes) return { kind: "weighted", target, outcomes, start, end: this.end() };
    return { kind: operator.tokenType === T.Tilde ? "draw" : "assign", target, value, start, end: value.end };
  });

  private readonly assignmentOperators: IOrAlt<T.Token>[] = [
    { ALT: () => this.CONSUME(T.Assign) },
    { ALT: () => this.CONSUME(T.Tilde) },
    { ALT: () => this.CONSUME(T.Equals) },
  ];

  /** `{1: 1/3, 2: 2/3}` */
  private readonly outcomeTable = this.RULE("outcomeTable", (): OutcomeNode[] => {
    const outcomes: OutcomeNode[] = [];
    this.CONSUME(T.OpenBrace);
    const isWhole = this.recovering(() => {
      this.AT_LEAST_ONE_SEP({
        SEP: T.Comma,
        ERR_MSG: "a value and its probability",
        DEF: () => {
          const value = this.SUBRULE(this.term);
          this.CONSUME(T.Colon, { ERR_MSG: "`:` and a probability" });
          outcomes.push({ value, probability: this.SUBRULE2(this.term) });
        },
      });
      return this.CONSUME(T.CloseBrace);
    });
    if (isWhole) return outcomes;
    if (this.is(T.CloseBrace)) this.SKIP_TOKEN();
    return [{ value: this.missing(), probability: this.missing() }];
  });

  /** `1 : 1/3 + 2 : 2/3`, from its first colon. */
  private readonly outcomeSum = this.RULE("outcomeSum", (first: Term): OutcomeNode[] => {
    const outcomes = [{ value: first, probability: this.SUBRULE(this.weight) }];
    this.MANY(() => {
      this.CONSUME(T.Plus);
      outcomes.push({ value: this.SUBRULE(this.term), probability: this.SUBRULE2(this.weight) });
    });
    return outcomes;
  });

  /** A colon and a probability, which ends at a `+`. */
  private readonly weight = this.RULE("weight", (): Term => {
    this.CONSUME(T.Colon, { ERR_MSG: "`:` and a probability" });
    const operands: Term[] = [];
    this.AT_LEAST_ONE_SEP({
      SEP: T.Minus,
      ERR_MSG: "a probability",
      DEF: () => operands.push(this.SUBRULE(this.term, { ARGS: [LEVEL.product] })),
    });
    const [first, ...rest] = operands as [Term, ...Term[]];
    if (rest.length === 0) return first;
    return {
      kind: "chain",
      level: LEVEL.sum,
      operands,
      operators: rest.map(() => "-"),
      start: first.start,
      end: this.end(),
    };
  });

  private readonly probability = this.RULE("probability", (): Term => {
    this.OPTION(() => this.CONSUME(T.Semicolon));
    const start = this.CONSUME(T.OpenBracket).startOffset;
    return this.termOrMissing(() => {
      this.ACTION(() => {
        if (!this.is(T.CloseBracket)) return;
        throw new SourceError(
          unsupported({ start, end: T.endOf(this.LA(1)) }, "Nondeterministic choice `[]` is"),
        );
      });
      const inner = this.SUBRULE(this.term);
      this.CONSUME(T.CloseBracket);
      return inner;
    });
  });

  private readonly loop = this.RULE("loop", (): Item => {
    const start = this.CONSUME(T.While).startOffset;
    const condition = this.termOrMissing(() => this.SUBRULE(this.term));
    this.OPTION({ GATE: () => this.isWord("do"), DEF: () => this.CONSUME(T.Identifier) });
    const body = this.SUBRULE(this.part, { ARGS: [condition] });
    return { kind: "while", condition, body, start, end: body.end };
  });

  private readonly conditional = this.RULE("conditional", (): Item => {
    const { branches } = this.depths;
    const arms = [this.SUBRULE(this.arm)];
    this.MANY({
      GATE: () => this.comesNext(T.Else) && this.is(T.If, this.is(T.Else) ? 2 : 3),
      DEF: () => {
        this.OPTION(() => this.CONSUME(T.Semicolon));
        this.CONSUME(T.Else);
        this.descend("branches");
        arms.push(this.SUBRULE2(this.arm));
      },
    });
    const last = this.OPTION2({
      GATE: () =>
        this.comesNext(T.Else) ||
        (this.language === "pgcl" && arms.at(-1)!.consequent.kind === "block" && this.is(T.OpenBrace)),
      DEF: () => {
        this.OPTION3(() => this.CONSUME2(T.Semicolon));
        this.OPTION4(() => this.CONSUME2(T.Else));
        return this.SUBRULE(this.part);
      },
    });
    this.depths.branches = branches;
    const end = this.end();
    return arms.reduceRight(
      (alternative, { condition, consequent, start }): Item => ({
        kind: "if",
        condition,
        consequent,
        alternative,
        start,
        end,
      }),
      last,
    )!;
  });

  /** `if (c) S` */
  private readonly arm = this.RULE("arm", () => {
    const start = this.CONSUME(T.If).startOffset;
    const condition = this.termOrMissing(() => this.SUBRULE(this.term));
    this.OPTION({ GATE: () => this.isWord("then"), DEF: () => this.CONSUME(T.Identifier) });
    return { start, condition, consequent: this.SUBRULE(this.part, { ARGS: [condition] }) };
  });

  /** The body of a loop, or a branch of an `if`. */
  private readonly part = this.RULE("part", (header?: Term): Item => {
    // A block counts its own level.
    const { nesting } = this.depths;
    if (!this.is(T.OpenBrace)) this.descend("nesting");
    const item = this.absentPart(header) ?? this.SUBRULE(this.item);
    this.depths.nesting = nesting;
    return item;
  });

  private readonly block = this.RULE("block", (): Item => {
    const brace = this.CONSUME(T.OpenBrace);
    this.descend("nesting");
    const items = this.itemsUntil(T.CloseBrace);
    this.depths.nesting--;
    if (!this.OPTION(() => this.CONSUME(T.CloseBrace)) && !this.hasGivenUp()) {
      const fix = replacement(emptySpan(this.text.length), "\n}\n", "Insert }");
      this.diagnostics.push(errorAt(T.spanOf(brace), "syntax", "This `{` has no closing `}`.", [fix]));
    }
    return { kind: "block", items, start: brace.startOffset, end: this.end() };
  });

  /** Unlike MANY, this goes on past a token that starts no item. */
  private itemsUntil(closer: TokenType): Item[] {
    const items: Item[] = [];
    while (!this.is(EOF) && !this.is(closer)) {
      const first = this.LA(1);
      const isIdle = this.is(T.Semicolon) || this.hasGivenUp();
      const item = isIdle ? undefined : this.recovering(() => this.SUBRULE(this.item), first);
      if (item) items.push(item);
      if (this.LA(1) === first) this.SKIP_TOKEN();
    }
    return items;
  }

  /** After a broken header, a part that is left out is no further error. */
  private absentPart(header?: Term): Item | undefined {
    if (this.RECORDING_PHASE || this.is(T.OpenBrace)) return undefined;
    if (header?.kind === "missing") return { kind: "skip", ...emptySpan(this.end()) };
    return this.is(T.Identifier) || this.startsItem(1) ? undefined : this.refuse("a statement");
  }

  private checkOpening(): void {
    const [first, opening] = [this.LA(1), this.openingAt(1)];
    if (opening === "observe")
      throw new SourceError(unsupported(T.spanOf(first), "Conditioning with `observe` is"));
    if (opening === "procedure") throw new SourceError(unsupported(T.spanOf(first), "Procedures are"));
    if (!this.startsItem(1))
      throw new SourceError(strayToken(this.text, this.language, [this.LA(0), first, this.LA(2)]));
  }

  private equalsSign(target: Name, operator: T.Token): Diagnostic {
    const span = T.spanOf(operator);
    return errorAt(span, "syntax", `Write \`:=\` to assign to \`${target.text}\`.`, [
      replacement(span, ":="),
    ]);
  }

  private opensWith(opening: Opening, form: () => Item): IOrAlt<Item> {
    return { GATE: () => this.openingAt(1) === opening, ALT: form };
  }
}
