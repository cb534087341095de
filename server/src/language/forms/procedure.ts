/** Procedures, which are written out at each call. */
import { constantOf, variable, type Expression } from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import { isCondition, variablesOf, type Node } from "../../algebra/traverse";
import { statementsOf, type Statement } from "../../core/program";
import type { VariableType } from "../../core/variables";
import { checkOperandCount, expanded, typeOfDraw } from "../semantics/calls";
import { isHelper } from "../semantics/emitter";
import { assignedBy, variableNamed, type Environment } from "../semantics/environment";
import type { Jumps, Lowering } from "../semantics/lowering";
import { alwaysJumps } from "../semantics/rewriting";
import { bindingOf, lowerOperands } from "../semantics/terms";
import { assignTerm, valueFor } from "../semantics/updates";
import { typeOfValue, widestType } from "../semantics/values";
import { errorAt, fail, insertion, replacement } from "../syntax/diagnostic";
import { emptySpan } from "../syntax/source";
import type { Reader } from "../syntax/parser";
import * as T from "../syntax/tokens";
import { allItems, assignedNames, type Anatomy, type Call, type Name, type Term } from "../syntax/tree";
import { typeOf } from "./declaration";
import type { Form } from "./form";

interface Procedure {
  readonly kind: "proc";
  readonly name: Name;
  readonly parameters: readonly { readonly name: Name; readonly type: Name }[];
  readonly resultType?: Name;
}

export const PROCEDURE: Form<Procedure> = {
  keywords: {
    proc: "Defines a procedure. Its parameters are passed by value, and it shares the file's variables.",
  },
  opens: (_, next) => next.tokenType === T.Identifier,
  belongsIn: "programs",
  topLevelName: "A procedure",
  read(reader) {
    reader.take();
    const name = reader.declared();
    reader.procedures.add(name.text);
    const parameters: Procedure["parameters"][number][] = [];
    const header = reader.recovering(() => readHeader(reader, parameters));
    reader.bind(parameters.map((parameter) => parameter.name));
    if (header && !reader.is(T.OpenBrace)) reader.refuse("`{`");
    reader.part(header ? undefined : reader.missing());
    return { kind: "proc", name, parameters, ...header };
  },
  lower(item, lowering) {
    const { environment, diagnostics } = lowering;
    const errors = diagnostics.length;
    // Once with no arguments, for its errors.
    lowering.captured(() => writeOut(item, [], lowering));
    if (diagnostics.slice(errors).some(({ severity }) => severity === "error")) return;
    const call = (term: Call): Expression | undefined => {
      checkOperandCount(term, { parameters: item.parameters.map(({ name }) => name.text) });
      const values = lowerOperands(term.operands, environment).map((node, index) => ({
        node,
        term: term.operands[index]!,
      }));
      return expanded(environment, () => writeOut(item, values, lowering));
    };
    environment.bindings.set(environment.names.meanings.get(item.name)!, { kind: "procedure", call });
  },
};

export const CALL: Form<{ readonly kind: "call"; readonly call: Term }> = {
  keywords: {},
  belongsIn: "programs",
  read: (reader) => ({ kind: "call", call: reader.operand() }),
  lower({ call }, { environment }) {
    const binding = call.kind === "call" ? bindingOf(call.callee, environment) : undefined;
    if (call.kind !== "call" || binding?.kind !== "procedure")
      fail(call, "type", "Expected the call of a procedure.");
    binding.call(call);
  },
};

export const RETURN: Form<{ readonly kind: "return"; readonly value?: Term }> = {
  keywords: { return: "Ends a procedure, and gives its result." },
  belongsIn: "programs",
  within: ["proc"],
  read(reader) {
    reader.take();
    const isBare =
      [T.Semicolon, T.CloseBrace, T.Else].some((type) => reader.is(type)) || reader.startsItem(1);
    const isCalled = reader.procedures.has(reader.peek().image) && !reader.startsLine();
    const isCompared = reader.peek(2).image === "==";
    return { kind: "return", value: isBare && !isCalled && !isCompared ? undefined : reader.term() };
  },
  lower(item, lowering) {
    const { return: leave, result } = lowering.jumps;
    if (!leave)
      fail(item, "misplaced", "`return` belongs inside a `proc`. To ask for a value, write `find E(x)`.");
    if (result && !item.value) fail(item, "type", "This procedure has a result, so `return` needs a value.");
    if (result && item.value) assignTerm(result.name, item.value, lowering, result.isTypeKnown);
    leave();
  },
};

function readHeader(
  reader: Reader,
  parameters: Procedure["parameters"][number][],
): Pick<Procedure, "resultType"> {
  reader.style(reader.peek(0), { touchesNext: true });
  reader.expect(T.OpenParenthesis);
  const readParameter = (): void => {
    const name = reader.name();
    if (reader.accept(T.Colon)) return void parameters.push({ name, type: reader.name("a type") });
    const fixes = ["int", "real"].map((type) => insertion(name.end, `: ${type}`));
    reader.report(errorAt(name, "syntax", "A parameter of a procedure needs a type.", fixes));
    parameters.push({ name, type: { kind: "name", text: "real", ...emptySpan(name.end) } });
  };
  if (!reader.is(T.CloseParenthesis)) reader.separated(readParameter);
  reader.expect(T.CloseParenthesis);
  if (reader.is(T.Minus) && reader.peek(2).image === ">") {
    const arrow = { start: reader.take().startOffset, end: T.endOf(reader.take()) };
    reader.report(
      errorAt(arrow, "syntax", "The type of the result follows a colon.", [replacement(arrow, ":")]),
    );
    return { resultType: reader.name("a type") };
  }
  return { resultType: reader.accept(T.Colon) && reader.name("a type") };
}

/** Emits the body for these arguments, and gives the result if there is one. */
function writeOut(
  item: Procedure & Anatomy,
  values: readonly { node: Node; term: Term }[],
  lowering: Lowering,
): Expression | undefined {
  const { environment } = lowering;
  const { name, parameters, resultType, parts } = item;
  const hasResult = resultType || allItems(parts).some((inner) => inner.kind === "return" && inner.value);
  // A `bool` takes numbers and conditions alike, so it stands in until the type is known.
  const type = resultType ? typeOf(resultType, environment) : "bool";
  const isTypeKnown = resultType !== undefined;
  const result = hasResult ? { name: lowering.local(name.text, type, isTypeKnown), isTypeKnown } : undefined;

  const [, body] = lowering.captured(() =>
    lowering.scoped(item.name, false, () => {
      for (const [index, parameter] of parameters.entries()) bind(parameter, values[index], item, lowering);
      const jumpsOf = (leave: () => void): Jumps => ({
        break: undefined,
        continue: undefined,
        return: leave,
        result,
      });
      lowering.leavable("returned$", jumpsOf, (flag) => {
        const errors = lowering.diagnostics.length;
        const statement = lowering.statement(parts[0]!);
        if (
          result &&
          errors === lowering.diagnostics.length &&
          values.length === 0 &&
          !alwaysJumps(statement, flag)
        )
          fail(name, "type", `\`${name.text}\` can reach its end without a \`return\`.`);
        // Where a jump is taken by a flag, the form alone does not show that the result is assigned.
        if (result && statementsOf(statement).some(({ kind }) => kind === "while"))
          lowering.initialise(result.name);
        lowering.emit(statement);
      });
    }),
  );
  if (result && !isTypeKnown)
    environment.variables.set(result.name, typeAssigned(result.name, body, environment));
  lowering.emit(body);
  return result && variable(result.name);
}

/** A parameter stands for its argument where the body changes neither, and the argument is surely of its type. A draw takes its name. */
function bind(
  parameter: Procedure["parameters"][number],
  argument: { node: Node; term: Term } | undefined,
  { parts }: Anatomy,
  lowering: Lowering,
): void {
  const { environment } = lowering;
  const { bindings, names } = environment;
  const [definition, type] = [names.meanings.get(parameter.name)!, typeOf(parameter.type, environment)];
  const node = argument?.node;
  if (node && !assignedNames(parts).some((target) => names.meanings.get(target) === definition)) {
    const isStable =
      node.kind === "variable"
        ? !isHelper(node.name) &&
          (lowering.locals.has(node.name) || !assignedBy(parts, environment).has(node.name))
        : variablesOf(node).size === 0;
    if (isStable && isOfType(node, type, environment))
      return void bindings.set(definition, { kind: "value", value: node });
  }
  const name = lowering.local(parameter.name.text, type);
  bindings.set(definition, { kind: "variable", value: variableNamed(name) });
  if (!argument) return;
  const value = valueFor(name, argument.node, argument.term, environment);
  lowering.emit({ kind: "assign", site: lowering.site(argument.term), target: name, value });
}

function isOfType(node: Node, type: VariableType, environment: Environment): boolean {
  if (isCondition(node)) return node.kind === "truth" && type === "bool";
  if (node.kind !== "variable" && node.kind !== "number") return false;
  if (type === "prob" && node.kind === "number")
    return Q.sign(node.value) > 0 && Q.compare(node.value, Q.ONE) < 0;
  return widestType([typeOfValue(node, environment), type]) === type;
}

function typeAssigned(name: string, body: Statement, environment: Environment): VariableType {
  const types = statementsOf(body).flatMap((statement): VariableType[] => {
    if (!("target" in statement) || statement.target !== name) return [];
    if (statement.kind === "choose") return ["real"];
    if (statement.kind === "draw") return [typeOfDraw(statement.distribution, environment)];
    const constant = constantOf(statement.value);
    const isBit = constant && (Q.isZero(constant) || Q.equals(constant, Q.ONE));
    return [isBit ? "bool" : typeOfValue(statement.value, environment)];
  });
  return widestType(types);
}
