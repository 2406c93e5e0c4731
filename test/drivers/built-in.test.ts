import { itPassesCheck, useRig } from '../run/benches.ts';
import { itReplaysTheSamples } from '../run/samples.ts';
import { describeWith } from '../support/servers.ts';

const NEEDS = { memory: [], redis: ['redis', 'postgres'], postgres: ['postgres'] } as const;

for (const [target, needs] of Object.entries(NEEDS)) {
  describeWith(needs, `the ${target} driver`, () => {
    const rig = useRig({ target });
    itReplaysTheSamples(rig);
    itPassesCheck(rig, 96);
  });
}
