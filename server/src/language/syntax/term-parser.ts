/**
 * The part of the grammar that reads numbers and conditions. Chevrotain runs each rule once on dummy
 * tokens to record it, so whatever looks inside a token or a result stands in an ACTION or a GATE.
 */
import { EmbeddedActionsParser, EOF, type IOrAlt, type TokenType } from "chevrotain";
import { enforceLimit, LIMITS } from "../../core/limits";
import { CONNECTIVES } from "../forms/table";
import { canonicalWord, QUANTITIES } from "../semantics/builtins";
import {
  fail,
  MOST_DIAGNOSTICS,
  replacement,
  SourceError,
  withinLimits,
  type Diagnostic,
} from "./diagnostic";
import { hasLineBreak, spanning, type Language } from "./source";
import { FOREIGN_WORDS } from "./stray-tokens";
import { EXPECTATIONS, missingOperator, unexpected } from "./syntax-errors";
import * as T from "./tokens";
import { compact, LEVEL, type IndexRange, type List, type Name, type Term } from "./tree";

const TERM_CLOSERS = new Set([T.Semicolon, T.Comma, ...T.CLOSERS]);

/** How the formatter is to write a token, where its type does not say. */
export interface Style {
  readonly before?: string;
  /** Empty for a token that is dropped. */
  readonly text?: string;
  readonly after?: string;
  readonly isSpaced?: boolean;
  readonly touchesNext?: boolean;
  /** Whether a line break before it is dropped. */
  readonly staysOnLine?: boolean;
}

/** A chain that has an operator after its last operand. */
interface OpenChain {
  readonly level: number;
  readonly operands: Term[];
  readonly operators: string[];
}

export abstract class TermParser extends EmbeddedActionsParser {
  text = "";
  tokens: readonly T.Token[] = [];
  language: Language = "prob";
  protected diagnostics: Diagnostic[] = [];
  protected depths = { nesting: 0, branches: 0 };
  protected styles = new Map<T.Token, Style>();
  /** Those declared so far. `a[i]` is an element of one, where `x[p]` may start a choice. */
  arrays = new Set<string>();
  /** Whether the item being read can be no side of a choice. */
  protected isDeclarative = false;

  constructor(validate: boolean) {
    super(T.VOCABULARY, { maxLookahead: 1, skipValidations: !validate, errorMessageProvider: EXPECTATIONS });
  }

  /** Whether a statement, a declaration or a query starts this many tokens ahead. */
  abstract startsItem(ahead: number): boolean;

  /** Reads the operators that bind at least as tightly as `loosest`. Unfinished chains wait in a list, not on the stack. */
  protected readonly expression = this.RULE("expression", (loosest: number = LEVEL.conditional): Term => {
    const open: OpenChain[] = [];
    let last = this.plainOperand() ?? this.SUBRULE(this.factor);
    if (!this.RECORDING_PHASE && this.nextLevel() < loosest) return this.conditional(last, loosest);
    this.MANY({
      GATE: () => this.nextLevel() >= loosest,
      DEF: () => {
        const operator = this.OPTION({
          GATE: () => T.levelOf(this.LA(1)) >= 0,
          DEF: () => this.CONSUME(T.BinaryOperator),
        });
        this.ACTION(() => {
          if (!operator && this.isXor()) {
            this.SKIP_TOKEN();
            return extend(open, last, LEVEL.xor, "xor");
          }
          if (!operator) this.diagnostics.push(missingOperator(this, this.LA(0), this.LA(1)));
          extend(
            open,
            last,
            operator ? T.levelOf(operator) : LEVEL.product,
            operator ? T.spellingOf(operator) : "*",
          );
        });
        last = this.plainOperand() ?? this.SUBRULE2(this.factor);
      },
    });
    return this.ACTION(() => this.conditional(close(open, last, -1), loosest));
  });

  private readonly factor = this.RULE("factor", (): Term => {
    this.descend("nesting");
    if (this.isNextStatement()) this.refuse("an expression");
    const base = this.OR({ DEF: this.factorForms, ERR_MSG: "an expression" });
    const exponent = this.OPTION(() => this.OR2(this.exponentForms));
    this.depths.nesting--;
    return exponent ? { kind: "power", base, exponent, start: base.start, end: exponent.end } : base;
  });

  private readonly factorForms: IOrAlt<Term>[] = [
    { ALT: () => this.SUBRULE(this.named) },
    { ALT: () => this.numberOf(this.CONSUME(T.Numeral)) },
    { ALT: () => ({ kind: "name", text: "∞", ...T.spanOf(this.CONSUME(T.InfinitySign)) }) },
    { ALT: () => this.SUBRULE(this.parenthesised) },
    { ALT: () => this.SUBRULE(this.bracketed) },
    { ALT: () => this.SUBRULE(this.prefixed) },
    { ALT: () => ({ kind: "truth", value: true, ...T.spanOf(this.CONSUME(T.True)) }) },
    { ALT: () => ({ kind: "truth", value: false, ...T.spanOf(this.CONSUME(T.False)) }) },
  ];

  private readonly exponentForms: IOrAlt<Term>[] = [
    { ALT: () => this.numberOf(this.CONSUME(T.Superscript)) },
    {
      ALT: () => {
        this.CONSUME(T.Caret);
        return this.SUBRULE(this.factor);
      },
    },
  ];

  private readonly prefixed = this.RULE("prefixed", (): Term => {
    const token = this.CONSUME(T.PrefixOperator);
    const operator = T.spellingOf(token);
    const loosest = operator === "!" ? LEVEL.comparison : LEVEL.product + 1;
    const operand = this.SUBRULE(this.expression, { ARGS: [loosest] });
    return { kind: "prefix", operator, operand, start: token.startOffset, end: operand.end };
  });

  protected readonly parenthesised = this.RULE("parenthesised", (): Term => {
    const start = this.CONSUME(T.OpenParenthesis).startOffset;
    const inner = this.SUBRULE(this.expression);
    return { kind: "group", inner, start, end: T.endOf(this.CONSUME(T.CloseParenthesis)) };
  });

  protected readonly bracketed = this.RULE("bracketed", (): List => {
    const start = this.CONSUME(T.OpenBracket).startOffset;
    const elements = this.OPTION(() => this.SUBRULE(this.expressions)) ?? [];
    return { kind: "list", elements, start, end: T.endOf(this.CONSUME(T.CloseBracket)) };
  });

  protected readonly expressions = this.RULE("expressions", (): Term[] => {
    const terms = [this.SUBRULE(this.expression)];
    this.MANY(() => {
      this.CONSUME(T.Comma);
      terms.push(this.SUBRULE2(this.expression));
    });
    return terms;
  });

  protected readonly named = this.RULE("named", (): Term => {
    const name = this.nameOf(this.CONSUME(T.Identifier));
    const call = this.OPTION(() => this.SUBRULE(this.call, { ARGS: [name] }));
    const element = this.OPTION2({
      GATE: () => !call && this.startsIndex(),
      DEF: (): Term => {
        this.CONSUME(T.OpenBracket);
        const index = this.SUBRULE(this.expression);
        if (!this.RECORDING_PHASE && this.isQuantity(name) && !this.arrays.has(name.text)) {
          const given = this.given(name);
          return {
            kind: "call",
            callee: name,
            operands: [index],
            given,
            start: name.start,
            end: T.endOf(this.CONSUME(T.CloseBracket)),
          };
        }
        return {
          kind: "element",
          array: name,
          index,
          start: name.start,
          end: T.endOf(this.CONSUME(T.CloseBracket)),
        };
      },
    });
    return call ?? element ?? name;
  });

  private readonly call = this.RULE("call", (callee: Name): Term => {
    this.CONSUME(T.OpenParenthesis);
    const binder = this.OPTION({
      GATE: () => this.is(T.In, 2),
      DEF: () => {
        const index = this.nameOf(this.CONSUME(T.Identifier));
        this.CONSUME(T.In);
        const range = this.SUBRULE(this.range);
        this.CONSUME(T.Comma);
        return { index, range, body: this.SUBRULE(this.expression) };
      },
    });
    const operands = this.OPTION2({ GATE: () => !binder, DEF: () => this.SUBRULE(this.expressions) }) ?? [];
    const given = this.ACTION(() => this.given(callee));
    const end = T.endOf(this.CONSUME(T.CloseParenthesis));
    return this.ACTION((): Term => {
      const { start } = callee;
      return binder
        ? { kind: "fold", callee, ...binder, start, end }
        : { kind: "call", callee, operands, given, start, end };
    });
  });

  protected readonly range = this.RULE("range", (): IndexRange => {
    const low = this.SUBRULE(this.expression);
    this.ACTION(() => this.is(T.Dots) || this.refuseCount(low));
    this.CONSUME(T.Dots, { ERR_MSG: "`..` and the last index" });
    const high = this.SUBRULE2(this.expression);
    return { low, high, start: low.start, end: high.end };
  });

  is(type: TokenType, ahead = 1): boolean {
    return this.LA(ahead).tokenType === type;
  }

  /** Where the last token that was read ends. */
  protected end(): number {
    return T.endOf(this.LA(0));
  }

  refuse(expected: string): never {
    throw new SourceError(unexpected(this, expected, this.LA(1), this.LA(0)));
  }

  startsLine(): boolean {
    return hasLineBreak(this.text, this.end(), this.LA(1).startOffset);
  }

  protected nameOf(token: T.Token): Name {
    return { kind: "name", text: T.nameText(token.image), start: token.startOffset, end: T.endOf(token) };
  }

  protected descend(limit: keyof TermParser["depths"]): void {
    if (this.RECORDING_PHASE || ++this.depths[limit] <= LIMITS[limit].most) return;
    withinLimits(T.spanOf(this.LA(0)), () => enforceLimit(limit, this.depths[limit]));
  }

  /** What goes before and after a token adds up. */
  style(token: T.Token, style: Style): void {
    const old = this.styles.get(token);
    if (!old) return void this.styles.set(token, style);
    const [before, after] = [
      (style.before ?? "") + (old.before ?? ""),
      (old.after ?? "") + (style.after ?? ""),
    ];
    this.styles.set(token, { ...old, ...style, before, after });
  }

  /** `c ? a : b`, if a question mark follows what has been read. */
  private conditional(condition: Term, loosest: number): Term {
    if (loosest > LEVEL.conditional || !this.is(T.Question)) return condition;
    this.SKIP_TOKEN();
    this.descend("nesting");
    const consequent = this.SUBRULE(this.expression);
    this.style(this.CONSUME(T.Colon, { ERR_MSG: "`:` and the value otherwise" }), { isSpaced: true });
    const alternative = this.SUBRULE(this.expression);
    this.depths.nesting--;
    return {
      kind: "conditional",
      operands: [condition, consequent, alternative],
      ...spanning(condition, alternative),
    };
  }

  /** `a[3]` and `range(n)` give a count, where a range has both of its ends. */
  private refuseCount(term: Term): void {
    const isPython =
      term.kind === "call" && term.callee.text === "range" && [1, 2].includes(term.operands.length);
    if (!isPython && !this.is(T.CloseBracket)) return;
    const [high, low = "0"] = (isPython ? term.operands : [term])
      .map(({ start, end }) => this.text.slice(start, end))
      .reverse();
    const readings = [
      `${low}..${/^\d{1,9}$/.test(high!) ? Number(high) - 1 : `${high} - 1`}`,
      ...(isPython ? [] : [`1..${high}`]),
    ];
    const message = `Write a range with its first and its last index, as in \`${readings[0]}\`.`;
    fail(
      term,
      "syntax",
      message,
      readings.map((reading) => replacement(term, reading)),
    );
  }

  private isQuantity({ text }: Name): boolean {
    return this.language !== "pint" && QUANTITIES.has(canonicalWord(text));
  }

  /** What follows the bar of `Pr(a | b)`. */
  private given(callee: Name): Term | undefined {
    if (this.LA(1).image !== "|" || !this.isQuantity(callee)) return undefined;
    this.SKIP_TOKEN();
    return this.SUBRULE(this.expression);
  }

  private isXor(): boolean {
    return this.LA(1).image === "xor" && !this.startsItem(1);
  }

  /** A short cut for the commonest factor: a number or a name that an operator or a closing token follows. */
  private plainOperand(): Term | undefined {
    const token = this.LA(1);
    const isName = token.tokenType === T.Identifier;
    if (!isName && token.tokenType !== T.Numeral) return undefined;
    const next = this.LA(2);
    if (T.levelOf(next) < 0 && !TERM_CLOSERS.has(next.tokenType)) return undefined;
    this.SKIP_TOKEN();
    return isName ? this.nameOf(token) : this.numberOf(token);
  }

  private numberOf(token: T.Token): Term {
    return { kind: "number", text: T.spellingOf(token), start: token.startOffset, end: T.endOf(token) };
  }

  /** The level of the next operator. Two operands side by side, as in `2x`, are read as a product and reported. */
  private nextLevel(): number {
    const next = this.LA(1);
    const level = T.levelOf(next);
    if (level >= 0) return level;
    if (this.isXor()) return LEVEL.xor;
    const isWord =
      next.tokenType === T.Identifier && !CONNECTIVES.has(next.image) && !FOREIGN_WORDS.has(next.image);
    const isOperand = isWord || next.tokenType === T.Numeral || next.tokenType === T.OpenParenthesis;
    const isProduct = isOperand && !this.startsLine() && !this.startsItem(1);
    return isProduct && this.diagnostics.length < MOST_DIAGNOSTICS ? LEVEL.product : -1;
  }

  /** Whether a name that could be an operand is plainly the start of the next statement, as after `x := 1 +`. */
  private isNextStatement(): boolean {
    if (!this.is(T.Identifier)) return false;
    const { tokenType, image } = this.LA(2);
    const isOpening = tokenType === T.Assign || (tokenType === T.Identifier && !CONNECTIVES.has(image));
    return isOpening && this.startsLine() && this.startsItem(1) && !this.startsItem(2);
  }

  /** In a program, `[` after a name starts a choice, provided that a statement follows its `]`. */
  private startsIndex(): boolean {
    if (this.language === "pint" || this.arrays.has(T.nameText(this.LA(0).image)))
      return !this.is(T.CloseBracket, 2);
    if (this.isDeclarative) return true;
    if (!this.is(T.OpenBracket) || this.LA(1).startOffset > this.end() || this.is(T.CloseBracket, 2))
      return false;
    let ahead = 2;
    for (let open = 1; open > 0; ahead++) {
      if (this.is(EOF, ahead) || this.is(T.Semicolon, ahead)) return false;
      open += Number(this.is(T.OpenBracket, ahead)) - Number(this.is(T.CloseBracket, ahead));
    }
    return !this.startsItem(ahead);
  }
}

/** Adds an operand and the operator that follows it. Long sums stay flat. */
function extend(open: OpenChain[], operand: Term, level: number, operator: string): void {
  const closed = close(open, operand, level);
  if (open.at(-1)?.level !== level) open.push({ level, operands: [], operators: [] });
  open.at(-1)!.operands.push(closed);
  open.at(-1)!.operators.push(operator);
}

/** Ends with this operand each chain that binds more tightly than the level. */
function close(open: OpenChain[], operand: Term, level: number): Term {
  let term = operand;
  while ((open.at(-1)?.level ?? level) > level) {
    const { level: own, operands, operators } = open.pop()!;
    operands.push(term);
    term = {
      kind: "chain",
      level: own,
      operands: compact(operands),
      operators: compact(operators),
      start: operands[0]!.start,
      end: term.end,
    };
  }
  return term;
}
