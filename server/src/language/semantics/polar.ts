/** What a Polar file takes on trust: Pinvar checks its `types`, and assumes of its symbolic constants what its draws need. */
import { distinctBy } from "../../algebra/collections";
import { all, conjunctsOf, type Condition } from "../../algebra/condition";
import { bracket, ONE, subtract, type Expression } from "../../algebra/expression";
import { definedWhere } from "../../algebra/definedness";
import { print } from "../../algebra/print";
import { substitute, variablesOf } from "../../algebra/traverse";
import { changedBy, splitAtFirstLoop, statementsOf, withParts, type Statement } from "../../core/program";
import { isProbability } from "../../program/distributions/needs";
import { lawOf } from "../../program/distributions/table";
import type { Lowering } from "./lowering";
import { sequenceOf } from "./rewriting";

/** Each assignment to a variable with a promised type is followed by a check of the promise. */
export function withPromisesChecked(body: Statement, lowering: Lowering): Statement {
  const promise = "target" in body && lowering.promises.get(body.target);
  if (!promise) {
    const rewritten = withParts(body, (part) => withPromisesChecked(part, lowering));
    return rewritten.kind === "sequence" ? sequenceOf(rewritten.statements) : rewritten;
  }
  const check = {
    code: "leaves-type",
    inWords: `The new value of ${body.target} is one that \`types\` lists.`,
    failure: `${body.target} can get a value that \`types\` does not list.`,
  } as const;
  const [site, value] = [lowering.site(lowering.sites.get(body.site)), subtract(bracket(promise), ONE)];
  return sequenceOf([body, { kind: "assign", site, target: lowering.scratch(), value, check }]);
}

/** The promised types of the variables that get no first value, and valid parameters where those never change. */
export function polarAssumptions(body: Statement, { promises }: Lowering): Condition[] {
  const [prefix, rest] = splitAtFirstLoop(body);
  const [initialised, changed] = [changedBy(prefix), changedBy(body)];
  const moving = changedBy(sequenceOf(rest));
  const constants = new Map<string, Expression>();
  const assignments = statementsOf(prefix).filter((statement) => "target" in statement);
  for (const statement of prefix.kind === "sequence" ? prefix.statements : []) {
    if (statement.kind !== "assign" || moving.has(statement.target)) continue;
    if (assignments.filter(({ target }) => target === statement.target).length === 1)
      constants.set(statement.target, substitute(statement.value, constants));
  }
  const needs = statementsOf(body)
    .flatMap(needsOf)
    .flatMap((need) => conjunctsOf(substitute(need, constants)))
    .filter(
      (need) => variablesOf(need).size > 0 && ![...variablesOf(need)].some((name) => changed.has(name)),
    );
  const types = [...promises].flatMap(([name, promise]) => (initialised.has(name) ? [] : promise));
  return [...types, ...distinctBy(needs, print)];
}

function needsOf(statement: Statement): Condition[] {
  if (statement.kind === "choice") return [isProbability(statement.probability)];
  if (statement.kind !== "draw") return [];
  const law = lawOf(statement.distribution);
  const defined = all(statement.distribution.parameters.map(definedWhere));
  return [
    defined,
    ...law.needs.map(({ goal }) => goal),
    ...(law.kind === "listed" ? law.chances.map(isProbability) : []),
  ];
}
