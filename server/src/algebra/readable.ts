import { entryOf, groupedBy, remembered } from "./collections";
import { all, type Condition } from "./condition";
import { complement } from "./definedness";
import { expand, expressionOf } from "./expand";
import {
  bracket,
  call,
  constantOf,
  isTotal,
  power,
  remainder,
  sum,
  variable,
  type Expression,
} from "./expression";
import * as F from "./fraction";
import { fromExpression, normalCondition } from "./guarded-sum";
import * as P from "./polynomial";
import { mergedPowers } from "./power-forms";
import { print } from "./print";
import { comparisonsIn } from "./queries";
import * as Q from "./rational";
import { lengthOf, shortest, writeFraction, type Style } from "./readable-fraction";
import { childrenOf, nodesOf, rewrite, substitute, variablesOf } from "./traverse";
import { atomsForWork, tryClosedForm } from "./work";

/**
 * An expression as a person would write it: factored, with common terms pulled out of the brackets.
 * It has the same value wherever the given one is defined. Terms follow the order in which their
 * variables first appear. `probabilities` names the variables that lie between 0 and 1.
 */
export function readable(expression: Expression, probabilities: ReadonlySet<string> = new Set()): Expression {
  return readableWriter([...variablesOf(expression)], probabilities)(expression);
}

/** `readable` with one order of the variables. It remembers its work, which makes related expressions cheap. */
export function readableWriter(order: readonly string[], probabilities: ReadonlySet<string>): Writer {
  const style: Style = { atoms: new Map(), order, probabilities, forms: new Map(), standIns: new Map() };
  const write = (expression: Expression): Expression =>
    substitute(regrouped(expression, style, inner), style.standIns);
  const known = new Map<string, Expression>();
  const inner = (operand: Expression): Expression =>
    childrenOf(operand).length > 0
      ? entryOf(known, print(operand), () => write(operand))
      : substitute(operand, style.standIns);
  const withStandIn = (node: Expression): Expression => {
    if (node.kind !== "power" || isWorthExpanding(node) || !constantOf(node.exponent)) return node;
    const whole = withOperands(node, inner);
    style.standIns.set(`{${print(whole)}}`, whole);
    return variable(`{${print(whole)}}`);
  };
  const written = new Map<string, Expression>();
  return (expression) =>
    entryOf(written, print(expression), () => write(rewrite(expression, { expression: withStandIn })));
}

type Writer = (expression: Expression) => Expression;

/** `(1 - p)^10` is shorter than its expansion, and `p^8000000` is no polynomial to compute with. */
export function isWorthExpanding({ base, exponent }: Extract<Expression, { kind: "power" }>): boolean {
  const times = constantOf(exponent);
  return times !== undefined && Math.abs(Q.toNumber(times)) <= (base.kind === "variable" ? 64 : 4);
}

function regrouped(expression: Expression, style: Style, writeOperand: Writer): Expression {
  const written = remembered((piece: Case) => writeCase(piece, style));
  const write = (pieces: readonly Case[]): Expression =>
    sum(
      inNumericOrder(pieces)
        .toSorted((a, b) => Number(a.guards.length > 0) - Number(b.guards.length > 0))
        .map(written),
    );
  let pieces = casesOf(expression, style, writeOperand);
  if (!pieces) return expression;
  for (;;) {
    const current = write(pieces);
    const better: Case[] | undefined =
      pieces.length > MOST_PIECES_TO_MERGE
        ? undefined
        : mergings(pieces, style).find((merged) => shortest([current, write(merged)]) !== current);
    if (!better) return lengthOf(expression) < KEPT_SHARE * lengthOf(current) ? expression : current;
    pieces = better;
  }
}

/** Pieces whose guards differ only in their numbers change places, so that `[x == 2]` comes before `[x == 10]`. */
function inNumericOrder(pieces: readonly Case[]): Case[] {
  const textOf = ({ guards }: Case): string => guards.map(print).join();
  const shapeOf = (piece: Case): string => textOf(piece).replace(NUMERAL, "0");
  const order = (a: Case, b: Case): number => {
    const [first, second] = [a, b].map((piece) => (textOf(piece).match(NUMERAL) ?? []).map(Number));
    return first!.map((own, place) => own - second![place]!).find((gap) => gap !== 0) ?? 0;
  };
  const alike = groupedBy(pieces, shapeOf);
  for (const group of alike.values()) group.sort(order);
  return pieces.map((piece) => alike.get(shapeOf(piece))!.shift()!);
}

const NUMERAL = /-?\b\d+(?:\.\d+)?/g;
const MOST_PIECES_TO_MERGE = 24;
/** The given form is kept only where it is much shorter, since it may have been made by a machine. */
const KEPT_SHARE = 0.75;

/** A piece of a guarded sum, with its divisors cancelled. */
interface Case {
  readonly guards: readonly Condition[];
  readonly value: F.Fraction;
}

/** Nothing if the normal form is too large. Guards keep their spelling, and atoms get readable operands. */
function casesOf(expression: Expression, style: Style, write: Writer): Case[] | undefined {
  const atoms = atomsForWork();
  const pieces = tryClosedForm(() => {
    const spellings = new Map(comparisonsIn(expression).map((own) => [print(normalCondition(own)), own]));
    const spelled = (guard: Condition): Condition =>
      rewrite(guard, { condition: (node) => spellings.get(print(node)) ?? node });
    return [...fromExpression(expression, atoms).values()].map(({ guards, polynomial }) => ({
      guards: guards.map(spelled),
      polynomial,
    }));
  });
  for (const [name, atom] of atoms)
    atoms.set(name, rewrite(atom, { expression: (node) => withOperands(node, write) }));
  const cases = pieces?.flatMap(({ guards, polynomial }) =>
    [...polynomial.values()].map((own) => {
      const term = expressionOf(P.fromTerms([own]), atoms);
      const hasInnerBracket = nodesOf(term).some((node) => node.kind === "bracket");
      return {
        guards,
        value: hasInnerBracket ? F.of(expand(term, style.atoms)) : F.fromExpression(term, style.atoms),
      };
    }),
  );
  return cases && gathered(cases);
}

function withOperands(node: Expression, write: Writer): Expression {
  if (node.kind === "call") return call(node.name, node.operands.map(write));
  if (node.kind === "series")
    return { ...node, low: write(node.low), high: write(node.high), term: mergedPowers(write(node.term)) };
  if (node.kind === "remainder") return remainder(write(node.dividend), write(node.divisor));
  return node.kind === "power" && !isWorthExpanding(node)
    ? power(write(node.base), write(node.exponent))
    : node;
}

/** Adds up the pieces that have the same guards. */
function gathered(pieces: readonly Case[]): Case[] {
  const byGuards = new Map<string, Case>();
  for (const piece of pieces) {
    const key = keyOf(all(piece.guards));
    const earlier = byGuards.get(key);
    byGuards.set(key, earlier ? { guards: earlier.guards, value: F.add(earlier.value, piece.value) } : piece);
  }
  return [...byGuards.values()].filter(({ value }) => !F.isZero(value));
}

/** The ways to write one `[G] * A + [!G] * B` as `B + [G] * (A - B)`, which needs B to be defined on G too. */
function mergings(pieces: readonly Case[], style: Style): Case[][] {
  return pieces.flatMap((kept) =>
    pieces.flatMap((lifted) => {
      const common = lifted.guards.filter((guard) =>
        kept.guards.some((other) => print(other) === print(guard)),
      );
      const own = ({ guards }: Case): Condition =>
        all(guards.filter((guard) => !common.some((other) => print(other) === print(guard))));
      if (
        kept === lifted ||
        keyOf(complement(own(kept))) !== keyOf(own(lifted)) ||
        !isTotalFraction(lifted.value, style)
      )
        return [];
      const rest = pieces.filter((piece) => piece !== kept && piece !== lifted);
      const merged = [
        { guards: common, value: lifted.value },
        { guards: kept.guards, value: F.subtract(kept.value, lifted.value) },
      ];
      return [gathered([...merged, ...rest])];
    }),
  );
}

function isTotalFraction({ numerator, denominator }: F.Fraction, { atoms, standIns }: Style): boolean {
  return (
    P.constantOf(denominator) !== undefined && isTotal(substitute(expressionOf(numerator, atoms), standIns))
  );
}

function writeCase({ guards, value }: Case, style: Style): Expression {
  return writeFraction(value, style, 2, [bracket(all(guards))]);
}

/** The same for conditions that differ only in their order. */
function keyOf(condition: Condition): string {
  return "operands" in condition
    ? `${condition.kind}(${condition.operands.map(keyOf).sort().join()})`
    : print(condition);
}
