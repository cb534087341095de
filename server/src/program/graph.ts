/** The control-flow graph of a statement, with the exact step from each of its locations. */
import { namesIn } from "../algebra/queries";
import { operandsOf, type Statement } from "../core/program";
import type { Variables } from "../core/variables";
import { Layout } from "./layout";
import { stepOf, type Stepper } from "./step";

/** A statement that a run can be about to take. */
export type Command = Exclude<Statement, { kind: "sequence" }>;

export interface Location {
  /** Every edge leads to a greater number, unless it leads to a loop's test. */
  index: number;
  /** Nothing where a run has ended. */
  readonly command?: Command;
  /** By branch: the first part of a choice, an `if` or a loop is branch 0. */
  readonly next: Location[];
  readonly step: Stepper;
  /** Every cycle of the graph passes a stop, every run ends at one, and an adversary chooses at one. */
  readonly isStop: boolean;
}

/** Whether an adversary picks among its moves. */
export function isChoice(command: Command | undefined): boolean {
  return command?.kind === "adversary" || command?.kind === "choose";
}

export class Graph {
  readonly layout: Layout;
  readonly entry: Location;
  readonly end: Location;
  /** Where a run ends that fails or is rejected. */
  readonly stopped: Location;
  /** In source order, and then those two. */
  readonly locations: Location[] = [];

  /** Only the named variables are followed. An adversary's choice of a value is listed if its type is an integer one. */
  constructor(
    statement: Statement,
    names: Iterable<string>,
    readonly types: Variables = new Map(),
  ) {
    this.layout = new Layout(names);
    this.stopped = this.listed({ index: 0, next: [], step: () => [], isStop: true });
    this.end = this.listed({ index: 0, next: [], step: () => [], isStop: true });
    this.entry = this.before(statement, this.end);
    this.locations.reverse().forEach((location, index) => (location.index = index));
  }

  /** For each location, the slots whose values can be read from there on, if the end reads the named ones. */
  liveSlots(atEnd: Iterable<string>): number[][] {
    const { slots } = this.layout;
    const maskOf = (names: Iterable<string>): bigint =>
      [...names].reduce(
        (mask, name) => (slots.has(name) ? mask | (1n << BigInt(slots.get(name)!)) : mask),
        0n,
      );
    const live = this.locations.map(({ command }) =>
      maskOf(command ? operandsOf(command).flatMap((operand) => [...namesIn(operand)]) : []),
    );
    live[this.end.index] = maskOf(atEnd);
    for (let isGrowing = true; isGrowing;) {
      isGrowing = false;
      for (const { index, command, next } of this.locations.toReversed()) {
        const kept = ~maskOf(command && "target" in command ? [command.target] : []);
        const grown = next.reduce((mask, later) => mask | (live[later.index]! & kept), live[index]!);
        isGrowing ||= grown !== live[index];
        live[index] = grown;
      }
    }
    return live.map((mask) => [...slots.values()].filter((slot) => (mask >> BigInt(slot)) & 1n));
  }

  /** Lists the locations of a statement, last first, and gives the one at which it starts. */
  private before(statement: Statement, after: Location): Location {
    if (statement.kind === "sequence")
      return statement.statements.reduceRight((next, part) => this.before(part, next), after);
    const next: Location[] = [];
    const step = stepOf(statement, this.layout, this.types);
    const isStop = statement.kind === "while" || isChoice(statement);
    const location = { index: 0, command: statement, next, step, isStop };
    const branches = (...parts: Statement[]): Location[] =>
      parts.reduceRight<Location[]>((later, part) => [this.before(part, after), ...later], []);
    const targets = (): Location[] => {
      switch (statement.kind) {
        case "assign":
        case "draw":
        case "choose":
        case "tick":
          return [after];
        case "choice":
        case "adversary":
          return branches(statement.left, statement.right);
        case "assert":
        case "observe":
          return [after, this.stopped];
        case "if":
          return branches(statement.consequent, statement.alternative);
        case "while":
          return [this.before(statement.body, location), after];
      }
    };
    next.push(...targets());
    return this.listed(location);
  }

  private listed(location: Location): Location {
    this.locations.push(location);
    return location;
  }
}
