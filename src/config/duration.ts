const SECONDS = { ms: 0.001, s: 1, m: 60, h: 3600 };

export const DURATION_ADVICE = 'Give a number and a unit, such as 30s, 10m or 1h.';

export function secondsIn(duration: string): number | undefined {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?)(ms|s|m|h)?$/.exec(duration) ?? [];
  return amount === undefined ? undefined : Number(amount) * SECONDS[unit as keyof typeof SECONDS];
}
