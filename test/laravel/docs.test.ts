import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { laravelBehaviour } from '../../src/model/behaviour.ts';
import { example } from '../run/benches.ts';
import { DOCUMENTED_FAULTS, FAULTS_PAGE } from './documented-faults.ts';

it('each scenario on the page of faults has a row that is replayed, and none in examples/faults is left out', () => {
  const linked = [...FAULTS_PAGE.matchAll(/\.\.\/examples\/(.*?\.yaml)/g)].map(([, file]) => file);
  expect(DOCUMENTED_FAULTS.map(({ file }) => file)).toEqual(linked);
  expect(linked).toEqual(
    expect.arrayContaining(readdirSync(example('faults')).map((name) => `faults/${name}`)),
  );
});

it('the manual has each switch, with the version at which it turns on', () => {
  const page = readFileSync(new URL('../../docs/laravel.md', import.meta.url), 'utf8');
  const [oldest, newest] = [laravelBehaviour('database', '1.0.0'), laravelBehaviour('database', '99.0.0')];
  const byVersion = Object.entries(newest).filter(([name, value]) => value !== Reflect.get(oldest, name));
  const rows = [...page.matchAll(/^\| `(\w+)` \| (\d+)\.(\d+)\.(\d+) \|/gm)];
  expect(rows.map(([, name]) => name)).toEqual(expect.arrayContaining(byVersion.map(([name]) => name)));
  for (const [, name = '', major, minor, patch] of rows) {
    const before = minor === '0' ? `${Number(major) - 1}.99.0` : `${major}.${Number(minor) - 1}.9`;
    expect(laravelBehaviour('database', `${major}.${minor}.${patch}`)).toHaveProperty(name, true);
    expect(laravelBehaviour('database', before)).toHaveProperty(name, false);
  }
});
