/** A proof as the list of its steps. */
import type { Expression } from "../../algebra/expression";
import type { Claim, Obligation } from "../../core/claim";

export interface Proof {
  readonly obligations: readonly Obligation[];
  readonly provers: readonly string[];
}

/** An expression that is proved to stand in some direction to a true value. */
export interface Derivation extends Proof {
  readonly value: Expression;
}

export const NO_PROOF_NEEDED: Proof = { obligations: [], provers: [] };

/** All the steps of several proofs, each once. */
export function joinProofs(...proofs: Proof[]): Proof {
  return {
    obligations: [...new Set(proofs.flatMap((proof) => proof.obligations))],
    provers: [...new Set(proofs.flatMap((proof) => proof.provers))],
  };
}

/** A step of a proof, from a prover's verdict that its claim is valid. */
export function provedStep(description: string, claim: Claim, { provers }: Pick<Proof, "provers">): Proof {
  return { obligations: [{ description, claim }], provers };
}

/** A step of a proof that no formula expresses. */
export function argument(description: string): Proof {
  return { obligations: [{ description }], provers: [] };
}
