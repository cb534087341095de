/** `while`, `do` and `for`, and the jumps out of them. */
import { compare, not, TRUE, type Condition } from "../../algebra/condition";
import { add, call, constantOf, number, ONE, variable, type Expression } from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import { variablesOf } from "../../algebra/traverse";
import { isIntegerValued, isNonNegative } from "../../program/form/evident";
import { expanded } from "../semantics/calls";
import { assignedBy } from "../semantics/environment";
import type { Jumps, Lowering } from "../semantics/lowering";
import { lowerCondition, lowerExpressions } from "../semantics/terms";
import { attempt, fail } from "../syntax/diagnostic";
import type { Reader } from "../syntax/parser";
import * as T from "../syntax/tokens";
import { allItems, allTerms, type Anatomy, type IndexRange, type Name, type Term } from "../syntax/tree";
import { ANNOTATIONS, lowerAnnotations, readAnnotations, type Annotated } from "./annotations";
import type { Form } from "./form";

interface For extends Annotated {
  readonly kind: "for";
  readonly index: Name;
  readonly range: IndexRange;
}

/** A `for` with constant ends is written out if it has at most so many passes, or so many if it walks an array. */
const SHORT = { passes: 6, arrayPasses: 64 };

export const LOOP_KINDS: readonly string[] = ["while", "for", "do"];

export const WHILE: Form<{ readonly kind: "while"; readonly condition: Term } & Annotated> = {
  keywords: { while: "Repeats a statement as long as a condition holds." },
  connectives: { do: "May follow the condition of a `while`.", ...ANNOTATIONS },
  belongsIn: "programs",
  read(reader) {
    reader.take();
    const condition = reader.guard("do");
    const annotations = readAnnotations(reader);
    reader.part(condition);
    return { kind: "while", condition, annotations };
  },
  lower(item, lowering) {
    const site = lowering.site();
    lowerAnnotations(item, site, lowering);
    breakable(lowering, () => {
      const [guard, test] = lowering.captured(() => lowerGuard(item.condition, lowering));
      lowering.emit(lowering.copyOf(test));
      const [, body] = lowering.captured(() => {
        emitPass(item, lowering);
        lowering.emit(test);
      });
      const isPlain = test.kind === "sequence" && test.statements.length === 0;
      if (guard) lowering.emit({ kind: "while", site, guard, body, ...(!isPlain && { test }) });
    });
  },
};

export const DO: Form<{ readonly kind: "do"; readonly condition: Term } & Annotated> = {
  keywords: { do: "Runs a statement, and repeats it as long as the condition after its `while` holds." },
  belongsIn: "programs",
  read(reader) {
    reader.take();
    const annotations = readAnnotations(reader);
    reader.part();
    if (!reader.acceptAfterPart(T.While)) reader.refuse("`while` and a condition");
    return { kind: "do", condition: reader.guard(), annotations };
  },
  lower(item, lowering) {
    const site = lowering.site({ start: item.start, end: item.start + "do".length });
    lowerAnnotations(item, site, lowering);
    breakable(lowering, () => {
      const [, body] = lowering.captured(() => {
        emitPass(item, lowering);
        lowering.scoped(item.condition, false, () => {
          const condition = lowering.checked(item.condition, lowerCondition) ?? TRUE;
          lowering.branch(not(condition), lowering.jumps.break!, () => undefined);
        });
      });
      lowering.emit({ kind: "while", site, guard: TRUE, body });
    });
  },
};

export const FOR: Form<For> = {
  keywords: { for: "Repeats a statement for each integer of a range, both ends included." },
  belongsIn: "programs",
  read(reader) {
    reader.take();
    const header = reader.recovering(() => readHeader(reader));
    const missing = reader.missing();
    if (!header) while (reader.accept(T.Semicolon) && !reader.is(T.OpenBrace)) reader.skipStatement();
    const annotations = readAnnotations(reader);
    reader.part(header ? undefined : missing);
    const nameless: Name = { ...missing, kind: "name", text: "" };
    return {
      kind: "for",
      annotations,
      ...(header ?? { index: nameless, range: { ...missing, low: missing, high: missing } }),
    };
  },
  lower(item, lowering) {
    const { environment, diagnostics } = lowering;
    const { range } = item;
    const ends = attempt(diagnostics, range, () => lowerExpressions([range.low, range.high], environment));
    if (!ends) return lowering.item(item.parts[0]!);
    const [low, high] = ends.map((end, side) =>
      isIntegerValued(end, environment.variables) ? end : call(side === 0 ? "ceil" : "floor", [end]),
    ) as [Expression, Expression];
    const values = item.annotations.length > 0 ? undefined : shortRange(item, low, high);
    lowering.hasShortLoop ||= values !== undefined;
    if (values && lowering.settings.mayUnroll) writeOut(item, values, lowering);
    else emitCounted(item, low, high, lowering);
  },
};

export const JUMP: Form<{ readonly kind: "jump"; readonly word: "break" | "continue" }> = {
  keywords: { break: "Leaves the nearest loop.", continue: "Ends this pass of the nearest loop." },
  belongsIn: "programs",
  within: LOOP_KINDS,
  read: (reader) => ({ kind: "jump", word: reader.take().image === "break" ? "break" : "continue" }),
  lower(item, { jumps }) {
    (jumps[item.word] ?? fail(item, "misplaced", `\`${item.word}\` belongs inside a loop.`))();
  },
};

/** `(i in 1..n)`, with or without the parentheses. */
function readHeader(reader: Reader): Pick<For, "index" | "range"> {
  const [first, hasParentheses] = [reader.peek(), reader.accept(T.OpenParenthesis)];
  if (!reader.is(T.In, 2))
    fail(T.spanOf(reader.peek(0)), "syntax", "Write this loop as `for (i in 1..n) { … }`, or with `while`.");
  const index = reader.name();
  reader.take();
  const range = reader.indexRange();
  reader.bind([index]);
  if (hasParentheses) reader.expect(T.CloseParenthesis);
  else reader.parenthesise(first);
  reader.dropWord("do");
  return { index, range };
}

/** A guard that reads more than coins is worked out into a flag, which is all that the loop's head then has to know. */
function lowerGuard(term: Term, lowering: Lowering): Condition | undefined {
  const guard = lowering.checked(term, lowerCondition);
  const isPlain = (name: string): boolean => lowering.environment.variables.get(name) === "bool";
  const [helpers, read] = [lowering.lastChanged(), guard ? variablesOf(guard) : []];
  const needsFlag = [...read].some(
    (name) => helpers.has(name) && lowering.locals.has(name) && !isPlain(name),
  );
  return needsFlag ? compare(lowering.kept(guard!, "again$"), "==", ONE) : guard;
}

function breakable(lowering: Lowering, step: () => void): void {
  lowering.leavable("done$", (leave) => ({ break: leave }), step);
}

function emitPass({ parts }: Anatomy, lowering: Lowering): void {
  lowering.leavable(
    "skipped$",
    (leave) => ({ continue: leave }),
    () => lowering.item(parts[0]!),
  );
}

/** `break` makes this pass the last, and so needs no flag at the loop's head. */
function emitCounted(item: For & Anatomy, low: Expression, high: Expression, lowering: Lowering): void {
  const { environment } = lowering;
  const site = lowering.site();
  const name = lowering.local(item.index.text, isNonNegative(low, environment.variables) ? "nat" : "int");
  const index = variable(name);
  environment.bindings.set(environment.names.meanings.get(item.index)!, { kind: "value", value: index });
  lowerAnnotations(item, site, lowering);
  const last = mayChange(item, high, lowering) ? lowering.kept(high, "last$") : high;
  const jumpsOf = (leave: () => void): Jumps => ({
    continue: leave,
    break() {
      lowering.assign(name, last);
      leave();
    },
  });
  const [, body] = lowering.captured(() => {
    lowering.leavable("skipped$", jumpsOf, () => lowering.item(item.parts[0]!));
    lowering.assign(name, add(index, ONE));
  });
  lowering.assign(name, low);
  lowering.emit({ kind: "while", site, guard: compare(index, "<=", last), body });
}

/** Whether the body, or a procedure that it calls, assigns a variable that the end reads. */
function mayChange(item: Anatomy, end: Expression, { environment }: Lowering): boolean {
  const assigned = assignedBy(item.parts, environment);
  return [...variablesOf(end)].some((name) => assigned.has(name));
}

function writeOut(item: For & Anatomy, values: readonly bigint[], lowering: Lowering): void {
  const { environment } = lowering;
  const definition = environment.names.meanings.get(item.index)!;
  breakable(lowering, () => {
    for (const value of values) {
      environment.bindings.set(definition, { kind: "value", value: number(value) });
      expanded(environment, () => lowering.scoped(item, false, () => emitPass(item, lowering)));
    }
  });
}

function shortRange(
  { index, parts }: For & Anatomy,
  low: Expression,
  high: Expression,
): bigint[] | undefined {
  const [first, last] = [constantOf(low), constantOf(high)];
  const passes = first && last ? Q.toNumber(Q.subtract(last, first)) + 1 : Infinity;
  if (passes > SHORT.arrayPasses) return undefined;
  const items = allItems(parts);
  const isIndexed = (term: Term): boolean =>
    term.kind === "element" &&
    allTerms([term.index]).some((inner) => inner.kind === "name" && inner.text === index.text);
  const walksArray = allTerms(items.flatMap(({ terms }) => terms)).some(isIndexed);
  const isShort = passes <= SHORT.passes && !items.some(({ kind }) => kind === "while" || kind === "do");
  if (!walksArray && !isShort) return undefined;
  return Array.from({ length: Math.max(passes, 0) }, (_, offset) => first!.numerator + BigInt(offset));
}
