/** The measures by which states are sorted into kinds. */
import { compare, type Condition } from "../../../../algebra/condition";
import { rationalValue, type Valuation } from "../../../../algebra/evaluate";
import { number } from "../../../../algebra/expression";
import * as Q from "../../../../algebra/rational";
import type { Axis } from "../../boundaries";
import { plain } from "./distances";

/** The value of the axis at a state. Those above its last threshold count as one. */
export function placesOn({ form, thresholds }: Axis): (state: Valuation) => Condition {
  const subject = plain(form);
  const last = thresholds.length > 0 ? thresholds.reduce(Q.max) : undefined;
  const beyond = last && compare(subject, ">", number(last));
  return (state) => {
    const value = rationalValue(form, state)!;
    return beyond && Q.compare(value, last) > 0 ? beyond : compare(subject, "==", number(value));
  };
}
