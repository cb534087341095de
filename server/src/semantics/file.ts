/** Lowers all of a file but its queries. */
import { all, type Condition } from "../algebra/condition";
import { variablesOf } from "../algebra/traverse";
import { changedBy, statementsOf, type Statement } from "../core/program";
import { attempt, fail, warningAt } from "../syntax/diagnostic";
import type { Assume, Item } from "../syntax/tree";
import { lowerDeclaration, lowerLet } from "./declarations";
import { measured } from "./environment";
import type { Program } from "./expectation-query";
import { lowerStatement, sequenceOf, type ProgramLowering } from "./statements";
import { lowerCondition } from "./terms";

export function lowerFile(items: readonly Item[], lowering: ProgramLowering): Program {
  const { environment, diagnostics } = lowering;
  const statements: Statement[] = [];
  const assumptions: Condition[] = [];
  const lowerItem = (item: Item): void => {
    if (item.kind === "query") return;
    if (item.kind === "var") return lowerDeclaration(item, environment);
    if (item.kind === "let") return lowerLet(item, environment);
    if (environment.language === "pint") {
      fail(item, "misplaced", "A .pint file holds formulas. Statements and `assume` belong in a .prob file.");
    }
    if (item.kind === "assume") return void assumptions.push(lowerAssumption(item, statements, lowering));
    environment.truncatesSubtraction = environment.language === "pgcl";
    statements.push(lowerStatement(item, lowering));
    environment.truncatesSubtraction = false;
  };
  for (const item of items) {
    if (diagnostics.at(-1)?.code === "limit") break;
    attempt(diagnostics, item, () => measured(environment, () => lowerItem(item)));
  }
  const body = sequenceOf(statements);
  const initial = all([...environment.ranges.values(), ...assumptions]);
  return { body, initial, hasTick: statementsOf(body).some(({ kind }) => kind === "tick") };
}

function lowerAssumption(
  item: Assume,
  earlier: readonly Statement[],
  { environment, diagnostics }: ProgramLowering,
): Condition {
  const condition = lowerCondition(item.condition, environment);
  const changed = changedBy(sequenceOf(earlier));
  const stale = [...variablesOf(condition)].find((name) => changed.has(name));
  if (stale) {
    const message = `\`assume\` restricts the initial state wherever it stands, so this is about \`${stale}\` before the statements above change it.`;
    diagnostics.push(warningAt(item, "late-assume", message));
  }
  return condition;
}
