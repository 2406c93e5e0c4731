// The table in docs/laravel-faults.md, as data.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readScenario } from '../../src/scenario/read.ts';
import { example, FAMILIES } from '../run/benches.ts';
import { CHECKOUT } from '../support/tools.ts';

const ROW =
  /^\|.*\(\.\.\/examples\/(.*\.yaml)\) \| (both|redis|database) \| (yes|fixed) \| (yes|fixed) \| (yes|fixed) \|$/gm;

export const FAULTS_PAGE = readFileSync(join(CHECKOUT, 'docs', 'laravel-faults.md'), 'utf8');

export const DOCUMENTED_FAULTS = await Promise.all(
  [...FAULTS_PAGE.matchAll(ROW)].map(async ([, file = '', queue, oldest, reference, newest]) => ({
    file,
    source: await readScenario(example(file)),
    families: FAMILIES.filter((family) => queue === 'both' || queue === family),
    shownOn: { 12: oldest === 'yes', '13.26.1': reference === 'yes', 13: newest === 'yes' },
  })),
);
