/** Seeded interpolation scripts over integers, reals and Booleans, with local constants in each part. */
import { Random } from "../../server/src/core/random";

const LOGICS = {
  QF_UF: ["Bool"],
  QF_LRA: ["Real", "Real", "Bool"],
  QF_LIA: ["Int", "Int", "Int", "Bool"],
  QF_LIRA: ["Int", "Real"],
  QF_NRA: ["Real"],
};

export function randomScript(seed) {
  const random = new Random(seed);
  const logic = Object.keys(LOGICS)[seed % 5];
  const length = random.pick([2, 2, 3, 4]);
  const constants = Array.from({ length: length + 3 }, (_, place) => ({
    name: `c${place}`,
    sort: random.pick(LOGICS[logic]),
  }));
  const visible = Array.from({ length }, (_, place) => constants.slice(place, place + 4));
  const parts = visible.map((own) => {
    const writer = writerOf(own, logic, random);
    return `(and ${Array.from({ length: random.integer(2, 4) }, () => writer(2)).join(" ")})`;
  });
  const declarations = constants.map(({ name, sort }) => `(declare-const ${name} ${sort})`).join(" ");
  const names = parts.map((_, place) => `p${place}`);
  const assertions = parts.map((part, place) => `(assert (! ${part} :named ${names[place]}))`).join("\n");
  const script = `(set-logic ${logic}) ${declarations}\n${assertions}\n(check-sat) (get-interpolants ${names.join(" ")})`;
  return { logic, declarations, parts, script };
}

function writerOf(constants, logic, random) {
  const of = (...sorts) => constants.filter(({ sort }) => sorts.includes(sort)).map(({ name }) => name);
  const numeral = (most, sort, least = 0) => {
    const text = `${random.integer(least, most)}${sort === "Real" ? ".0" : ""}`;
    return random.next() < 0.3 ? `(- ${text})` : text;
  };
  const name = (sort) => {
    const other = logic === "QF_LIRA" && random.next() < 0.3 && of(sort === "Int" ? "Real" : "Int");
    if (other?.length) return `(${sort === "Int" ? "to_int" : "to_real"} ${random.pick(other)})`;
    return of(sort).length > 0 ? random.pick(of(sort)) : numeral(3, sort);
  };
  const term = (sort, depth) => {
    const draw = depth > 0 ? random.next() : 1;
    const inner = () => term(sort, depth - 1);
    if (draw < 0.4) return `(+ ${inner()} ${inner()})`;
    if (draw < 0.47) return `(ite ${formula(0)} ${inner()} ${inner()})`;
    if (draw < 0.6 && sort === "Int")
      return `(${random.pick(["mod", "div"])} ${inner()} ${numeral(5, sort, 2)})`;
    if (draw < 0.6 && logic === "QF_NRA") return `(* ${name(sort)} ${name(sort)})`;
    return random.next() < 0.5 ? name(sort) : `(* ${numeral(4, sort, 2)} ${name(sort)})`;
  };
  const formula = (depth) => {
    const draw = random.next();
    if (depth > 0 && draw < (logic === "QF_UF" ? 0.8 : 0.35))
      return `(${random.pick(["or", "or", "=>", "xor", "and", "="])} ${formula(depth - 1)} ${formula(depth - 1)})`;
    const { name: own, sort } = random.pick(constants);
    if (sort === "Bool") return random.next() < 0.5 ? own : `(not ${own})`;
    const relation = random.pick(["<", "<=", "=", "=", ">=", "distinct"]);
    return `(${relation} ${term(sort, depth)} (+ ${term(sort, 0)} ${numeral(5, sort)}))`;
  };
  return formula;
}
