/** The distributions. A new one takes a file beside this one, and a line here. */
import { entryOf } from "../../algebra/collections";
import type { Distribution } from "../../core/program";
import { bernoulli } from "./bernoulli";
import { beta } from "./beta";
import { binomial } from "./binomial";
import { exponential } from "./exponential";
import type { Family, Law, Outcome } from "./family";
import { gamma } from "./gamma";
import { geometric } from "./geometric";
import { laplace } from "./laplace";
import { normal } from "./normal";
import { poisson } from "./poisson";
import { truncatedNormal } from "./truncated-normal";
import { uniform } from "./uniform";
import { uniformInt } from "./uniform-int";
import { weighted } from "./weighted";

export const FAMILIES: ReadonlyMap<string, Family> = new Map([
  ["bernoulli", bernoulli],
  ["uniform_int", uniformInt],
  ["binomial", binomial],
  ["geometric", geometric],
  ["poisson", poisson],
  ["uniform", uniform],
  ["normal", normal],
  ["exponential", exponential],
  ["beta", beta],
  ["gamma", gamma],
  ["laplace", laplace],
  ["truncated_normal", truncatedNormal],
  ["weighted", weighted],
]);

export function familyOf({ family }: Distribution): Family {
  const found = FAMILIES.get(family);
  if (!found) throw new Error(`no distribution ${family}`);
  return found;
}

export function lawOf(distribution: Distribution): Law {
  return entryOf(laws, distribution, () => familyOf(distribution).law(...distribution.parameters));
}

/** The outcomes of a listed law, or of another whose parameters show that it has at most so many. */
export function outcomesOf(distribution: Distribution, most = FEW_OUTCOMES): readonly Outcome[] | undefined {
  const law = lawOf(distribution);
  return law.kind === "listed" ? law.outcomes : law.list?.(most);
}

const FEW_OUTCOMES = 24;
const laws = new WeakMap<Distribution, Law>();
