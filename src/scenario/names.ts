/** a, b, ... z, then a2, b2, ... */
export function jobNameAt(index: number): string {
  return numbered(String.fromCharCode(97 + (index % 26)), Math.floor(index / 26));
}

/** chain, chain2, chain3, ... */
export function numbered(stem: string, index: number): string {
  return index === 0 ? stem : `${stem}${index + 1}`;
}
