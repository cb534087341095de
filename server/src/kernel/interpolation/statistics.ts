/** How many samples a PAC claim needs, and what a count of hits says about a share. */

/** Bound (11) of Xue and Zhan, for a scenario program with this many unknowns. */
export function scenarioSampleCount(epsilon: number, beta: number, unknowns: number): number {
  return Math.ceil((2 / epsilon) * (unknowns - Math.log(beta)));
}

/** The chance of at most `most` hits in independent trials that each hit with the given chance. */
export function binomialTail(trials: number, chance: number, most: number): number {
  let logTerm = trials * Math.log1p(-chance);
  let total = Math.exp(logTerm);
  for (let hits = 1; hits <= Math.min(most, trials); hits++) {
    logTerm += Math.log((((trials - hits + 1) / hits) * chance) / (1 - chance));
    total += Math.exp(logTerm);
  }
  return total;
}

/** The fewest trials in which an error rate above epsilon gives at most `errors` errors with chance at most beta. */
export function testSampleCount(epsilon: number, beta: number, errors: number): number {
  let [tooFew, enough] = [errors, scenarioSampleCount(epsilon, beta, errors + 1)];
  while (enough - tooFew > 1 && enough < Number.MAX_SAFE_INTEGER) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (binomialTail(middle, epsilon, errors) <= beta) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

/** Chernoff's bounds on the chance of a hit. Each of the two fails with chance at most beta. */
export function chanceBounds(hits: number, trials: number, beta: number): { low: number; high: number } {
  const seen = hits / trials;
  const part = (a: number, b: number): number => (a === 0 ? 0 : a * Math.log(a / b));
  const boundTowards = (end: number): number => {
    let [plausible, excluded] = [seen, end];
    for (let step = 0; step < 50; step++) {
      const middle = (plausible + excluded) / 2;
      const divergence = part(seen, middle) + part(1 - seen, 1 - middle);
      if (trials * divergence > -Math.log(beta)) excluded = middle;
      else plausible = middle;
    }
    return excluded;
  };
  return { low: boundTowards(0), high: boundTowards(1) };
}
