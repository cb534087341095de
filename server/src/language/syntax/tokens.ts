/** The lexer. Each token type takes every spelling that people paste, and its label is the canonical one. */
import { createToken, Lexer, type IToken, type TokenType } from "chevrotain";
import type { Span } from "./source";
import { LEVEL } from "./tree";

export type Token = IToken;

export interface Tokenised {
  readonly text: string;
  /** Without the comments. */
  readonly tokens: readonly Token[];
}

/** Raised letters, as in `pⁿ`, are no part of a name. */
const NAME_PATTERN = String.raw`(?![ʰ-˿ⁱⁿ])[\p{L}_](?:(?![ʰ-˿ⁱⁿ])[\p{L}\p{M}\p{Nd}_₀-₉])*`;

const SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** Chevrotain files characters past Latin-1 in groups of 255, so one of each group stands for them all. */
const ANY_CHARACTER = Array.from({ length: 513 }, (_, index) => (index < 256 ? index : (index - 255) * 255));

const OPERATOR_LEVELS = new Map<TokenType, number>();

export const BinaryOperator = createToken({ name: "BinaryOperator", pattern: Lexer.NA });
export const PrefixOperator = createToken({ name: "PrefixOperator", pattern: Lexer.NA });
export const Identifier = unicodeToken("Identifier", "a name", NAME_PATTERN);
export const Unknown = unicodeToken("Unknown", "a character", "[^]");
export const Numeral = symbol("Numeral", "a number", /(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+−]?\d+)?/);
export const Superscript = symbol("Superscript", "an exponent", /⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+/);

export const Var = keyword("Var", "var");
export const Let = keyword("Let", "let");
export const If = keyword("If", "if");
export const Else = keyword("Else", "else");
export const While = keyword("While", "while");
export const Skip = keyword("Skip", "skip");
export const True = keyword("True", "true");
export const False = keyword("False", "false");
export const In = keyword("In", "in", /in(?!\w)|∈/);

const Or = operator("Or", "||", /\|\||∨|\\\//, LEVEL.or);
const And = operator("And", "&&", /&&?|∧|\/\\(?![a-z]{2})/, LEVEL.and);
const Not = symbol("Not", "!", /[!¬]/, [PrefixOperator]);
export const Equals = operator("Equals", "==", /==?/, LEVEL.comparison);
export const Plus = operator("Plus", "+", /\+/, LEVEL.sum, [PrefixOperator]);
export const Minus = operator("Minus", "-", /[-−–]/, LEVEL.sum, [PrefixOperator]);
export const Caret = symbol("Caret", "^", /\^|\*\*/);
export const Assign = symbol("Assign", ":=", /:=|[←≔]/);
export const Update = symbol("Update", "+=", /[-+*/%−]=(?!=)/);
export const Question = symbol("Question", "?", /\?/);
export const InfinitySign = symbol("InfinitySign", "infinity", /∞|\\infty(?![a-z])/);
export const Tilde = symbol("Tilde", "~", /[~∼]/);
export const Dots = symbol("Dots", "..", /\.\./);
export const Colon = symbol("Colon", ":", /:/);
export const Comma = symbol("Comma", ",", /,/);
export const Semicolon = symbol("Semicolon", ";", /;/);
export const OpenParenthesis = symbol("OpenParenthesis", "(", /\(/);
export const CloseParenthesis = symbol("CloseParenthesis", ")", /\)/);
export const OpenBracket = symbol("OpenBracket", "[", /\[/);
export const CloseBracket = symbol("CloseBracket", "]", /]/);
export const OpenBrace = symbol("OpenBrace", "{", /\{/);
export const CloseBrace = symbol("CloseBrace", "}", /}/);

export const OPENERS: ReadonlySet<TokenType> = new Set([OpenParenthesis, OpenBracket, OpenBrace]);
export const CLOSERS: ReadonlySet<TokenType> = new Set([CloseParenthesis, CloseBracket, CloseBrace]);

/** Where two patterns match, the earlier wins. */
export const VOCABULARY: TokenType[] = [
  createToken({
    name: "Space",
    pattern: /[ \t\n\r\f\v\u00a0\u00ad\u1680\u2000-\u200f\u2028\u2029\u202f\u205f\u2060\u3000\ufeff]+/,
    group: Lexer.SKIPPED,
  }),
  createToken({
    name: "Comment",
    pattern: /(?:\/\/|#).*|\/\*[^]*?(?:\*\/|(?![^]))/,
    group: "comments",
    line_breaks: true,
  }),
  ...[Var, Let, If, Else, While, Skip, True, False, In],
  spelledOut("or", Or),
  spelledOut("and", And),
  spelledOut("not", Not),
  operator("Implies", "==>", /==>|[→⇒⟹]/, LEVEL.implication),
  ...[
    Update,
    Question,
    InfinitySign,
    Dots,
    Numeral,
    Superscript,
    Caret,
    Assign,
    Tilde,
    Colon,
    Comma,
    Semicolon,
  ],
  ...[OpenParenthesis, CloseParenthesis, OpenBracket, CloseBracket, OpenBrace, CloseBrace],
  operator("AtMost", "<=", /<=|[≤⩽≦]/, LEVEL.comparison),
  operator("AtLeast", ">=", />=|[≥⩾≧]/, LEVEL.comparison),
  operator("Differs", "!=", /!=|≠/, LEVEL.comparison),
  operator("Less", "<", /</, LEVEL.comparison),
  operator("Greater", ">", />/, LEVEL.comparison),
  operator("Times", "*", /[*·×⋅∗∙]/, LEVEL.product),
  And,
  operator("Over", "/", /[/÷∕]/, LEVEL.product),
  operator("Modulo", "%", /%/, LEVEL.product),
  ...[Or, Not, Equals, Plus, Minus, Identifier, Unknown, BinaryOperator, PrefixOperator],
];

const lexer = new Lexer(VOCABULARY, { positionTracking: "onlyOffset", skipValidations: true });

export function tokenise(text: string): { tokens: Token[]; comments: Token[] } {
  const { tokens, groups } = lexer.tokenize(text);
  return { tokens, comments: groups["comments"] ?? [] };
}

export function endOf(token: Token): number {
  return token.startOffset + token.image.length;
}

export function spanOf(token: Token): Span {
  return { start: token.startOffset, end: endOf(token) };
}

/** The index of the first token that ends past this offset, or the number of tokens. */
export function tokenIndexAt(tokens: readonly Token[], offset: number): number {
  let [low, high] = [0, tokens.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (endOf(tokens[middle]!) > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A statement's span, and the semicolon after it if there is one. */
export function withSemicolon(tokens: readonly Token[], { start, end }: Span): Span {
  const next = tokens[tokenIndexAt(tokens, end)];
  return { start, end: next?.tokenType === Semicolon ? endOf(next) : end };
}

/** The tokens within a span, with one space for each run of spaces, line breaks and comments. */
export function oneLine(tokens: readonly Token[], { start, end }: Span): string {
  const own = tokens.slice(tokenIndexAt(tokens, start), tokenIndexAt(tokens, end));
  const isSpaced = (index: number): boolean => index > 0 && endOf(own[index - 1]!) < own[index]!.startOffset;
  return own.map(({ image }, index) => (isSpaced(index) ? ` ${image}` : image)).join("");
}

/** How tightly a binary operator binds, and -1 for any other token. */
export function levelOf(token: Token): number {
  return OPERATOR_LEVELS.get(token.tokenType) ?? -1;
}

/** A token's canonical spelling. That of a superscript is the plain number. */
export function spellingOf({ tokenType, image }: Token): string {
  if (tokenType === Identifier) return nameText(image);
  if (tokenType === Numeral || tokenType === Update) return image.replace("−", "-");
  if (tokenType !== Superscript) return tokenType === Unknown ? image : (tokenType.LABEL ?? "");
  return image.replace(/./g, (raised) => (raised === "⁻" ? "-" : `${SUPERSCRIPT_DIGITS.indexOf(raised)}`));
}

/** A formula that is copied from a PDF has mathematical italics, such as 𝑥, for its plain letters. */
export function nameText(image: string): string {
  if (/^\w+$/.test(image)) return image;
  return image
    .replace(/[\u{1d434}-\u{1d467}\u{1d6e2}-\u{1d714}\u210e]/gu, (letter) => letter.normalize("NFKC"))
    .normalize();
}

/** For a message. */
export function quoted({ image }: Token): string {
  return `\`${image.length > 40 ? `${image.slice(0, 40)}…` : image}\``;
}

/** Whether a text is one name, and no keyword. */
export function isName(text: string): boolean {
  const [first] = tokenise(text).tokens;
  return first?.tokenType === Identifier && first.image === text;
}

function symbol(name: string, label: string, pattern: RegExp, categories: TokenType[] = []): TokenType {
  return createToken({ name, label, pattern, categories });
}

function keyword(name: string, label: string, pattern: RegExp | string = label): TokenType {
  return createToken({ name, label, pattern, longer_alt: Identifier });
}

function operator(
  name: string,
  label: string,
  pattern: RegExp,
  level: number,
  also: TokenType[] = [],
): TokenType {
  const type = symbol(name, label, pattern, [BinaryOperator, ...also]);
  OPERATOR_LEVELS.set(type, level);
  return type;
}

function spelledOut(word: string, meaning: TokenType): TokenType {
  const { name, LABEL: label, CATEGORIES: categories } = meaning;
  const type = createToken({ name: `${name}Word`, label, pattern: word, categories, longer_alt: Identifier });
  OPERATOR_LEVELS.set(type, OPERATOR_LEVELS.get(meaning) ?? -1);
  return type;
}

/** Chevrotain drops the `u` flag of a plain pattern. */
function unicodeToken(name: string, label: string, source: string): TokenType {
  const pattern = new RegExp(source, "uy");
  const exec = (text: string, offset: number): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    return pattern.exec(text);
  };
  return createToken({ name, label, pattern: { exec }, line_breaks: false, start_chars_hint: ANY_CHARACTER });
}
