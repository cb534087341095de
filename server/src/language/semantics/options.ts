/** The options of queries: what each means, and how its value is read. */
import { constantOf, type Expression } from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import { enforceLimit, type Limit } from "../../core/limits";
import {
  DEFAULT_EXPECTATION_OPTIONS,
  DEFAULT_INTERPOLATION_OPTIONS,
  type CommonOptions,
  type ExpectationOptions,
  type InterpolationOptions,
} from "../../core/problem";
import { alternatives, fail, withinLimits } from "../syntax/diagnostic";
import type { Language } from "../syntax/source";
import type { Option, QueryNode, Term } from "../syntax/tree";
import { canonicalWord } from "./builtins";
import { measured, type Environment } from "./environment";
import { knownWord } from "../syntax/spelling";
import type { QueryContext } from "./queries";
import { lowerExpression } from "./terms";

export interface OptionRule {
  readonly field: keyof InterpolationOptions | keyof ExpectationOptions;
  readonly description: string;
  /** The values of an option that is one of a few words, each with its meaning. */
  readonly words?: ReadonlyMap<string, string>;
  readonly read: Reader;
}

type Reader = (option: Option, environment: Environment) => number | string | Expression | Expression[];

const FRACTION = numberReader("a number strictly between 0 and 1", (value) => value > 0 && value < 1);
const POSITIVE = numberReader("a positive number", isPositive);
const COUNT = numberReader("a positive integer", (value) => Number.isSafeInteger(value) && value > 0);

const SEED = numberReader(
  "an integer from 0 to 2^53 - 1",
  (value) => Number.isSafeInteger(value) && value >= 0,
);
const SECONDS = numberReader("a positive number of seconds", isPositive, "timeout");

const COMMON_OPTIONS = [
  option("seed", SEED, "Seeds the random source. The same seed gives the same answer."),
  option("timeout", SECONDS, "The seconds that this query may take."),
];

const INTERPOLATION_OPTIONS = new Map([
  option(
    "epsilon",
    FRACTION,
    "The violation level: the share of points on which a PAC interpolant may be wrong.",
  ),
  option("beta", FRACTION, "The confidence parameter: the chance that a PAC claim is false."),
  option("degree", COUNT, "h combines all monomials up to this degree."),
  option("template", readList, "The functions that h combines linearly, as in [1, y, exp(x)]."),
  option("margin", POSITIVE, "The least gap that the scenario program keeps between the two sides."),
  option("maxCoefficient", POSITIVE, "The scenario program's bound on the magnitude of each coefficient."),
  option("maxGap", POSITIVE, "The scenario program's bound on the gap between the two sides."),
  wordOption("shape", "The form of the interpolant.", {
    any: "Any Boolean combination of comparisons, as short as can be found.",
    inequality: "Only `h > 0` or `h >= 0`.",
  }),
  wordOption("method", "How the answer is looked for.", {
    auto: "Chooses the template, rounds to simple numbers and looks for a proof.",
    scenario: "Solves one scenario program for a PAC claim, with no rounding and no proof.",
  }),
  ...COMMON_OPTIONS,
]);

const EXPECTATION_OPTIONS = new Map([
  option("invariant", readExpression, "An invariant to try for the first outermost loop."),
  option("features", readList, "Terms that the learners should try, as in [n * p, 1 / p]."),
  option("states", COUNT, "How many initial states are sampled."),
  option("runs", COUNT, "How many runs are simulated from each sampled state."),
  option("sampleUpTo", POSITIVE, "The largest magnitude of a variable in a sampled state."),
  wordOption("method", "How the answer is looked for.", {
    auto: "Uses whichever learners and proof rules suit the query.",
    model_tree: "Learns an exact invariant with model trees only.",
    soft_tree: "Learns a sub-invariant with soft trees only.",
  }),
  ...COMMON_OPTIONS,
]);

export function optionRules(language: Language): ReadonlyMap<string, OptionRule> {
  return language === "pint" ? INTERPOLATION_OPTIONS : EXPECTATION_OPTIONS;
}

export function defaultOptions(language: Language): InterpolationOptions | ExpectationOptions {
  return language === "pint" ? DEFAULT_INTERPOLATION_OPTIONS : DEFAULT_EXPECTATION_OPTIONS;
}

/** The options of a query, of the type that the file's language asks for. Some queries take `only` a few. */
export function lowerOptions<Options extends CommonOptions>(
  { options }: QueryNode,
  { environment, defaults }: QueryContext,
  only?: readonly string[],
): Options {
  const rules = optionRules(environment.language);
  const values = new Map<string, unknown>();
  for (const given of options) {
    const { name } = given;
    if (only && !only.includes(canonicalWord(name.text)))
      fail(name, "option", `This query takes only ${alternatives(only)}.`);
    const message = `\`${name.text}\` is not an option here. Expected ${alternatives(rules.keys())}.`;
    const rule = rules.get(knownWord(name, canonicalWord(name.text), rules, "option", message))!;
    if (values.has(rule.field)) fail(name, "option", `\`${name.text}\` is set twice.`);
    values.set(
      rule.field,
      withinLimits(given.value, () => measured(environment, () => rule.read(given, environment)).value),
    );
  }
  const fallback = defaultOptions(environment.language);
  const { seed = fallback.seed, timeout = fallback.timeout } = defaults;
  return { ...fallback, seed, timeout, ...Object.fromEntries(values) } as CommonOptions as Options;
}

function isPositive(value: number): boolean {
  return value > 0 && Number.isFinite(value);
}

function numberReader(wanted: string, accepts: (value: number) => boolean, limit?: Limit): Reader {
  return ({ name, value: term }, environment) => {
    const exact = constantOf(lowerExpression(term, environment));
    const value = exact ? Q.toNumber(exact) : NaN;
    if (!accepts(value)) fail(term, "option", `\`${name.text}\` must be ${wanted}.`);
    if (limit) enforceLimit(limit, value);
    return value;
  };
}

function readList({ name, value }: Option, environment: Environment): Expression[] {
  if (value.kind !== "list") fail(value, "option", `\`${name.text}\` must be a list, as in \`[1, x, x^2]\`.`);
  enforceLimit("templateSize", value.elements.length);
  return value.elements.map((element: Term) => lowerExpression(element, environment));
}

function readExpression({ value }: Option, environment: Environment): Expression {
  return lowerExpression(value, environment);
}

/** A query writes the field's name in snake case. */
function option(
  field: OptionRule["field"],
  read: Reader,
  description: string,
  words?: OptionRule["words"],
): [string, OptionRule] {
  return [
    field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    { field, read, description, words },
  ];
}

function wordOption(
  field: OptionRule["field"],
  description: string,
  meanings: Record<string, string>,
): [string, OptionRule] {
  const words = new Map(Object.entries(meanings));
  const read: Reader = ({ name, value }) => {
    const message = `\`${name.text}\` must be ${alternatives(words.keys())}.`;
    if (value.kind !== "name") fail(value, "option", message);
    return knownWord(value, value.text, words, "option", message);
  };
  return option(field, read, description, words);
}
