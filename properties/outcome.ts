// What a run came to, in the terms of a scenario's `expect`.

import { isDeepStrictEqual } from 'node:util';
import { callbackName, type Catalog, nameOf } from '../src/run/catalog.ts';
import type { History } from '../src/run/history.ts';
import { EMPTY_SNAPSHOT } from '../src/model/observations.ts';
import type { Family, Outcome, Scenario } from '../src/scenario/types.ts';
import { isAtLeast } from '../src/version.ts';

export function outcomeOf({ events }: History, catalog: Catalog): Outcome {
  const marks = events.flatMap((event) => (event.type === 'mark' ? event.mark : []));
  const snapshots = events.flatMap((event) => ('snapshot' in event ? event : []));
  const { failed, locks, batches } =
    (snapshots.find(({ type }) => type === 'settled') ?? snapshots.at(-1))?.snapshot ?? EMPTY_SNAPSHOT;
  // Stores keep batches in different orders, so their age is taken from when they first showed.
  const byAge = [...new Set(snapshots.flatMap(({ snapshot }) => snapshot.batches.map(({ id }) => id)))];
  return {
    runs: marks.flatMap((mark) =>
      mark.mark === 'start' && catalog.jobs.get(mark.job)?.link.kind !== 'batch'
        ? nameOf(catalog, mark.job)
        : [],
    ),
    callbacks: marks.flatMap((mark) => (mark.mark === 'callback' ? callbackName(catalog, mark) : [])),
    failed: failed.map(({ job }) => nameOf(catalog, job)),
    locks: locks.toSorted(),
    queued: events.flatMap((event) =>
      event.type === 'state' && /^r\d/.test(event.actor)
        ? event.effects.flatMap(({ kind, subject }) => (kind === 'push' ? subject : []))
        : [],
    ),
    dropped: marks.flatMap((mark) => (mark.mark === 'dropped' ? nameOf(catalog, mark.job) : [])),
    calls: marks
      .filter((mark) => mark.mark === 'call')
      .filter(
        ({ name, key }, index, all) =>
          key === undefined || all.findIndex((call) => call.name === name && call.key === key) === index,
      )
      .map(({ name }) => name),
    batches: batches
      .toSorted((a, b) => byAge.indexOf(a.id) - byAge.indexOf(b.id))
      .map(({ of, total, pending, failed, cancelled }) => ({
        name: nameOf(catalog, of),
        total,
        pending,
        failed,
        cancelled,
      })),
  };
}

export interface Difference {
  key: string;
  expected: unknown;
  actual: unknown;
}

/** A major version that the file does not list has the fix if it came after all that it does. */
export function isFixedIn({ fixedIn = [] }: Scenario, version: string | undefined): boolean {
  if (version === undefined || fixedIn.length === 0) return false;
  const sameMajor = fixedIn.filter((fix) => Number.parseInt(fix, 10) === Number.parseInt(version, 10));
  return (sameMajor.length > 0 ? sameMajor : fixedIn).every((fix) => isAtLeast(version, fix));
}

export function unmetExpectations(
  scenario: Scenario,
  family: Family,
  outcome: Outcome,
  violations: string[],
  version?: string,
): Difference[] {
  const { onDatabase, onceFixed, ...general } = scenario.expect ?? {};
  const {
    violates,
    holds = [],
    batches,
    ...lists
  } = {
    ...general,
    ...(family === 'database' ? onDatabase : {}),
    ...(isFixedIn(scenario, version) ? onceFixed : {}),
  };
  const differences: Difference[] = [];
  const compare = (
    key: string,
    expected: unknown,
    actual: unknown,
    met = isDeepStrictEqual(expected, actual),
  ) => {
    if (expected !== undefined && !met) differences.push({ key, expected, actual });
  };

  for (const key of ['runs', 'callbacks', 'failed', 'queued', 'dropped', 'calls'] as const)
    compare(key, lists[key], outcome[key]);
  compare('locks', lists.locks?.toSorted(), outcome.locks);
  compare(
    'batches',
    batches?.map((batch, index) => ({ ...outcome.batches[index], ...batch })),
    outcome.batches,
  );
  compare(
    'violates',
    violates,
    violations,
    violates === 'none' ? violations.length === 0 : violations.includes(violates ?? ''),
  );
  compare('holds', holds, violations, !holds.some((name) => violations.includes(name)));
  return differences;
}
