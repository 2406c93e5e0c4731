import { expect, it } from 'vitest';
import { configured } from '../../src/config/config.ts';
import { Project } from '../support/project.ts';

const SETTINGS = `
target: driver.ts
runs: 50
out: cases
app: site
php: php8.3
require: [job-not-lost]
targets:
  nightly: { target: redis, time: 10m }
  laravel-redis: { faults: 1 }
`;

function inProject() {
  const project = new Project({ 'settings.yaml': SETTINGS });
  const given = (flags: object) => configured({ config: project.path('settings.yaml'), ...flags });
  return { project, given };
}

it("paths start from the file's folder, and Laravel's keys reach only Laravel", async () => {
  const { project, given } = inProject();
  const own = await given({});
  expect(own).toMatchObject({ target: project.path('driver.ts'), out: project.path('cases'), runs: 50 });
  expect(own).not.toHaveProperty('app');
  expect(await given({ target: 'laravel-redis' })).toMatchObject({
    target: 'laravel-redis',
    app: project.path('site'),
    php: 'php8.3',
    faults: 1,
    runs: 50,
  });
});

it('a named target and a flag each replace the whole budget', async () => {
  const { given } = inProject();
  expect(await given({ target: 'nightly' })).toMatchObject({
    target: 'redis',
    time: 600,
    runs: undefined,
    require: ['job-not-lost'],
  });
  expect(await given({ time: 5 })).toMatchObject({ time: 5, runs: undefined });
});

it('an option that is undefined hides nothing, and no file is read when none is wanted', async () => {
  expect(await inProject().given({ runs: undefined })).toMatchObject({ runs: 50 });
  expect(await configured({ config: false, target: 'constructor' })).toEqual({
    config: false,
    target: 'constructor',
  });
});
