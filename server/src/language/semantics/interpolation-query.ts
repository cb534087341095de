/** Lowers the queries of a .pint file. */
import { all, type Condition } from "../../algebra/condition";
import { nodesOf, variablesOf } from "../../algebra/traverse";
import type { Formula, InterpolationOptions, InterpolationProblem } from "../../core/problem";
import { fail, warningAt } from "../syntax/diagnostic";
import { canonicalWord } from "./builtins";
import type { List, QueryNode, Term } from "../syntax/tree";
import { measured, mentionedVariables, type Environment, type Extent } from "./environment";
import { lowerOptions } from "./options";
import type { QueryContext } from "./queries";
import { lowerCondition } from "./terms";

export function lowerInterpolationQuery(query: QueryNode, context: QueryContext): InterpolationProblem {
  const { environment, diagnostics } = context;
  const [first, second] = formulaTermsOf(query);
  const names = [first, second].map((term, side) =>
    term.kind === "name" ? term.text : nameForSide(side, environment),
  );
  const [phiName, psiName] = names as [string, string];
  const [phi, psi] = [lowerFormula(phiName, first, environment), lowerFormula(psiName, second, environment)];
  const inPsi = new Set(psi.variables);
  const shared = new Set(phi.variables.filter((name) => inPsi.has(name)));
  const options = lowerOptions<InterpolationOptions>(query, context);
  checkTemplate(query, options, shared);
  const problem = { kind: "interpolation", phi, psi, options, reportsSlips: true } as const;
  if (!query.separates) {
    const asksForPac = query.options.some(({ name }) => PAC_OPTIONS.includes(canonicalWord(name.text)));
    return { ...problem, asksForPac };
  }
  const claim = query.operands[0]!;
  const separator = measured(environment, () => lowerCondition(claim, environment)).value;
  const unshared = [...variablesOf(separator)].find((name) => !shared.has(name));
  if (unshared) {
    diagnostics.push(
      warningAt(
        claim,
        "unshared",
        `The formulas do not share \`${unshared}\`, so this condition is no interpolant even if it separates them.`,
      ),
    );
  }
  return { ...problem, separator };
}

const PAC_OPTIONS = ["epsilon", "beta", "method"];

/** Joins a condition with the ranges of the variables that it mentions. */
export function formulaOf(
  name: string,
  condition: Condition,
  extent: Extent,
  environment: Environment,
): Formula {
  const mentioned = mentionedVariables(extent);
  const variables = [...mentioned].sort((a, b) => environment.places.get(a)! - environment.places.get(b)!);
  const ranges = variables.flatMap((variable) => environment.ranges.get(variable) ?? []);
  const integers = new Map(
    [...environment.variables].filter(([own, type]) => type !== "real" && mentioned.has(own)),
  );
  return { name, condition: all([condition, ...ranges]), variables, ...(integers.size > 0 && { integers }) };
}

export function lowerFormula(name: string, term: Term, environment: Environment): Formula {
  const { value, extent } = measured(environment, () => lowerCondition(term, environment));
  return formulaOf(name, value, extent, environment);
}

function formulaTermsOf(query: QueryNode): [Term, Term] {
  const { verb, operands, separates, conditions } = query;
  if (verb.text === "bound") fail(query, "query", "Expected one expression, as in `bound x + y when phi`.");
  if (verb.text === "find") {
    fail(
      verb,
      "query",
      `\`${verb.text}\` asks about the program in a .prob file. Here, write \`interpolate phi, psi\`.`,
    );
  }
  if (conditions[0])
    fail(
      conditions[0],
      "query",
      "`when` restricts a program's initial states. Here, add the condition to the formulas.",
    );
  if (verb.text === "interpolate") {
    if (separates || operands.length !== 2)
      fail(query, "query", "Expected two formulas, as in `interpolate phi, psi`.");
    return operands as [Term, Term];
  }
  if (operands.length !== 1 || separates?.length !== 2) {
    fail(query, "query", "Expected a condition and two formulas, as in `prove x > 0 separates phi, psi`.");
  }
  return separates as [Term, Term];
}

function checkTemplate(
  query: QueryNode,
  { template, degree }: InterpolationOptions,
  shared: ReadonlySet<string>,
): void {
  if (!template) return;
  const list = query.options.find(({ name }) => name.text === "template")!.value as List;
  if (template.length === 0) fail(list, "option", "A template needs at least one function.");
  if (degree !== undefined)
    fail(list, "option", "Give either `degree` or `template`: each fixes the functions that h combines.");
  for (const [index, feature] of template.entries()) {
    const term = list.elements[index]!;
    const unshared = [...variablesOf(feature)].find((name) => !shared.has(name));
    if (unshared)
      fail(term, "option", `The formulas do not share \`${unshared}\`, so an interpolant cannot mention it.`);
    if (nodesOf(feature).some(({ kind }) => kind === "bracket"))
      fail(term, "option", "An interpolant contains no brackets.");
  }
}

/** What results call a formula that is written out in its query. It must not pass for one that the file names. */
function nameForSide(side: number, { names }: Environment): string {
  const usual = side === 0 ? "phi" : "psi";
  return names.scope.has(usual) ? `formula ${side + 1}` : usual;
}
