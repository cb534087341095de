import { remembered } from "./collections";
import { all, conjunctsOf, type Condition } from "./condition";
import { complement } from "./definedness";
import { expand, expressionOf, type Atoms } from "./expand";
import { bracket, call, constantOf, isTotal, power, sum, variable, type Expression } from "./expression";
import * as F from "./fraction";
import * as P from "./polynomial";
import { print } from "./print";
import { distinct } from "./queries";
import * as Q from "./rational";
import { lengthOf, shortest, writeFraction, type Style } from "./readable-fraction";
import { childrenOf, nodesOf, rewrite, substitute, variablesOf } from "./traverse";

/**
 * An expression as a person would write it: factored, with common terms pulled out of the brackets.
 * It has the same value wherever the given one is defined. Terms follow the order in which their
 * variables first appear. `probabilities` names the variables that lie between 0 and 1.
 */
export function readable(expression: Expression, probabilities: ReadonlySet<string> = new Set()): Expression {
  return readableWriter([...variablesOf(expression)], probabilities)(expression);
}

/** `readable` with one order of the variables. It remembers its work, which makes related expressions cheap. */
export function readableWriter(
  order: readonly string[],
  probabilities: ReadonlySet<string>,
): (expression: Expression) => Expression {
  const style: Style = { atoms: new Map(), order, probabilities, forms: new Map(), standIns: new Map() };
  const write = (expression: Expression): Expression =>
    substitute(regrouped(expression, style), style.standIns);
  const inner = (operand: Expression): Expression =>
    childrenOf(operand).length > 0 ? write(operand) : substitute(operand, style.standIns);
  const withReadableOperands = (node: Expression): Expression => {
    if (node.kind === "call") return call(node.name, node.operands.map(inner));
    if (node.kind !== "power" || isWorthExpanding(node)) return node;
    const whole = power(inner(node.base), inner(node.exponent));
    if (!constantOf(whole.kind === "power" ? whole.exponent : whole)) return whole;
    style.standIns.set(`{${print(whole)}}`, whole);
    return variable(`{${print(whole)}}`);
  };
  return (expression) => write(rewrite(expression, { expression: withReadableOperands }));
}

/** `(1 - p)^10` is shorter than its expansion, and `p^8000000` is no polynomial to compute with. */
export function isWorthExpanding({ base, exponent }: Extract<Expression, { kind: "power" }>): boolean {
  const times = constantOf(exponent);
  return times !== undefined && Math.abs(Q.toNumber(times)) <= (base.kind === "variable" ? 64 : 4);
}

function regrouped(expression: Expression, style: Style): Expression {
  const written = remembered((piece: Piece) => writePiece(piece, style));
  const write = (pieces: readonly Piece[]): Expression =>
    sum(pieces.toSorted((a, b) => Number(a.guards.length > 0) - Number(b.guards.length > 0)).map(written));
  let pieces = piecesOf(expression, style.atoms);
  for (;;) {
    const current = write(pieces);
    const better =
      pieces.length > MOST_PIECES_TO_MERGE
        ? undefined
        : mergings(pieces, style).find((merged) => shortest([current, write(merged)]) !== current);
    if (!better) return lengthOf(expression) < KEPT_SHARE * lengthOf(current) ? expression : current;
    pieces = better;
  }
}

const MOST_PIECES_TO_MERGE = 24;
/** The given form is kept only where it is much shorter, since it may have been made by a machine. */
const KEPT_SHARE = 0.75;

/** A term that counts where all of its guards hold. */
interface Piece {
  readonly guards: readonly Condition[];
  readonly value: F.Fraction;
}

function piecesOf(expression: Expression, atoms: Atoms): Piece[] {
  const pieces = [...expand(expression, atoms).values()].map(({ monomial, coefficient }) => {
    const guardOf = (name: string): Condition | undefined => {
      const atom = atoms.get(name);
      return atom?.kind === "bracket" ? atom.condition : undefined;
    };
    const guards = monomial.flatMap(([name]) => guardOf(name) ?? []).flatMap(conjunctsOf);
    const term = expressionOf(
      P.fromTerms([{ monomial: monomial.filter(([name]) => !guardOf(name)), coefficient }]),
      atoms,
    );
    const hasInnerBracket = nodesOf(term).some((node) => node.kind === "bracket");
    return {
      guards: distinct(guards),
      value: hasInnerBracket ? F.of(expand(term, atoms)) : F.fromExpression(term, atoms),
    };
  });
  return gathered(pieces);
}

/** Adds up the pieces that have the same guards. */
function gathered(pieces: readonly Piece[]): Piece[] {
  const byGuards = new Map<string, Piece>();
  for (const piece of pieces) {
    const key = keyOf(piece.guards);
    const earlier = byGuards.get(key);
    byGuards.set(key, earlier ? { guards: earlier.guards, value: F.add(earlier.value, piece.value) } : piece);
  }
  return [...byGuards.values()].filter(({ value }) => !F.isZero(value));
}

/** The ways to write one `[G] * A + [!G] * B` as `B + [G] * (A - B)`, which needs B to be defined on G too. */
function mergings(pieces: readonly Piece[], style: Style): Piece[][] {
  return pieces.flatMap((kept) =>
    pieces.flatMap((lifted) => {
      const common = lifted.guards.filter((guard) =>
        kept.guards.some((other) => print(other) === print(guard)),
      );
      const own = ({ guards }: Piece): Condition =>
        all(guards.filter((guard) => !common.some((other) => print(other) === print(guard))));
      if (
        kept === lifted ||
        print(complement(own(kept))) !== print(own(lifted)) ||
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

function writePiece({ guards, value }: Piece, style: Style): Expression {
  return writeFraction(value, style, 2, [bracket(all(guards))]);
}

function keyOf(guards: readonly Condition[]): string {
  return guards.map(print).sort().join(" && ");
}
