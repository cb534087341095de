import fc from "fast-check";
import { readdirSync, readFileSync } from "node:fs";
import { print } from "../../server/src/algebra/print";
import { analyse } from "../../server/src/language/semantics/analyse";
import { Random } from "../../server/src/core/random";
import { randomProgram } from "../differential/sugar";
import type { Language } from "../../server/src/language/syntax/source";

export const EXAMPLES = (readdirSync("examples", { recursive: true }) as string[]).sort().flatMap((name) => {
  const language = /\.(pint|prob|pgcl)$/.exec(name)?.[1] as Language | undefined;
  return language ? [{ name, language, text: readFileSync(`examples/${name}`, "utf8") }] : [];
});

/** The problems of a text that has no errors. */
export function problemsOf(text: string, language: Language) {
  const { diagnostics, queries } = analyse(text, language);
  const error = diagnostics.find(({ severity }) => severity === "error");
  if (error) throw new Error(`${error.message}\n${text}`);
  return queries.map(({ problem }) => problem!);
}

/** A program on one line, with every operand as canonical text. */
export function show(statement): string {
  switch (statement.kind) {
    case "sequence":
      return statement.statements.map(show).join("; ") || "skip";
    case "assign":
      return `${statement.target} := ${print(statement.value)}`;
    case "tick":
      return `tick(${print(statement.cost)})`;
    case "choice":
      return `{${show(statement.left)}} [${print(statement.probability)}] {${show(statement.right)}}`;
    case "adversary":
      return `{${show(statement.left)}} [] {${show(statement.right)}}`;
    case "choose":
      return `${statement.target} := choose(${print(statement.low)}, ${print(statement.high)})`;
    case "assert":
    case "observe":
      return `${statement.kind}(${print(statement.condition)})`;
    case "if":
      return `if (${print(statement.condition)}) {${show(statement.consequent)}} else {${show(statement.alternative)}}`;
    case "while":
      return `while (${print(statement.guard)}) {${show(statement.body)}}`;
    default: {
      const { family, parameters } = statement.distribution;
      const parts = parameters.map(print).join(", ");
      return `${statement.target} ~ ${family}(${family === "weighted" ? parts.replace(/([^,]+), ([^,]+)/g, "$1: $2") : parts})`;
    }
  }
}

const PIECES = [
  ..."for break continue return proc f( observe assert elif xor end after below max E[ Pr( += ++ ==> ? | [] /* */ ∞".split(
    " ",
  ),
  ..."{ } ( ) [ ] ; , : := ~ = == < - + * / ^ ! && || .. . 0 1 1e9 x p ² ≤ π 😀 \\ # //".split(" "),
  ..."var let if else while do skip in not true sum wpe ert find prove with when tick nat const __proto__".split(
    " ",
  ),
  ...["", " ", "\n", "\r\n", "\n\n", " // note\n", "\0", "\ud83d", "[1/2]", "{ skip }", "if (true)", "skip;"],
];

export const POLAR = `types
  coin : Finite(0, 1)
  face : FiniteRange(0, 2)
end
q = 1 - p
coin = 0
while coin /= 1:
  coin, face = Bernoulli(q), Categorical(1/2, 1/4, 1/4)  # two draws
  if face == 0:
    x = x + x0 {1/3} x**2 {1/3} 0
  elif face == 1:
    continue = Normal(0, 4)
  else:
    x = Sin(continue)
  end
end
`;

const SAMPLES = [
  { text: `${POLAR}find E(x) after n;`, language: "prob" },
  ...[1, 2, 3, 4].map((seed) => ({
    text: `${randomProgram(new Random(seed)).text}\nfind Var(x | b);`,
    language: "prob",
  })),
];

/** An example with a few of its words deleted, replaced, repeated or joined by others. */
export const mutants = fc
  .tuple(
    fc.constantFrom(...EXAMPLES, ...SAMPLES),
    fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom(...PIECES)), { minLength: 1, maxLength: 4 }),
  )
  .map(([{ text, language }, mutations]) => {
    const words = text.match(/\/\/.*|\w+|\s+|[^]/g)!;
    for (const [place, kind, piece] of mutations) {
      const index = place % words.length;
      words[index] = [
        piece,
        piece + words[index],
        `${words[index]} ${piece} `,
        words[(7 * place) % words.length],
      ][kind];
    }
    return { text: words.join(""), language };
  });
