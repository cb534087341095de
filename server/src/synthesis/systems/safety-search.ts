/** The invariant found so far, and the ways to strengthen it until it rules out the unsafe states. */
import { approximate } from "../../algebra/compile";
import type { Condition } from "../../algebra/condition";
import { ONE } from "../../algebra/expression";
import { isBounded } from "../../algebra/interval";
import { monomialCount } from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import type { Answer } from "../../core/result";
import { isIntegerType, pointText } from "../../core/variables";
import { checkSystem } from "../../kernel/systems/check";
import { comparisonsOf, rangeClaims, type Mode } from "../../kernel/systems/invariant";
import { settled } from "../../kernel/theorem";
import { discharge, type Failure } from "../../kernel/verification-condition";
import { polynomialTemplate, type Template } from "../interpolants/learning/template";
import { BarrierSearch, type Form, type Proposal } from "./barrier-search";
import { Candidates } from "./candidates";
import { Falsifier } from "./falsification";
import { Houdini } from "./houdini";
import { lyapunovFunctions } from "./lyapunov";
import { minimised } from "./minimisation";
import { Probes } from "./probes";
import { MOST_MODES, type StateSpace } from "./state-space";

const NO_WINDOW: readonly Condition[] = [];
const LARGEST_TEMPLATE = 60;
const LARGEST_PROGRAM = 100;
const MOST_SUBSYSTEMS = 4;
const FEW_MODES = 3;
const MOST_SEPARATE_PARTS = 12;

export class SafetySearch {
  readonly falsifier: Falsifier;
  readonly candidates: Candidates;
  readonly hasJumps: boolean;
  readonly hasFlows: boolean;
  /** They are inductive. */
  private modes: readonly Mode[];
  private readonly houdini: Houdini;
  private barriers?: BarrierSearch;
  /** Proposals that the provers left open, with the modes that they build on. */
  private readonly undecided: [readonly Mode[], Proposal][] = [];
  private obstacle?: Failure;
  private highestDegree = 0;

  constructor(readonly space: StateSpace) {
    this.falsifier = new Falsifier(space);
    this.candidates = new Candidates(space, this.falsifier);
    this.houdini = new Houdini(space, new Probes(space, this.falsifier));
    this.hasJumps = space.system.transitions.some(({ kind }) => kind === "jump");
    this.hasFlows = space.system.transitions.some(({ kind }) => kind === "flow");
    this.modes = space.modes.map((values) => ({ values, barriers: [] }));
  }

  async strengthen(proposal: Proposal, isWorthwhile = true): Promise<Answer | undefined> {
    if (!isWorthwhile || this.falsifier.suspect) return undefined;
    this.space.context.progress("Looking for simple invariants");
    return this.adopt((await this.houdini.extended(this.modes, proposal))!);
  }

  async learnConserved(): Promise<Answer | undefined> {
    const { modes } = this.space;
    const quantities = modes.length === 1 && this.hasFlows ? this.candidates.quantities(modes[0]!) : [];
    return quantities.length > 0
      ? this.learnOn([() => ({ template: [ONE, ...quantities], isConserved: true })])
      : undefined;
  }

  /** A small part that runs by itself may stay safe by itself, and gives a short answer. */
  learnOnSubsystems(): Promise<Answer | undefined> {
    const { names, problem } = this.space;
    const parts = this.space.subsystems().filter(({ length }) => length > 1 && 3 * length <= names.length);
    return this.learnOn(
      (problem.options.template ? [] : parts.slice(0, MOST_SUBSYSTEMS)).map((part) => () => ({
        template: polynomialTemplate(part, 1),
      })),
    );
  }

  learnLyapunov(): Promise<Answer | undefined> {
    const functions = this.space.problem.options.template
      ? []
      : lyapunovFunctions(this.space, this.falsifier);
    return this.learnOn(functions.map((own) => () => ({ template: [ONE, own] })));
  }

  /** With polynomials of these degrees, unless the query sets a degree or a template. */
  async learn(
    degrees: readonly number[],
    form: Omit<Form, "template"> = {},
    extra?: Template,
  ): Promise<Answer | undefined> {
    const { names, problem } = this.space;
    const { template, degree: given } = problem.options;
    if (
      (form.isPatient && this.falsifier.suspect) ||
      (form.isByMode && this.modes.length < 2) ||
      extra?.length === 0
    )
      return undefined;
    if (template) return extra ? undefined : this.learnOn([() => ({ ...form, template })], form.reach);
    const blocks = form.isByMode ? this.modes.length : 1;
    const fits = (degree: number): boolean => {
      const size = monomialCount(names.length, degree);
      return (
        degree === 1 ||
        (degree <= (given ?? Infinity) &&
          (given !== undefined || (size <= LARGEST_TEMPLATE && size * blocks <= LARGEST_PROGRAM)))
      );
    };
    const chosen = [
      ...degrees,
      ...(given && degrees.includes(6) && !degrees.includes(given) && given > 6 ? [given] : []),
    ].filter(fits);
    if (this.space.hasWorkLeft) this.highestDegree = Math.max(this.highestDegree, ...chosen);
    return this.learnOn(
      chosen.map((degree) => (search) => ({
        ...form,
        template: [...search.polynomials(degree), ...(extra ?? [])],
      })),
      form.reach,
    );
  }

  exploreNearObstacle(): Promise<Answer | undefined> {
    const verdict = this.obstacle?.verdict;
    const hints =
      verdict?.kind === "counterexample"
        ? [new Map([...verdict.point].map(([name, value]) => [name, approximate(value)]))]
        : (verdict?.suspects ?? []);
    return this.falsifier.exploreNear(hints, 400);
  }

  async retryThoroughly(): Promise<Answer | undefined> {
    if (this.falsifier.suspect || this.undecided.length === 0) return undefined;
    const [modes, proposal] = this.undecided.shift()!;
    const houdini = new Houdini(this.space, undefined, "thorough");
    this.space.context.progress("Checking a barrier thoroughly");
    const extended = await houdini.extended(modes, proposal, true);
    if (extended && modes === this.modes) this.modes = extended;
    return extended && (await houdini.isSafe(extended)) ? this.concluded(extended) : undefined;
  }

  unknown(): Answer {
    const { suspect } = this.falsifier;
    const { psi, separator } = this.space.problem;
    if (suspect) {
      const end = separator ? "breaks the condition" : `reaches ${psi.name}`;
      return {
        status: "unknown",
        run: suspect,
        reason: `A simulated run ${end}, but it could not be validated.`,
      };
    }
    const open = this.obstacle ? ` For the best candidate: ${openCondition(this.obstacle)}` : "";
    const tried = this.highestDegree > 0 ? `, up to degree ${this.highestDegree}` : "";
    const { names, box, system } = this.space;
    const counted = names.find(
      (name, place) => isIntegerType(system.variables.get(name)!) && isBounded(box[place]!),
    );
    const limit = counted ? ` ${counted} counted as a number, past the limit of ${MOST_MODES} modes.` : "";
    const advice =
      "A `template` with the functions of an energy, or a `prove` with an invariant of your own, may help.";
    return {
      status: "unknown",
      reason: `No invariant was found${tried}, and no simulated run was unsafe.${limit}${open} ${advice}`,
    };
  }

  /** One barrier for all unsafe states if any form gives one, and else one for each of their parts. */
  private async learnOn(
    forms: readonly ((search: BarrierSearch) => Form)[],
    reach?: number,
  ): Promise<Answer | undefined> {
    const window = reach ? this.candidates.window(reach) : NO_WINDOW;
    if (forms.length === 0 || (reach && window.length === 0)) return undefined;
    this.space.context.progress("Learning a barrier");
    for (const isWhole of [true, false]) {
      for (const formOf of forms) {
        for (let part = 0, rounds = 0; rounds < MOST_SEPARATE_PARTS; rounds++) {
          if (this.barriers?.modes !== this.modes || this.barriers.window !== window)
            this.barriers = new BarrierSearch(this.space, this.falsifier, this.modes, window);
          const search = this.barriers;
          const form = formOf(search);
          const isInManyModes = new Set(search.unsafe.map(({ mode }) => mode)).size > FEW_MODES;
          const isAlone = search.unsafe.length < 2 && rounds === part;
          const unsafe = isWhole ? search.unsafe : search.unsafe.slice(part, part + 1);
          if (
            (unsafe.length === 0 && !(reach && isWhole)) ||
            (!isWhole && (isAlone || reach || (isInManyModes && !form.isPatient)))
          )
            break;
          const extended = await search.learn(form, unsafe);
          this.obstacle = extended ? undefined : (search.houdini.setback ?? this.obstacle);
          if (search.undecided) this.undecided.push([this.modes, search.undecided]);
          search.undecided = undefined;
          const isInDoubt = this.obstacle?.verdict?.kind === "unknown";
          const answer = extended
            ? await this.adopt(extended)
            : isInDoubt && (await this.exploreNearObstacle());
          if (answer) return answer;
          if (isWhole) break;
          if (!extended) part++;
        }
      }
    }
    return undefined;
  }

  private async adopt(modes: readonly Mode[]): Promise<Answer | undefined> {
    const size = (own: readonly Mode[]): string => `${own.length} ${own.flatMap(comparisonsOf).length}`;
    if (size(modes) !== size(this.modes)) this.modes = modes;
    else if (this.barriers) return undefined;
    if (await this.houdini.isSafe(modes)) return this.concluded(await minimised(this.houdini, modes));
    const { setback } = this.houdini;
    if (setback?.verdict?.kind === "unknown") this.undecided.push([modes, () => []]);
    return undefined;
  }

  private async concluded(found: readonly Mode[]): Promise<Answer | undefined> {
    const { problem, system, context } = this.space;
    const texts = new Set(found.map((mode) => comparisonsOf(mode).map(print).sort().join()));
    const isUniform = found.length > 1 && found.length === this.space.modes.length && texts.size === 1;
    for (const modes of [...(isUniform ? [await this.withoutModes(found[0]!)] : []), found]) {
      if (!modes) continue;
      const faces = await discharge(
        modes.flatMap((mode) => rangeClaims(system, mode)),
        context,
        "quick",
      );
      const outcome = await checkSystem(
        problem,
        { kind: "invariant", modes, staysInRanges: faces.kind === "discharged" },
        context,
      );
      if (outcome.kind === "theorem") return settled(outcome, outcome.details);
      this.obstacle = outcome;
    }
    return undefined;
  }

  /** Barriers that are the same in every mode need not mention any. */
  private withoutModes(mode: Mode): Promise<Mode[] | undefined> {
    return this.houdini.extended(
      [{ values: new Map(), barriers: [] }],
      () => comparisonsOf(mode).map((own) => [own]),
      true,
    );
  }
}

export function openCondition({ condition: { description }, verdict }: Failure): string {
  const quoted = `"${description}"`;
  if (verdict?.kind === "counterexample") return `${quoted} fails at ${pointText(verdict.point)}.`;
  return `${quoted} could not be proved. ${verdict?.reason ?? ""}`.trim();
}
