/** Lowers all of a file but its queries. */
import { all, type Condition } from "../../algebra/condition";
import { variablesOf } from "../../algebra/traverse";
import type { Statement } from "../../core/program";
import { attempt, fail, isHopeless, warningAt } from "../syntax/diagnostic";
import { allItems, assignedNames, type Assume, type Item } from "../syntax/tree";
import { lowerDeclaration, lowerLet } from "./declarations";
import { measured } from "./environment";
import type { Program } from "./expectation-query";
import { lowerStatement, sequenceOf, type ProgramLowering } from "./statements";
import { lowerCondition } from "./terms";

export function lowerFile(items: readonly Item[], lowering: ProgramLowering): Program {
  const { environment, diagnostics } = lowering;
  const statements: Statement[] = [];
  const assumptions: Condition[] = [];
  const changed = new Set<string>();
  const hasAssumptions = items.some(({ kind }) => kind === "assume");
  const lowerItem = (item: Item): void => {
    if (item.kind === "query") return;
    if (item.kind === "var") return lowerDeclaration(item, environment);
    if (item.kind === "let") return lowerLet(item, environment);
    if (environment.language === "pint") {
      fail(item, "misplaced", "A .pint file holds formulas. Statements and `assume` belong in a .prob file.");
    }
    if (item.kind === "assume") return void assumptions.push(lowerAssumption(item, changed, lowering));
    environment.truncatesSubtraction = environment.language === "pgcl";
    statements.push(lowerStatement(item, lowering));
    environment.truncatesSubtraction = false;
    if (hasAssumptions) for (const { text } of assignedNames([item])) changed.add(text);
  };
  for (const item of items) {
    if (isHopeless(diagnostics)) break;
    attempt(diagnostics, item, () => measured(environment, () => lowerItem(item)));
  }
  const body = sequenceOf(statements);
  const initial = all([...environment.ranges.values(), ...assumptions]);
  return { body, initial, hasTick: allItems(items).some(({ kind }) => kind === "tick") };
}

function lowerAssumption(
  item: Assume,
  changed: ReadonlySet<string>,
  { environment, diagnostics }: ProgramLowering,
): Condition {
  const condition = lowerCondition(item.condition, environment);

  const stale = [...variablesOf(condition)].find((name) => changed.has(name));
  if (stale) {
    const message = `\`assume\` restricts the initial state wherever it stands, so this is about \`${stale}\` before the statements above change it.`;
    diagnostics.push(warningAt(item, "late-assume", message));
  }
  return condition;
}
