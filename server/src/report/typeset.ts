/** A result as plain data for the panel, with each formula both as LaTeX and as source text. */
import { withShortNumbers } from "../algebra/decimal";
import { print } from "../algebra/print";
import type { Node } from "../algebra/traverse";
import type { Problem } from "../core/problem";
import type { Site } from "../core/program";
import type { Result } from "../core/result";
import { decimal } from "../core/words";
import { explain, headline } from "./explain";
import { quantityName } from "./explain-expectation";
import { loopFacts, outlinesOf } from "./explain-loop";
import { latex, wordsLatex } from "./latex";
import { duration, fact, plainText, withCode, type Fact, type Phrase } from "./phrase";

export interface Code {
  readonly source: string;
}

export interface Formula extends Code {
  readonly latex: string;
}

export type TypesetPhrase = readonly (string | Code | Formula)[];

export interface TypesetFact {
  readonly label: string;
  readonly phrase: TypesetPhrase;
}

export interface TypesetReport {
  readonly duration: string;
  readonly headline: TypesetPhrase;
  /** What the copy buttons give. */
  readonly answer?: Formula;
  readonly facts: readonly TypesetFact[];
  /** The proof, loop by loop, and then what an adversary does at each of its choices. */
  readonly outline: readonly { readonly site: Site; readonly facts: readonly TypesetFact[] }[];
  /** The verification conditions, in words. */
  readonly steps: readonly string[];
  readonly rounds: readonly {
    readonly candidate?: Formula;
    readonly outcome: string;
    readonly loss?: string;
  }[];
}

export function typesetReport(problem: Problem, result: Result): TypesetReport {
  const outline = outlinesOf(problem, result).map((loop) => ({
    site: loop.site,
    facts: loopFacts(loop, result),
  }));
  for (const { site, description } of result.policy ?? [])
    outline.push({ site, facts: [fact("Policy", description)] });
  const outlined = new Set(outline.flatMap(({ facts }) => facts.map(({ phrase }) => plainText(phrase))));
  const isInOutline = ({ label, phrase }: Fact): boolean =>
    label === "Policy" || outlined.has(plainText(phrase));
  const typesetFact = ({ label, phrase }: Fact): TypesetFact => ({ label, phrase: typesetPhrase(phrase) });
  return {
    duration: duration(result.ms),
    headline: typesetPhrase(headline(problem, result)),
    answer: copied(problem, result),
    facts: explain(problem, result)
      .filter((own) => !isInOutline(own))
      .map(typesetFact),
    outline: outline.map(({ site, facts }) => ({ site, facts: facts.map(typesetFact) })),
    steps: (result.obligations ?? []).slice(0, MOST_STEPS).map(({ description }) => description),
    rounds: (result.rounds ?? []).map(({ candidate, outcome, loss }) => ({
      candidate: candidate && formula(candidate),
      outcome,
      loss: loss === undefined ? undefined : decimal(loss, 3),
    })),
  };
}

/** The answer in the headline. Of a claim on a program, a table or a sequence, that is the whole of it. */
function copied(problem: Problem, result: Result): Formula | undefined {
  const whole = (phrase: Phrase): Formula => ({
    source: plainText(phrase),
    latex: phrase.map((part) => (typeof part === "string" ? wordsLatex(part) : latex(part))).join(""),
  });
  if (problem.kind === "expectation" && problem.goal.kind === "prove" && result.status === "proved")
    return whole([
      ...quantityName(problem),
      ` ${problem.goal.relation} `,
      withShortNumbers(problem.goal.bound),
    ]);
  const shown = headline(problem, result);
  if (result.sequence || result.distribution?.table) return whole(shown);
  const answer = shown.findLast(
    (part): part is Node => typeof part !== "string" && part !== result.undefinedWhere,
  );
  return answer && formula(answer);
}

export function typesetPhrase(phrase: Phrase): TypesetPhrase {
  const words = (text: string): string =>
    text.replace(/^ (<=|>=|==) /, (_, sign: string) => ` ${SIGNS.get(sign)} `);
  return phrase.flatMap((part): TypesetPhrase =>
    typeof part === "string"
      ? withCode<string | Code>(part, words, (source) => ({ source }))
      : [formula(part)],
  );
}

export function formula(node: Node): Formula {
  return { latex: latex(node), source: print(node) };
}

const MOST_STEPS = 200;

const SIGNS = new Map([
  ["<=", "≤"],
  [">=", "≥"],
  ["==", "="],
]);
