/** The default method's answer where it has no proof: a PAC interpolant, a common point, or a reason. */
import type { Answer } from "../../../core/result";
import type { Point } from "../../../core/variables";
import { decimal } from "../../../core/words";
import { estimateOverlap } from "../guarantees/overlap";
import { samplersOf, type Samplers } from "../covers";
import { pointsOf } from "../learning/feature-space";
import { ownInequalities } from "../learning/own-inequalities";
import type { Region } from "../../../provers/points/region";
import { haveSameVariables, sharedVariables, SIDES, type BySide } from "../../../core/sides";
import { pacAnswer } from "./pac";
import type { Search } from "./cegis";

export class Fallback {
  private samplers?: Promise<Samplers | string>;
  private pac?: Promise<Answer | undefined>;

  constructor(
    private readonly search: Search,
    private readonly regions: BySide<readonly Region[]>,
  ) {}

  /** For the search as it stands. However often this is called, beta is spent once. */
  answer(): Promise<Answer> {
    const { witness } = this.search;
    return witness ? this.overlapAnswer(witness) : this.unprovedAnswer();
  }

  private async overlapAnswer(witness: Point): Promise<Answer> {
    const { problem, context } = this.search;
    const shared = `The point satisfies both ${problem.phi.name} and ${problem.psi.name}, so no inequality separates them everywhere.`;
    context.offer({ status: "refuted", witness, reason: shared });
    const samplers = await this.uniformSamplers();
    if (typeof samplers === "string")
      return { status: "refuted", witness, reason: `${shared} ${NO_CLAIM} ${samplers}` };
    const overlapEstimate = haveSameVariables(problem) ? estimateOverlap(problem, samplers) : undefined;
    const reason = `${shared} No PAC interpolant was found either; a larger epsilon may allow one.`;
    const refuted: Answer = { status: "refuted", witness, overlapEstimate, reason };
    context.offer(refuted);
    // Every common point is an error on one side, so the smaller share is a floor under the error rate.
    const leastRate = overlapEstimate ? Math.min(overlapEstimate.phi, overlapEstimate.psi) : 0;
    const pac = leastRate > 1.5 * problem.options.epsilon ? undefined : await this.pacAnswer(samplers);
    return pac ? { ...pac, witness, overlapEstimate, reason: shared } : refuted;
  }

  private async unprovedAnswer(): Promise<Answer> {
    const { undecided, disjointness, context } = this.search;
    const cause = `${disjointness?.kind === "valid" ? "The formulas share no point. " : ""}${causeOf(this.search)}`;
    const unknown: Answer = {
      status: "unknown",
      result: undecided[0]?.result,
      features: undecided[0]?.features,
      reason: cause,
    };
    if (!this.pac) context.offer(unknown);
    const samplers = await this.uniformSamplers();
    if (typeof samplers === "string") return { ...unknown, reason: `${cause} ${NO_CLAIM} ${samplers}` };
    const pac = await this.pacAnswer(samplers);
    return pac
      ? { ...pac, reason: cause }
      : { ...unknown, reason: `${cause} No candidate passed the test for a PAC claim.` };
  }

  private uniformSamplers(): Promise<Samplers | string> {
    return (this.samplers ??= samplersOf(this.search.problem, this.regions, this.search.context));
  }

  private pacAnswer(samplers: Samplers): Promise<Answer | undefined> {
    const { problem, pool, undecided, mayChooseForm, context } = this.search;
    const spare = mayChooseForm ? ownInequalities(problem, pool).slice(0, MOST_SPARE_CANDIDATES) : [];
    return (this.pac ??= pacAnswer(
      problem,
      samplers,
      { given: undecided, spare: spare.map((result) => ({ result })) },
      context,
    ));
  }
}

const NO_CLAIM = "There is no PAC claim either.";
const MOST_COORDINATES_SHOWN = 8;
const MOST_SPARE_CANDIDATES = 20;

function causeOf({
  problem,
  pool,
  undecided: [best],
  lastStage,
  apparentMeeting,
  disjointness,
}: Search): string {
  if (apparentMeeting && disjointness?.kind !== "valid") {
    const coordinates = [...apparentMeeting].map(([name, value]) => `${name} = ${decimal(value)}`);
    const place =
      coordinates.length > MOST_COORDINATES_SHOWN
        ? [...coordinates.slice(0, MOST_COORDINATES_SHOWN), "…"]
        : coordinates;
    return `The sets seem to meet near ${place.join(", ")}, but no exact common point was found. Exclude that place with a range to separate the rest.`;
  }
  if (best) return `${best.reason} Narrower ranges may help.`;
  const pointless = SIDES.find((side) => pointsOf(pool)[side].length === 0);
  if (pointless)
    return `No point of ${problem[pointless].name} was found, nor a proof that it has none. Give its variables ranges.`;
  if (sharedVariables(problem).length === 0)
    return "The formulas share no variable, and each seems to have points.";
  if (problem.options.template)
    return "No combination of the template was found that separates the sets. Add functions to it, or leave it out.";
  return `No inequality was found that separates the sets, up to ${lastStage}. Raise the degree, or give a template with the functions that the boundary needs.`;
}
