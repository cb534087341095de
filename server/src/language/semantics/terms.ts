/** Checks the types of terms and lowers them to expressions and conditions, with every `let` written out. */
import {
  all,
  and,
  any,
  compare,
  not,
  or,
  truth,
  type Condition,
  type Relation,
} from "../../algebra/condition";
import {
  bracket,
  call,
  constantOf,
  divide,
  negate,
  number,
  ONE,
  PI,
  remainder,
  ZERO,
  type Expression,
  type FunctionName,
} from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import { isCondition, type Node } from "../../algebra/traverse";
import { enforceLimit } from "../../core/limits";
import { count } from "../../core/words";
import {
  abandon,
  alternatives,
  fail,
  insertion,
  SourceError,
  withinLimits,
  wrapping,
} from "../syntax/diagnostic";
import { unsupported } from "../syntax/syntax-errors";
import { LEVEL, type Call, type Chain, type Fold, type List, type Name, type Term } from "../syntax/tree";
import { boundedDepth, boundedNumeral, boundedPower, boundedProduct, boundedSum } from "./bounded-arithmetic";
import {
  canonicalWord,
  DISTRIBUTIONS,
  FOLDS,
  FUNCTIONS,
  QUANTITIES,
  signatureText,
  type Signature,
} from "./builtins";
import { grow, type Binding, type Environment } from "./environment";
import { truncatedSum } from "./naturals";

export function lowerExpression(term: Term, environment: Environment): Expression {
  return asExpression(lowerTerm(term, environment), term);
}

export function lowerCondition(term: Term, environment: Environment): Condition {
  return asCondition(lowerTerm(term, environment), term, environment);
}

/** A number or a condition, whichever the term is. */
export function lowerTerm(term: Term, environment: Environment): Node {
  grow(environment, 1);
  switch (term.kind) {
    case "number":
      return number(withinLimits(term, () => boundedNumeral(term.text, environment)));
    case "truth":
      return truth(term.value);
    case "name":
      return lowerName(term, environment);
    case "element":
      return lowerElement(term.array, term.index, environment);
    case "group":
      return lowerTerm(term.inner, environment);
    case "prefix":
      if (term.operator === "!") return lowerNegation(term.operand, environment);
      return boundedProduct(
        [number(term.operator === "-" ? -1 : 1), lowerExpression(term.operand, environment)],
        environment,
      );
    case "power": {
      const [base, exponent] = [
        lowerExpression(term.base, environment),
        lowerExpression(term.exponent, environment),
      ];
      return withinLimits(term, () => boundedPower(base, exponent, environment));
    }
    case "list":
      return lowerBracket(term, environment);
    case "chain":
      return lowerChain(term, environment);
    case "call":
      return lowerCall(term, environment);
    case "fold":
      return withinLimits(term, () => lowerFold(term, environment));
    case "missing":
      return abandon(term);
  }
}

/** `role` starts a sentence, as in "An index". */
export function lowerInteger(term: Term, environment: Environment, role: string): bigint {
  const value = constantOf(lowerExpression(term, environment));
  if (!value || !Q.isInteger(value)) fail(term, "not-constant", `${role} must be a constant integer.`);
  return value.numerator;
}

export function bindingOf(name: Name, { names, bindings }: Environment): Binding {
  const definition = names.meanings.get(name);
  const binding = definition && bindings.get(definition);
  return binding ?? abandon(name);
}

/** A file may give the name a meaning of its own. */
export function isPi(name: Name, { names }: Environment): boolean {
  return canonicalWord(name.text) === "pi" && !names.meanings.has(name);
}

export function checkOperandCount(term: Call, signature: Signature): void {
  const [given, wanted] = [term.operands.length, signature.parameters.length];
  if (given === wanted || (signature.isVariadic && given > wanted)) return;
  const operands = `${signature.isVariadic ? "at least " : ""}${count(wanted, "operand")}`;
  fail(
    term,
    "arguments",
    `\`${signatureText(term.callee.text, signature)}\` takes ${operands}, but has ${given}.`,
  );
}

function asExpression(node: Node, term: Term): Expression {
  if (!isCondition(node)) return node;
  if (node.kind === "truth") return node.value ? ONE : ZERO;
  const message =
    "Expected a number, but this is a condition. In square brackets, it is 1 where it holds and 0 elsewhere.";
  return fail(term, "type", message, [wrapping(term, "[", "]", "Put it in square brackets")]);
}

function asCondition(node: Node, term: Term, environment: Environment): Condition {
  if (isCondition(node)) return node;
  if (isBoolean(node, environment)) return compare(node, "==", ONE);
  const message = "Expected a condition, but this is a number. Compare it with something.";
  return fail(term, "type", message, [insertion(term.end, " > 0"), insertion(term.end, " != 0")]);
}

function isBoolean(node: Node, { variables }: Environment): node is Expression & { kind: "variable" } {
  return node.kind === "variable" && variables.get(node.name) === "bool";
}

function lowerBracket(list: List, environment: Environment): Expression {
  const [term, ...others] = list.elements;
  if (!term || others.length > 0) fail(list, "type", "Expected one condition between `[` and `]`.");
  const node = lowerTerm(term, environment);
  if (isCondition(node) || isBoolean(node, environment)) return bracket(asCondition(node, term, environment));
  const edits = [
    { span: { start: list.start, end: list.start + 1 }, text: "(" },
    { span: { start: list.end - 1, end: list.end }, text: ")" },
  ];
  const message = "Square brackets hold a condition, but this is a number. To group, use parentheses.";
  return fail(list, "type", message, [{ title: "Use parentheses", edits }]);
}

function lowerNegation(operand: Term, environment: Environment): Condition {
  const node = lowerTerm(operand, environment);
  return isBoolean(node, environment)
    ? compare(node, "==", ZERO)
    : not(asCondition(node, operand, environment));
}

function lowerName(name: Name, environment: Environment): Node {
  if (isPi(name, environment)) return PI;
  const binding = bindingOf(name, environment);
  if (binding.kind === "system") fail(name, "type", `\`${name.text}\` is a system. Name it after \`along\`.`);
  if (binding.kind === "array") {
    fail(
      name,
      "type",
      `\`${name.text}\` is an array. Name one element, as in \`${name.text}[${binding.low}]\`.`,
    );
  }
  if (binding.kind === "variable") environment.extent.variables.add(name.text);
  else if (binding.extent) {
    grow(environment, binding.extent.size);
    environment.extent.included.add(binding.extent);
  }
  return binding.value;
}

function lowerElement(array: Name, index: Term, environment: Environment): Expression {
  const binding = isPi(array, environment) ? undefined : bindingOf(array, environment);
  if (environment.language !== "pint") throw new SourceError(unsupported(array, "Arrays are"));
  if (binding?.kind !== "array") fail(array, "type", `\`${array.text}\` is not an array.`);
  const { low, elements } = binding;
  const place = lowerInteger(index, environment, "An index");
  const element = elements[Number(place - low)];
  if (!element) {
    const high = low + BigInt(elements.length - 1);
    fail(index, "range", `The index ${place} is outside \`${array.text}[${low}..${high}]\`.`);
  }
  environment.extent.variables.add(`${array.text}[${place}]`);
  return element;
}

function lowerChain(chain: Chain, environment: Environment): Node {
  const { level, operators } = chain;
  if (level === LEVEL.comparison) return lowerComparisons(chain, environment);
  if (level < LEVEL.comparison) {
    const conditions = chain.operands.map((operand) => lowerCondition(operand, environment));
    return level === LEVEL.or ? any(conditions) : all(conditions);
  }
  const operands = chain.operands.map((operand) => lowerExpression(operand, environment));
  return withinLimits(chain, () => {
    if (level === LEVEL.product) return multiplied(operands, operators, environment);
    if (environment.truncatesSubtraction) return truncatedSum(operands, operators, environment);
    return boundedSum(
      operands.map((operand, index) => (operators[index - 1] === "-" ? negate(operand) : operand)),
      environment,
    );
  });
}

function multiplied(
  operands: readonly Expression[],
  operators: readonly string[],
  environment: Environment,
): Expression {
  let factors: Expression[] = [];
  for (const [index, operand] of operands.entries()) {
    const operator = operators[index - 1] ?? "*";
    const divisor = operator === "/" && constantOf(operand);
    if (operator === "*") factors.push(operand);
    else if (divisor && !Q.isZero(divisor)) factors.push(number(Q.reciprocal(divisor)));
    else {
      const dividend = boundedProduct(factors, environment);
      factors = [boundedDepth((operator === "%" ? remainder : divide)(dividend, operand))];
    }
  }
  return boundedProduct(factors, environment);
}

function lowerComparisons({ operands, operators }: Chain, environment: Environment): Condition {
  const sizeBefore = environment.extent.size;
  const sides = operands.map((operand) => lowerTerm(operand, environment));
  const [relation] = operators;
  const comparesConditions = sides.some((side) => isCondition(side) && side.kind !== "truth");
  if (comparesConditions && sides.length === 2 && (relation === "==" || relation === "!=")) {
    grow(environment, environment.extent.size - sizeBefore);
    const [left, right] = sides.map((side, index) => asCondition(side, operands[index]!, environment)) as [
      Condition,
      Condition,
    ];
    const same = relation === "==" ? right : not(right);
    return or(and(left, same), and(not(left), not(same)));
  }
  if (sides.length > 2) grow(environment, environment.extent.size - sizeBefore);
  const values = sides.map((side, index) => asExpression(side, operands[index]!));
  if (values.length === 2) return compare(values[0]!, relation as Relation, values[1]!);
  return all(
    operators.map((operator, index) => compare(values[index]!, operator as Relation, values[index + 1]!)),
  );
}

function lowerCall(term: Call, environment: Environment): Expression {
  const name = canonicalWord(term.callee.text);
  const signature = FUNCTIONS.get(name);
  if (signature) {
    checkOperandCount(term, signature);
    return call(
      name as FunctionName,
      term.operands.map((operand) => lowerExpression(operand, environment)),
    );
  }
  const fold = FOLDS.get(name);
  if (fold) fail(term, "arguments", `Write this as \`${signatureText(name, fold)}\`.`);
  if (DISTRIBUTIONS.has(name)) {
    fail(
      term,
      "misplaced",
      `A draw is a statement of its own, as in \`x ~ ${name}(…)\`. Use the variable here.`,
    );
  }
  if (QUANTITIES.has(name)) fail(term, "misplaced", `\`${name}\` stands alone on one side of a query.`);
  return abandon(term);
}

function lowerFold({ callee, index, range, body }: Fold, environment: Environment): Node {
  if (!FOLDS.has(callee.text))
    fail(callee, "arguments", `Only ${alternatives(FOLDS.keys())} takes an index.`);
  const low = lowerInteger(range.low, environment, "The first index");
  const high = lowerInteger(range.high, environment, "The last index");
  const definition = environment.names.meanings.get(index)!;
  const each = <T>(lower: (term: Term, environment: Environment) => T): T[] => {
    const values: T[] = [];
    const sizeBefore = environment.extent.size;
    for (let value = low; value <= high; value++) {
      environment.bindings.set(definition, { kind: "value", value: number(value) });
      values.push(lower(body, environment));
      // The first round shows how large the whole will be.
      if (value === low)
        enforceLimit("expressionSize", (environment.extent.size - sizeBefore) * Number(high - low));
    }
    return values;
  };
  if (callee.text === "sum") return boundedSum(each(lowerExpression), environment);
  if (callee.text === "prod") return boundedProduct(each(lowerExpression), environment);
  return (callee.text === "all" ? all : any)(each(lowerCondition));
}
