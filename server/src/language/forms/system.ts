/** `system name { … }`, with its flows and jumps. */
import { isTruth, TRUE } from "../../algebra/condition";
import { bracket, ZERO, type Expression } from "../../algebra/expression";
import { continuousWhere } from "../../algebra/smoothness";
import { isCondition } from "../../algebra/traverse";
import type { Transition } from "../../core/system";
import { measured, type Environment } from "../semantics/environment";
import { lowerCondition, lowerExpression, lowerTerm } from "../semantics/terms";
import { attempt, fail } from "../syntax/diagnostic";
import type { Reader } from "../syntax/parser";
import * as T from "../syntax/tokens";
import { LEVEL, type Item, type Name, type Term } from "../syntax/tree";
import type { Form } from "./form";

interface Equation {
  readonly target: Term;
  readonly value: Term;
}

interface TransitionNode {
  readonly kind: "transition";
  readonly word: Name;
  readonly equations: readonly Equation[];
  readonly guard?: Term;
}

export const SYSTEM: Form<{ readonly kind: "system"; readonly name: Name }> = {
  keywords: { system: "Names a dynamical system, made of flows and jumps." },
  opens: (_, next) => next.tokenType === T.Identifier,
  belongsIn: "formulas",
  topLevelName: "A system",
  read(reader) {
    reader.take();
    const name = reader.declared();
    if (!reader.is(T.OpenBrace)) reader.refuse("`{`");
    reader.part();
    return { kind: "system", name };
  },
  lower({ name, parts: [block] }, { environment, diagnostics }) {
    const isBroken = diagnostics.some(({ span }) => span.start >= block!.start && span.start < block!.end);
    if (block!.parts.length === 0 && !isBroken)
      fail(name, "system", "A system needs at least one `flow` or `jump`.");
    const { value: transitions, extent } = measured(environment, () =>
      block!.parts.map((item) => attempt(diagnostics, item, () => lowerTransition(item, environment))),
    );
    if (transitions.every((transition) => transition !== undefined))
      environment.bindings.set(environment.names.meanings.get(name)!, {
        kind: "system",
        transitions,
        extent,
      });
  },
};

export const TRANSITION: Form<TransitionNode> = {
  keywords: {
    flow: "Gives derivatives. It may run for any time while its `when` holds.",
    jump: "Gives new values, all at once. It may be taken wherever its `when` holds.",
  },
  opens: (_, next) => next.tokenType === T.Identifier,
  belongsIn: "formulas",
  within: ["system"],
  read(reader) {
    const word = reader.name();
    const equations = reader.separated(() => readEquation(reader));
    return { kind: "transition", word, equations, guard: reader.acceptWord("when") && reader.term() };
  },
  lower: (item) =>
    fail(item.word, "misplaced", `A \`${item.word.text}\` belongs inside \`system name { … }\`.`),
};

function readEquation(reader: Reader): Equation {
  const target = reader.term(LEVEL.product);
  reader.style(reader.peek(0), { touchesNext: true });
  if (!/^['′’]$/.test(reader.peek().image)) reader.refuse("`'`, as in `x' = v`");
  reader.style(reader.take(), { text: "'" });
  reader.style(reader.accept(T.Assign) ?? reader.expect(T.Equals, "`=`, as in `x' = v`"), { text: "=" });
  return { target, value: reader.term() };
}

function lowerTransition(item: Item, environment: Environment): Transition {
  if (item.kind !== "transition") fail(item, "misplaced", "A system holds only `flow` and `jump` lines.");
  const kind = item.word.text === "flow" ? "flow" : "jump";
  const equations = new Map<string, Expression>();
  for (const { target, value } of item.equations) {
    const variable = lowerExpression(target, environment);
    if (variable.kind !== "variable") fail(target, "system", "Expected a variable before the `'`.");
    const { name } = variable;
    const type = environment.variables.get(name);
    if (environment.inputs.has(name))
      fail(target, "system", `\`${name}\` is an input, which has no equation.`);
    if (equations.has(name)) fail(target, "system", `\`${name}\` has two equations in this ${kind}.`);
    if (kind === "flow" && type !== "real")
      fail(target, "type", `A flow changes only \`real\` variables. Change \`${name}\` in a \`jump\`.`);
    const node = type === "bool" ? lowerTerm(value, environment) : lowerExpression(value, environment);
    equations.set(name, isCondition(node) ? (isTruth(node, false) ? ZERO : bracket(node)) : node);
  }
  const moving = new Set(
    [...equations.keys(), ...environment.inputs].filter((name) => environment.variables.get(name) === "real"),
  );
  const broken = [...equations.values()].findIndex((value) => !continuousWhere(value, moving));
  if (kind === "flow" && broken >= 0) {
    const message =
      "A flow must be continuous, and this term can jump. Split it into flows, each with its own `when`.";
    fail(item.equations[broken]!.value, "system", message);
  }
  return { kind, equations, guard: item.guard ? lowerCondition(item.guard, environment) : TRUE };
}
