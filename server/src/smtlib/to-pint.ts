import { distinctBy, groupedBy } from "../algebra/collections";
import { all, conjunctsOf, disjunctsOf, type Condition } from "../algebra/condition";
import { BINDING, bindingOf, print } from "../algebra/print";
import { firstUnder } from "../core/formula-problem";
import { variablesIn } from "./assertions";
import type { Interpolation } from "./requests";
import { ScriptError } from "./s-expression";
import { readScript } from "./script";
import { possibly, TYPES } from "./value";

const LINE_WIDTH = 100;

/** A .pint file with one query for each request for interpolants. It throws a `ScriptError`. */
export function toPint(script: string): string {
  const requests = readScript(script).filter((step) => step.kind === "get-interpolant");
  if (requests.length === 0) {
    const message = "The script asks for no interpolant: it has no get-interpolants or get-interpolant.";
    throw new ScriptError({ span: { start: 0, end: 0 } }, "unsupported", message);
  }
  const constants = distinctBy(
    requests.flatMap(({ constants }) => constants),
    ({ name, symbol, sort }) => [name, sort, symbol].join(" "),
  );
  const variables = variablesIn(constants);
  const clash = constants.find(({ name, sort }) => variables.get(name) !== TYPES[sort]);
  if (clash)
    throw new ScriptError(
      requests.at(-1)!.command,
      "unsupported",
      `${clash.symbol} has two sorts in this script.`,
    );
  const isOpen = requests.some(({ nodes }) =>
    nodes.some(({ condition }) => possibly(condition) !== condition),
  );
  const header = [
    ...constants.flatMap(({ symbol, name }) =>
      name === symbol ? [] : `// ${name} stands for |${symbol.replace(/\s/g, " ")}|.`,
    ),
    ...(isOpen
      ? [
          "// SMT-LIB leaves values such as 1/0 open, so each comparison also holds where a side is undefined.",
        ]
      : []),
    ...[...groupedBy([...variables], ([, type]) => type)].map(
      ([type, own]) => `var ${own.map(([name]) => name).join(", ")}: ${type};`,
    ),
  ];
  const queries = requests.flatMap(formulasOf).map((formulas, index) => {
    const names = formulas.map((_, place) => {
      const [stem, suffix] =
        formulas.length > 2 ? [`part${place + 1}`, `_${index + 1}`] : [["phi", "psi"][place]!, index + 1];
      let unused = index === 0 ? stem : `${stem}${suffix}`;
      while (variables.has(unused)) unused += "_";
      return unused;
    });
    const definitions = formulas.map((condition, place) => definition(names[place]!, possibly(condition)));
    return `${definitions.join("\n")}\n\ninterpolate ${names.join(", ")};`;
  });
  return `${[header.join("\n"), ...queries].join("\n\n").trimStart()}\n`;
}

/** A sequence is one query. A .pint file has no trees, so each subtree stands against the rest. */
function formulasOf({ nodes }: Interpolation): Condition[][] {
  const conditions = nodes.map(({ condition }) => condition);
  if (nodes.every(({ children }) => children.length < 2)) return [conditions];
  return nodes.slice(0, -1).map((_, place) => {
    const first = firstUnder(nodes, place);
    return [all(conditions.slice(first, place + 1)), all(conditions.toSpliced(first, place + 1 - first))];
  });
}

function definition(name: string, condition: Condition): string {
  const oneLine = `let ${name} = ${print(condition)};`;
  if (oneLine.length <= LINE_WIDTH) return oneLine;
  const [parts, operator] =
    condition.kind === "or" ? [disjunctsOf(condition), "||"] : [conjunctsOf(condition), "&&"];
  const operand = (part: Condition): string =>
    bindingOf(part) === BINDING.or ? `(${print(part)})` : print(part);
  return `let ${name} = ${parts.map(operand).join(`\n  ${operator} `)};`;
}
