import { isMapping } from './problem.ts';
import type { Scenario } from './types.ts';
import { jobNamesOf } from './walk.ts';

/** More than the rest of a scenario within the limits can weigh, so that jobs rank first. */
const JOB_WEIGHT = 10_000_000;

/** What a key or a keyword costs on top of its place, so that each plainer form weighs less. */
const KEY_WEIGHTS = new Map([
  ['followedBy', 1],
  ['afterCommit', 1],
]);
const KEYWORD_WEIGHTS = new Map([
  ['rollback', 1],
  ['deadlock', 2],
  ['failCommit', 2],
  ['throw', 1],
  ['release', 1],
  ['fail', 2],
  ['untilProcessing', 1],
]);

/** The keys whose text is a keyword. Anywhere else, "fail" is only a name. */
export const KEYWORD_KEYS = new Set(['outcomes', 'unique']);

/** How much there is to read: first the jobs, then statements, keys, numbers and schedule steps. */
export function complexity(scenario: Scenario): number {
  const settings = Object.values(scenario.settings ?? {});
  const jobKeys = Object.values(scenario.jobs ?? {}).flatMap((job) => Object.entries(job));
  return (
    jobNamesOf(scenario).length * JOB_WEIGHT +
    sum(settings.map((value) => weightOf(value))) +
    sum(jobKeys.map(([key, value]) => entryWeight(key, value))) +
    weightOf(scenario.requests) +
    sum((scenario.schedule ?? []).map((step) => weightOf(step)))
  );
}

function weightOf(value: unknown, key = ''): number {
  if (Array.isArray(value)) return 1 + sum(value.map((item) => weightOf(item, key)));
  if (isMapping(value)) return 1 + sum(Object.entries(value).map((entry) => entryWeight(...entry)));
  // A logarithm keeps a delay of 600 from outweighing whole statements.
  if (typeof value === 'number') return 1 + Math.log2(1 + value) / 8;
  return 1 + (typeof value === 'string' && KEYWORD_KEYS.has(key) ? (KEYWORD_WEIGHTS.get(value) ?? 0) : 0);
}

function entryWeight(key: string, value: unknown): number {
  return value === undefined ? 0 : (KEY_WEIGHTS.get(key) ?? 0) + weightOf(value, key);
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
