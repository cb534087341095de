/** Sees where statements start, and so where to carry on after a syntax error. */
import { EOF, isRecognitionException, type IRecognitionException, type TokenType } from "chevrotain";
import { isHopeless, SourceError, type Diagnostic } from "./diagnostic";
import { emptySpan } from "./source";
import { unexpected } from "./syntax-errors";
import { TermParser } from "./term-parser";
import * as T from "./tokens";
import type { Term } from "./tree";

export const QUERY_VERBS = new Set(["interpolate", "prove", "find", "bound"]);

const TYPES_FIRST = new Set(["bool", "nat", "int", "real", "prob", "nparam", "rparam"]);
const PROCEDURE_WORDS = new Set(["proc", "procedure", "def", "fun", "function", "call", "return"]);
const OPENING_KEYWORDS = new Set([T.Var, T.Let, T.If, T.While, T.Skip, T.OpenBrace]);

export type Opening =
  "assignment" | "query" | "typed" | "const" | "assume" | "tick" | "observe" | "procedure";

export abstract class RecoveringParser extends TermParser {
  protected startsItem(ahead: number): boolean {
    return OPENING_KEYWORDS.has(this.LA(ahead).tokenType) || this.openingAt(ahead) !== undefined;
  }

  /** What the name this many tokens ahead begins. No such word is reserved, so the token after it decides. */
  protected openingAt(ahead: number): Opening | undefined {
    if (!this.is(T.Identifier, ahead)) return undefined;
    const word = this.LA(ahead).image;
    const next = this.LA(ahead + 1).tokenType;
    if (next === T.Assign || next === T.Tilde || next === T.Equals)
      return this.language === "pint" ? undefined : "assignment";
    if (QUERY_VERBS.has(word)) return "query";
    if (word === "assume" || word === "observe") return word;
    if (word === "tick") return next === T.OpenParenthesis ? word : undefined;
    if (next !== T.Identifier) return undefined;
    if (word === "const") return word;
    return TYPES_FIRST.has(word) ? "typed" : PROCEDURE_WORDS.has(word) ? "procedure" : undefined;
  }

  protected isWord(word: string): boolean {
    return this.LA(1).image === word && !this.is(T.Assign, 2) && !this.is(T.Tilde, 2);
  }

  /** Whether this token is next, perhaps after a semicolon. */
  protected comesNext(type: TokenType): boolean {
    return this.is(type) || (this.is(T.Semicolon) && this.is(type, 2));
  }

  /** If the step fails, reports that and skips to where a statement may start. */
  protected recovering<Result>(step: () => Result, first?: T.Token): Result | undefined {
    const { nesting, branches } = this.depths;
    try {
      return step();
    } catch (error) {
      const diagnostic = this.diagnosticFor(error as Error);
      if (!this.hasGivenUp()) this.diagnostics.push(diagnostic);
      this.depths = { nesting, branches };
      if (this.LA(1) === first) this.SKIP_TOKEN();
      this.skipStatement();
      return undefined;
    }
  }

  protected termOrMissing(step: () => Term): Term {
    return this.recovering(step) ?? this.missing();
  }

  protected missing(): Term {
    return { kind: "missing", ...emptySpan(this.end()) };
  }

  private diagnosticFor(error: Error): Diagnostic {
    if (error instanceof SourceError) return error.diagnostic;
    if (!isRecognitionException(error)) throw error;
    const { message, token } = error as IRecognitionException;
    return unexpected(this.text, message, token, this.LA(0));
  }

  private skipStatement(): void {
    while (!this.is(EOF) && !this.is(T.Semicolon)) {
      if ((this.is(T.OpenBrace) || this.is(T.CloseBrace)) && this.language !== "pint") return;
      if (this.startsLine() && this.startsItem(1)) return;
      this.SKIP_TOKEN();
    }
  }

  protected hasGivenUp(): boolean {
    return isHopeless(this.diagnostics);
  }
}
