/** Assignments and draws. */
import { bracket, constantOf, number, sum, type Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { isCondition } from "../../algebra/traverse";
import type { Distribution } from "../../core/program";
import { canonicalWord, DISTRIBUTIONS } from "../semantics/builtins";
import type { Environment } from "../semantics/environment";
import { bindingOf, checkOperandCount, isPi, lowerExpression, lowerTerm } from "../semantics/terms";
import { alternatives, errorAt, fail, replacement } from "../syntax/diagnostic";
import type { Reader } from "../syntax/parser";
import { spanning } from "../syntax/source";
import * as T from "../syntax/tokens";
import { LEVEL, type Call, type Name, type Term } from "../syntax/tree";
import type { Form } from "./form";

interface Assignment {
  readonly kind: "assign";
  readonly target: Name;
  readonly hasTilde: boolean;
  readonly value: Term | Outcome[];
}

interface Outcome {
  readonly value: Term;
  readonly probability: Term;
}

export const ASSIGNMENT: Form<Assignment> = {
  keywords: {},
  belongsIn: "programs",
  read(reader) {
    const [target, operator] = [reader.target(), reader.take()];
    if (operator.tokenType === T.Equals) {
      const span = T.spanOf(operator);
      reader.report(
        errorAt(span, "syntax", `Write \`:=\` to assign to \`${target.text}\`.`, [replacement(span, ":=")]),
      );
    }
    return { kind: "assign", target, hasTilde: operator.tokenType === T.Tilde, value: readValue(reader) };
  },
  lower(item, lowering) {
    const { environment } = lowering;
    const { value } = item;
    const [site, target] = [lowering.siteAt(item), targetOf(item.target, environment)];
    if (Array.isArray(value))
      return lowering.emit({
        kind: "draw",
        site,
        target,
        distribution: weighted(value, target, environment),
      });
    if (isDraw(value))
      return lowering.emit({
        kind: "draw",
        site,
        target,
        distribution: distributionOf(value, target, environment),
      });
    if (item.hasTilde) refuseDraw(item.target, value);
    lowering.emit({ kind: "assign", site, target, value: assignedValue(value, target, environment) });
  },
};

/** A term, `{1: 1/3, 2: 2/3}` or `1 : 1/3 + 2 : 2/3`. */
function readValue(reader: Reader): Term | Outcome[] {
  if (reader.accept(T.OpenBrace)) return readTable(reader);
  const first = reader.term();
  if (!reader.is(T.Colon)) return first;
  const outcomes = [{ value: first, probability: readWeight(reader) }];
  while (reader.accept(T.Plus)) outcomes.push({ value: reader.term(), probability: readWeight(reader) });
  return outcomes;
}

function readTable(reader: Reader): Term | Outcome[] {
  const outcomes = reader.recovering(() => {
    const rows = reader.separated(() => {
      if (reader.is(T.CloseBrace)) reader.refuse("a value and its probability");
      const value = reader.term();
      reader.expect(T.Colon, "`:` and a probability");
      return { value, probability: reader.term() };
    });
    reader.expect(T.CloseBrace);
    return rows;
  });
  if (outcomes) return outcomes;
  reader.accept(T.CloseBrace);
  return [{ value: reader.missing(), probability: reader.missing() }];
}

/** A colon and a probability, which ends at a `+`. */
function readWeight(reader: Reader): Term {
  reader.expect(T.Colon, "`:` and a probability");
  const operands = reader.separated(() => reader.term(LEVEL.product), T.Minus);
  if (operands.length === 1) return operands[0]!;
  const operators = operands.slice(1).map(() => "-");
  return {
    kind: "chain",
    level: LEVEL.sum,
    operands,
    operators,
    ...spanning(operands[0]!, operands.at(-1)!),
  };
}

function targetOf(name: Name, environment: Environment): string {
  if (isPi(name, environment) || bindingOf(name, environment).kind !== "variable") {
    fail(
      name,
      "type",
      `\`${name.text}\` is not a variable, so it cannot be assigned. Declare it with \`var\`.`,
    );
  }
  return name.text;
}

/** A `bool` also takes a condition. */
function assignedValue(term: Term, target: string, environment: Environment): Expression {
  if (environment.variables.get(target) !== "bool") return lowerExpression(term, environment);
  const value = lowerTerm(term, environment);
  if (value.kind === "truth") return number(Number(value.value));
  return isCondition(value) ? bracket(value) : value;
}

function isDraw(term: Term): term is Call {
  return term.kind === "call" && DISTRIBUTIONS.has(canonicalWord(term.callee.text));
}

function refuseDraw(target: Name, term: Term): never {
  const message = `Expected a distribution: ${alternatives([...DISTRIBUTIONS.keys(), "{value: probability, …}"])}.`;
  return fail(term, "type", message, [
    replacement({ start: target.end, end: term.start }, " := ", "Assign with :="),
  ]);
}

function distributionOf(term: Call, target: string, environment: Environment): Distribution {
  const kind = canonicalWord(term.callee.text);
  checkOperandCount(term, DISTRIBUTIONS.get(kind)!);
  const type = environment.variables.get(target);
  if (kind === "uniform" && (type === "nat" || type === "int" || type === "bool")) {
    const message = `\`uniform\` draws a real number, which \`${target}\` cannot hold. For an integer, write \`uniform_int\`.`;
    fail(term.callee, "type", message, [replacement(term.callee, "uniform_int")]);
  }
  return { family: kind, parameters: term.operands.map((operand) => lowerExpression(operand, environment)) };
}

function weighted(nodes: readonly Outcome[], target: string, environment: Environment): Distribution {
  const outcomes = nodes.map(({ value, probability }) => ({
    value: assignedValue(value, target, environment),
    probability: lowerExpression(probability, environment),
  }));
  const total = sum(outcomes.map(({ probability }) => probability));
  if (!Q.equals(constantOf(total) ?? Q.ONE, Q.ONE)) {
    fail(
      spanning(nodes[0]!.value, nodes.at(-1)!.probability),
      "range",
      `These probabilities add up to ${print(total)}, not 1.`,
    );
  }
  return {
    family: "weighted",
    parameters: outcomes.flatMap(({ value, probability }) => [value, probability]),
  };
}
