/** Rewrites core statements into the shape that a person would have written by hand. */
import { and, compare, isTruth } from "../../algebra/condition";
import { ONE, variable, ZERO, type Expression } from "../../algebra/expression";
import { substitute, variablesOf } from "../../algebra/traverse";
import { enforceLimit } from "../../core/limits";
import {
  allOperandsOf,
  changedBy,
  loopsOf,
  partsOf,
  SKIP,
  statementsOf,
  withOperands,
  withParts,
  type Draw,
  type Site,
  type Statement,
} from "../../core/program";

/** How many statements a rewrite may add by copying. */
const MOST_COPIED = 2;

/** Flat, and without a wrapper around a single statement. */
export function sequenceOf(parts: readonly Statement[]): Statement {
  if (parts.length === 1) return parts[0]!;
  const statements = parts.flatMap((part) => (part.kind === "sequence" ? part.statements : [part]));
  return statements.length === 1 ? statements[0]! : { kind: "sequence", statements };
}

/**
 * Statements that do what a draw and the rest do, without the draw's target, which nothing else reads.
 * `h ~ D; x := h` is `x ~ D`, and `h ~ bernoulli(p); if (h) S else T` is `S [p] T`.
 */
export function withoutHelper(draw: Draw, rest: readonly Statement[]): Statement[] | undefined {
  const { site, target, distribution } = draw;
  const whole = sequenceOf(rest);
  if (changedBy(whole).has(target)) return undefined;
  const [reader, ...otherReaders] = rest.filter((part) => variablesOf(...allOperandsOf(part)).has(target));
  if (reader?.kind === "assign" && reader.value.kind === "variable" && otherReaders.length === 0) {
    const [place, parameters] = [rest.indexOf(reader), variablesOf(...distribution.parameters)];
    if (rest.slice(0, place).every((part) => part.kind === "assign" && !parameters.has(part.target)))
      return rest.with(place, { kind: "draw", site: reader.site, target: reader.target, distribution });
  }
  if (distribution.family !== "bernoulli") return undefined;
  const end = rest.indexOf(otherReaders.at(-1) ?? reader!) + 1;
  const readers = sequenceOf(rest.slice(0, end));
  const [left, right] = [specialised(readers, target, ONE), specialised(readers, target, ZERO)];
  const choice: Statement = { kind: "choice", site, probability: distribution.parameters[0]!, left, right };
  const isSmall =
    sizeOf(choice) <= sizeOf(readers) + 1 + MOST_COPIED && loopsOf(choice).length <= loopsOf(readers).length;
  return isSmall ? [choice, ...rest.slice(end)] : undefined;
}

/** A statement with only the branches that its constant conditions can take. */
export function folded(statement: Statement): Statement {
  if (statement.kind === "sequence") return sequenceOf(statement.statements);
  if (statement.kind === "if" && statement.condition.kind === "truth")
    return statement.condition.value ? statement.consequent : statement.alternative;
  const isIdle =
    statement.kind === "assign"
      ? statement.value.kind === "variable" && statement.value.name === statement.target
      : (statement.kind === "assert" || statement.kind === "observe") && isTruth(statement.condition, true);
  return isIdle ? SKIP : statement;
}

/** Whether every run of a statement that ends, ends in an assignment to the flag. */
export function alwaysJumps(statement: Statement, flag: string): boolean {
  if (statement.kind === "while") return isTruth(statement.guard, true);
  const parts = partsOf(statement);
  if (statement.kind === "sequence") return parts.some((part) => alwaysJumps(part, flag));
  return parts.length > 0 ? parts.every((part) => alwaysJumps(part, flag)) : isJump(statement, flag);
}

/**
 * `break`, `continue` and `return` are lowered to `flag := 1`. This makes each of them skip the rest of the
 * statement. Where it can, it moves the rest into the other branch, and then needs no flag.
 */
export function withJumpsResolved(statement: Statement, flag: string, newSite: () => Site): Statement {
  const goesOn = compare(variable(flag), "==", ZERO);
  const jumping = new Set<Statement>();
  for (const part of statementsOf(statement).toReversed())
    if (isJump(part, flag) || partsOf(part).some((inner) => jumping.has(inner))) jumping.add(part);
  enforceLimit("jumps", [...jumping].filter((part) => isJump(part, flag)).length);
  let isFlagRead = false;

  const followedBy = (first: Statement, rest: Statement): Statement => {
    if (!jumping.has(first)) return sequenceOf([first, rest]);
    if (first.kind === "assign") return first;
    if (first.kind === "sequence")
      return first.statements.reduceRight((later, part) => followedBy(part, later), rest);
    if (first.kind !== "while") {
      const openEnds = partsOf(first).filter((part) => !alwaysJumps(part, flag)).length;
      if (openEnds <= 1 || sizeOf(rest) <= 1) return withParts(first, (part) => followedBy(part, rest));
    }
    isFlagRead = true;
    const own = withParts(first, (part) => followedBy(part, SKIP));
    const guarded = own.kind === "while" ? { ...own, guard: and(goesOn, own.guard) } : own;
    if (sizeOf(rest) === 0) return guarded;
    return sequenceOf([
      guarded,
      { kind: "if", site: newSite(), condition: goesOn, consequent: rest, alternative: SKIP },
    ]);
  };
  const withoutJumps = (part: Statement): Statement => {
    const own = isJump(part, flag) ? SKIP : withParts(part, withoutJumps);
    return own.kind === "sequence" ? folded(own) : own;
  };

  const resolved = followedBy(statement, SKIP);
  enforceLimit("depth", depthOf(resolved));
  if (!isFlagRead) return withoutJumps(resolved);
  return sequenceOf([{ kind: "assign", site: newSite(), target: flag, value: ZERO }, resolved]);
}

/** Gives each further copy of a statement a site of its own. */
export function withDistinctSites(program: Statement, copyOf: (site: Site) => Site): Statement {
  const seen = new Set<Site>();
  const visit = (statement: Statement): Statement => {
    if (statement.kind === "sequence") return withParts(statement, visit);
    const site = seen.has(statement.site) ? copyOf(statement.site) : statement.site;
    seen.add(site);
    return withParts(site === statement.site ? statement : { ...statement, site }, visit);
  };
  return visit(program);
}

function specialised(statement: Statement, name: string, value: Expression): Statement {
  const values = new Map([[name, value]]);
  const visit = (part: Statement): Statement =>
    folded(withOperands(withParts(part, visit), (operand) => substitute(operand, values)));
  return visit(statement);
}

function isJump(statement: Statement, flag: string): boolean {
  return statement.kind === "assign" && statement.target === flag;
}

function depthOf(statement: Statement): number {
  const deepest = partsOf(statement).reduce((most, part) => Math.max(most, depthOf(part)), 0);
  return deepest + Number(statement.kind !== "sequence");
}

function sizeOf(statement: Statement): number {
  return statementsOf(statement).filter(({ kind }) => kind !== "sequence").length;
}
