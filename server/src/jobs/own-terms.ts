/** Puts an answer in the user's own terms, without the variables that the lowering made up. Its result names none. */
import { entryOf } from "../algebra/collections";
import { all, conjunctsOf, TRUE } from "../algebra/condition";
import { constantOf, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { mentionsAny } from "../algebra/queries";
import { readable } from "../algebra/readable";
import { substitute, type Node } from "../algebra/traverse";
import type { LoopOutline, Remark, TraceStep } from "../core/expectation-details";
import type { Problem, ProgramProblem } from "../core/problem";
import { jumpGuardOf, loopsOf, statementsOf, type Loop, type Site, type Update } from "../core/program";
import type { Answer } from "../core/result";
import { probabilitiesIn, withoutNames, type Point } from "../core/variables";
import { preExpectation } from "../kernel/calculus/pre-expectation";
import { pinnedValues } from "../program/states";

const HELPER_NAME = /(\p{L}+)\$\d*/gu;

/** For the helpers that no single draw or value describes. */
const MEANINGS = new Map([
  ["done", "[after a break]"],
  ["skipped", "[after a continue]"],
  ["returned", "[after a return]"],
  ["again", "[the guard held]"],
  ["coin", "[the coin came up 1]"],
]);

export function inOwnTerms(answer: Answer, problem: Problem): Answer {
  if (problem.kind !== "expectation") return answer;
  const { invariant, loops = [] } = answer;
  const site = loopsOf(problem.program)[0]?.site;
  // An answer that no proof stands behind has only the invariant of the first loop.
  const isBare = loops.length === 0 && invariant && site !== undefined;
  const outlined = isBare ? { ...answer, loops: [{ site, support: TRUE, invariant }] } : answer;
  if (!problem.locals) return outlined;
  return withOwnWords(withOwnFormulas(withOwnStates(outlined, problem), problem), problem);
}

/** Initial states name only the variables that a run reads. */
function withOwnStates(answer: Answer, { program, locals, helpers }: ProgramProblem): Answer {
  const { witness, trace, endless, faults, estimates, inductionFailures } = answer;
  const initial = (point: Point): Point => withoutNames(point, locals);
  // A local has no value before the first statement that assigns it, which may lie in the part that is left out.
  const traced = (steps: readonly TraceStep[]): TraceStep[] => {
    const targets = new Map(
      statementsOf(program).flatMap((part) => ("target" in part ? [[part.site, part.target]] : [])),
    );
    const unassigned = new Set(locals);
    return steps.map((step, index) => {
      const state = withoutNames(
        withoutNames(step.state, helpers),
        step.step === index ? unassigned : undefined,
      );
      unassigned.delete(targets.get(step.site) ?? "");
      return { ...step, state };
    });
  };
  return {
    ...answer,
    witness: witness && initial(witness),
    trace: trace && traced(trace),
    endless: endless && initial(endless),
    faults: faults?.map((fault) => ({
      ...fault,
      state: initial(fault.state),
      trace: traced(fault.trace),
    })),
    estimates: estimates?.map((estimate) => ({ ...estimate, state: initial(estimate.state) })),
    inductionFailures: inductionFailures?.map((failure) => ({
      ...failure,
      state: withoutNames(failure.state, helpers),
    })),
  };
}

/** Each formula is taken to the head of its loop as the user sees that, and left out if it still names a helper. */
function withOwnFormulas(answer: Answer, problem: ProgramProblem): Answer {
  const { program, variables, quantity, helpers = new Set() } = problem;
  const loops = new Map(loopsOf(program).map((loop) => [loop.site, loop]));
  const isOwn = (node: Node | undefined): boolean => !node || !mentionsAny(node, helpers);
  const unjumped = <Part extends Node>(node: Part, loop?: Loop): Part =>
    loop ? (substitute(node, pinnedValues(jumpGuardOf(loop, helpers))) as Part) : node;
  const shown = new Map<string, { own?: Expression }>();
  const atHead = (value: Expression | undefined, loop?: Loop): Expression | undefined => {
    if (!value || (isOwn(value) && !loop?.test)) return value;
    const cost = quantity.kind === "ert" ? quantity.counts : "none";
    // The first loop's invariant stands in several parts of an answer.
    const { own } = entryOf(shown, `${loop?.site} ${print(value)}`, () => {
      const before = loop?.test ? preExpectation(loop.test, value, { variables, cost }) : value;
      return { own: before && readable(unjumped(before, loop), probabilitiesIn(variables)) };
    });
    return isOwn(own) ? own : undefined;
  };
  const plain = (remarks: readonly Remark[] | undefined, loop?: Loop): Remark[] | undefined =>
    remarks?.map(({ description, value }) => {
      const own = value && unjumped(value, loop);
      return { description, value: isOwn(value) || (isOwn(own) && !constantOf(own!)) ? own : undefined };
    });
  const outlines = answer.loops?.map((outline): LoopOutline => {
    const loop = loops.get(outline.site);
    return {
      ...outline,
      support: all(conjunctsOf(unjumped(outline.support, loop)).filter(isOwn)),
      invariant: atHead(outline.invariant, loop),
      loweredInvariant: outline.invariant,
      termination: plain(outline.termination, loop),
      remarks: plain(outline.remarks, loop),
    };
  });
  const outline = outlines?.find(({ loweredInvariant, rule }) => loweredInvariant ?? rule);
  const first = outline && loops.get(outline.site);
  return {
    ...answer,
    loops: outlines,
    invariant: atHead(answer.invariant, first),
    ruleWitness: plain(answer.ruleWitness, first),
    measures: answer.measures?.map((measure) => ({
      ...measure,
      invariant: atHead(measure.invariant, first),
    })),
    features: answer.features?.filter(isOwn),
    rounds: answer.rounds?.map((round) => ({
      ...round,
      candidate: atHead(round.candidate as Expression | undefined, first),
    })),
  };
}

function withOwnWords(answer: Answer, problem: ProgramProblem): Answer {
  const worded = (text: string, site?: Site): string => inOwnWords(text, problem, site);
  const described = <Part extends { readonly description: string; readonly site?: Site }>(
    part: Part,
  ): Part => ({
    ...part,
    description: worded(part.description, part.site),
  });
  return {
    ...answer,
    reason: answer.reason && worded(answer.reason, (answer.faults?.[0] ?? answer.trace?.at(-1))?.site),
    policy: answer.policy?.map(described),
    ruleWitness: answer.ruleWitness?.map(described),
    obligations: answer.obligations?.map(described),
    faults: answer.faults?.map((fault) => ({ ...fault, message: worded(fault.message, fault.site) })),
    loops: answer.loops?.map((loop) => ({
      ...loop,
      termination: loop.termination?.map(described),
      remarks: loop.remarks?.map(described),
    })),
  };
}

/** In a sentence, a helper gives way to what it holds: at the sentence's statement, or else wherever it is set. */
export function inOwnWords(text: string, problem: Problem, site?: Site): string {
  return text.replace(HELPER_NAME, (name, stem: string) => {
    const statements = problem.kind === "expectation" ? statementsOf(problem.program) : [];
    const place = statements.findIndex((statement) => "site" in statement && statement.site === site);
    const updates = (place < 0 ? statements : statements.slice(0, place))
      .filter((statement) => "target" in statement)
      .filter((update) => update.target === name && !(update.kind === "assign" && constantOf(update.value)));
    const [own, ...others] = new Set(updates.slice(place < 0 ? 0 : -1).map(textOf));
    const isPlain = own && others.length === 0 && !own.includes("$");
    return isPlain ? own : (MEANINGS.get(stem) ?? "[an intermediate value]");
  });
}

function textOf(update: Update): string {
  if (update.kind === "assign") return `old(${print(update.value)})`;
  if (update.kind === "choose") return `choose(${print(update.low)}, ${print(update.high)})`;
  const { family, parameters } = update.distribution;
  const operands = parameters.map(print);
  if (family !== "weighted") return `${family}(${operands.join(", ")})`;
  const rows = operands.flatMap((value, index) => (index % 2 ? [] : `${value}: ${operands[index + 1]}`));
  return `{${rows.join(", ")}}`;
}
