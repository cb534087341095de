import type { Problem } from "../core/problem";
import type { Answer } from "../core/result";
import { headline } from "./explain";
import { respelt } from "./explain-expectation";
import { claimed, plainText } from "./phrase";

/** The status and the answer on one line, such as `proved: wpe(z) = z + 1`, cut to a length. */
export function summary(problem: Problem, answer: Answer, longest: number): string {
  const [status, reason] = [answer.status, answer.reason && respelt(answer.reason, problem)];
  const detail =
    (status === "unknown" && [enclosureText(answer), reason].filter(Boolean).join(". ")) ||
    plainText(headline(problem, answer)) ||
    reason;
  return shortened(detail ? `${status}: ${detail}` : status, longest);
}

export function shortened(text: string, longest: number): string {
  const characters = [...text];
  return characters.length > longest ? `${characters.slice(0, longest - 1).join("")}…` : text;
}

/** The bounds that were proved where no closed form was found. */
export function enclosureText({ lower, upper }: Answer): string {
  const ends = [lower && claimed(">=", lower), upper && claimed("<=", upper)];
  const texts = ends.flatMap((end) => (end ? shortened(plainText(end), 30) : []));
  return texts.length > 0 ? `the value is${texts.join(" and")}` : "";
}
