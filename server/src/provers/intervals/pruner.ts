/** All that can be learnt about a conjunction on one box, without splitting it. */
import { isTotal, termsOf } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import * as P from "../../algebra/polynomial";
import { nodesOf, variablesOf, type Node } from "../../algebra/traverse";
import { isIntegerType } from "../../core/variables";
import type { SignCondition } from "../conjunctions/sign-condition";
import type { Conjunction } from "../conjunctions/conjunction";
import { hasShrunk, placesOf, type Box, type Places } from "./box";
import { ALLOWED, constraintOf, Enclosure, rangeSatisfies } from "./enclosure";
import { isPositive, narrowByModel, negateModel, relax } from "./model-sums";
import { Frame, type Model, type Modeller } from "./taylor";

/** One sign condition or other condition. */
export interface Part {
  readonly relation?: SignCondition["relation"];
  /** The places of its variables. */
  readonly used: readonly number[];
  /** Narrows in place. `true` if the part holds throughout, and `false` if nowhere. */
  readonly narrow: (box: I.Interval[]) => boolean | undefined;
  readonly cost: number;
  readonly modeller?: Modeller;
  /** Whether the box itself says all that the part does, give or take its ends. */
  readonly isBound?: boolean;
  /** Whether it is a long polynomial, of which plain intervals tell little. */
  readonly isDense?: boolean;
}

/** A box, and the parts that are not known to hold throughout it. */
export interface Cell {
  readonly box: Box;
  readonly open: readonly Part[];
}

export interface Pruned extends Cell {
  /** For each variable, how much splitting it promises to help the parts that have models. */
  readonly blame?: Float64Array;
  readonly unmodelled: readonly Part[];
  /** Whether the centre of the box seems to satisfy the conjunction. */
  readonly isPromising: boolean;
}

const MOST_ROUNDS = 20;
const DENSE_TERMS = 12;
/** Of coefficients in all the models of one box. */
const MOST_MODEL_ENTRIES = 500_000;

export class Pruner {
  /** Operations so far, roughly. */
  work = 0;
  readonly frame: Frame;
  readonly parts: readonly Part[];
  readonly isInteger: readonly boolean[];
  private readonly hasModels: boolean;

  constructor({ variables, signConditions, others }: Conjunction) {
    const places = placesOf([...variables.keys()]);
    this.frame = new Frame(places);
    this.isInteger = [...variables.values()].map(isIntegerType);
    const rest = others.map((condition): Part => {
      const constraint = constraintOf(condition, places);
      const narrow: Part["narrow"] = (box) =>
        constraint.holdsOn(box) ?? (constraint.narrow(box) && undefined);
      return { ...measure(condition, places), narrow };
    });

    this.parts = [...signConditions.map((signCondition) => this.partOf(signCondition, places)), ...rest];
    this.hasModels =
      this.parts.filter(({ isBound }) => !isBound).length * this.frame.size <= MOST_MODEL_ENTRIES;
  }

  /** The cell that plain contraction leaves of a box, or nothing if no point of it satisfies the conjunction. */
  contract(start: Box): Cell | undefined {
    const box = start.slice();
    let open: readonly Part[] | undefined = this.parts;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const before = box.slice();
      open = this.narrow(box, open, () => false);
      if (!open) return undefined;
      if (!hasShrunk(before, box)) break;
    }
    return { box, open };
  }

  /** A smaller cell with all the points of this one that satisfy the conjunction, or nothing if there are none. */
  prune(cell: Cell): Pruned | undefined {
    const { frame } = this;
    const box = cell.box.slice();
    const isBounded = (place: number): boolean => I.isBounded(box[place]!);
    const left = this.narrow(
      box,
      cell.open,
      ({ isDense, used }) => isDense === true && this.hasModels && used.every(isBounded),
    );
    if (!left) return undefined;
    frame.moveTo(box.slice());
    const [open, unmodelled, models]: [Part[], Part[], Model[]] = [[], [], []];
    let isPromising = true;
    for (const part of left) {
      const model = part.isBound || !part.used.every(isBounded) ? undefined : this.modelOf(part);
      if (model && part.relation !== "==" && isPositive(model)) continue;
      open.push(part);
      if (!model) {
        if (!part.isBound) unmodelled.push(part);
        continue;
      }
      isPromising &&= part.relation !== "==" && model.coefficients[0]! > 0;
      models.push(...(part.relation === "==" ? [model, negateModel(model)] : [model]));
    }
    isPromising &&= unmodelled.length === 0;
    if (!models.every((model) => narrowByModel(model, frame, box))) return undefined;
    if (models.length === 0) return { box, open, unmodelled, isPromising };
    this.work += (models.length ** 2 * frame.dimension) / 20;
    const { model, blame } = relax(models, frame);
    return narrowByModel(model, frame, box) ? { box, open, unmodelled, isPromising, blame } : undefined;
  }

  /** The model on the frame's box. */
  modelOf({ modeller, cost, isDense }: Part): Model | undefined {
    if (!this.hasModels) return undefined;
    this.work += 10 + this.frame.size / 2 + (isDense ? 0 : cost);
    return modeller?.();
  }

  private narrow(
    box: I.Interval[],
    parts: readonly Part[],
    skips: (part: Part) => boolean,
  ): Part[] | undefined {
    const open: Part[] = [];
    this.work += 30 + box.length;
    for (const part of parts) {
      const isSkipped = skips(part);
      const outcome = isSkipped ? undefined : part.narrow(box);
      if (!isSkipped) this.work += part.cost;
      if (outcome === false) return undefined;
      if (outcome === undefined) open.push(part);
    }
    for (let place = 0; place < box.length; place++) {
      if (!this.isInteger[place]) continue;
      box[place] = I.of(Math.ceil(box[place]!.low), Math.floor(box[place]!.high));
      if (I.isEmpty(box[place]!)) return undefined;
    }
    return open;
  }

  private partOf({ expression, relation, polynomial }: SignCondition, places: Places): Part {
    const enclosure = new Enclosure(expression, places);
    const { used, cost } = measure(expression, places);
    const narrow: Part["narrow"] = (box) => {
      const outcome = rangeSatisfies(enclosure.range(box), relation);
      if (outcome === false || (outcome && enclosure.isDefined)) return outcome;
      return enclosure.narrow(box, ALLOWED[relation]) && undefined;
    };

    const isPolynomial = polynomial && [...P.indeterminatesOf(polynomial)].every((name) => places.has(name));
    const exact = isPolynomial && isTotal(expression) ? this.frame.polynomialModeller(polynomial) : undefined;
    return {
      relation,
      used,
      cost,
      narrow,
      modeller: exact ?? this.frame.meanValueModeller(enclosure, used),
      isBound: exact && used.length === 1 && P.degree(polynomial!) === 1,
      isDense: exact && termsOf(expression).length > Math.max(DENSE_TERMS, 2 * used.length + 1),
    };
  }
}

function measure(node: Node, places: Places): Pick<Part, "used" | "cost"> {
  return { used: [...variablesOf(node)].map((name) => places.get(name)!), cost: nodesOf(node).length };
}
