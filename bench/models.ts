/** Models, systems and unrollings that grow with one number: the usual size, and ten times that. */
import type { Workload } from "./workloads";

interface Family extends Pick<Workload, "feature" | "language"> {
  /** Follows the size. */
  readonly unit: string;
  readonly usual: number;
  readonly text: (size: number) => string;
}

export function scaledWorkloads(): Workload[] {
  return FAMILIES.flatMap(({ unit, usual, text, ...rest }) =>
    [usual, 10 * usual].map((size) => ({ ...rest, input: `${size} ${unit}`, text: text(size) })),
  );
}

export function times(count: number, part: (index: number) => string): string[] {
  return Array.from({ length: count }, (_, index) => part(index + 1));
}

const FAMILIES: readonly Family[] = [
  {
    feature: "arrays",
    language: "prob",
    unit: "bins",
    usual: 4,
    text: (bins) => `var load[1..${bins}]: nat := 0; var n: nat;
      for (ball in 1..n) { load[uniform_int(1, ${bins})] += 1; } find Var(load[1]);`,
  },
  {
    feature: "procedures",
    language: "prob",
    unit: "calls",
    usual: 4,
    text: (calls) => `var total: nat := 0; var p: prob;
      proc attempt(cost: nat) { while (!bernoulli(p)) { total += cost; } }
      ${times(calls, (cost) => `attempt(${cost});`).join(" ")} find E(total);`,
  },
  {
    feature: "observe",
    language: "prob",
    unit: "observations",
    usual: 5,
    text: (count) => `var worn: bool := bernoulli(0.1);
      ${times(count, (index) => `observe(bernoulli(worn ? 0.6 : 0.2) == ${index % 3 === 0 ? 0 : 1}); if (!worn) { worn := bernoulli(0.05); }`).join("\n")}
      find Pr(worn);`,
  },
  {
    feature: "adversary",
    language: "prob",
    unit: "choices",
    usual: 10,
    text: (offers) => `var sold: nat := 0; var left: nat := ${offers};
      while (left > 0 && sold == 0) { var offer: nat := uniform_int(1, 10); { sold := offer; } [] { skip; } left -= 1; }
      find max E(sold);`,
  },
  {
    feature: "branches",
    language: "prob",
    unit: "`else if` branches in a loop",
    usual: 7,
    text: (count) => `var n, kind, cost: nat; while (n > 0) {
      ${times(count, (index) => `if (kind == ${index}) { cost += ${(index * index) % 11} * bernoulli(1 / ${index + 1}); }`).join(" else ")}
      n -= 1; } find E(cost);`,
  },
  {
    feature: "chain",
    language: "prob",
    unit: "states of a walk on a grid",
    usual: 90,
    text: (states) => {
      const side = Math.round(Math.sqrt(states)) + 1;
      return `var x, y: nat := ${Math.floor(side / 3)};
        while (0 < x < ${side} && 0 < y < ${side}) { { x += 2 * bernoulli(1/2) - 1; } [1/2] { y += 2 * bernoulli(1/2) - 1; } }
        find ert;`;
    },
  },
  {
    feature: "after",
    language: "prob",
    unit: "stages of a filter",
    usual: 2,
    text: (stages) => `var x[0..${stages}]: real := 0; var n: nat; while (true) { x[0] := normal(1, 1);
      ${times(stages, (index) => `x[${index}] := (x[${index}] + x[${index - 1}]) / 2;`).join(" ")} }
      find E(x[${stages}]) after n;`,
  },
  {
    feature: "terminates",
    language: "prob",
    unit: "loops in a row",
    usual: 2,
    text: (loops) => `var x, y: nat;
      ${times(loops, (index) => `x += y + ${index}; while (x > 0) { { x -= 1; } [2/3] { x += 1; y += 1; } }`).join("\n")}
      prove terminates;`,
  },
  {
    feature: "bound",
    language: "prob",
    unit: "as the longest step of a walk",
    usual: 3,
    text: (step) => `var x: int; while (x > 0) { x -= uniform_int(-1, ${step}); tick(2); }
      bound ert; bound ert from below;`,
  },
  {
    feature: "safe",
    language: "prob",
    unit: "assertions",
    usual: 4,
    text: (count) => `var n: nat; var i, total: nat := 0; while (i < n) { i += 1; total += 2 * i - 1;
      ${times(count, (index) => `assert(total + ${index} > i * i);`).join(" ")} } prove safe;`,
  },
  {
    feature: "refutation",
    language: "prob",
    unit: "steps to a failing assertion",
    usual: 10,
    text: (steps) => `var level: nat := 0;
      while (bernoulli(0.99)) { level += uniform_int(0, 1); assert(level < ${steps}); } prove safe;`,
  },
  {
    feature: "distribution",
    language: "prob",
    unit: "dice",
    usual: 3,
    text: (dice) => `var total: nat := 0; for (die in 1..${dice}) { total += uniform_int(1, 6); }
      find distribution(total);`,
  },
  {
    feature: "tail",
    language: "prob",
    unit: "iterations",
    usual: 10,
    text: (limit) =>
      `var x: nat := 3; while (x > 0) { { x -= 1; } [2/3] { x += 1; } } find Pr(ert > ${limit});`,
  },
  {
    feature: "sums",
    language: "prob",
    unit: "series",
    usual: 1,
    text: (count) => `var n: nat; var hits: nat := 0; for (i in 1..n) {
      ${times(count, (index) => `hits += bernoulli(1 / (${index} * i));`).join(" ")} } find E(hits);`,
  },
  {
    feature: "infinity",
    language: "prob",
    unit: "as the step of a fair walk",
    usual: 1,
    text: (step) => `var x: int; while (x > 0) { x += uniform_int(-${step}, ${step}); }
      prove terminates; find ert when x > 0;`,
  },
  {
    feature: "pgcl",
    language: "pgcl",
    unit: "packets",
    usual: 100,
    text: (packets) => `nat sent [0, ${packets}]; nat failed [0, 5];
      while (sent < ${packets} & failed < 5) { { failed := 0; sent := sent + 1 } [0.9] { failed := failed + 1 } }
      bound ert;`,
  },
  {
    feature: "polar",
    language: "prob",
    unit: "variables",
    usual: 2,
    text: (count) => `while true:
      ${times(count, (index) => `x${index} = x${index} + 1 {1/2} x${index} / 2 + ${index > 1 ? `x${index - 1} / 4` : 0}`).join("\n")}
      end
      find E(x${count}) after n;`,
  },
  {
    feature: "formulas",
    language: "pint",
    unit: "dimensions of a claim and a bound",
    usual: 2,
    text: (size) => `var x[1..${size}]: real; let ball = sum(i in 1..${size}, x[i]^2) <= 1;
      prove sum(i in 1..${size}, x[i]) <= ${size} when ball; bound x[1] + x[${size}] when ball;`,
  },
  {
    feature: "unrolling",
    language: "pint",
    unit: "formulas in a sequence",
    usual: 3,
    text: (steps) => `var x[0..${steps}]: real; interpolate x[0] == 0,
      ${times(steps - 2, (step) => `x[${step}] <= x[${step - 1}] / 2 + 1`).join(", ")}, x[${steps - 2}] > 2;`,
  },
  {
    feature: "systems",
    language: "pint",
    unit: "dimensions of a flow",
    usual: 2,
    text: (size) => `var x[1..${size}]: real;
      system ring { flow ${times(size, (index) => `x[${index}]' = x[${(index % size) + 1}] / 2 - x[${index}]`).join(", ")}; }
      interpolate sum(i in 1..${size}, x[i]^2) <= 1, x[1] >= 2 along ring;`,
  },
  {
    feature: "systems",
    language: "pint",
    unit: "modes",
    usual: 2,
    text: (modes) => `var gear: int in [1, ${modes}]; var v: real; system box {
      ${times(modes, (gear) => `flow v' = ${10 * gear + 5} - v when gear == ${gear};`).join("\n")}
      jump gear' = gear + 1 when v >= 10 * gear && gear < ${modes}; }
      interpolate gear == 1 && v == 0, v >= ${10 * modes + 6} along box;`,
  },
  {
    feature: "unrolling",
    language: "pint",
    unit: "steps over the integers",
    usual: 3,
    text: (steps) => `var x[0..${2 * steps}], y[0..${2 * steps}]: int;
      let step(i) = x[i] == x[i - 1] + 1 && y[i] == y[i - 1] + 2 || x[i] == x[i - 1] + 2 && y[i] == y[i - 1] + 5;
      interpolate x[0] == 0 && y[0] == 0 && all(i in 1..${steps}, step(i)),
        all(i in ${steps + 1}..${2 * steps}, step(i)) && y[${2 * steps}] < 2 * x[${2 * steps}];`,
  },
];
