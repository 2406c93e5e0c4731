// The sample scenarios were measured on real Laravel, so every target must agree with them.

import { expect, it } from 'vitest';
import type { Behaviour } from '../../src/model/behaviour.ts';
import { type Rig, replayOn, scenariosIn } from './benches.ts';

export const SAMPLES = await scenariosIn('scenarios');

/** In both, the job runs once and succeeds when the fault is gone. */
const FIXED: Record<string, { by: keyof Behaviour; runs: string[] } | undefined> = {
  'commit-fails-then-retries': { by: 'failedCommitDiscardsCallbacks', runs: ['a'] },
  'caught-inner-deadlock': { by: 'nestedDeadlockRollsBack', runs: ['confirm'] },
};

export function itReplaysTheSamples(rig: Rig): void {
  it.each([...SAMPLES])('replays %s', async (name, source) => {
    const result = await replayOn(rig, source);
    const fixed = FIXED[name];
    expect(result).toMatchObject({ conforms: true, unfollowed: undefined });
    if (!fixed || !rig.target.behaviour[fixed.by]) return expect(result.differences).toEqual([]);
    expect(result.outcome).toMatchObject({
      runs: fixed.runs,
      callbacks: [],
      failed: [],
      locks: [],
      batches: [],
    });
    expect(result.violations).toEqual([]);
  });
}
