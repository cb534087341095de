import type { InterpolationProblem } from "../../server/src/core/problem";
import { printSymbol, printTerm } from "../../server/src/smtlib/print-term";

/** A problem in each SMT-LIB dialect, with a pattern that captures the interpolant in the answer. */
export function dialectsOf({ phi, psi }: InterpolationProblem) {
  const names = [...new Set([...phi.variables, ...psi.variables])];
  const constants = new Map(names.map((name) => [name, { name, symbol: name, sort: "Real" as const }]));
  const [first, second] = [phi, psi].map(({ condition }) => printTerm(condition, { constants, pi: "pi" }));
  const declarations = names.map((name) => `(declare-fun ${printSymbol(name)} () Real)`).join("\n");
  const marked = (key: string) =>
    `${declarations} (assert (! ${first} ${key} part1)) (assert (! ${second} ${key} part2)) (check-sat)`;
  const dialects = [
    {
      name: "SMTInterpol",
      script: `${marked(":named")} (get-interpolants part1 part2)`,
      answer: /^unsat\n\((.*)\)\n$/,
    },
    {
      name: "MathSAT",
      script: `${marked(":interpolation-group")} (get-interpolant (part1))`,
      answer: /^unsat\n(.*)\n$/,
    },
    {
      name: "cvc5",
      script: `${declarations} (assert ${first}) (get-interpolant itp (not ${second}))`,
      answer: /^\(define-fun itp \(\) Bool (.*)\)\n$/,
    },
  ];
  return { declarations, first, second, dialects };
}
