/** The steps of a proof as an SMT-LIB script, which any solver can check without trusting Pinvar. */
import { isTruth } from "../algebra/condition";
import { print } from "../algebra/print";
import { nodesOf, type Node } from "../algebra/traverse";
import type { Claim, VerificationCondition } from "../core/claim";
import type { Answer } from "../core/result";
import { relaxedToReals, scriptOf } from "../provers/smt/claim-script";

export interface Certificate {
  readonly script: string;
  /** What it lacks beyond the arguments that no formula expresses, which every proof on a loop has. */
  readonly caveat?: string;
}

/** Whether a solver easily finds the script of a claim unsatisfiable. */
export type Confirmer = (claim: Claim) => Promise<boolean>;

const COMMENT_WIDTH = 100;
const LONGEST_QUOTED_FORMULA = 600;

export async function certificate(title: string, answer: Answer, confirm: Confirmer): Promise<Certificate> {
  const steps = await Promise.all(
    (answer.obligations ?? []).map((obligation, index) => stepOf(obligation, index + 1, confirm)),
  );
  const uncheckedSteps = steps.flatMap(({ isChecked }, index) => (isChecked ? [] : [index + 1]));
  const checks = steps.length - uncheckedSteps.length;
  const header = [
    `Pinvar certificate for ${title}`,
    ...(answer.result ? [`Result: ${print(answer.result)}`] : []),
    ...(answer.invariant ? [`Invariant: ${print(answer.invariant)}`] : []),
    ...(answer.rule ? [`Rule: ${answer.rule}`] : []),
    "",
    `Each check asserts what a step assumes and denies what it concludes, so every check must be unsat. Checks in this script: ${checks}.`,
    ...(uncheckedSteps.length > 0
      ? [`Steps outside what this script can show: ${uncheckedSteps.join(", ")}.`]
      : []),
  ];
  const blocks = [header.flatMap(comment), ...steps.map(({ lines }) => lines), ["(exit)"]];
  const leftOut = uncheckedSteps.filter((place) => answer.obligations![place - 1]!.kind === "claim");
  return {
    script: `${blocks.map((lines) => lines.join("\n")).join("\n\n")}\n`,
    caveat: caveatOf(checks, leftOut),
  };
}

function caveatOf(checks: number, leftOut: readonly number[]): string | undefined {
  if (leftOut.length > 0) {
    return `The script leaves out step ${leftOut.join(", ")}, on functions that standard SMT-LIB lacks.`;
  }
  return checks === 0
    ? "The script has no check, since no formula expresses any step of this proof."
    : undefined;
}

async function stepOf(
  condition: VerificationCondition,
  place: number,
  confirm: Confirmer,
): Promise<{ lines: string[]; isChecked: boolean }> {
  const notes = [`Step ${place}: ${condition.description}`];
  if (condition.kind !== "claim") {
    const source = condition.kind === "theorem" ? "cites the theorem" : "is the kernel's judgement";
    notes.push(`NOT CHECKED HERE: this step ${source} "${condition.name}".`);
    return { lines: notes.flatMap(comment), isChecked: false };
  }
  const { claim } = condition;
  if (!isTruth(claim.assumption, true)) notes.push(`Assumes: ${shortened(print(claim.assumption))}`);
  notes.push(`Concludes: ${shortened(print(claim.goal))}`);
  const relaxed = isNonlinear(claim) ? relaxedToReals(claim) : undefined;
  const isRelaxed = relaxed !== undefined && (await confirm(relaxed));
  if (isRelaxed) notes.push("The check shows more: it reads the integers as reals, which solvers decide.");
  const { logic, commands, approximated } = scriptOf(isRelaxed ? relaxed : claim);
  if (approximated.length > 0) {
    const terms = shortened(approximated.join(", "));
    if (!isRelaxed && !(await confirm(claim))) {
      notes.push(
        `NOT CHECKED HERE: this step rests on Pinvar's own bounds on ${terms}, which standard SMT-LIB lacks.`,
      );
      return { lines: notes.flatMap(comment), isChecked: false };
    }
    notes.push(
      `Standard SMT-LIB lacks ${terms}. Each stands below as a constant, and the facts asserted of these constants are taken on trust.`,
    );
  }
  // After a push, solvers fall back on weaker methods for nonlinear arithmetic; after a reset they do not.
  const check = [`(set-logic ${logic})`, ...commands, "(check-sat)", "(reset)"];
  return { lines: [...notes.flatMap(comment), ...check], isChecked: true };
}

function isNonlinear({ assumption, goal }: Claim): boolean {
  const isVarying = ({ kind }: Node): boolean => kind !== "number" && kind !== "bracket";
  return nodesOf(assumption, goal).some((node) =>
    node.kind === "product"
      ? node.factors.filter(isVarying).length > 1
      : node.kind === "quotient" || node.kind === "power",
  );
}

function shortened(text: string): string {
  return text.length > LONGEST_QUOTED_FORMULA ? `${text.slice(0, LONGEST_QUOTED_FORMULA)} ...` : text;
}

/** No character of the text can end the comment. */
function comment(text: string): string[] {
  const pieces = text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .match(new RegExp(`\\S.{0,${COMMENT_WIDTH - 3}}(?= |$)|\\S+`, "g"));
  return pieces?.map((piece) => `; ${piece}`) ?? [";"];
}
