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
  constantOf,
  divide,
  isTotal,
  multiply,
  negate,
  number,
  PI,
  remainder,
  sealed,
  sum,
  type Expression,
} from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import { isCondition, nodesOf, type Node } from "../../algebra/traverse";
import { abandon, fail, withinLimits } from "../syntax/diagnostic";
import { LEVEL, type Chain, type List, type Name, type Term } from "../syntax/tree";
import { casesOf, elementAt, undefinedUnless } from "./arrays";
import { boundedDepth, boundedNumeral, boundedPower, boundedProduct, boundedSum } from "./bounded-arithmetic";
import { canonicalWord, QUERY_NAMES } from "./builtins";
import { lowerFold } from "./folds";
import { lowerCall, lowerDraw } from "./calls";
import type { Operand } from "./emitter";
import { grow, type ArrayBinding, type Binding, type Environment } from "./environment";
import { truncatedSum } from "./naturals";
import { refuseWord } from "./quantities";
import { asCondition, asExpression, booleanValued, conditionOf, negation } from "./values";

export function lowerExpression(term: Term, environment: Environment): Expression {
  return asExpression(lowerTerm(term, environment), term);
}

export function lowerCondition(term: Term, environment: Environment): Condition {
  return asCondition(lowerTerm(term, environment), term, environment);
}

/** From left to right. */
export function lowerOperands(terms: readonly Term[], environment: Environment): Node[] {
  // The commonest operands have no effects to keep in order.
  if (terms.every(({ kind }) => kind === "name" || kind === "number"))
    return terms.map((term) => lowerTerm(term, environment));
  return inOrder(
    terms.map((term) => () => lowerTerm(term, environment)),
    environment,
  );
}

export function lowerExpressions(terms: readonly Term[], environment: Environment): Expression[] {
  return lowerOperands(terms, environment).map((node, index) => asExpression(node, terms[index]!));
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
      if (term.operator === "!")
        return negation(lowerTerm(term.operand, environment), term.operand, environment);
      return boundedProduct(
        [number(term.operator === "-" ? -1 : 1), lowerExpression(term.operand, environment)],
        environment,
      );
    case "power": {
      const [base, exponent] = lowerExpressions([term.base, term.exponent], environment) as [
        Expression,
        Expression,
      ];
      return withinLimits(term, () => boundedPower(base, exponent, environment));
    }
    case "conditional":
      return lowerConditional(term.operands, environment);
    case "table":
      return lowerDraw(term, environment);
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

export function arrayOf(name: Name, environment: Environment): ArrayBinding {
  const binding = isPi(name, environment) ? undefined : bindingOf(name, environment);
  return binding?.kind === "array" ? binding : fail(name, "type", `\`${name.text}\` is not an array.`);
}

/** Joins numbers by operators of one level. */
export function combine(
  operands: readonly Expression[],
  operators: readonly string[],
  environment: Environment,
): Expression {
  if (operators[0] !== "+" && operators[0] !== "-") return multiplied(operands, operators, environment);
  if (environment.emitter && environment.language === "pgcl")
    return truncatedSum(operands, operators, environment);
  return boundedSum(
    operands.map((operand, index) => (operators[index - 1] === "-" ? negate(operand) : operand)),
    environment,
  );
}

export function inOrder(operands: readonly Operand[], { emitter }: Environment): Node[] {
  if (emitter) return emitter.inOrder(operands);
  const values: Node[] = [];
  for (const operand of operands) values.push(operand(values));
  return values;
}

function onlyIf(condition: () => Condition, operand: () => Node, { emitter }: Environment): Node {
  return emitter ? emitter.onlyIf(condition, operand) : operand();
}

function lowerBracket(list: List, environment: Environment): Expression {
  const [term, ...others] = list.elements;
  if (!term || others.length > 0) fail(list, "type", "Expected one condition between `[` and `]`.");
  const condition = conditionOf(lowerTerm(term, environment), environment);
  if (condition) return bracket(condition);
  const edits = [
    { span: { start: list.start, end: list.start + 1 }, text: "(" },
    { span: { start: list.end - 1, end: list.end }, text: ")" },
  ];
  const message = "Square brackets hold a condition, but this is a number. To group, use parentheses.";
  return fail(list, "type", message, [{ title: "Use parentheses", edits }]);
}

function lowerName(name: Name, environment: Environment): Node {
  if (isPi(name, environment)) return PI;
  const word = canonicalWord(name.text);
  if (!environment.names.meanings.has(name) && QUERY_NAMES.has(word))
    return environment.quantity?.(name) ?? refuseWord(name, word);
  const binding = bindingOf(name, environment);
  switch (binding.kind) {
    case "system":
      return fail(name, "type", `\`${name.text}\` is a system. Name it after \`along\`.`);
    case "array":
      return fail(
        name,
        "type",
        `\`${name.text}\` is an array. Name one element, as in \`${name.text}[${binding.low}]\`.`,
      );
    case "function":
    case "procedure":
      return fail(name, "type", `\`${name.text}\` is a ${binding.kind}. Call it, as in \`${name.text}(…)\`.`);
    case "variable":
      environment.extent.variables.add(name.text);
      return binding.value;
    case "value":
      if (binding.extent) {
        grow(environment, binding.extent.size);
        environment.extent.included.add(binding.extent);
      }
      return binding.value;
  }
}

function lowerElement(name: Name, term: Term, environment: Environment): Expression {
  const [array, index] = [arrayOf(name, environment), lowerExpression(term, environment)];
  return elementAt(index, casesOf(array, index, term, environment), environment);
}

function lowerChain(chain: Chain, environment: Environment): Node {
  if (chain.level === LEVEL.comparison) return lowerComparisons(chain, environment);
  if (chain.level < LEVEL.comparison) return lowerConnective(chain, environment);
  const operands = lowerExpressions(chain.operands, environment);
  return withinLimits(chain, () => combine(operands, chain.operators, environment));
}

/** An operand is evaluated only if those before it leave the answer open. */
function lowerConnective({ level, operands }: Chain, environment: Environment): Condition {
  const conditionsOf = (nodes: readonly Node[]): Condition[] =>
    nodes.map((node, index) => asCondition(node, operands[index]!, environment));
  const isOpen = (earlier: readonly Node[]): Condition =>
    all(
      level === LEVEL.xor ? [] : level === LEVEL.or ? conditionsOf(earlier).map(not) : conditionsOf(earlier),
    );
  const sizeBefore = environment.extent.size;
  const conditions = conditionsOf(
    inOrder(
      operands.map(
        (term) => (earlier) =>
          onlyIf(
            () => isOpen(earlier),
            () => lowerTerm(term, environment),
            environment,
          ),
      ),
      environment,
    ),
  );
  if (level === LEVEL.and) return all(conditions);
  if (level === LEVEL.or) return any(conditions);
  if (level === LEVEL.implication) return any([...conditions.slice(0, -1).map(not), conditions.at(-1)!]);
  return conditions.reduce((left, right) => {
    grow(environment, environment.extent.size - sizeBefore);
    return equivalence(left, not(right));
  });
}

function lowerConditional(terms: readonly [Term, Term, Term], environment: Environment): Node {
  const test = ([node]: readonly Node[]): Condition => asCondition(node!, terms[0], environment);
  const sizeBefore = environment.extent.size;
  const nodes = inOrder(
    [
      () => {
        const node = lowerTerm(terms[0], environment);
        grow(environment, environment.extent.size - sizeBefore);
        return node;
      },
      (earlier) =>
        onlyIf(
          () => test(earlier),
          () => lowerTerm(terms[1], environment),
          environment,
        ),
      (earlier) =>
        onlyIf(
          () => not(test(earlier)),
          () => lowerTerm(terms[2], environment),
          environment,
        ),
    ],
    environment,
  );
  const [condition, sides] = [test(nodes), nodes.slice(1)];
  if (condition.kind === "truth") return sides[Number(!condition.value)]!;
  const cases = [condition, negation(nodes[0]!, terms[0], environment)];
  const truths = sides.map((side) => conditionOf(side, environment));
  const asTruth = truths.every(Boolean) && any(cases.map((own, side) => and(own, truths[side]!)));
  if (asTruth && sides.some((side) => isCondition(side) && side.kind !== "truth")) return asTruth;
  const parts = sides.map((side, index) =>
    multiply(bracket(cases[index]!), asExpression(side, terms[index + 1]!)),
  );
  const isDecided = nodesOf(condition).every((node) => isCondition(node) || isTotal(node));
  const value = sealed(sum(isDecided ? parts : [...parts, undefinedUnless(any(cases))]));
  return asTruth ? booleanValued(value, asTruth) : value;
}

function equivalence(left: Condition, right: Condition): Condition {
  return or(and(left, right), and(not(left), not(right)));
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
  const sides = lowerOperands(operands, environment);
  const [relation] = operators;
  const comparesConditions = sides.some((side) => isCondition(side) && side.kind !== "truth");
  if (comparesConditions && sides.length === 2 && (relation === "==" || relation === "!=")) {
    grow(environment, environment.extent.size - sizeBefore);
    const [left, right] = sides.map((side, index) => asCondition(side, operands[index]!, environment)) as [
      Condition,
      Condition,
    ];
    return equivalence(left, relation === "==" ? right : not(right));
  }
  if (sides.length > 2) grow(environment, environment.extent.size - sizeBefore);
  const values = sides.map((side, index) => asExpression(side, operands[index]!));
  if (values.length === 2) return compare(values[0]!, relation as Relation, values[1]!);
  return all(
    operators.map((operator, index) => compare(values[index]!, operator as Relation, values[index + 1]!)),
  );
}
