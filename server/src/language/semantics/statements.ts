/** Lowers the statements of a program, and numbers their sites. */
import { bracket, constantOf, number, sum, type Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { isCondition } from "../../algebra/traverse";
import { SKIP, type Distribution, type Site, type Statement } from "../../core/program";
import { alternatives, attempt, fail, replacement, type Diagnostic } from "../syntax/diagnostic";
import { spanning, type Span } from "../syntax/source";
import type { Call, Item, Name, OutcomeNode, Term } from "../syntax/tree";
import { canonicalWord, DISTRIBUTIONS } from "./builtins";
import type { Environment } from "./environment";
import { bindingOf, checkOperandCount, isPi, lowerCondition, lowerExpression, lowerTerm } from "./terms";

export interface ProgramLowering {
  readonly environment: Environment;
  readonly diagnostics: Diagnostic[];
  readonly sites: Map<Site, Span>;
}

/** A statement with an error becomes `skip`, so that those around it are still checked. */
export function lowerStatement(item: Item, lowering: ProgramLowering): Statement {
  return checked(item, lowering, () => lowerUnchecked(item, lowering)) ?? SKIP;
}

/** Flat, and without a wrapper around a single statement. */
export function sequenceOf(parts: readonly Statement[]): Statement {
  if (parts.length === 1) return parts[0]!;
  const isFlat = parts.every(({ kind }) => kind !== "sequence");
  const statements = isFlat
    ? parts
    : parts.flatMap((part) => (part.kind === "sequence" ? part.statements : [part]));
  return statements.length === 1 ? statements[0]! : { kind: "sequence", statements };
}

function lowerUnchecked(item: Item, lowering: ProgramLowering): Statement {
  const { environment, sites } = lowering;
  const siteAt = (last: Span): Site => {
    sites.set(sites.size, spanning(item, last));
    return sites.size - 1;
  };
  switch (item.kind) {
    case "skip":
      return SKIP;
    case "block":
      return sequenceOf(item.items.map((part) => lowerStatement(part, lowering)));
    case "tick":
      return { kind: "tick", site: siteAt(item), cost: lowerExpression(item.cost, environment) };
    case "assign":
    case "draw": {
      const [site, target] = [siteAt(item), targetOf(item.target, environment)];
      if (isDraw(item.value))
        return { kind: "draw", site, target, distribution: distributionOf(item.value, target, environment) };
      if (item.kind === "draw") refuseDraw(item.target, item.value);
      return { kind: "assign", site, target, value: assignedValue(item.value, target, environment) };
    }
    case "weighted": {
      const [site, target] = [siteAt(item), targetOf(item.target, environment)];
      return { kind: "draw", site, target, distribution: weighted(item.outcomes, target, environment) };
    }
    case "choice": {
      const site = siteAt(item);
      const probability = checked(item.probability, lowering, () =>
        lowerExpression(item.probability, environment),
      );
      const [left, right] = [lowerStatement(item.left, lowering), lowerStatement(item.right, lowering)];
      return probability ? { kind: "choice", site, probability, left, right } : SKIP;
    }
    case "while": {
      const site = siteAt(item.condition);
      const guard = checked(item.condition, lowering, () => lowerCondition(item.condition, environment));
      const body = lowerStatement(item.body, lowering);
      return guard ? { kind: "while", site, guard, body } : SKIP;
    }
    case "if": {
      const site = siteAt(item.condition);
      const condition = checked(item.condition, lowering, () => lowerCondition(item.condition, environment));
      const consequent = lowerStatement(item.consequent, lowering);
      const alternative = item.alternative ? lowerStatement(item.alternative, lowering) : SKIP;
      return condition ? { kind: "if", site, condition, consequent, alternative } : SKIP;
    }
    default: {
      const what = { var: "A declaration", let: "A `let`", assume: "`assume`", query: "A query" }[item.kind];
      return fail(item, "misplaced", `${what} belongs at the top level of the file, outside every block.`);
    }
  }
}

function checked<T>(
  span: Span,
  { environment, diagnostics }: ProgramLowering,
  lower: () => T,
): T | undefined {
  // What a statement mentions is of no interest, so its extent need not be new.
  environment.extent.size = 0;
  return attempt(diagnostics, span, lower);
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

function weighted(nodes: readonly OutcomeNode[], target: string, environment: Environment): Distribution {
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
