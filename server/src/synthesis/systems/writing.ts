/** Comparisons as a person would write them. */
import { compare, MIRRORED, type Condition, type Relation } from "../../algebra/condition";
import { expand, expressionOf, type Atoms } from "../../algebra/expand";
import { subtract, termsOf, ZERO, type Expression } from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import { print, withoutMinus } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { positiveFirst } from "../interpolants/learning/tidy";

/** A comparison of the problem stays as it is, unless a number or a minus sign leads. */
export function rewritten(part: Condition): Condition {
  if (part.kind !== "comparison" || (part.left.kind !== "number" && !withoutMinus(part.left))) return part;
  return written(subtract(part.left, part.right), part.relation);
}

/** `g relation 0` as a person would write it: with the constant on the right, and in the shortest scale. */
export function written(g: Expression, relation: Relation): Condition {
  const atoms: Atoms = new Map();
  const polynomial = expand(g, atoms);
  const constant = P.constant(P.coefficientOf(polynomial, []));
  const terms = P.subtract(polynomial, constant);
  const sizes = [
    P.content(terms),
    P.content(polynomial),
    ...[...terms.values()].slice(0, 4).map(({ coefficient }) => Q.abs(coefficient)),
  ];
  const forms = [terms.size > 0 ? sizes : [Q.ONE]].flat().flatMap((size) =>
    [Q.reciprocal(size), Q.negate(Q.reciprocal(size))].flatMap((scale) => {
      const left = positiveFirst(termsOf(expressionOf(P.scale(terms, scale), atoms)));
      const right = expressionOf(P.scale(constant, Q.negate(scale)));
      const isFlipped = Q.sign(scale) < 0;
      return withoutMinus(termsOf(left)[0]!)
        ? []
        : [compare(left, isFlipped ? MIRRORED[relation] : relation, right)];
    }),
  );
  const cost = (form: Condition): number =>
    print(form).length + print(form).split("/").length + print(form).split("-").length / 2;
  return forms.reduce(
    (best, form) => (cost(form) < cost(best) ? form : best),
    forms[0] ?? compare(g, relation, ZERO),
  );
}
