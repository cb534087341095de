/** The lowered program must have the same runs, with the same chances, as the text read directly. */
import { expect, test } from "vitest";
import { evaluate, holds } from "../../server/src/algebra/evaluate";
import * as Q from "../../server/src/algebra/rational";
import { statementsOf } from "../../server/src/core/program";
import { Random } from "../../server/src/core/random";
import { format } from "../../server/src/language/syntax/format/format";
import { outcomesOf } from "../../server/src/program/distributions/table";
import { problemsOf } from "../language/support";
import { Exit, GLOBALS, randomProgram } from "./sugar";

const [MOST_RUNS, MOST_ITERATIONS] = [150, 12];
const PROGRAMS = Number(process.env.PROGRAMS ?? 200);

/** The chance of each way to end, or nothing if there are too many runs or too long a one. */
function endings(execute, start, countsIterations) {
  const chances = new Map();
  const scripts = [[]];
  for (const [count, script] of scripts.entries()) {
    let [chance, iterations, draws] = [1, 0, 0];
    let ending;
    const run = {
      state: { ...start },
      pick(weights) {
        if (draws === script.length) {
          for (let other = 1; other < weights.length; other++) scripts.push([...script, other]);
          script.push(0);
        }
        chance *= weights[script[draws]];
        return script[draws++];
      },
      iterate() {
        if (++iterations > MOST_ITERATIONS) throw new Exit("long");
      },
    };
    try {
      execute(run);
      ending = GLOBALS.map((name) => run.state[name] + 0).join();
    } catch (exit) {
      if (!(exit instanceof Exit)) throw exit;
      ending = exit.kind;
    }
    if (count > MOST_RUNS || ending === "long") return undefined;
    if (countsIterations) ending += ` after ${iterations}`;
    chances.set(ending, (chances.get(ending) ?? 0) + chance);
  }
  return chances;
}

/** The locals start with no value, so reading one too early throws. */
function execute(statement, run, variables) {
  const point = () => new Map(Object.entries(run.state).map(([name, value]) => [name, Q.of(value)]));
  const valueOf = (expression) => Q.toNumber(evaluate(expression, point()));
  const set = (value) => {
    const type = variables.get(statement.target);
    if ((type !== "int" && type !== "real" && value < 0) || (type === "bool" && value > 1))
      throw new Exit("fault");
    run.state[statement.target] = value;
  };
  const go = (part) => execute(part, run, variables);
  switch (statement.kind) {
    case "sequence":
      return statement.statements.forEach(go);
    case "assign":
      return set(valueOf(statement.value));
    case "draw": {
      const outcomes = outcomesOf(statement.distribution);
      return set(valueOf(outcomes[run.pick(outcomes.map(({ probability }) => valueOf(probability)))].value));
    }
    case "choice": {
      const chance = valueOf(statement.probability);
      return go([statement.left, statement.right][run.pick([chance, 1 - chance])]);
    }
    case "if":
      return go(holds(statement.condition, point()) ? statement.consequent : statement.alternative);
    case "while":
      while (holds(statement.guard, point())) go((run.iterate(), statement.body));
      return;
    default:
      if (!holds(statement.condition, point())) throw new Exit(statement.kind);
  }
}

test("lowering and formatting keep the meaning of random programs", { timeout: 600_000 }, () => {
  let compared = 0;
  for (let seed = 1; seed <= PROGRAMS; seed++) {
    const random = new Random(seed);
    const { text, run } = randomProgram(random);
    const start = Object.fromEntries(GLOBALS.map((name) => [name, random.integer(0, name === "b" ? 1 : 3)]));
    if (!endings(run, start, false)) continue;
    const whole = `${text}\nfind E(x); find ert;`;
    const problems = problemsOf(whole, "prob");
    for (const { program, variables, quantity } of problems) {
      const lowered = endings((own) => execute(program, own, variables), start, quantity.kind === "ert");
      if (!lowered) continue;
      compared++;
      expect(lowered, `seed ${seed}\n${text}`).toEqual(endings(run, start, quantity.kind === "ert"));
      const sites = statementsOf(program).flatMap(({ site }) => site ?? []);
      expect(new Set(sites).size).toBe(sites.length);
    }
    const formatted = format(whole, "prob").text;
    expect(format(formatted, "prob")).toEqual({ text: formatted, diagnostics: [] });
    const [{ program, variables }] = problemsOf(formatted, "prob");
    const reread = endings((own) => execute(program, own, variables), start, false);
    if (reread) expect(reread, formatted).toEqual(endings(run, start, false));
  }
  expect(compared).toBeGreaterThan(PROGRAMS / 2);
});
