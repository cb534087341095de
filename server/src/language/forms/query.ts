/** The syntax of queries. They are lowered after the rest of the file, by semantics/queries.ts. */
import { fail } from "../syntax/diagnostic";
import type { Reader } from "../syntax/parser";
import type { Language } from "../syntax/source";
import * as T from "../syntax/tokens";
import type { Name, Option, Term } from "../syntax/tree";
import type { Form } from "./form";

interface Query {
  readonly kind: "query";
  readonly verb: Name;
  /** `max` or `min`. */
  readonly optimum?: Name;
  readonly operands: readonly Term[];
  readonly isFromBelow?: boolean;
  readonly after?: Term;
  readonly separates?: readonly Term[];
  readonly along?: Term;
  readonly conditions: readonly Term[];
  readonly options: readonly Option[];
}

interface Clause {
  readonly description: string;
  readonly isRepeatable?: boolean;
  /** Whether a query may have it, by its verb and its kind of file. The lowering says what is wrong with another. */
  readonly suits?: (verb: string, isOnProgram: boolean) => boolean;
  /** Reads what follows its word, and gives what that adds to the query. */
  readonly read: (reader: Reader, query: Query) => Partial<Query>;
}

const VERBS = {
  interpolate: "Looks for an inequality that is true on the first formula and false on the second.",
  find: "Looks for an exact closed form.",
  prove: "Decides a claim.",
  bound: "Looks for an upper bound.",
};

const CLAUSES: Readonly<Record<string, Clause>> = {
  separates: {
    description: "Claims that the condition is true on the first formula and false on the second.",
    suits: (verb, isOnProgram) => verb === "prove" && !isOnProgram,
    read: (reader) => ({ separates: reader.terms() }),
  },
  along: {
    description: "Names the system whose runs lead from the first formula.",
    suits: (verb, isOnProgram) => verb !== "bound" && !isOnProgram,
    read: (reader) => ({ along: reader.term() }),
  },
  from: {
    description: "`from below` asks for a lower bound.",
    suits: (verb) => verb === "bound",
    read(reader) {
      if (reader.acceptWord("above")) return {};
      return reader.acceptWord("below") ? { isFromBelow: true } : reader.refuse("`below`");
    },
  },
  after: {
    description: "Cuts the program's last loop off after so many iterations, or takes the limit of that.",
    suits: (_, isOnProgram) => isOnProgram,
    read: (reader) => ({ after: reader.term() }),
  },
  when: {
    description: "Restricts the initial states of this query.",
    isRepeatable: true,
    suits: (verb, isOnProgram) => isOnProgram || verb === "bound",
    read: (reader, { conditions }) => ({ conditions: [...conditions, reader.term()] }),
  },
  with: {
    description: "Sets options.",
    isRepeatable: true,
    read: (reader, { options }) => ({ options: [...options, ...reader.separated(() => readOption(reader))] }),
  },
};

export const QUERY_VERBS: ReadonlySet<string> = new Set(Object.keys(VERBS));

export function clauseSuits(word: string, verb: string, language: Language): boolean {
  return CLAUSES[word]?.suits?.(verb, language !== "pint") ?? true;
}

export function verbsOf(language: Language): string[] {
  return language === "pint" ? ["interpolate", "prove", "bound"] : ["find", "prove", "bound"];
}

export const QUERY: Form<Query> = {
  keywords: VERBS,
  connectives: Object.fromEntries(
    Object.entries(CLAUSES).map(([word, { description }]) => [word, description]),
  ),
  topLevelName: "A query",
  read(reader) {
    const verb = reader.name();
    if (verb.text === "interpolate" && reader.is(T.OpenParenthesis) && reader.is(T.Comma, 3))
      fail(T.spanOf(reader.peek()), "syntax", "Leave out these parentheses, as in `interpolate phi, psi`.");
    const hasOptimum =
      /^(max|min)$/.test(reader.peek().image) && [T.Identifier, T.Numeral].some((type) => reader.is(type, 2));
    const isOwnWord =
      hasOptimum &&
      reader.language !== "pint" &&
      !Object.hasOwn(CLAUSES, reader.peek(2).image) &&
      !reader.startsItem(2);
    const optimum = isOwnWord ? reader.name() : undefined;
    let query: Query = {
      kind: "query",
      verb,
      optimum,
      operands: reader.terms(),
      conditions: [],
      options: [],
    };
    const open = new Map(Object.entries(CLAUSES));
    for (;;) {
      const [word, clause] = [...open].find(([word]) => reader.acceptWord(word)) ?? [];
      if (!word || !clause) return query;
      if (!clause.isRepeatable) open.delete(word);
      query = { ...query, ...clause.read(reader, query) };
    }
  },
  lower: () => undefined,
};

function readOption(reader: Reader): Option {
  const name = reader.name("an option");
  reader.style(reader.expect(T.Equals, "`=` and a value"), { text: "=" });
  return { name, value: reader.term() };
}
