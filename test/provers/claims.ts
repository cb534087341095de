import { createContext } from "../../server/src/core/context";
import { interpolationProblem } from "../support/problem";

/** `claimOf("x, y: real", "x > y", "x >= y")`; declarations are separated by semicolons. */
export function claimOf(declarations, assumption, goal) {
  const types = declarations.split(";").map((part) => part.split(":"));
  const reals = types.map(([names]) => `var ${names}: real;`).join("");
  const problem = interpolationProblem(`${reals} interpolate (${assumption}), (${goal});`);
  const typeOf = (name) => types.find(([names]) => names.split(",").some((other) => other.trim() === name));
  const names = new Set([...problem.phi.variables, ...problem.psi.variables]);
  const variables = new Map([...names].map((name) => [name, typeOf(name)?.[1].trim() ?? "real"]));
  return { variables, assumption: problem.phi.condition, goal: problem.psi.condition };
}

export function newContext() {
  return createContext({ seed: 1, timeout: 100 });
}
