/** Searches templates of growing size for functions that satisfy I = Φ(I) at every sampled state. */
import type { Valuation } from "../../../../algebra/evaluate";
import type { Expression } from "../../../../algebra/expression";
import { print } from "../../../../algebra/print";
import { treeSplits } from "../model-tree/splits";
import { solveExactly } from "./coefficients";
import { richFamilies } from "./families";
import { piecesOf, type Pieces } from "./pieces";
import { Pool } from "./pool";
import { powersOf } from "./powers";
import { selectTerms, type Selection } from "./select";
import type { Subject } from "./subject";
import { tableOf, type Table } from "./tables";
import { POLYNOMIALS, templatesOf, type Family, type Template } from "./templates";

export interface FixedPoint {
  /** Its value where the guard holds. */
  readonly inside: Expression;
  readonly template: Template;
  /** A few functions of the template, any multiple of which can be added to it. */
  readonly freedoms: () => Promise<Expression[]>;
}

export interface Reach {
  readonly mostColumns: number;
  /** The most columns of all templates together. */
  readonly totalColumns: number;
  /** Whether to try tables over unbounded control, and the pieces that a model tree finds in simulated runs. */
  readonly isExhaustive: boolean;
}

/** Each `next` may be given states at which the last one failed; the same template is then tried again. */
export async function* fixedPointsOf(
  subject: Subject,
  reach: Reach,
): AsyncGenerator<FixedPoint, undefined, readonly Valuation[] | undefined> {
  const pool = new Pool(subject, piecesOf(subject));
  const solved = new Map<string, Expression | undefined>();
  const { isSymbolic } = pool.batchAt(0);
  // However many monomials the data has, there is room for the plainest templates over them.
  const room = subject.dataMonomials.length;
  const mostColumns = Math.max(reach.mostColumns, PLAIN_MULTIPLIERS * room + 1);
  let allowance = Math.max(reach.totalColumns, 2 * SYMBOLIC_SURCHARGE * mostColumns);
  for await (const template of templatesToTry(subject, pool, { ...reach, mostColumns })) {
    for (let attempt = 0; attempt < ATTEMPTS_PER_TEMPLATE; attempt++) {
      subject.context.deadline.check();
      allowance -= template.terms.length * (isSymbolic ? SYMBOLIC_SURCHARGE : 1);
      if (allowance < 0) return undefined;
      const selection = await selectTerms(template, (index) => pool.batchAt(index));
      if (!selection || selection.terms.length > MOST_TERMS + room) break;
      const key = [selection.terms, selection.divisors].map((own) => own.map(print).join()).join("/");
      if (solved.has(key) && attempt > 0) break;
      if (!solved.has(key)) solved.set(key, await solveExactly(subject, selection, selection.states));
      const inside = solved.get(key);
      if (!inside) break;
      const counterexamples = yield { inside, template, freedoms: () => freedomsOf(subject, selection) };
      if (!counterexamples?.length) break;
      pool.addAround(counterexamples);
    }
  }
  return undefined;
}

const ATTEMPTS_PER_TEMPLATE = 4;
const PLAIN_MULTIPLIERS = 3;
const SYMBOLIC_SURCHARGE = 3;
/** A longer solution is an interpolation of the samples, and no closed form. */
const MOST_TERMS = 80;
const MOST_FREEDOMS = 4;
const FIRST_DEGREE = 2;
const SHARE_OF_A_TABLE = 0.7;
const TABLE_BATCHES = 8;

async function* templatesToTry(subject: Subject, pool: Pool, reach: Reach): AsyncGenerator<Template> {
  const { mostColumns } = reach;
  const tried = new Set<string>();
  const fresh = function* (templates: Iterable<Template>): Generator<Template> {
    for (const template of templates) {
      if (tried.size < tried.add([...template.terms, ...template.divisors].map(print).join()).size)
        yield template;
    }
  };
  yield* fresh(templatesOf(subject, [{ ...POLYNOMIALS, highestDegree: FIRST_DEGREE }], mostColumns));
  const powers = await powersOf(subject, pool.pieces, pool.survey());
  const rich = (pieces: Pieces): Family[] => richFamilies(subject, pieces, powers, pool.survey());
  const tableFor = (batches?: number): Table | undefined =>
    tableOf(subject, pool.pieces.visible, pool.survey(batches), !reach.isExhaustive);
  const table = tableFor() && tableFor(TABLE_BATCHES);
  if (table) pool.addAround(table.states);
  const [whole] = table?.isComplete ? templatesOf(subject, [table.family], mostColumns) : [];
  if (whole) {
    // A formula about as long as the table only interpolates it, and is harder to read and to prove.
    yield* fresh(templatesOf(subject, rich(pool.pieces), whole.terms.length * SHARE_OF_A_TABLE));
    yield* fresh([whole]);
  }
  yield* fresh(templatesOf(subject, [...(table ? [table.family] : []), ...rich(pool.pieces)], mostColumns));
  if (!reach.isExhaustive) return;
  const splits = treeSplits(subject.task, subject.context);
  if (splits.length === 0) return;
  const pieces = { ...pool.pieces, visible: [...splits, ...pool.pieces.visible], hidden: [] };
  yield* fresh(templatesOf(subject, rich(pieces), mostColumns));
}

async function freedomsOf(subject: Subject, { freedoms, states }: Selection): Promise<Expression[]> {
  const found: Expression[] = [];
  for (const terms of freedoms().slice(0, MOST_FREEDOMS)) {
    const freedom = await solveExactly(subject, { terms, divisors: [] }, states);
    if (freedom) found.push(freedom);
  }
  return found;
}
