/** Lowers `interpolate A, B along S` and `prove C separates A, B along S`. */
import { all, and, type Condition } from "../../algebra/condition";
import { variablesOf } from "../../algebra/traverse";
import type { Formula, InterpolationOptions } from "../../core/problem";
import type { SystemProblem } from "../../core/system";
import { boundsOfTypes, type Variables } from "../../core/variables";
import { fail } from "../syntax/diagnostic";
import type { QueryNode, Term } from "../syntax/tree";
import { measured, mentionedVariables, type Environment } from "./environment";
import { formulaOf } from "./interpolation-query";
import { lowerOptions } from "./options";
import type { QueryContext } from "./queries";
import { bindingOf, lowerCondition } from "./terms";

const OPTIONS = ["degree", "template", "seed", "timeout"];

export function lowerSystemQuery(query: QueryNode, context: QueryContext): SystemProblem {
  const { environment } = context;
  const { verb, operands, separates, along, conditions } = query;
  const terms =
    verb.text === "prove" && operands.length === 1
      ? separates
      : verb.text === "interpolate" && !separates && operands;
  if (environment.language !== "pint" || !terms || terms.length !== 2 || conditions.length > 0)
    fail(
      query,
      "query",
      "Expected `interpolate A, B along S` or `prove C separates A, B along S`, in a .pint file.",
    );
  const binding = along!.kind === "name" ? bindingOf(along!, environment) : undefined;
  if (along!.kind !== "name" || binding?.kind !== "system")
    fail(along!, "type", "Expected the name of a system.");
  const [phi, psi] = terms.map((term, side) =>
    stateFormula(term, ["the start", "the unsafe set"][side]!, environment),
  ) as [Formula, Formula];
  const claim = separates && measured(environment, () => lowerCondition(operands[0]!, environment)).value;
  if (claim) refuseInputs(operands[0]!, variablesOf(claim), environment);
  const options = lowerOptions<InterpolationOptions>(query, context, OPTIONS);
  const named = variablesOf(...(options.template ?? []));
  refuseInputs(query, named, environment);

  const mentioned = new Set([
    ...mentionedVariables(binding.extent),
    ...phi.variables,
    ...psi.variables,
    ...named,
    ...(claim ? variablesOf(claim) : []),
  ]);
  const typed = (isInput: boolean): Variables =>
    new Map(
      [...environment.variables].filter(
        ([name]) => mentioned.has(name) && environment.inputs.has(name) === isInput,
      ),
    );
  const rangesOf = (variables: Variables): Condition =>
    and(
      all([...variables.keys()].flatMap((name) => environment.ranges.get(name) ?? [])),
      boundsOfTypes(variables),
    );
  const [variables, inputs] = [typed(false), typed(true)];
  const { transitions } = binding;
  const system = {
    name: along!.text,
    variables,
    inputs,
    ranges: rangesOf(variables),
    inputRanges: rangesOf(inputs),
    transitions,
  };
  return { kind: "system", system, phi, psi, separator: claim, options };
}

function stateFormula(term: Term, otherName: string, environment: Environment): Formula {
  const { value, extent } = measured(environment, () => lowerCondition(term, environment));
  const formula = formulaOf(term.kind === "name" ? term.text : otherName, value, extent, environment);
  refuseInputs(term, formula.variables, environment);
  return { ...formula, condition: value };
}

function refuseInputs(place: Term | QueryNode, names: Iterable<string>, { inputs }: Environment): void {
  const input = [...names].find((name) => inputs.has(name));
  if (input) fail(place, "system", `\`${input}\` is an input, so it may stand only in a flow or a jump.`);
}
