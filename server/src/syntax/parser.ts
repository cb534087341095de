/** The half of the grammar that reads declarations, statements and queries, for every kind of file. */
import {
  EOF,
  isRecognitionException,
  type IOrAlt,
  type IRecognitionException,
  type TokenType,
} from "chevrotain";
import { errorAt, replacement, SourceError, type Diagnostic } from "./diagnostic";
import { emptySpan, type Language } from "./source";
import { unexpected, unsupported } from "./syntax-errors";
import { TermParser } from "./term-parser";
import * as T from "./tokens";
import {
  LEVEL,
  type Declarator,
  type Item,
  type Name,
  type Option,
  type OutcomeNode,
  type Term,
} from "./tree";

export const QUERY_VERBS = new Set(["interpolate", "prove", "find", "bound"]);

const TYPES_FIRST = new Set(["bool", "nat", "int", "real", "prob", "nparam", "rparam"]);
const PROCEDURE_WORDS = new Set(["proc", "procedure", "def", "fun", "function", "call", "return"]);
const OPENING_KEYWORDS = new Set([T.Var, T.Let, T.If, T.While, T.Skip, T.OpenBrace]);

/** Past this many errors, the rest of a file is not read. */
export const MOST_DIAGNOSTICS = 100;

type Opening = "assignment" | "query" | "typed" | "const" | "assume" | "tick" | "observe" | "procedure";

export class Parser extends TermParser {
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

  protected startsItem(ahead: number): boolean {
    return OPENING_KEYWORDS.has(this.LA(ahead).tokenType) || this.openingAt(ahead) !== undefined;
  }

  private readonly file = this.RULE("file", (): Item[] => this.itemsUntil(EOF));

  private readonly item = this.RULE("item", (): Item => {
    const expected =
      this.language === "pint"
        ? "`var`, `let`, `interpolate` or `prove`"
        : "a statement, a declaration or a query";
    const left = this.OR({ DEF: this.itemForms, ERR_MSG: expected });
    const choice = this.OPTION({
      GATE: () => this.language !== "pint" && this.comesNext(T.OpenBracket),
      DEF: () => this.SUBRULE(this.choice, { ARGS: [left] }),
    });
    return choice ?? left;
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

  private readonly declaration = this.RULE("declaration", (): Item => {
    const start = this.CONSUME(T.Var).startOffset;
    const declarators: Declarator[] = [];
    const rest = this.recovering(() => {
      this.AT_LEAST_ONE_SEP({
        SEP: T.Comma,
        ERR_MSG: "a name",
        DEF: () => this.SUBRULE(this.declarator, { ARGS: [declarators] }),
      });
      this.CONSUME(T.Colon, { ERR_MSG: "`:` and a type" });
      const type = this.nameOf(this.CONSUME(T.Identifier, { ERR_MSG: "a type" }));
      const range = this.OPTION(() => {
        this.CONSUME(T.In);
        return this.SUBRULE(this.list);
      });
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
  private readonly typedDeclaration = this.RULE("typedDeclaration", (): Item => {
    const type = this.nameOf(this.CONSUME(T.Identifier));
    const declarators: Declarator[] = [];
    this.AT_LEAST_ONE_SEP({
      SEP: T.Comma,
      DEF: () => declarators.push({ name: this.nameOf(this.CONSUME2(T.Identifier)) }),
    });
    const range = this.OPTION(() => this.recovering(() => this.SUBRULE(this.list)));
    return { kind: "var", declarators, type, range, start: type.start, end: this.end() };
  });

  /** What follows `let` or `const`. */
  private readonly definition = this.RULE("definition", (keyword: T.Token): Item => {
    const name = this.nameOf(this.CONSUME(T.Identifier));
    const value = this.termOrMissing(() => {
      this.OR({
        DEF: [{ ALT: () => this.CONSUME(T.Equals) }, { ALT: () => this.CONSUME(T.Assign) }],
        ERR_MSG: "`=`",
      });
      return this.SUBRULE(this.term);
    });
    return this.ACTION(() => ({ kind: "let", name, value, start: keyword.startOffset, end: this.end() }));
  });

  private readonly query = this.RULE("query", (): Item => {
    const verb = this.nameOf(this.CONSUME(T.Identifier));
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

  private readonly assignment = this.RULE("assignment", (): Item => {
    const target = this.nameOf(this.CONSUME(T.Identifier));
    const operator = this.OR([
      { ALT: () => this.CONSUME(T.Assign) },
      { ALT: () => this.CONSUME(T.Tilde) },
      { ALT: () => this.CONSUME(T.Equals) },
    ]);
    this.ACTION(
      () => operator.tokenType === T.Equals && this.diagnostics.push(this.equalsSign(target, operator)),
    );
    const table = this.OPTION(() => this.SUBRULE(this.outcomeTable));
    const value = this.OPTION2({ GATE: () => !table, DEF: () => this.SUBRULE(this.term) });
    this.ACTION(
      () =>
        table ?? value ?? this.refuse(operator.tokenType === T.Tilde ? "a distribution" : "an expression"),
    );
    const outcomes =
      this.OPTION3({ GATE: () => !table, DEF: () => this.SUBRULE(this.outcomeSum, { ARGS: [value!] }) }) ??
      table;
    const span = { start: target.start, end: this.end() };
    if (outcomes) return { kind: "weighted", target, outcomes, ...span };
    return { kind: operator.tokenType === T.Tilde ? "draw" : "assign", target, value: value!, ...span };
  });

  /** `{1: 1/3, 2: 2/3}` */
  private readonly outcomeTable = this.RULE("outcomeTable", (): OutcomeNode[] => {
    const outcomes: OutcomeNode[] = [];
    this.CONSUME(T.OpenBrace);
    this.AT_LEAST_ONE_SEP({
      SEP: T.Comma,
      ERR_MSG: "a value and its probability",
      DEF: () => {
        const value = this.SUBRULE(this.term);
        this.CONSUME(T.Colon, { ERR_MSG: "`:` and a probability" });
        outcomes.push({ value, probability: this.SUBRULE2(this.term) });
      },
    });
    this.CONSUME(T.CloseBrace);
    return outcomes;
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

  private readonly choice = this.RULE("choice", (left: Item): Item => {
    this.OPTION(() => this.CONSUME(T.Semicolon));
    const start = this.CONSUME(T.OpenBracket).startOffset;
    const probability = this.termOrMissing(() => {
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
    const right = this.SUBRULE(this.part, { ARGS: ["branches", probability] });
    return this.ACTION(() => ({
      kind: "choice",
      left,
      probability,
      right,
      start: left.start,
      end: right.end,
    }));
  });

  private readonly loop = this.RULE("loop", (): Item => {
    const start = this.CONSUME(T.While).startOffset;
    const condition = this.termOrMissing(() => this.SUBRULE(this.term));
    this.OPTION({ GATE: () => this.isWord("do"), DEF: () => this.CONSUME(T.Identifier) });
    const body = this.SUBRULE(this.part, { ARGS: ["nesting", condition] });
    return { kind: "while", condition, body, start, end: body.end };
  });

  private readonly conditional = this.RULE("conditional", (): Item => {
    const start = this.CONSUME(T.If).startOffset;
    const condition = this.termOrMissing(() => this.SUBRULE(this.term));
    this.OPTION({ GATE: () => this.isWord("then"), DEF: () => this.CONSUME(T.Identifier) });
    const consequent = this.SUBRULE(this.part, { ARGS: ["nesting", condition] });
    const alternative = this.OPTION2({
      GATE: () =>
        this.comesNext(T.Else) ||
        (this.language === "pgcl" && consequent.kind === "block" && this.is(T.OpenBrace)),
      DEF: () => {
        this.OPTION3(() => this.CONSUME(T.Semicolon));
        this.OPTION4(() => this.CONSUME(T.Else));
        return this.SUBRULE2(this.part, { ARGS: ["branches"] });
      },
    });
    return { kind: "if", condition, consequent, alternative, start, end: this.end() };
  });

  /** A body or a branch. After a broken header, its absence is no further error. */
  private readonly part = this.RULE("part", (limit: "nesting" | "branches", header?: Term): Item => {
    if (header?.kind === "missing" && !this.is(T.OpenBrace))
      return { kind: "skip", ...emptySpan(this.end()) };
    const isChained = !this.is(T.OpenBrace);
    if (isChained) this.descend(limit);
    const item = this.SUBRULE(this.item);
    if (isChained) this.depths[limit]--;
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
      const item = isIdle ? undefined : this.recovering(() => this.checkedItem(), first);
      if (item) items.push(item);
      if (this.LA(1) === first) this.SKIP_TOKEN();
    }
    return items;
  }

  private checkedItem(): Item {
    const [first, opening] = [this.LA(1), this.openingAt(1)];
    const isArray =
      this.language !== "pint" && this.is(T.Identifier) && !opening && this.is(T.OpenBracket, 2);
    const feature =
      opening === "observe"
        ? "Conditioning with `observe` is"
        : opening === "procedure"
          ? "Procedures are"
          : isArray && "Arrays are";
    if (feature) throw new SourceError(unsupported(T.spanOf(first), feature));
    return this.SUBRULE(this.item);
  }

  /** If the step fails, reports that and skips to where a statement may start. */
  private recovering<Result>(step: () => Result, first?: T.Token): Result | undefined {
    const depths = { ...this.depths };
    try {
      return step();
    } catch (error) {
      const diagnostic = this.diagnosticFor(error as Error, first);
      if (!this.hasGivenUp()) this.diagnostics.push(diagnostic);
      this.depths = depths;
      if (this.LA(1) === first) this.SKIP_TOKEN();
      this.skipStatement();
      return undefined;
    }
  }

  private termOrMissing(step: () => Term): Term {
    return this.recovering(step) ?? { kind: "missing", ...emptySpan(this.end()) };
  }

  private diagnosticFor(error: Error, first?: T.Token): Diagnostic {
    if (error instanceof SourceError && error.diagnostic) return error.diagnostic;
    if (!isRecognitionException(error)) throw error;
    const { message, token } = error as IRecognitionException;
    return unexpected(this.text, message, token, token === first ? undefined : this.LA(0));
  }

  private skipStatement(): void {
    while (!this.is(EOF) && !this.is(T.Semicolon) && !this.is(T.CloseBrace)) {
      if (this.is(T.OpenBrace) && this.language !== "pint") return;
      if (this.startsLine() && this.startsItem(1)) return;
      this.SKIP_TOKEN();
    }
  }

  private hasGivenUp(): boolean {
    return this.diagnostics.length >= MOST_DIAGNOSTICS || this.diagnostics.at(-1)?.code === "limit";
  }

  private refuse(expected: string): never {
    throw new SourceError(unexpected(this.text, expected, this.LA(1), this.LA(0)));
  }

  private equalsSign(target: Name, operator: T.Token): Diagnostic {
    const span = T.spanOf(operator);
    return errorAt(span, "syntax", `Write \`:=\` to assign to \`${target.text}\`.`, [
      replacement(span, ":="),
    ]);
  }

  /** What the name this many tokens ahead begins. No such word is reserved, so the token after it decides. */
  private openingAt(ahead: number): Opening | undefined {
    if (!this.is(T.Identifier, ahead)) return undefined;
    const word = this.LA(ahead).image;
    const next = this.LA(ahead + 1).tokenType;
    if (next === T.Assign || next === T.Tilde) return "assignment";
    if (next === T.Equals) return this.language === "pint" ? undefined : "assignment";
    if (QUERY_VERBS.has(word)) return "query";
    if (word === "assume" || word === "observe") return word;
    if (word === "tick") return next === T.OpenParenthesis ? word : undefined;
    if (next !== T.Identifier) return undefined;
    if (word === "const") return word;
    return TYPES_FIRST.has(word) ? "typed" : PROCEDURE_WORDS.has(word) ? "procedure" : undefined;
  }

  private opensWith(opening: Opening, form: () => Item): IOrAlt<Item> {
    return { GATE: () => this.openingAt(1) === opening, ALT: form };
  }

  private isWord(word: string): boolean {
    return this.LA(1).image === word && !this.is(T.Assign, 2) && !this.is(T.Tilde, 2);
  }

  /** Whether this token is next, perhaps after a semicolon. */
  private comesNext(type: TokenType): boolean {
    return this.is(type) || (this.is(T.Semicolon) && this.is(type, 2));
  }
}
