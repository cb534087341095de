/** A program as one JavaScript function over doubles. */
import { conditionCode, expressionCode, generate, type SlotOf } from "../../../algebra/compile";
import type { Expression } from "../../../algebra/expression";
import type { Quantity } from "../../../core/problem";
import type { Distribution, Statement } from "../../../core/program";
import type { Random } from "../../../core/random";
import type { Variables } from "../../../core/variables";

/** What a run leaves behind. The next run overwrites it. */
export interface RunRecord {
  /** The last state, in the order of declaration. */
  readonly state: Float64Array;
  /** The post in the last state, or the cost so far. A run that was cut has the post 0. */
  value: number;
  iterations: number;
  isCut: boolean;
}

export type Run = (initial: ArrayLike<number>, iterationLimit: number) => RunRecord;

export interface Simulated {
  readonly variables: Variables;
  readonly program: Statement;
  readonly quantity: Quantity;
}

/** `onIteration` sees the state at the start of each iteration of each loop. */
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
      ? `isCut ? 0 : ${expressionCode(quantity.post, slotOf)}`
      : { ticks: "cost", iterations: "iterations" }[quantity.counts];
  const record: RunRecord = {
    state: new Float64Array(locals.length),
    value: 0.5,
    iterations: 0,
    isCut: false,
  };
  return generate(
    `return (initial, iterationLimit) => {
      ${locals.map((local, index) => `let ${local} = initial[${index}];`).join("\n")}
      let cost = 0, iterations = 0, isCut = true, chance = 0;
      run: {
        ${statementCode(program, slotOf, eachIteration)}
        isCut = false;
      }
      ${locals.map((local, index) => `record.state[${index}] = ${local};`).join("\n")}
      record.value = ${value};
      record.iterations = iterations;
      record.isCut = isCut;
      return record;
    };`,
    { random, record, onIteration },
  );
}

function statementCode(statement: Statement, slotOf: SlotOf, eachIteration: string): string {
  const block = (part: Statement): string => `{ ${statementCode(part, slotOf, eachIteration)} }`;
  switch (statement.kind) {
    case "sequence":
      return statement.statements.map((part) => statementCode(part, slotOf, eachIteration)).join("\n");
    case "assign":
      return `${slotOf(statement.target)} = ${expressionCode(statement.value, slotOf)};`;
    case "draw":
      return `${slotOf(statement.target)} = ${drawCode(statement.distribution, slotOf)};`;
    case "tick":
      return `cost += ${expressionCode(statement.cost, slotOf)};`;
    case "choice":
      return `if (random.next() < ${expressionCode(statement.probability, slotOf)}) ${block(statement.left)} else ${block(statement.right)}`;
    case "if":
      return `if (${conditionCode(statement.condition, slotOf)}) ${block(statement.consequent)} else ${block(statement.alternative)}`;
    case "while":
      return `while (${conditionCode(statement.guard, slotOf)}) { ${eachIteration} ${block(statement.body)} }`;
  }
}

function drawCode(distribution: Distribution, slotOf: SlotOf): string {
  const code = (parameter: Expression): string => expressionCode(parameter, slotOf);
  switch (distribution.kind) {
    case "bernoulli":
      return `random.next() < ${code(distribution.probability)} ? 1 : 0`;
    case "uniform_int":
      return `random.integer(${code(distribution.low)}, ${code(distribution.high)})`;
    case "uniform":
      return `random.between(${code(distribution.low)}, ${code(distribution.high)})`;
    case "normal":
      return `${code(distribution.mean)} + ${code(distribution.deviation)} * random.normal()`;
    case "exponential":
      return `-Math.log(1 - random.next()) / ${code(distribution.rate)}`;
    case "weighted": {
      const earlier = distribution.outcomes
        .slice(0, -1)
        .map(({ value, probability }) => `(chance -= ${code(probability)}) < 0 ? ${code(value)} : `);
      return `(chance = random.next(), ${earlier.join("")}${code(distribution.outcomes.at(-1)!.value)})`;
    }
  }
}
