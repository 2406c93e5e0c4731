// The model against outcomes that were measured on real Laravel, so that it is held to them without servers.

import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import type { Outcome } from '../../src/scenario/types.ts';
import { DOCUMENTED_FAULTS } from '../laravel/documented-faults.ts';
import { FAMILIES, modelRig, replayOn } from '../run/benches.ts';

type Measured = Partial<Outcome> & { on?: string[] };

const PROGRAMS: Record<string, { measured: Measured[] }> = parse(
  readFileSync(new URL('measured.yaml', import.meta.url), 'utf8'),
);

function withoutEmptyLists(outcome: Outcome) {
  return Object.fromEntries(Object.entries(outcome).filter(([, list]) => list.length > 0));
}

describe.each(FAMILIES)('the model of the %s family', (family) => {
  describe.each(['12.72.0', '13.43.0'])('does as Laravel %s did', (version) => {
    const rig = modelRig(family, version);
    it.each(Object.entries(PROGRAMS))('%s', async (_, { measured, ...scenario }) => {
      const { on: _on, ...expected } = measured.find(
        ({ on }) => on?.includes(`${family} ${version}`) ?? true,
      )!;
      const { conforms, unfollowed, outcome } = await replayOn(rig, JSON.stringify(scenario));
      expect({ conforms, unfollowed }).toEqual({ conforms: true });
      expect(withoutEmptyLists(outcome)).toEqual(expected);
    });
  });

  describe.each([
    ['12.72.0', '12'],
    ['13.26.1', '13.26.1'],
    ['13.43.0', '13'],
  ] as const)('has the faults of Laravel %s', (version, column) => {
    const rig = modelRig(family, version);
    const faults = DOCUMENTED_FAULTS.filter(({ families }) => families.includes(family));
    it.each(faults.map((fault) => [fault.file, fault] as const))('%s', async (_, { source, shownOn }) => {
      const { conforms, unfollowed, passed } = await replayOn(rig, source);
      expect({ conforms, unfollowed, passed }).toEqual({ conforms: true, passed: shownOn[column] });
    });
  });
});
