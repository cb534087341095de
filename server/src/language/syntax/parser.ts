/**
 * The one parser, for every kind of file. It inherits the grammar of terms, hands each item to its form, and carries
 * on after a syntax error. Its public methods are what a form reads with.
 */
import { EOF, isRecognitionException, type IRecognitionException, type TokenType } from "chevrotain";
import { ASSIGNMENT } from "../forms/assignment";
import { CHOICE } from "../forms/branches";
import { polarSyntaxAt } from "../forms/polar";
import { CALL } from "../forms/procedure";
import { QUERY_VERBS } from "../forms/query";
import { formOpenedBy, type Syntax } from "../forms/table";
import { fail, isHopeless, SourceError, type Diagnostic } from "./diagnostic";
import type { Parsed } from "./parse";
import { emptySpan, hasLineBreak, type Language } from "./source";
import { strayToken } from "./stray-tokens";
import { unexpected } from "./syntax-errors";
import { TermParser } from "./term-parser";
import * as T from "./tokens";
import { compact, type Anatomy, type IndexRange, type Item, type List, type Name, type Term } from "./tree";

export type Reader = Omit<Parser, "read">;

/** The anatomy of the item being read. */
class Notes {
  readonly terms: Term[] = [];
  readonly parts: Item[] = [];
  readonly targets: Name[] = [];
  readonly declares: Name[] = [];
  readonly binds: Name[] = [];
  boundFrom = Infinity;
}

const ASSIGNMENT_OPERATORS = new Set([T.Assign, T.Tilde, T.Equals, T.Update]);

/** In tokens. */
const LONGEST_TARGETS = 2000;

export class Parser extends TermParser {
  private notes = new Notes();
  private isPolar = false;
  /** Those defined so far, whose names start a statement. */
  procedures = new Set<string>();

  private readonly file = this.RULE("file", (): void => this.ACTION(() => this.partsUntil(() => false)));

  constructor(validate: boolean) {
    super(validate);
    this.performSelfAnalysis();
  }

  read(
    text: string,
    tokens: T.Token[],
    language: Language,
    isPolar = false,
  ): Pick<Parsed, "items" | "diagnostics" | "styles"> {
    // Chevrotain pads its input.
    this.input = [...tokens];
    this.tokens = tokens;
    this.text = text;
    this.language = language;
    this.isPolar = isPolar;
    this.diagnostics = [];
    this.depths = { nesting: 0, branches: 0 };
    this.notes = new Notes();
    this.styles = new Map();
    this.arrays = new Set();
    this.procedures = new Set();
    this.file();
    return { items: this.notes.parts, diagnostics: this.diagnostics, styles: this.styles };
  }

  peek(ahead = 1): T.Token {
    return this.LA(ahead);
  }

  take(): T.Token {
    this.SKIP_TOKEN();
    return this.LA(0);
  }

  accept(type: TokenType): T.Token | undefined {
    return this.is(type) ? this.take() : undefined;
  }

  /** A word that is not reserved, unless it is the target of the next statement. */
  acceptWord(word: string): T.Token | undefined {
    return this.LA(1).image === word && this.formAt(1) !== ASSIGNMENT ? this.take() : undefined;
  }

  /** The part may end in a semicolon. */
  acceptAfterPart(type: TokenType): T.Token | undefined {
    if (this.is(type, 2)) this.accept(T.Semicolon);
    return this.accept(type);
  }

  expect(type: TokenType, description = `\`${type.LABEL}\``): T.Token {
    return this.accept(type) ?? this.refuse(description);
  }

  separated<Element>(readOne: () => Element, separator = T.Comma): Element[] {
    const elements = [readOne()];
    while (this.accept(separator)) elements.push(readOne());
    return elements;
  }

  /** A name that is no use of a definition. */
  name(description = "a name"): Name {
    return this.nameOf(this.expect(T.Identifier, description));
  }

  declared(): Name {
    return noted(this.notes.declares, this.name());
  }

  /** The names are known in the rest of the item. */
  bind(names: readonly Name[]): void {
    this.notes.binds.push(...names);
    this.notes.boundFrom = this.end();
  }

  /** A variable or an element that the item assigns. */
  target(): Term {
    const name = noted(this.notes.targets, this.name());
    if (!this.accept(T.OpenBracket)) return noted(this.notes.terms, name);
    const index = this.SUBRULE(this.expression);
    const end = T.endOf(this.expect(T.CloseBracket));
    return noted(this.notes.terms, { kind: "element", array: name, index, start: name.start, end });
  }

  /** The names that the item declares get a value. */
  initialise(): void {
    this.notes.targets.push(...this.notes.declares);
  }

  /** A name, with its operands or its index. */
  operand(): Term {
    return noted(this.notes.terms, this.SUBRULE(this.named));
  }

  /** With the operators that bind at least as tightly as `loosest`. */
  term(loosest?: number, translate = (term: Term): Term => term): Term {
    return noted(this.notes.terms, translate(this.SUBRULE(this.expression, { ARGS: [loosest] })));
  }

  terms(): Term[] {
    return this.separated(() => this.term());
  }

  group(): Term {
    return noted(this.notes.terms, this.SUBRULE(this.parenthesised));
  }

  list(): List {
    return noted(this.notes.terms, this.SUBRULE(this.bracketed));
  }

  indexRange(): IndexRange {
    const range = this.SUBRULE(this.range);
    this.notes.terms.push(range.low, range.high);
    return range;
  }

  /** The condition in a statement's header. The formatter puts it in parentheses, and drops the word after it. */
  guard(optionalWord?: string): Term {
    const first = this.LA(1);
    const condition = this.termOrMissing(() => this.term());
    this.style(first, { staysOnLine: true });
    if (condition.kind !== "group") this.parenthesise(first);
    if (optionalWord) this.dropWord(optionalWord);
    return condition;
  }

  /** Has the formatter enclose all that was read from this token on. */
  parenthesise(first: T.Token): void {
    this.style(first, { before: "(" });
    this.style(this.LA(0), { after: ")" });
  }

  /** Reads a word that adds nothing, if it is there. */
  dropWord(word: string): void {
    const token = this.acceptWord(word);
    if (token) this.style(token, { text: "" });
  }

  /** The body of a loop, or a branch. After a broken header, it is no further error to leave it out. */
  part(header?: Term): Item {
    // A block counts its own level.
    return this.is(T.OpenBrace) ? this.link(header) : this.nested("nesting", () => this.link(header));
  }

  /** A part that carries on a chain such as `else if`, and so is nested no deeper. */
  link(header?: Term, form?: Syntax): Item {
    if (form) return noted(this.notes.parts, this.itemOf(form));
    if (header?.kind === "missing" && !this.is(T.OpenBrace))
      return noted(this.notes.parts, { kind: "skip", ...new Notes(), ...emptySpan(this.end()) });
    if (!this.is(T.Identifier) && !this.startsItem(1)) this.refuse("a statement");
    return noted(this.notes.parts, this.item());
  }

  /** Goes on past a token that starts no item. */
  partsUntil(isOver: () => boolean): void {
    while (!this.is(EOF) && !isOver()) {
      const first = this.LA(1);
      if (!this.is(T.Semicolon) && !isHopeless(this.diagnostics))
        this.recovering(() => this.notes.parts.push(this.item()), first);
      if (this.LA(1) === first) this.SKIP_TOKEN();
    }
  }

  nested<Result>(limit: "nesting" | "branches", step: () => Result): Result {
    this.descend(limit);
    const result = step();
    this.depths[limit]--;
    return result;
  }

  report(diagnostic: Diagnostic): void {
    if (!isHopeless(this.diagnostics)) this.diagnostics.push(diagnostic);
  }

  /** If the step fails, reports that and skips to where a statement may start. */
  recovering<Result>(step: () => Result, first?: T.Token): Result | undefined {
    const [depths, notes] = [{ ...this.depths }, this.notes];
    try {
      return step();
    } catch (error) {
      this.report(this.diagnosticFor(error as Error));
      [this.depths, this.notes] = [depths, notes];
      if (this.LA(1) === first) this.SKIP_TOKEN();
      this.skipStatement();
      return undefined;
    }
  }

  termOrMissing(step: () => Term): Term {
    return this.recovering(step) ?? this.missing();
  }

  missing(): Term {
    return { kind: "missing", ...emptySpan(this.end()) };
  }

  startsItem(ahead: number): boolean {
    return this.formAt(ahead) !== undefined;
  }

  private formAt(ahead: number): Syntax | undefined {
    const [token, next] = [this.LA(ahead), this.LA(ahead + 1)];
    if (this.isPolar)
      return (
        polarSyntaxAt(token, next) ?? (QUERY_VERBS.has(token.image) ? formOpenedBy(token, next) : undefined)
      );
    if (token.tokenType !== T.Identifier) return formOpenedBy(token, next);
    if (ASSIGNMENT_OPERATORS.has(next.tokenType)) return this.language === "pint" ? undefined : ASSIGNMENT;
    if (this.language === "pint") return formOpenedBy(token, next);
    if (this.startsLongerTarget(ahead)) return ASSIGNMENT;
    const isCall = next.tokenType === T.OpenParenthesis && this.procedures.has(T.nameText(token.image));
    return isCall ? CALL : formOpenedBy(token, next);
  }

  /** `x++`, `a[i] := …` and `x, y := …`. */
  private startsLongerTarget(first: number): boolean {
    for (let ahead = first; this.is(T.Identifier, ahead++) && ahead < first + LONGEST_TARGETS; ahead++) {
      const isElement = this.is(T.OpenBracket, ahead) && !QUERY_VERBS.has(this.LA(ahead - 1).image);
      for (let open = Number(isElement); open > 0 && ahead < first + LONGEST_TARGETS;) {
        ahead++;
        open += Number(this.is(T.OpenBracket, ahead)) - Number(this.is(T.CloseBracket, ahead));
      }
      if (isElement) ahead++;
      const [token, next] = [this.LA(ahead), this.LA(ahead + 1)];
      if (token.tokenType === T.Comma) continue;
      const isSign = token.tokenType === T.Plus || token.tokenType === T.Minus;
      if (isSign)
        return (
          next.image === token.image && next.startOffset === T.endOf(token) && this.endsStatement(ahead + 2)
        );
      return ASSIGNMENT_OPERATORS.has(token.tokenType) && token.image !== "==";
    }
    return false;
  }

  private endsStatement(ahead: number): boolean {
    const isCloser = [T.Semicolon, T.CloseBrace, T.Else, T.OpenBracket, EOF].some((type) =>
      this.is(type, ahead),
    );
    return isCloser || hasLineBreak(this.text, this.LA(ahead - 1).startOffset, this.LA(ahead).startOffset);
  }

  private item(): Item {
    const form = this.formAt(1);
    if (!form && this.isPolar)
      fail(
        T.spanOf(this.LA(1)),
        "polar",
        "This file is in Polar's syntax, which has `x = e`, `if c:` and `while c:` here.",
      );
    if (!form) throw new SourceError(strayToken(this, this.language, [this.LA(0), this.LA(1), this.LA(2)]));
    const item = this.itemOf(form);
    const isChosen = this.language !== "pint" && this.is(T.OpenBracket, this.is(T.Semicolon) ? 2 : 1);
    return isChosen ? this.itemOf(CHOICE, item) : item;
  }

  private itemOf({ read, topLevelName }: Syntax, firstPart?: Item): Item {
    const [outer, notes] = [this.notes, new Notes()];
    const start = firstPart?.start ?? this.LA(1).startOffset;
    if (firstPart) notes.parts.push(firstPart);
    this.notes = notes;
    this.isDeclarative = topLevelName !== undefined;
    const node = read(this);
    this.notes = outer;
    const anatomy: Anatomy = {
      start,
      end: this.end(),
      terms: compact(notes.terms),
      parts: compact(notes.parts),
      targets: compact(notes.targets),
      declares: compact(notes.declares),
      binds: compact(notes.binds),
      boundFrom: notes.boundFrom,
    };
    return Object.assign(anatomy, node);
  }

  private diagnosticFor(error: Error): Diagnostic {
    if (error instanceof SourceError) return error.diagnostic;
    if (!isRecognitionException(error)) throw error;
    const { message, token } = error as IRecognitionException;
    return unexpected(this, message, token, this.LA(0));
  }

  skipStatement(): void {
    while (!this.is(EOF) && !this.is(T.Semicolon)) {
      if ((this.is(T.OpenBrace) || this.is(T.CloseBrace)) && this.language !== "pint") return;
      // In a formula, a brace within a line is that of pasted LaTeX.
      if (this.is(T.CloseBrace) && this.depths.nesting > 0 && this.startsLine()) return;
      if (this.startsLine() && this.startsItem(1)) return;
      this.SKIP_TOKEN();
    }
  }
}

function noted<Kind, Note extends Kind>(notes: Kind[], note: Note): Note {
  notes.push(note);
  return note;
}
