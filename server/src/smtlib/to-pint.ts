import { conjunctsOf, disjunctsOf, type Condition } from "../algebra/condition";
import { BINDING, bindingOf, print } from "../algebra/print";
import { DEFAULT_COMMON_OPTIONS, type Formula } from "../core/problem";
import type { DeclaredConstant } from "./assertions";
import { hasOpenValues, problemOf } from "./problem";
import { ScriptError } from "./s-expression";
import { readScript } from "./script";

const LINE_WIDTH = 100;

/** A .pint file with one query for each interpolant that the script asks for. It throws a `ScriptError`. */
export function toPint(script: string): string {
  const partitions = readScript(script).flatMap((step) =>
    step.kind === "get-interpolant" ? step.partitions : [],
  );
  if (partitions.length === 0) {
    const message = "The script asks for no interpolant: it has no get-interpolants or get-interpolant.";
    throw new ScriptError({ span: { start: 0, end: 0 } }, "unsupported", message);
  }
  const constants = partitions.flatMap(({ constants }) => constants);
  const names = new Set(constants.map(({ name }) => name));
  const header = [
    ...new Set(constants.flatMap(remarksOn)),
    ...(partitions.some(hasOpenValues)
      ? [
          "// SMT-LIB leaves values such as 1/0 open, so each comparison also holds where a side is undefined.",
        ]
      : []),
    ...(names.size > 0 ? [`var ${[...names].join(", ")}: real;`] : []),
  ];
  const queries = partitions.map((partition, index) => {
    const { phi, psi } = problemOf(partition, "possible", DEFAULT_COMMON_OPTIONS);
    const [first, second] = [phi, psi].map(({ name }) => {
      let unused = index === 0 ? name : `${name}${index + 1}`;
      while (names.has(unused)) unused += "_";
      return unused;
    });
    return `${definition(first!, phi)}\n${definition(second!, psi)}\n\ninterpolate ${first}, ${second};`;
  });
  return `${[header.join("\n"), ...queries].join("\n\n").trimStart()}\n`;
}

function remarksOn({ symbol, sort, name }: DeclaredConstant): string[] {
  const written = `|${symbol.replace(/\s/g, " ")}|`;
  if (sort === "Bool") return [`// ${written} is true where ${name} == 1, and false where ${name} == 0.`];
  return name === symbol ? [] : [`// ${name} stands for ${written}.`];
}

function definition(name: string, { condition }: Formula): string {
  const oneLine = `let ${name} = ${print(condition)};`;
  if (oneLine.length <= LINE_WIDTH) return oneLine;
  const [parts, operator] =
    condition.kind === "or" ? [disjunctsOf(condition), "||"] : [conjunctsOf(condition), "&&"];
  const operand = (part: Condition): string =>
    bindingOf(part) === BINDING.or ? `(${print(part)})` : print(part);
  return `let ${name} = ${parts.map(operand).join(`\n  ${operator} `)};`;
}
