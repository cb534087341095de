/** Bounds from both sides on the value from a few initial states, from ever larger parts of its chain. */
import { and, conjunctsOf, TRUE } from "../../../algebra/condition";
import type { Valuation } from "../../../algebra/evaluate";
import { number, variable } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import { Budget, OutOfWork } from "../../../core/budget";
import type { Context } from "../../../core/context";
import { optimumOf, type ExpectationProblem } from "../../../core/problem";
import { changedBy, loopsOf } from "../../../core/program";
import { boundsOfTypes } from "../../../core/variables";
import { isForAll, truncated, type EnclosureProof, type Truncation } from "../../../kernel/chains/enclosure";
import { modelOf, type Start } from "../../../kernel/chains/model";
import { postIs } from "../../../kernel/safety";
import { discharge } from "../../../kernel/verification-condition";
import { boundsWhere, hasFinitelyManyValues } from "../../../program/form/boundedness";
import { isNonNegative, rangeByTypes } from "../../../program/form/evident";
import { boundsOn, linearConstraint } from "../../../program/linear-bounds";
import { boundFrom } from "../bounds/proved-bounds";
import { targetOf } from "../bounds/query";
import { TemplateSearch } from "../bounds/template-search";
import { postAndCost, type Setting } from "../task";
import { NumericChain } from "./numeric-bounds";
import { startsOf } from "./starts";

export type Side = Truncation["direction"];

/** Guesses, which the kernel has yet to check. */
export type Enclosure = Partial<Record<Side, EnclosureProof>>;

export const SIDES = ["lower", "upper"] as const;

/**
 * Each is from a larger chain than the last, until they agree to seven digits or stop closing in. With a state, they
 * are about that one alone.
 */
export async function* enclosures(
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
  { state, sides = SIDES, most = MOST_STATES }: { state?: Valuation; sides?: readonly Side[]; most?: number },
): AsyncGenerator<Enclosure> {
  const plain = await startFor(problem, false, state, context);
  const rests: Partial<Record<Side, Truncation["rest"]>> = {};
  const enclose = async (start: Start, expanded: number): Promise<Enclosure> => {
    const isWhole = modelOf(problem, start).chain.complete(expanded);
    const budget = new Budget(WORK_PER_STATE * expanded, context.deadline);
    const enclosure: Enclosure = {};
    let numeric: NumericChain | undefined;
    for (const direction of sides) {
      if (!isWhole && !(direction in rests))
        rests[direction] = await restOf(problem, direction, setting, context);
      const truncation = { ...start, direction, expanded, rest: isWhole ? undefined : rests[direction] };
      try {
        if (!isWhole || !numeric) {
          const chain = truncated(problem, truncation, setting.supports);
          if (!chain || chain.rewards.includes(NaN)) continue;
          numeric = new NumericChain(
            chain,
            optimumOf(problem) ?? (direction === "upper" ? "max" : "min"),
            budget,
          );
        }
        const found = numeric.bounds(direction === "upper" ? 1 : -1, isForAll(problem, direction));
        if (found) enclosure[direction] = { kind: "enclosure", ...truncation, isLocal: !!state, ...found };
      } catch (error) {
        if (!(error instanceof OutOfWork)) throw error;
      }
    }
    return enclosure;
  };
  const onProgress = (): void => context.deadline.check();
  let [last, lastWidth, lastRatio]: [Enclosure, number, number] = [{}, Infinity, 1];
  for (const size of plain ? SIZES.filter((own) => own <= most) : []) {
    context.progress(`enclosing the value by a chain of ${size.toLocaleString("en-US")} states`);
    const { chain } = modelOf(problem, plain!);
    chain.explore(size, onProgress);
    const enclosure = await enclose(plain!, size);
    if (!enclosure.lower && !enclosure.upper) break;
    yield enclosure;
    // With one side only, it is compared with itself from the smaller chain.
    const both = { lower: enclosure.lower ?? last.upper, upper: enclosure.upper ?? last.lower };
    const [gap, width] = [gapOf(both, problem), gapOf(both, problem, 1)];
    // One side alone stays at 0 until the first runs end.
    const isIdle = width === 0 && !(enclosure.lower && enclosure.upper);
    if ((gap < TIGHT && !isIdle) || chain.complete(size)) return;
    const ratio = width / lastWidth;
    const isClosing = ratio < Math.min(1 / 2, Math.max(lastRatio ** 1.3, 1 / 50));
    if (chain.targets.length > MOST_EDGES || (size >= PATIENCE && !isClosing)) break;
    [last, lastWidth, lastRatio] = [enclosure, width, ratio || 1];
  }
  const finite = most >= MOST_STATES && (await startFor(problem, true, state, context));
  if (!finite || !seemsFinite(problem, finite, setting)) return;
  context.progress("listing all states of the chain");
  const { chain } = modelOf(problem, finite);
  if (chain.complete(MOST_STATES, onProgress)) yield await enclose(finite, Math.max(chain.size, SIZES[0]!));
}

/** The largest distance between the two sides at a start, by default relative to their size. */
export function gapOf({ lower, upper }: Enclosure, problem: ExpectationProblem, unit?: number): number {
  if (!lower || !upper) return Infinity;
  const gaps = modelOf(problem, lower).entries.map((entry) => {
    const [low, high] = [lower.bounds[entry]!, upper.bounds[entry]!];
    return low === high ? 0 : Math.abs(high - low) / (unit ?? Math.max(Math.abs(low), Math.abs(high)));
  });
  return Math.max(...gaps);
}

const SIZES = [1000, 5000, 25_000, 125_000, 500_000];
/** From this size on, a chain grows only while the gap closes ever faster, as it does where runs end fast enough. */
const PATIENCE = 25_000;
const MOST_STATES = 1_300_000;
const MOST_EDGES = 1_000_000;
const TIGHT = 1e-7;
const WORK_PER_STATE = 40_000;
const WORK_FOR_INVARIANT = 300_000;

async function startFor(
  problem: ExpectationProblem,
  usesCounters: boolean,
  state: Valuation | undefined,
  context: Context,
): Promise<Start | undefined> {
  const { needed } = modelOf(problem, { starts: [], usesCounters }).chain;
  const starts = state ? [state] : await startsOf(problem, needed, context);
  return starts && { starts, usesCounters };
}

/** A number where the post or the cost has a bound, and otherwise the simplest invariants that are found. */
async function restOf(
  problem: ExpectationProblem,
  direction: Side,
  setting: Setting,
  context: Context,
): Promise<Truncation["rest"]> {
  const { variables, quantity } = problem;
  const { post, cost } = postAndCost(quantity);
  const range = rangeByTypes(post, variables);
  if (direction === "lower") {
    const bound = Q.min(range.lower?.value ?? Q.ZERO, Q.ZERO);
    const outcome = await discharge(postIs(">=", number(bound), problem, setting.supports), context, "quick");
    if (outcome.kind === "discharged") return { kind: "constant", bound };
  } else if (cost === "failures" || cost === "rejections") return { kind: "constant", bound: Q.ONE };
  else if (cost === "none" && range.upper)
    return { kind: "constant", bound: Q.max(range.upper.value, Q.ZERO) };
  const target = targetOf({ problem, setting, nonNegative: isNonNegative(post, variables) }, direction);
  const search = new TemplateSearch(target, WORK_FOR_INVARIANT, context);
  const proposal = await search.next();
  const value = proposal && (await boundFrom(proposal, search, problem, context)).proof?.value;
  return value?.kind === "invariants" ? value : undefined;
}

/** Whether each loop's guard and support leave few enough values to the variables that it changes. */
function seemsFinite(problem: ExpectationProblem, start: Start, { supports }: Setting): boolean {
  const { variables, program } = problem;
  const { chain, counters } = modelOf(problem, start);
  const changed = changedBy(program);
  chain.explore(SIZES[0]!);
  return loopsOf(program).every((loop) => {
    const head = chain.locations.findIndex(({ command }) => command?.site === loop.site);
    const names =
      head < 0
        ? []
        : [...chain.valuationOf(head).keys()].filter(
            (name) => changedBy(loop).has(name) && !counters.includes(name),
          );
    const known = and(supports.get(loop.site) ?? TRUE, loop.guard, boundsOfTypes(variables));
    const bounds = boundsWhere(known, { variables, changed, sides: new Set() });
    const constraints = conjunctsOf(known).flatMap(
      (fact) => (fact.kind === "comparison" && linearConstraint(fact)) || [],
    );
    const widths = names.map((name) => {
      const { low, high } = boundsOn(name, constraints, new Map());
      return low && high ? Q.toNumber(Q.subtract(high.value, low.value)) : 1;
    });
    return (
      names.every((name) => hasFinitelyManyValues(variable(name), bounds)) &&
      widths.reduce((a, b) => a * b, 1) < 20 * MOST_STATES
    );
  });
}
