import { UsageError } from '../errors.ts';

export const LIMIT_VARIABLE = 'QUEUECHECK_STEP_SECONDS';
const DEFAULT_SECONDS = 20;

/** How long a target may take over one step, in real seconds. */
export function stepSeconds(): number {
  const given = process.env[LIMIT_VARIABLE];
  if (!given) return DEFAULT_SECONDS;
  const seconds = Number(given);
  if (seconds >= 0.1 && seconds <= 86_400) return seconds;
  throw new UsageError(`${LIMIT_VARIABLE} must be a number of seconds, from 0.1 to 86400.`);
}

/** A limit is counted in ticks, not read from a clock, so that a process that was suspended is not blamed. */
export const TICKS = 4;

export function tickMs(): number {
  return (stepSeconds() * 1000) / TICKS;
}
