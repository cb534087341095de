/** Lowers the queries on a program. */
import { all, MIRRORED, type Relation } from "../../algebra/condition";
import { isTotal, ZERO, type Expression } from "../../algebra/expression";
import { variablesOf, type Node } from "../../algebra/traverse";
import { enforceLimit } from "../../core/limits";
import type { ExpectationOptions, Goal, Optimum, ProgramProblem } from "../../core/problem";
import { changedBy, contains, hasAdversary, loopsOf } from "../../core/program";
import { asArithmetic, type Quantity } from "../../core/quantity";
import { isIntegerValued, isNonNegative } from "../../program/form/evident";
import { fail, insertion, replacement } from "../syntax/diagnostic";
import type { Span } from "../syntax/source";
import { allTerms, LEVEL, type QueryNode, type Term } from "../syntax/tree";
import { canonicalWord, signatureOf } from "./builtins";
import { builtinCalled, checkOperandCount } from "./calls";
import { variableNamed, type Environment } from "./environment";
import { withHints } from "./hints";
import type { Program } from "./lowering";
import { lowerOptions } from "./options";
import { Quantities } from "./quantities";
import type { QueryContext } from "./queries";
import { lowerCondition, lowerExpression } from "./terms";

interface Question {
  readonly quantity: Quantity;
  readonly goal: Goal;
}

export function lowerExpectationQuery(query: QueryNode, context: QueryContext): ProgramProblem {
  const { program, environment } = context;
  if (query.verb.text === "interpolate" || query.separates || query.along) {
    const message =
      "This query belongs in a .pint file. Here, write `find`, `prove` or `bound` with `E(e)`, `Pr(c)` or `ert`.";
    fail(query, "query", message);
  }
  if (contains(program.body, "observe") && hasAdversary(program.body))
    fail(
      query,
      "unsupported",
      "This program has both `observe` and an adversary, which together have no agreed meaning.",
    );
  const variables = withHorizonNames(query, context);
  const quantities = new Quantities(program, environment);
  const { quantity, goal } = questionOf(query, quantities, context);
  const horizon = query.after && horizonOf(query.after, { ...program, variables }, environment);
  const conditions = query.conditions.map((term) => lowerCondition(term, environment));
  conditions.forEach((condition, index) => refuseInitialised(query.conditions[index]!, [condition], program));
  refuseInitialised(query.operands[0]!, initialTermsOf({ quantity, goal }), program);
  const locals = new Set([...program.initialised, ...program.locals]);
  const initial = conditions.length > 0 ? all([program.initial, ...conditions]) : program.initial;
  const options = lowerOptions<ExpectationOptions>(query, context);
  enforceLimit("simulatedRuns", options.states * options.runs, "Lower `states` or `runs`.");
  const problem: ProgramProblem = {
    kind: "expectation",
    variables,
    ...(locals.size > 0 && { locals, helpers: program.helpers }),
    initial,
    program: program.body,
    quantity,
    ...(quantities.writesWpe && { writesWpe: true }),
    goal,
    ...(horizon && { horizon }),
    options,
  };
  return withHints(problem, query, context);
}

function questionOf(
  query: QueryNode,
  quantities: Quantities,
  { program, environment }: QueryContext,
): Question {
  const { verb, operands, isFromBelow: fromBelow } = query;
  if (operands[1]) fail(operands[1], "query", "A query asks about one quantity. Write a query for each.");
  const [term, optimum] = withoutOptimum(query, environment);
  if (verb.text === "prove") return claimOf(query, term, optimum, quantities);
  if (term.kind === "chain" && term.level === LEVEL.comparison && quantities.isIn(term))
    fail(verb, "query", `\`${verb.text}\` takes no comparison. To check a claim, write \`prove\`.`, [
      replacement(verb, "prove"),
    ]);

  if (term.kind === "call" && builtinCalled(term, environment) === "distribution") {
    checkOperandCount(term, signatureOf("distribution")!);
    if (verb.text !== "find" || optimum || term.given || hasAdversary(program.body))
      fail(
        query,
        "query",
        "Write `find distribution(e)`, of a program with no adversary. To condition it, use `observe`.",
      );
    return {
      quantity: { kind: "wpe", post: quantities.valueOf(term.operands[0]!) },
      goal: { kind: "distribution" },
    };
  }
  if (!quantities.isIn(term)) refuseShape(query);
  const quantity = quantities.quantityOf(quantities.lower(term));
  if (verb.text === "bound") {
    if (optimum === (fromBelow ? "max" : "min")) refuseOptimum(query);
    return { quantity, goal: fromBelow ? { kind: "bound", fromBelow: true } : { kind: "bound" } };
  }
  if (!hasAdversary(program.body)) return { quantity, goal: { kind: "find" } };
  if (!optimum) {
    const fixes = ["max", "min"].map((word) => insertion(verb.end, ` ${word}`));
    fail(
      query,
      "query",
      "This program has an adversary, so ask for the greatest or the least value: `find max` or `find min`.",
      fixes,
    );
  }
  return { quantity, goal: { kind: "find", optimum } };
}

function claimOf(
  query: QueryNode,
  term: Term,
  optimum: Optimum | undefined,
  quantities: Quantities,
): Question {
  if (term.kind === "name" && (term.text === "terminates" || term.text === "safe")) {
    if (quantities.isDeclared(term))
      fail(
        term,
        "query",
        `This file declares \`${term.text}\`. For that name, write \`prove Pr(${term.text}) == 1\`; for the built-in claim, rename it.`,
      );
    if (optimum) refuseOptimum(query);
    return term.text === "safe"
      ? {
          quantity: { kind: "ert", counts: "failures" },
          goal: { kind: "prove", relation: "==", bound: ZERO },
        }
      : { quantity: { kind: "ert", counts: "iterations" }, goal: { kind: "terminates" } };
  }
  if (term.kind !== "chain" || term.level !== LEVEL.comparison || !quantities.isIn(term)) refuseShape(query);
  if (term.operands.length > 2) fail(term, "query", "A claim has one comparison. Write a query for each.");
  const isMirrored = !quantities.isIn(term.operands[0]!);
  const written = term.operators[0] as Relation;
  const relation = isMirrored ? MIRRORED[written] : written;
  if (relation === "!=") fail(term, "query", "A claim compares with `<`, `<=`, `==`, `>=` or `>`.");
  if (optimum && !relation.startsWith(optimum === "max" ? "<" : ">")) refuseOptimum(query);
  // A supremum need not be attained.
  if (optimum && relation.length === 1) refuseOptimum(query);
  const sides = isMirrored ? term.operands.toReversed() : term.operands;
  const [formula, bound] = sides.map((side) => quantities.lower(side)) as [Expression, Expression];
  return {
    quantity: quantities.quantityOf(formula, bound),
    goal: { kind: "prove", relation, bound } as Goal,
  };
}

/** `max Q`, which is also read in `max(Q)`. */
function withoutOptimum(
  { operands, optimum }: QueryNode,
  environment: Environment,
): [Term, Optimum | undefined] {
  const term = operands[0]!;
  const word = builtinCalled(term, environment);
  if (!optimum && term.kind === "call" && term.operands.length === 1 && (word === "max" || word === "min"))
    return [term.operands[0]!, word];
  return [term, optimum?.text as Optimum | undefined];
}

function refuseOptimum(query: QueryNode): never {
  const message =
    "`prove` and `bound` hold for every adversary, so leave this out. For the extreme itself, write `find max` or `find min`.";
  return fail(query.optimum ?? query, "query", message);
}

function refuseShape(query: QueryNode): never {
  const verb = query.verb.text;
  const example = verb === "prove" ? "prove E(x) <= x + 1" : `${verb} E(x)`;
  const wanted = `a quantity such as \`E(e)\`, \`Pr(c)\` or \`ert\`${verb === "prove" ? ", compared with a bound" : ""}`;
  return fail(query, "query", `Expected ${wanted}, as in \`${example}\`.`);
}

/** A new name after `after` stands for any natural number. */
function withHorizonNames(query: QueryNode, { program, environment }: QueryContext): Program["variables"] {
  let { variables } = program;
  for (const term of allTerms(query.after ? [query.after] : [])) {
    const definition = term.kind === "name" ? environment.names.meanings.get(term) : undefined;
    if (definition?.node !== query) continue;
    environment.bindings.set(definition, { kind: "variable", value: variableNamed(definition.name.text) });
    variables = new Map([...variables, [definition.name.text, "nat"]]);
  }
  return variables;
}

function horizonOf(
  term: Term,
  { body, variables }: Program,
  environment: Environment,
): Expression | "infinity" {
  const last = (body.kind === "sequence" ? body.statements : [body]).findLast(
    (part) => loopsOf(part).length > 0,
  );
  if (last?.kind !== "while")
    fail(term, "query", "`after` cuts off the program's last loop, which must stand outside every branch.");
  if (
    term.kind === "name" &&
    canonicalWord(term.text) === "infinity" &&
    !environment.names.meanings.has(term)
  )
    return "infinity";
  const steps = lowerExpression(term, environment);
  const changed = changedBy(body);
  const moving = [...variablesOf(steps)].find((name) => changed.has(name));
  if (moving)
    fail(
      term,
      "query",
      `The program changes \`${moving}\`. Count the iterations with a new name, as in \`after steps\`.`,
    );
  if (!isIntegerValued(steps, variables) || !isNonNegative(steps, variables) || !isTotal(steps))
    fail(
      term,
      "type",
      "A number of iterations must be a `nat`. A new name, as in `after steps`, stands for any.",
    );
  return steps;
}

/** Outside a quantity, a variable stands for its initial value, which an initialiser leaves with no meaning. */
function refuseInitialised(span: Span, nodes: readonly Node[], { initialised }: Program): void {
  const name = [...variablesOf(...nodes)].find((own) => initialised.has(own));
  if (name === undefined) return;
  const message =
    `Here \`${name}\` means its value before the program starts, but its declaration assigns it. ` +
    "Name a constant with `let`, or ask about the final state, as in `E(e)` and `Pr(a | b)`.";
  fail(span, "late-assume", message);
}

/** What a question says of the initial state. */
function initialTermsOf({ quantity, goal }: Question): Node[] {
  const { formula, terms } = asArithmetic(quantity);
  const limits = [...terms.values()].flatMap((term) => (term.kind === "tail" ? term.limit : []));
  return [formula, ...limits, ...(goal.kind === "prove" ? [goal.bound] : [])];
}
