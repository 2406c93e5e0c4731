export interface Row {
  measure: string;
  goal: string;
  figure: string;
}

export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function rounded(value: number): string {
  return Number.isFinite(value) ? Number(value.toPrecision(2)).toLocaleString('en') : '–';
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function geometricMean(values: number[]): number {
  return Math.exp(sum(values.map(Math.log)) / values.length);
}
