import { remembered } from "./collections";
import * as E from "./expression";
import { FUNCTIONS } from "./functions/table";
import { mentions } from "./queries";
import * as Q from "./rational";

/**
 * The partial derivative. Where both it and the expression are defined throughout a neighbourhood, the expression is
 * continuously differentiable there. Nothing if the variable stands in a bracket, a remainder, a series or a function
 * with corners or jumps.
 */
export function derivativeOf(expression: E.Expression, name: string): E.Expression | undefined {
  const of = remembered((node: E.Expression): E.Expression | undefined => {
    if (!mentions(node, name)) return E.ZERO;
    if (node.kind === "variable") return E.ONE;
    const [operands, partials] = partialsOf(node) ?? [];
    const terms = operands?.flatMap((operand, index) => {
      const inner = of(operand);
      return mentions(operand, name) ? [inner && E.multiply(partials![index]!, inner)] : [];
    });
    return terms?.every((term) => term !== undefined) ? E.sum(terms) : undefined;
  });
  return of(expression);
}

function partialsOf(
  node: E.Expression,
): [operands: readonly E.Expression[], partials: E.Expression[]] | undefined {
  switch (node.kind) {
    case "sum":
      return [node.terms, node.terms.map(() => E.ONE)];
    case "product":
      return [node.factors, node.factors.map((_, index) => E.product(node.factors.toSpliced(index, 1)))];
    case "quotient": {
      const { dividend, divisor } = node;
      const guards = E.guardingBracketsOf(dividend);
      return [
        [dividend, divisor],
        [E.divide(E.product(guards), divisor), E.negate(E.divide(dividend, E.power(divisor, 2)))],
      ];
    }
    case "power": {
      const { base, exponent } = node;
      const isZeroth = Q.isZero(E.constantOf(exponent) ?? Q.ONE);
      const byBase = isZeroth ? E.ZERO : E.multiply(exponent, E.power(base, E.subtract(exponent, E.ONE)));
      return [
        [base, exponent],
        [byBase, E.multiply(node, E.call("log", [base]))],
      ];
    }
    case "call": {
      const partials = FUNCTIONS[node.name].derivative?.(...node.operands);
      return partials && [node.operands, partials];
    }
    default:
      return undefined;
  }
}
