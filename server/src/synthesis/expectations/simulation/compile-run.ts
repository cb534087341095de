/** A program as one JavaScript function over doubles. */
import { conditionCode, expressionCode, generate, type SlotOf } from "../../../algebra/compile";
import { call } from "../../../algebra/expression";
import type { Measure } from "../../../core/quantity";
import { COST_OF_ENDING, type Distribution, type Statement } from "../../../core/program";
import type { Random } from "../../../core/random";
import { isIntegerType, type Variables } from "../../../core/variables";
import { FAMILIES } from "../../../program/distributions/table";

/** What a run leaves behind. The next run overwrites it. */
export interface RunRecord {
  /** The last state, in the order of declaration. */
  readonly state: Float64Array;
  /** The post in the last state, or the cost so far. A run that was cut has the post 0. */
  value: number;
  iterations: number;
  isCut: boolean;
  /** Where an `assert` or an `observe` stopped the run. */
  ending?: "failed" | "rejected";
}

export type Run = (initial: ArrayLike<number>, iterationLimit: number) => RunRecord;

export interface Simulated {
  readonly variables: Variables;
  readonly program: Statement;
  readonly quantity: Measure;
}

/** An adversary picks at random. `onIteration` sees the state at the start of each iteration of each loop. */
export function compileRun(
  { variables, program, quantity }: Simulated,
  random: Random,
  onIteration?: (state: number[]) => void,
): Run {
  const slots = new Map([...variables.keys()].map((name, index) => [name, `v${index}`]));
  const slotOf: SlotOf = (name) => slots.get(name)!;
  const locals = [...slots.values()];
  const eachIteration = `
    if (iterations === iterationLimit) break run;
    iterations++;
    ${onIteration ? `onIteration([${locals.join(", ")}]);` : ""}`;
  const value =
    quantity.kind === "wpe"
      ? `isCut || failures || rejections ? 0 : ${expressionCode(quantity.post, slotOf)}`
      : quantity.counts;
  const record: RunRecord = {
    state: new Float64Array(locals.length),
    value: 0.5,
    iterations: 0,
    isCut: false,
    ending: undefined,
  };
  return generate(
    `return (initial, iterationLimit) => {
      ${locals.map((local, index) => `let ${local} = initial[${index}];`).join("\n")}
      let ticks = 0, iterations = 0, failures = 0, rejections = 0, isCut = true;
      run: {
        ${statementCode(program, variables, slotOf, eachIteration)}
        isCut = false;
      }
      ${locals.map((local, index) => `record.state[${index}] = ${local};`).join("\n")}
      record.value = ${value};
      record.iterations = iterations;
      record.isCut = isCut;
      record.ending = failures ? "failed" : rejections ? "rejected" : undefined;
      return record;
    };`,
    { ...SAMPLERS, random, record, onIteration },
  );
}

function statementCode(
  statement: Statement,
  variables: Variables,
  slotOf: SlotOf,
  eachIteration: string,
): string {
  const block = (part: Statement): string => `{ ${statementCode(part, variables, slotOf, eachIteration)} }`;
  switch (statement.kind) {
    case "sequence":
      return statement.statements
        .map((part) => statementCode(part, variables, slotOf, eachIteration))
        .join("\n");
    case "assign":
      return `${slotOf(statement.target)} = ${expressionCode(statement.value, slotOf)};`;
    case "draw":
      return `${slotOf(statement.target)} = ${drawCode(statement.distribution, slotOf)};`;
    case "tick":
      return `ticks += ${expressionCode(statement.cost, slotOf)};`;
    case "choice":
      return `if (random.next() < ${expressionCode(statement.probability, slotOf)}) ${block(statement.left)} else ${block(statement.right)}`;
    case "assert":
    case "observe":
      return `if (!(${conditionCode(statement.condition, slotOf)})) { ${COST_OF_ENDING[statement.kind]} = 1; isCut = false; break run; }`;
    case "adversary":
      return `if (random.next() < 0.5) ${block(statement.left)} else ${block(statement.right)}`;
    case "choose": {
      const { target, low, high } = statement;
      const pick = isIntegerType(variables.get(target)!)
        ? { family: "uniform_int", parameters: [call("ceil", [low]), call("floor", [high])] }
        : { family: "uniform", parameters: [low, high] };
      return `${slotOf(target)} = ${drawCode(pick, slotOf)};`;
    }
    case "if":
      return `if (${conditionCode(statement.condition, slotOf)}) ${block(statement.consequent)} else ${block(statement.alternative)}`;
    case "while":
      return `while (${conditionCode(statement.guard, slotOf)}) { ${eachIteration} ${block(statement.body)} }`;
  }
}

function drawCode({ family, parameters }: Distribution, slotOf: SlotOf): string {
  const operands = parameters.map((parameter) => expressionCode(parameter, slotOf));
  return `draw${[...FAMILIES.keys()].indexOf(family)}(random, ${operands.join(", ")})`;
}

const SAMPLERS = Object.fromEntries(
  [...FAMILIES.values()].map(({ sample }, index) => [`draw${index}`, sample]),
);
