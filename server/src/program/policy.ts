/** Memoryless policies of an adversary. */
import type { Condition } from "../algebra/condition";
import type { Expression } from "../algebra/expression";
import { withParts, type Site, type Statement } from "../core/program";

/** The first option whose condition holds is taken, or else the last. Those of a `[]` have no value. */
export type Decision = readonly {
  readonly where: Condition;
  readonly index: number;
  readonly option?: Expression;
}[];
export type Policy = ReadonlyMap<Site, Decision>;

/** The statement in which each choice that the policy decides is made so. */
export function following(policy: Policy, statement: Statement): Statement {
  const own = withParts(statement, (part) => following(policy, part));
  if (own.kind !== "adversary" && own.kind !== "choose") return own;
  const { site } = own;
  const taken = ({ index, option }: Decision[number]): Statement => {
    if (own.kind === "adversary") return index === 0 ? own.left : own.right;
    return option ? { kind: "assign", site, target: own.target, value: option } : own;
  };
  const decision = policy.get(site) ?? [];
  return decision.slice(0, -1).reduceRight<Statement>(
    (alternative, entry) => ({
      kind: "if",
      site,
      condition: entry.where,
      consequent: taken(entry),
      alternative,
    }),
    decision.length > 0 ? taken(decision.at(-1)!) : own,
  );
}
