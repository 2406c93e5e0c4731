import { expect, it } from 'vitest';
import { baseline } from '../../bench/baseline.ts';
import { withSession } from '../../bench/session.ts';
import { describeWith } from '../support/servers.ts';

// Its schedules are interleaved far more finely than those of `check`, so this tests the judge too.
describeWith(['redis', 'postgres'], 'the baseline', () => {
  it.each(['redis', 'postgres'])('finds nothing in the correct %s driver', (target) =>
    withSession({ target }, async (loaded, session) => {
      const budget = { findSeconds: Infinity, shrinkSeconds: 0, runs: 60 };
      expect(await baseline(loaded, session, 1, budget)).toMatchObject({ found: false, runs: 60 });
    }),
  );
});
