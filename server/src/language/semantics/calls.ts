/** Lowers what is written as a call: a function, a draw, a procedure or a quantity. */
import { compare, isTruth } from "../../algebra/condition";
import {
  call,
  constantOf,
  divide,
  number,
  ONE,
  power,
  subtract,
  sum,
  type Expression,
  type FunctionName,
} from "../../algebra/expression";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import type { Node } from "../../algebra/traverse";
import { enforceLimit } from "../../core/limits";
import type { Distribution } from "../../core/program";
import type { VariableType } from "../../core/variables";
import { count } from "../../core/words";
import { lawOf } from "../../program/distributions/table";
import { isNonNegative } from "../../program/form/evident";
import { abandon, fail, SourceError } from "../syntax/diagnostic";
import { spanning } from "../syntax/source";
import { allTerms, type Call, type Table, type Term } from "../syntax/tree";
import { boundedDepth } from "./bounded-arithmetic";
import {
  canonicalWord,
  CHOOSE,
  DISTRIBUTIONS,
  FOLDS,
  FUNCTIONS,
  LOGARITHMS,
  QUANTITIES,
  signatureText,
  type Signature,
} from "./builtins";
import { purely, type Binding, type Environment } from "./environment";
import { bindingOf, lowerExpressions, lowerOperands, lowerTerm } from "./terms";
import { asExpression, asNumber, typeOfValue, widestType } from "./values";

export function lowerCall(term: Call, environment: Environment): Node {
  const name = builtinCalled(term, environment);
  if (name === undefined) return lowerOwnCall(term, environment);
  const [signature, fold, base] = [FUNCTIONS.get(name), FOLDS.get(name), LOGARITHMS.get(name)];
  if (QUANTITIES.has(name)) {
    const message = `\`${term.callee.text}\` stands in what a query asks for or claims, and inside no other quantity or sum with variable ends.`;
    return environment.quantity?.(term) ?? fail(term, "misplaced", message);
  }
  if (term.given) fail(term.given, "misplaced", "Only a quantity takes a condition after `|`.");
  if (signature || base) {
    checkOperandCount(term, signature ?? FUNCTIONS.get("log")!);
    const operands = lowerExpressions(term.operands, environment);
    return base ? logarithm(operands[0]!, base) : call(name as FunctionName, operands);
  }
  if (fold) fail(term, "arguments", `Write this as \`${signatureText(name, fold)}\`.`);
  if (name === CHOOSE)
    fail(term, "misplaced", "`choose` is the whole right side of an assignment, as in `x := choose(1, 6)`.");
  return DISTRIBUTIONS.has(name) ? lowerDraw(term, environment) : abandon(term);
}

/** The canonical name of the callee, unless the file defines it. */
export function builtinCalled(term: Term, { names }: Environment): string | undefined {
  return term.kind === "call" && !names.meanings.has(term.callee)
    ? canonicalWord(term.callee.text)
    : undefined;
}

export function isDraw(term: Term, environment: Environment): boolean {
  return term.kind === "table" || DISTRIBUTIONS.has(builtinCalled(term, environment) ?? "");
}

/** A draw inside an expression. */
export function lowerDraw(term: Call | Table, environment: Environment): Expression {
  const { emitter } = environment;
  if (!emitter)
    fail(
      term,
      "misplaced",
      "Only a statement can draw. Assign the draw to a variable, or return it from a `proc`.",
    );
  const distribution = distributionOf(term, environment, false);
  return emitter.drawn(distribution, typeOfDraw(distribution, environment));
}

export function distributionOf(
  term: Call | Table,
  environment: Environment,
  takesConditions: boolean,
): Distribution {
  if (term.kind === "call") {
    const family = canonicalWord(term.callee.text);
    checkOperandCount(term, DISTRIBUTIONS.get(family)!);
    return { family, parameters: lowerExpressions(term.operands, environment) };
  }
  const terms = term.rows.flatMap(({ value, probability }) => (probability ? [value, probability] : [value]));
  const parameters = lowerOperands(terms, environment).map((node, index) =>
    takesConditions && index % 2 === 0 ? asNumber(node) : asExpression(node, terms[index]!),
  );
  const total = sum(parameters.filter((_, index) => index % 2 === 1));
  if (parameters.length % 2 === 1) parameters.push(subtract(ONE, total));
  else if (!Q.equals(constantOf(total) ?? Q.ONE, Q.ONE))
    fail(
      spanning(terms[0]!, terms.at(-1)!),
      "range",
      `These probabilities add up to ${print(total)}, not 1.`,
    );
  return { family: "weighted", parameters };
}

export function typeOfDraw(distribution: Distribution, environment: Environment): VariableType {
  const law = lawOf(distribution);
  if (distribution.family === "bernoulli") return "bool";
  if (law.kind === "listed")
    return widestType(law.outcomes.map(({ value }) => typeOfValue(value, environment)));
  if (law.kind === "continuous") return "real";
  return law.low && isNonNegative(law.low, environment.variables) ? "nat" : "int";
}

export function checkOperandCount(term: Call, signature: Omit<Signature, "description">): void {
  const [given, wanted] = [term.operands.length, signature.parameters.length];
  if (given === wanted || (signature.isVariadic && given > wanted)) return;
  const operands = `${signature.isVariadic ? "at least " : ""}${count(wanted, "operand")}`;
  fail(
    term,
    "arguments",
    `\`${signatureText(term.callee.text, signature)}\` takes ${operands}, but has ${given}.`,
  );
}

/** Runs the step that writes out a function, a procedure or a loop. */
export function expanded<Value>(environment: Environment, step: () => Value): Value {
  try {
    enforceLimit("nesting", ++environment.expansions, "Calls count too.");
    return step();
  } finally {
    environment.expansions--;
  }
}

function logarithm(operand: Expression, base: number): Expression {
  const value = constantOf(operand);
  const guess = value ? Math.round(Math.log(Q.toNumber(value)) / Math.log(base)) : NaN;
  const isExact = Number.isFinite(guess) && isTruth(compare(power(number(base), guess), "==", operand), true);
  return isExact ? number(guess) : divide(call("log", [operand]), call("log", [number(base)]));
}

function lowerOwnCall(term: Call, environment: Environment): Node {
  const { callee } = term;
  const binding = bindingOf(callee, environment);
  if (binding.kind === "function") return applied(binding, term, environment);
  if (binding.kind !== "procedure") abandon(term);
  if (!environment.emitter)
    fail(
      term,
      "misplaced",
      `Only a statement can call the procedure \`${callee.text}\`. Assign its result to a variable.`,
    );
  return binding.call(term) ?? fail(term, "type", `\`${callee.text}\` returns no value.`);
}

function applied(
  { parameters, body }: Binding & { kind: "function" },
  term: Call,
  environment: Environment,
): Node {
  checkOperandCount(term, { parameters: parameters.map(({ name }) => name.text) });
  const draw = environment.emitter && allTerms(term.operands).find((inner) => isDraw(inner, environment));
  if (draw)
    fail(
      draw,
      "misplaced",
      "A `let` function is written out where it is used, so a draw is no argument to it. Use a `var` or a `proc`.",
    );
  const sizeBefore = environment.extent.size;
  const values = lowerOperands(term.operands, environment);
  const size = Math.ceil((environment.extent.size - sizeBefore) / Math.max(values.length, 1));
  for (const [index, parameter] of parameters.entries()) {
    const extent = { size, variables: new Set<string>(), included: new Set<never>() };
    environment.bindings.set(parameter, { kind: "value", value: values[index]!, extent });
  }
  try {
    return expanded(environment, () => purely(environment, () => boundedDepth(lowerTerm(body, environment))));
  } catch (error) {
    // The body may be in another text than the call, and be wrong for these arguments only.
    if (!(error instanceof SourceError) || error.diagnostic.isConsequence) throw error;
    const { code, message } = error.diagnostic;
    return fail(term, code, code === "limit" ? message : `In \`${term.callee.text}\`: ${message}`);
  }
}
