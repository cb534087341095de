/** Every kind of item. A new one is a file that exports its `Form`, and a line here. */
import { entryOf } from "../../algebra/collections";
import type { Language } from "../syntax/source";
import type { Token } from "../syntax/tokens";
import type { Item } from "../syntax/tree";
import { ASSIGNMENT } from "./assignment";
import { ASSUME } from "./assume";
import { BLOCK, SKIP_FORM, TEST, TICK } from "./basic";
import { CHOICE, IF } from "./branches";
import { DECLARATION, INPUT } from "./declaration";
import { DEFINITION } from "./definition";
import type { Form } from "./form";
import { DO, FOR, JUMP, WHILE } from "./loops";
import { POLAR_TYPES } from "./polar";
import { CALL, PROCEDURE, RETURN } from "./procedure";
import { QUERY } from "./query";
import { SYSTEM, TRANSITION } from "./system";

const FORMS = {
  var: DECLARATION,
  input: INPUT,
  system: SYSTEM,
  transition: TRANSITION,
  let: DEFINITION,
  assume: ASSUME,
  query: QUERY,
  block: BLOCK,
  skip: SKIP_FORM,
  tick: TICK,
  assign: ASSIGNMENT,
  choice: CHOICE,
  if: IF,
  while: WHILE,
  do: DO,
  for: FOR,
  jump: JUMP,
  test: TEST,
  proc: PROCEDURE,
  call: CALL,
  return: RETURN,
  types: POLAR_TYPES,
};

export type FormNode = ReturnType<(typeof FORMS)[keyof typeof FORMS]["read"]>;

/** The part of a form that the parser needs. */
export type Syntax = Pick<Form<FormNode>, "read" | "topLevelName">;

const ALL_FORMS = Object.values(FORMS) as Form<FormNode>[];

const FORMS_BY_WORD = new Map<string, Form<FormNode>[]>();
for (const form of ALL_FORMS) {
  for (const word of [...Object.keys(form.keywords), ...(form.synonyms ?? [])])
    entryOf(FORMS_BY_WORD, word, () => []).push(form);
}

export const CONNECTIVES: ReadonlySet<string> = new Set(
  ALL_FORMS.flatMap(({ connectives = {} }) => Object.keys(connectives)),
);

/** What the editor says of each word of the grammar. */
export const KEYWORDS: ReadonlyMap<string, string> = new Map(
  ALL_FORMS.flatMap(({ keywords, connectives }) => Object.entries({ ...connectives, ...keywords })),
);

export function formOf({ kind }: Item): Form<FormNode> {
  return FORMS[kind] as Form<FormNode>;
}

export function formOpenedBy({ image }: Token, next: Token): Form<FormNode> | undefined {
  return FORMS_BY_WORD.get(image)?.find(({ opens }) => opens?.(image, next) ?? true);
}

export function isStatement(item: Item): boolean {
  return item.kind !== "var" && formOf(item).topLevelName === undefined;
}

export function isAllowedIn(language: Language, { belongsIn }: Form<FormNode>): boolean {
  return belongsIn !== (language === "pint" ? "programs" : "formulas");
}

/** The words that start an item in this kind of file. */
export function openingWords(language: Language): string[] {
  return ALL_FORMS.filter((form) => isAllowedIn(language, form)).flatMap(({ keywords }) =>
    Object.keys(keywords),
  );
}

/** Those that may start one inside these items, or without them at the top level. */
export function openingWordsWithin(language: Language, around?: readonly Item[]): string[] {
  const fits = ({ within, topLevelName }: Form<FormNode>): boolean =>
    within
      ? around?.some(({ kind }) => within.includes(kind)) === true
      : !around || (!topLevelName && language !== "pint");
  return ALL_FORMS.filter((form) => isAllowedIn(language, form) && fits(form)).flatMap(({ keywords }) =>
    Object.keys(keywords),
  );
}
