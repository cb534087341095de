import { Deadline, OutOfTime } from "../../server/src/core/deadline";

/** Runs a search whose time is up once it has looked at its deadline so often, which is the same on every machine. */
export async function withinWork<T>(looks: number, search: () => Promise<T>): Promise<T> {
  const { check } = Deadline.prototype;
  let left = looks;
  Deadline.prototype.check = () => {
    if (--left < 0) throw new OutOfTime();
  };
  try {
    return await search();
  } finally {
    Deadline.prototype.check = check;
  }
}
