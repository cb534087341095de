import { createContext } from "../../server/src/core/context";
import { loopsOf } from "../../server/src/core/program";
import { checkArithmetic } from "../../server/src/kernel/arithmetic";
import { check } from "../../server/src/kernel/check";
import { checkSeparation } from "../../server/src/kernel/interpolation/separation";
import { checkLiveness } from "../../server/src/kernel/liveness/check";
import { singleMeasure } from "../../server/src/kernel/measures";
import { checkSystem } from "../../server/src/kernel/systems/check";
import { discharge } from "../../server/src/kernel/verification-condition";
import { expectationProblem } from "../support/problem";

function kernelFor(problem, proof) {
  if (problem.kind === "system") return checkSystem;
  if (problem.kind === "interpolation") return checkSeparation;
  if ("parts" in proof) return checkArithmetic;
  return "kind" in proof ? checkLiveness : (own, ...rest) => check(singleMeasure(own), ...rest);
}

/** Of copies, so that nothing that the kernel remembers from a search takes part. */
export async function isAccepted(problem, proof) {
  const context = createContext({ seed: 1, timeout: 100 });
  return (await kernelFor(problem, proof)(...structuredClone([problem, proof]), context)).kind === "theorem";
}

const DECLARATIONS = "var p, q: prob; var b, c: bool; var n, k: nat; var x, y: int; var r, u: real;";

/** The problem of a program and a query, with every declared variable. */
export function problemOf(text) {
  const all = expectationProblem(`${DECLARATIONS} find wpe(p + q + b + c + n + k + x + y + r + u)`);
  return { ...expectationProblem(`${DECLARATIONS} ${text}`), variables: all.variables };
}

/** `z` is a variable that no program has. */
export const expression = (text) =>
  expectationProblem(`${DECLARATIONS} var z: real; find wpe(${text})`).quantity.post;

export const condition = (text) =>
  expectationProblem(`${DECLARATIONS} var z: real; find wpe(1) when ${text}`).initial;

const WORDS = ["kind", "name", "direction", "sign", "measure"];
const CONDITIONS = ["condition", "within", "where", "assumption", "runsOn", "supports"];
const BY_LOOP = ["loops", "later", "inner", "innerTails", "short", "supports"];
const BY_NAME = ["constants", "start", "witness"];

/** A proof object from a sketch, which has formulas as text, and for each map by loop a list in source order. */
export function proofOf(sketch, { program }, key = "") {
  const inner = (part, name = key) => proofOf(part, { program }, name);
  if (typeof sketch === "string")
    return WORDS.includes(key) || sketch === "by form"
      ? sketch
      : (CONDITIONS.includes(key) ? condition : expression)(sketch);
  if (typeof sketch !== "object" || sketch instanceof Map || sketch.kind === "sum") return sketch;
  if (Array.isArray(sketch)) {
    if (!BY_LOOP.includes(key)) return sketch.map((part) => inner(part));
    return new Map(
      sketch.flatMap((part, place) => (part ? [[loopsOf(program)[place].site, inner(part)]] : [])),
    );
  }
  const entries = Object.entries(sketch).map(([name, part]) => [name, inner(part, name)]);
  return BY_NAME.includes(key) ? new Map(entries) : Object.fromEntries(entries);
}

/** The descriptions of the conditions that do not hold. */
export async function failing(conditions) {
  const context = createContext({ seed: 1, timeout: 100 });
  const failed = [];
  for (const own of conditions)
    if ((await discharge([own], context, "quick")).kind === "failure") failed.push(own.description);
  return failed.join("\n");
}
