import fc from "fast-check";
import * as Q from "../../../server/src/algebra/rational";

/** Random source text over these variables, which keeps their types. */
export const DECLARATIONS = "var x, y, n: int; var b: bool; var p: prob;";

const name = fc.constantFrom("x", "y");
const small = fc.integer({ min: -2, max: 3 });

export const value = fc.oneof(
  small.map(String),
  fc.constantFrom("x", "y", "n", "x + y", "x - y", "2 * x", "-x", "x + b", "abs(y)", "x % 3", "floor(x / 2)"),
  fc.constantFrom("min(x, n)", "max(y - 1, 0)", "[x < y] * x", "x + [y > 0]", "max(x, y) + 1", "y + n"),
);

export const condition = fc.oneof(
  fc
    .tuple(
      name,
      fc.constantFrom("<", "<=", ">", ">=", "==", "!="),
      fc.oneof(small.map(String), fc.constantFrom("n", "y", "n - y")),
    )
    .map((parts) => parts.join(" ")),
  fc.constantFrom(
    "b",
    "!b",
    "x > 0 && y > 0",
    "x > 0 || y > 0",
    "0 < x && x < n",
    "2 * x < n",
    "!b && x < 4",
  ),
);

const simple = fc.oneof(
  fc.tuple(name, value).map(([target, assigned]) => `${target} := ${assigned}`),
  { weight: 3, arbitrary: fc.tuple(name, small).map(([target, step]) => `${target} := ${target} + ${step}`) },
  fc.constantFrom(
    "b ~ bernoulli(p)",
    "b := 1 - b",
    "b := 1",
    "skip",
    "tick(abs(x))",
    "x ~ {x + 1: 1/4, y: 3/4}",
  ),
  fc.constantFrom("y ~ uniform_int(-1, 2)", "x ~ uniform_int(x - 2, x + 1)", "y ~ uniform_int(0, abs(n))"),
);

export const loopFree = fc.letrec<{ statement: string }>((tie) => ({
  statement: fc.oneof(
    { maxDepth: 3 },
    simple,
    fc.tuple(tie("statement"), tie("statement")).map((parts) => parts.join("; ")),
    fc
      .tuple(tie("statement"), fc.constantFrom("1/2", "1/3", "p", "1 / (1 + abs(x))", "b"), tie("statement"))
      .map(([left, chance, right]) => `{ ${left} } [${chance}] { ${right} }`),
    fc
      .tuple(condition, tie("statement"), tie("statement"))
      .map(([test, consequent, alternative]) => `if (${test}) { ${consequent} } else { ${alternative} }`),
  ),
})).statement;

export const state = fc
  .tuple(
    fc.integer({ min: -4, max: 5 }),
    fc.integer({ min: -4, max: 5 }),
    small,
    fc.integer({ min: 0, max: 1 }),
  )
  .map(
    ([x, y, n, b]) =>
      new Map(Object.entries({ x: Q.of(x), y: Q.of(y), n: Q.of(n), b: Q.of(b), p: Q.of(2, 5) })),
  );
