/** What an answer shows of its proof: each loop's invariant, support, rule and termination argument. */
import { TRUE } from "../../../algebra/condition";
import { bracket } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { substitute } from "../../../algebra/traverse";
import type { LoopOutline, Remark } from "../../../core/expectation-details";
import type { Site } from "../../../core/program";
import type { Answer } from "../../../core/result";
import type { ProgramProof } from "../../../kernel/check";
import type { LoopProof, LoopProofs, RuleProof } from "../../../kernel/loop-proof";
import { argumentFor } from "../../../kernel/termination/termination";

/** `rule` and `ruleWitness` are those of the first loop that has a proof. */
export function outlineOf({ safety, value }: ProgramProof): Pick<Answer, "loops" | "rule" | "ruleWitness"> {
  const proofs = value.kind === "invariants" ? withInner(value.loops) : new Map<Site, LoopProof>();
  const loops = [...new Set([...safety.supports.keys(), ...proofs.keys()])]
    .sort((a, b) => a - b)
    .map((site): LoopOutline => {
      const proof = proofs.get(site);
      const support = safety.supports.get(site) ?? TRUE;
      return proof ? { site, support, invariant: proof.invariant, ...argumentOf(proof) } : { site, support };
    });
  if (value.kind !== "invariants") return { loops };
  const first = loops.find(({ rule }) => rule);
  return {
    loops,
    rule: first?.rule ?? "calculus",
    ruleWitness: first && [...first.termination!, ...first.remarks!],
  };
}

function withInner(loops: LoopProofs): Map<Site, LoopProof> {
  const innerOf = (proof: LoopProof): LoopProofs =>
    proof.kind === "rule"
      ? proof.inner
      : new Map(proof.kind === "cases" ? proof.cases.flatMap((own) => [...innerOf(own.proof)]) : []);
  return new Map(
    [...loops].flatMap(([site, proof]) => [[site, proof] as const, ...withInner(innerOf(proof))]),
  );
}

type Argument = Required<Pick<LoopOutline, "rule" | "termination" | "remarks">>;

function argumentOf(proof: LoopProof): Argument {
  switch (proof.kind) {
    case "rule": {
      const { rule, termination } = proof;
      const stopped = rule.name === "stopped-at-zero" ? argumentOf(rule.stopped) : undefined;
      return {
        rule: rule.name,
        termination: termination ? [argumentFor(termination).summary(termination)] : [],
        remarks: [...remarksOn(proof), ...(stopped ? [...stopped.termination, ...stopped.remarks] : [])],
      };
    }
    case "cases": {
      const parts = proof.cases.map(({ condition, proof: own }) =>
        reworded(argumentOf(own), (remark) => ({
          ...remark,
          description: `Where ${print(condition)}: ${remark.description}`,
        })),
      );
      return {
        rule: [...new Set(parts.map(({ rule }) => rule))].join(", "),
        termination: parts.flatMap(({ termination }) => termination),
        remarks: parts.flatMap(({ remarks }) => remarks),
      };
    }
    case "ceiling": {
      const inner = argumentOf(proof.proof);
      return {
        ...inner,
        remarks: [
          { description: "No iteration raises this sum, which bounds its variables", value: proof.quantity },
          ...inner.remarks,
        ],
      };
    }
    case "repetition":
      return {
        rule: "repetition",
        termination: [{ description: "The number of passes is fixed", value: proof.count }],
        remarks: [],
      };
    case "policy":
      return argumentOf(proof.attained);
    case "generalised":
      return reworded(argumentOf(proof.proof), ({ description, value }) => ({
        description,
        value: value && substitute(value, proof.constants),
      }));
  }
}

function reworded({ rule, termination, remarks }: Argument, change: (remark: Remark) => Remark): Argument {
  return { rule, termination: termination.map(change), remarks: remarks.map(change) };
}

function remarksOn({ rule }: RuleProof): Remark[] {
  switch (rule.name) {
    case "park-induction":
    case "non-negative":
    case "bounded-iterations":
    case "bounded-invariant":
      return [];
    case "exponential-tail":
      return [{ description: "The invariant grows at most polynomially on every run" }];
    case "polynomial-moments":
      return [{ description: "Every moment of the invariant grows at most polynomially" }];
    case "bounded-differences":
      return [
        {
          description:
            "The mean change of the invariant, or of each of its unbounded terms, in one iteration is bounded",
        },
      ];
    case "costly-iterations":
      return [
        {
          description:
            "The mean change of the invariant is bounded, and an infinite mean time would make the value infinite",
        },
      ];
    case "contraction":
      return rule.terms.map(({ term, factor }) => ({
        description: `Over the runs that go on, one iteration shrinks the mean of ${print(term)} by a factor below 1`,
        value: factor,
      }));
    case "stopped-at-zero":
      return [
        {
          description: "The loop is stopped where the invariant is 0, and runs only on",
          value: bracket(rule.runsOn),
        },
      ];
    case "vanishing-invariant":
      return [{ description: "The invariant is bounded, and tends to 0 on the runs that never end" }];
  }
}
