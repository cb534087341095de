/** Lowers assignments: to one place or to several at once, of a value, a draw or an adversary's choice. */
import { compare } from "../../algebra/condition";
import { constantOf, variable, ZERO, type Expression } from "../../algebra/expression";
import { substitute, variablesOf, type Node } from "../../algebra/traverse";
import { isIntegerType } from "../../core/variables";
import { fail, replacement } from "../syntax/diagnostic";
import type { Term } from "../syntax/tree";
import { casesOf, type Case } from "./arrays";
import { CHOOSE, signatureOf } from "./builtins";
import { builtinCalled, checkOperandCount, distributionOf, isDraw } from "./calls";
import type { Emitter } from "./emitter";
import type { Environment } from "./environment";
import { folded } from "./rewriting";
import {
  arrayOf,
  bindingOf,
  isPi,
  lowerCondition,
  lowerExpression,
  lowerExpressions,
  lowerTerm,
} from "./terms";
import { asExpression, asNumber } from "./values";

/** The variables that a target may be, and the index that picks one. */
interface Place {
  readonly index?: Expression;
  readonly cases: readonly Case[];
}

/** Assigns a term to a variable. */
export function assignTerm(target: string, term: Term, emitter: Emitter, isTypeKnown = true): void {
  const { environment } = emitter;
  const type = environment.variables.get(target)!;
  const builtin = builtinCalled(term, environment);
  if (term.kind === "table" || (term.kind === "call" && isDraw(term, environment))) {
    if (builtin === "uniform" && term.kind === "call" && isTypeKnown && isIntegerType(type)) {
      const message = `\`uniform\` draws a real number, which \`${target}\` cannot hold. For an integer, write \`uniform_int\`.`;
      fail(term.callee, "type", message, [replacement(term.callee, "uniform_int")]);
    }
    const distribution = distributionOf(term, environment, type === "bool");
    emitter.emit({ kind: "draw", site: emitter.site(), target, distribution });
  } else if (term.kind === "call" && builtin === CHOOSE) {
    checkOperandCount(term, signatureOf(CHOOSE)!);
    const [low, high] = lowerExpressions(term.operands, environment) as [Expression, Expression];
    emitter.emit({ kind: "choose", site: emitter.site(), target, low, high });
  } else if (term.kind === "conditional") {
    const [, consequent, alternative] = term.operands;
    emitter.branch(
      lowerCondition(term.operands[0], environment),
      () => assignTerm(target, consequent, emitter, isTypeKnown),
      () => assignTerm(target, alternative, emitter, isTypeKnown),
    );
  } else {
    emitter.assign(target, valueFor(target, lowerTerm(term, environment), term, environment));
  }
}

/** Evaluates the indices and then the values, from left to right, and only then assigns. */
export function assignAll(
  targets: readonly Term[],
  terms: readonly Term[],
  emitter: Emitter,
  update?: Update,
): void {
  const { environment } = emitter;
  const first = targets[0]!;
  if (targets.length === 1 && first.kind === "name" && !update)
    return assignTerm(placeOf(first, environment).cases[0]!.element.name, terms[0]!, emitter);
  const places: Place[] = [];
  const nodes = emitter.inOrder([
    ...targets.map((target) => () => {
      places.push(placeOf(target, environment));
      return places.at(-1)!.index ?? places.at(-1)!.cases[0]!.place;
    }),
    ...terms.map((term, position) => (earlier: readonly Node[]): Node => {
      const { index, cases } = places[position]!;
      const { name } = cases[0]!.element;
      if (update) return update(index && (earlier[position] as Expression), cases, term);
      if (targets.length === 1 && !index) {
        assignTerm(name, term, emitter);
        return cases[0]!.element;
      }
      if (builtinCalled(term, environment) !== CHOOSE)
        return valueFor(name, lowerTerm(term, environment), term, environment);
      const chosen = emitter.local("chosen$", environment.variables.get(name)!);
      assignTerm(chosen, term, emitter);
      return variable(chosen);
    }),
  ]) as Expression[];
  if (targets.length === 1 && !places[0]!.index && !update) return;
  const pending = places.map(({ index, cases }, position) => ({
    index: index && nodes[position]!,
    cases,
    value: nodes[targets.length + position]!,
  }));
  const fixed = pending.map(({ index, cases }) => (index ? undefined : cases[0]!.element.name));
  const twice = fixed.findIndex((name, position) => name !== undefined && fixed.indexOf(name) < position);
  if (twice >= 0) fail(targets[twice]!, "type", `\`${fixed[twice]}\` is assigned twice at once.`);
  emitAtOnce(pending, emitter);
}

/** The new value of `target += term` and its like. */
export type Update = (index: Expression | undefined, cases: readonly Case[], term: Term) => Expression;

/** A `bool` also takes a condition. */
export function valueFor(target: string, node: Node, term: Term, { variables }: Environment): Expression {
  return variables.get(target) === "bool" ? asNumber(node) : asExpression(node, term);
}

function placeOf(target: Term, environment: Environment): Place {
  if (target.kind === "element") {
    const index = lowerExpression(target.index, environment);
    const cases = casesOf(arrayOf(target.array, environment), index, target.index, environment);
    return constantOf(index) ? { cases } : { index, cases };
  }
  const binding =
    target.kind === "name" && !isPi(target, environment) ? bindingOf(target, environment) : undefined;
  if (binding?.kind === "variable") return { cases: [{ place: ZERO, element: binding.value }] };
  if (binding?.kind === "array") lowerTerm(target, environment);
  const isIndex = target.kind === "name" && environment.names.meanings.get(target)?.node.kind === "for";
  return fail(
    target,
    "type",
    isIndex
      ? "The index of a `for` cannot be assigned. Use a `while` loop."
      : `\`${target.kind === "name" ? target.text : "This"}\` is not a variable, so it cannot be assigned. Declare it with \`var\`.`,
  );
}

/** One after the other, in an order in which none reads what another has changed. A cycle keeps an old value. */
function emitAtOnce(
  assignments: readonly (Place & { readonly value: Expression })[],
  emitter: Emitter,
): void {
  let pending = [...assignments];
  if (pending.length > 1 && pending.some(({ index }) => index)) {
    pending = pending.map(({ index, cases, value }) => ({
      index: index && emitter.kept(index),
      cases,
      value: constantOf(value) ? value : emitter.kept(value),
    }));
    return pending.forEach((assignment) => emitCases(assignment, emitter));
  }
  while (pending.length > 0) {
    const reads = pending.map(({ value }) => variablesOf(value));
    const isFree = ({ cases }: Place, position: number): boolean =>
      reads.every((read, other) => other === position || !read.has(cases[0]!.element.name));
    const free = pending.findIndex(isFree);
    const [next] = pending.splice(Math.max(free, 0), 1);
    if (free < 0) {
      const { element } = next!.cases[0]!;
      const old = new Map([[element.name, emitter.kept(element, "old$")]]);
      pending = pending.map((other) => ({ ...other, value: substitute(other.value, old) }));
    }
    emitCases(next!, emitter);
  }
}

function emitCases({ index, cases, value }: Place & { readonly value: Expression }, emitter: Emitter): void {
  const [{ place, element }, ...others] = cases as [Case, ...Case[]];
  const own = index?.kind === "variable" ? substitute(value, new Map([[index.name, place]])) : value;
  const emitOwn = (): void =>
    emitter.emit(folded({ kind: "assign", site: emitter.site(), target: element.name, value: own }));
  if (!index || others.length === 0) emitOwn();
  else
    emitter.branch(compare(index, "==", place), emitOwn, () =>
      emitCases({ index, cases: others, value }, emitter),
    );
}
