// Replays only: running the search on these bugs here would invite tuning it to them.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Project } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';
import { CHECKOUT } from '../support/tools.ts';
import { Plot } from './bug.ts';
import { bugNamed } from './bugs.ts';
import { HELD_OUT_BUGS } from './held-out.ts';

let plot: Plot;
beforeAll(async () => {
  plot = await Plot.open();
});
afterAll(() => plot.close());

/** The witness gives a conformance finding with the bug, and passes without it. */
async function shows(name: string): Promise<void> {
  const witness = await readFile(join(CHECKOUT, 'test/planted/witnesses', `${name}.yaml`), 'utf8');
  const project = new Project({ 'witness.yaml': witness });
  const replay = await plot.with(bugNamed(name), async (options) => {
    const flags = Object.entries(options).map(([flag, value]) => `--${flag} ${value}`);
    const replay = `replay witness.yaml ${flags.join(' ')}`;
    expect(await project.json(replay, 1)).toMatchObject([{ conforms: false, stale: false }]);
    return replay;
  });
  expect(await project.json(replay)).toMatchObject([{ conforms: true, passed: true }]);
}

const namesOn = (...targets: string[]) =>
  HELD_OUT_BUGS.filter(({ target }) => targets.includes(target)).map(({ name }) => name);

describeWith(['redis', 'postgres'], 'a held-out bug in a real driver', () => {
  it.each(namesOn('redis', 'postgres'))('is shown by its witness: %s', shows);
});

describeWith(['redis', 'postgres', 'php12'], "a held-out bug in a copy of Laravel's source", () => {
  it.each(namesOn('laravel-redis', 'laravel-database'))('is shown by its witness: %s', shows);
});
