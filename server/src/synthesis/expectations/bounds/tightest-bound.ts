/** `bound Q`: a closed form, or else the tightest upper bound that some work finds and that stays short. */
import { rationalValue } from "../../../algebra/evaluate";
import type { Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import type { Answer } from "../../../core/result";
import { answerFromBound } from "./presentation";
import { boundFrom, exponentialBounds } from "./proved-bounds";
import { someStates, targetOf, type Query } from "./query";
import { Synthesis, type Proposal } from "./synthesis";

const WORK = { tightening: 400_000, all: 4_000_000 };
const MOST_FAILED_PROPOSALS = 3;
/** A tighter bound may be this many characters long, or as long as the one that it replaces. */
const READABLE_LENGTH = 120;

export async function tightestBound(query: Query): Promise<Answer> {
  const { problem, context } = query;
  const synthesis = new Synthesis(targetOf(query, "upper"), WORK.all, context);
  const judged = async (proposal: Proposal): Promise<Answer> =>
    answerFromBound(await boundFrom(proposal, synthesis, problem, context), problem, context);
  let proposal = await synthesis.next(0);
  let answer = proposal && (await judged(proposal));
  // A sharp bound on a wpe may still be far too large, since runs that never end count as 0.
  if (answer?.status === "proved" && proposal?.isSharp && problem.quantity.kind === "ert") return answer;
  if (answer?.status === "proved") context.offer(answer);
  const exact = await query.exactly();
  if (exact.status === "proved") return exact;

  let tightest: Answer | undefined;
  for (let failed = 0; failed < MOST_FAILED_PROPOSALS;) {
    if (answer?.status === "proved") {
      if (tightest && lengthOf(answer) > Math.max(READABLE_LENGTH, lengthOf(tightest))) break;
      context.offer((tightest = answer));
      if (proposal?.isSharp) break;
    } else if (answer) failed++;
    proposal = await synthesis.next(tightest ? WORK.tightening : Infinity);
    if (!proposal) break;
    answer = await judged(proposal);
  }
  const best = (await exponentialBelow(tightest, query)) ?? tightest ?? (await query.exactly("thorough"));
  return best.status === "proved" ? best : { status: "unknown", reason: NO_BOUND, rounds: synthesis.rounds };
}

const NO_BOUND = "No finite upper bound was found.";

/** An exponential bound that is less than half of the other at some larger state. */
async function exponentialBelow(other: Answer | undefined, query: Query): Promise<Answer | undefined> {
  const state = someStates(query).at(-1);
  if (!state) return undefined;
  const known = other && rationalValue(other.result as Expression, state);
  for await (const bound of exponentialBounds(query, state, known ? Q.toNumber(known) / 2 : Infinity)) {
    const answer = await answerFromBound(bound, query.problem, query.context);
    if (answer.status === "proved") return answer;
  }
  return undefined;
}

function lengthOf({ result }: Answer): number {
  return print(result!).length;
}
