/** The measures by which states are sorted into kinds. */
import { compare, type Condition } from "../../../../algebra/condition";
import { rationalValue, type Valuation } from "../../../../algebra/evaluate";
import { number } from "../../../../algebra/expression";
import * as Q from "../../../../algebra/rational";
import type { Axis } from "../../boundaries";
import { plain } from "./distances";

/** The value of the axis at a state. Those above its last threshold count as one. */
export function placeOn({ form, thresholds }: Axis, state: Valuation): Condition {
  const value = rationalValue(form, state)!;
  const last = thresholds.length > 0 ? thresholds.reduce(Q.max) : value;
  return compare(plain(form), Q.compare(value, last) > 0 ? ">" : "==", number(Q.min(value, last)));
}
