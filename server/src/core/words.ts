/** Numbers in messages. */

/** `1 state` or `1,200 states`. */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${grouped(amount)} ${amount === 1 ? singular : plural}`;
}

/** `1,200`. The first call of `toLocaleString` would add 20 ms to a run. */
export function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Rounded to so many significant digits. */
export function decimal(value: number, digits = 6): string {
  return String(Number(value.toPrecision(digits)));
}

/** The same upwards, for a bound. An excess below `slack` in the last digit counts as a rounding error. */
export function roundedUp(value: number, digits: number, slack = 1e-9): number {
  if (value === 0) return 0;
  const unit = 10 ** (Math.floor(Math.log10(Math.abs(value))) + 1 - digits);
  return Number((Math.ceil(value / unit - slack) * unit).toPrecision(digits));
}
