import type { TargetOptions } from '../../src/targets.ts';
import { example, itPassesCheck, useRig } from '../run/benches.ts';
import { laravelOptions } from '../support/php.ts';
import type { Need } from '../support/global-setup.ts';
import { describeWith } from '../support/servers.ts';

function passes(file: string, needs: Need[], options: TargetOptions, runs: number): void {
  describeWith(needs, `the correct driver ${file}`, () => {
    itPassesCheck(useRig(options), runs);
  });
}

const SERVERS = {
  'advisory-locks.ts': 'postgres',
  'single-statement.ts': 'postgres',
  'pool.ts': 'postgres',
  'watch-multi.ts': 'redis',
  'blocking-pop.ts': 'redis',
} as const;

for (const [file, server] of Object.entries(SERVERS))
  passes(file, [server], { target: example('drivers', file) }, 144);

passes(
  'block-for.php',
  ['redis', 'postgres', 'php12'],
  { target: 'laravel-redis', setup: example('drivers', 'block-for.php'), ...laravelOptions('12') },
  80,
);
