import { expect, it } from 'vitest';
import { viewOf, withoutPlaces } from '../../properties/view.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from '../../src/model/observations.ts';

const NOW = 100;

function holding(dueAt: number, reserved = false): Snapshot {
  const place = { queue: 'default', attempts: 1, reserved, dueAt };
  return { ...EMPTY_SNAPSHOT, jobs: [{ job: 'a', copy: 'a#1', place }] };
}

it('a view forgets times that have come, and keeps those that have not', () => {
  expect(viewOf(holding(NOW, true), NOW)).toBe(viewOf(holding(0), NOW));
  const future = [holding(NOW), holding(NOW + 1), holding(NOW + 2), holding(NOW + 1, true)];
  expect(new Set(future.map((snapshot) => viewOf(snapshot, NOW))).size).toBe(future.length);
});

it('a view without places shows only which jobs exist', () => {
  const bare = (snapshot: Snapshot) => viewOf(withoutPlaces(snapshot), NOW);
  expect(bare(holding(NOW + 1, true))).toBe(bare(holding(0)));
  expect(bare(holding(0))).not.toBe(bare(EMPTY_SNAPSHOT));
});
