type Complex = readonly [re: number, im: number];

/** Of a polynomial with simple roots, given from its lowest coefficient, by the Durand-Kerner iteration. */
export function complexRoots(coefficients: readonly number[]): Complex[] {
  const roots = coefficients
    .slice(1)
    .map((_, index): Complex => [Math.cos(index + 0.4), Math.sin(index + 0.4)]);
  for (let round = 0; round < 200; round++) {
    for (const [index, root] of roots.entries()) {
      const value = coefficients.reduceRight<Complex>(
        (sum, own) => minus(times(sum, root), [-own, 0]),
        [0, 0],
      );
      const [re, im] = roots.reduce<Complex>(
        (product, other, at) => (at === index ? product : times(product, minus(root, other))),
        [coefficients.at(-1)!, 0],
      );
      const size = re * re + im * im;
      roots[index] = minus(root, times(value, [re / size, -im / size]));
    }
  }
  return roots;
}

function minus([a, b]: Complex, [c, d]: Complex): Complex {
  return [a - c, b - d];
}

function times([a, b]: Complex, [c, d]: Complex): Complex {
  return [a * c - b * d, a * d + b * c];
}
