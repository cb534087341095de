import { Budget } from "../../server/src/core/budget";
import { Deadline, OutOfTime } from "../../server/src/core/deadline";

/** One large step looks at the deadline only once, so it counts as a look for each so much of its work. */
const WORK_PER_LOOK = 5000;

/** Runs a search whose time is up once it has looked at its deadline so often, which is the same on every machine. */
export async function withinWork<T>(looks: number, search: () => Promise<T>): Promise<T> {
  const [{ check }, { spend }] = [Deadline.prototype, Budget.prototype];
  let left = looks;
  Deadline.prototype.check = () => {
    if (--left < 0) throw new OutOfTime();
  };
  Budget.prototype.spend = function (work) {
    spend.call(this, work);
    left -= Math.floor(work / WORK_PER_LOOK);
  };
  try {
    return await search();
  } finally {
    [Deadline.prototype.check, Budget.prototype.spend] = [check, spend];
  }
}
