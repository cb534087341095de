/** The part of an invariant that its proof needs. */
import { print } from "../../algebra/print";
import { comparisonsOf, type Mode } from "../../kernel/systems/invariant";
import type { Houdini } from "./houdini";

/** Each looks at every mode. */
const MOST_TRIES = 200;

/** Drops barriers in ever smaller groups, the longest first, while the rest is safe and inductive. */
export async function minimised(houdini: Houdini, whole: readonly Mode[]): Promise<readonly Mode[]> {
  let [modes, triesLeft] = [whole, MOST_TRIES];
  const without = (from: readonly Mode[], keys: readonly string[]): Mode[] =>
    from.map((mode, at) => ({
      ...mode,
      barriers: mode.barriers.filter(
        ({ comparison }) => !keys.includes(print(comparison)) && !keys.includes(`${at} ${print(comparison)}`),
      ),
    }));
  const drop = async (keys: readonly string[]): Promise<void> => {
    const rest = without(modes, keys);
    const bare = rest.map(({ values }) => ({ values, barriers: [] }));
    const again =
      keys.length > 0 &&
      triesLeft-- > 0 &&
      (await houdini.isSafe(rest)) &&
      (await houdini.isClosedUnderJumps(rest)) &&
      (await houdini.extended(
        bare,
        (values) => comparisonsOf(rest.find((mode) => mode.values === values)!).map((own) => [own]),
        true,
      ));
    if (again) modes = again;
    else if (keys.length > 1 && triesLeft > 0)
      for (const half of [keys.slice(0, keys.length >> 1), keys.slice(keys.length >> 1)]) await drop(half);
  };
  const texts = [...new Set(modes.flatMap(comparisonsOf).map(print))].sort((a, b) => b.length - a.length);
  const spare: string[] = [];
  for (const text of texts.length > 1 ? texts : [])
    if (await houdini.isSafe(without(modes, [...spare, text]))) spare.push(text);
  await drop(spare);
  // What the safety of the first choice needed may be spare, now that others have had to stay.
  const left = new Set(modes.flatMap(comparisonsOf).map(print));
  if (spare.some((text) => left.has(text)))
    for (const text of texts) if (!spare.includes(text)) await drop([text]);
  const isCommon = (text: string): boolean =>
    modes.every((mode) => comparisonsOf(mode).some((own) => print(own) === text));
  await drop(
    modes.flatMap((mode, at) =>
      comparisonsOf(mode)
        .map(print)
        .filter((text) => !isCommon(text))
        .map((text) => `${at} ${text}`),
    ),
  );
  return modes;
}
