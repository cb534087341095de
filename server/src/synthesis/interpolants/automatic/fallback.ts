/** The default method's answer where it has no proof: a PAC interpolant, a common point, or a reason. */
import type { Comparison } from "../../../algebra/condition";
import { isBounded } from "../../../algebra/interval";
import type { Shares } from "../../../core/interpolation-details";
import type { Answer } from "../../../core/result";
import { sharedVariables, SIDES } from "../../../core/sides";
import { decimal, roundedUp } from "../../../core/words";
import type { PacTest } from "../../../kernel/interpolation/pac";
import type { Witness } from "../../../kernel/interpolation/witness";
import { meetingAnswer } from "../common-point";
import { estimateOverlap, pacTestOf } from "../covers";
import { pointsOf } from "../learning/feature-space";
import { ownInequalities } from "../learning/own-inequalities";
import { regionsIn } from "../sample-pool";
import type { Cegis } from "./cegis";
import { pacAnswer } from "./pac";

export class Fallback {
  private test?: Promise<PacTest | string>;
  private pac?: { readonly answer?: Answer };

  constructor(private readonly cegis: Cegis) {}

  /** For the search as it stands. However often this is called, beta is spent once. */
  answer(): Promise<Answer> {
    const { witness } = this.cegis;
    return witness ? this.overlapAnswer(witness) : this.unprovedAnswer();
  }

  private async overlapAnswer(witness: Witness): Promise<Answer> {
    const { problem, context } = this.cegis;
    const answerWith = (details: Parameters<typeof meetingAnswer>[3]): Promise<Answer> =>
      meetingAnswer(problem, witness, context, details);
    if (problem.needsProof) return answerWith({});
    context.offer(await answerWith({}));
    const test = await this.pacTest();
    if (typeof test === "string")
      return answerWith(problem.asksForPac ? { note: `${NO_CLAIM} ${test}` } : {});
    const overlapEstimate = estimateOverlap(problem, test.samplers);
    context.offer(await answerWith({ overlapEstimate }));
    const { epsilon } = problem.options;
    const pac = leastErrorRate(overlapEstimate) > 1.5 * epsilon ? undefined : this.pacAnswer(test);
    const note = pac || !problem.asksForPac ? undefined : whyNoPac(leastErrorRate(overlapEstimate), epsilon);
    return answerWith({ pac, overlapEstimate, note });
  }

  private async unprovedAnswer(): Promise<Answer> {
    const { undecided, disjointness, context } = this.cegis;
    const cause = `${disjointness?.kind === "valid" ? "The formulas share no point. " : ""}${causeOf(this.cegis)}`;
    const [best] = undecided;
    const unknown: Answer = {
      status: "unknown",
      result: best?.result,
      features: best?.features,
      reason: cause,
    };
    if (this.cegis.problem.needsProof) return unknown;
    if (!this.pac) context.offer(unknown);
    const test = await this.pacTest();
    if (typeof test === "string") return { ...unknown, reason: `${cause} ${NO_CLAIM} ${test}` };
    const pac = this.pacAnswer(test);
    return pac
      ? { ...pac, reason: cause }
      : { ...unknown, reason: `${cause} No candidate passed the test for a PAC claim.` };
  }

  private pacTest(): Promise<PacTest | string> {
    const { problem, pool, context } = this.cegis;
    return (this.test ??= pacTestOf(problem, regionsIn(pool), context));
  }

  private pacAnswer(test: PacTest): Answer | undefined {
    const { problem, pool, undecided, mayChooseForm, context } = this.cegis;
    const spare = (): Comparison[] =>
      mayChooseForm ? ownInequalities(problem, pool).slice(0, MOST_SPARE_CANDIDATES) : [];
    return (this.pac ??= { answer: pacAnswer(problem, test, undecided, spare, context) }).answer;
  }
}

const NO_CLAIM = "There is no PAC claim either.";
const MOST_COORDINATES_SHOWN = 8;
const MOST_SPARE_CANDIDATES = 20;
/** An interpolant that is wrong more often than this tells nobody anything. */
const LARGEST_USEFUL_EPSILON = 0.25;

/** Every common point is an error on one side, so the smaller share is a floor under the error rate. */
function leastErrorRate(overlap: Shares | undefined): number {
  return overlap ? Math.min(overlap.phi, overlap.psi) : 0;
}

function whyNoPac(leastRate: number, epsilon: number): string {
  if (2 * leastRate <= epsilon) return "No PAC interpolant was found either.";
  const enough = roundedUp(2 * leastRate, 1);
  const advice = enough <= LARGEST_USEFUL_EPSILON ? ` An epsilon of ${enough} may allow one.` : "";
  return `The sets overlap too much for a PAC interpolant.${advice}`;
}

function causeOf({ problem, pool, undecided: [best], lastStage, nearMiss, disjointness }: Cegis): string {
  if (nearMiss && disjointness?.kind !== "valid") {
    const place = [...nearMiss].map(([name, value]) => `${name} = ${decimal(value)}`);
    if (place.length > MOST_COORDINATES_SHOWN) place.splice(MOST_COORDINATES_SHOWN, Infinity, "…");
    return `Near ${place.join(", ")} the sets come closer than rounding can tell. Neither a common point nor a gap could be proved there.`;
  }
  const unbounded = SIDES.filter((side) => !regionsIn(pool)[side].every(({ box }) => box.every(isBounded)));
  if (best) return `${best.reason}${unbounded.length > 0 ? " Ranges for the variables may help." : ""}`;
  const pointless = SIDES.find((side) => pointsOf(pool)[side].length === 0);
  if (pointless) {
    const advice = unbounded.includes(pointless) ? " Give its variables ranges." : "";
    return `No point of ${problem[pointless].name} was found, nor a proof that it has none.${advice}`;
  }
  if (sharedVariables(problem).length === 0)
    return "The formulas share no variable, and each seems to have points.";
  if (problem.options.template)
    return "No combination of the template was found that separates the sets. Add functions to it, or leave it out.";
  return `No inequality was found that separates the sets, up to ${lastStage}. Raise the degree, or give a template with the functions that the boundary needs.`;
}
