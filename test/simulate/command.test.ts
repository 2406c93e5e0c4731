import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { useBrowser } from '../report/browser.ts';
import { describeWith } from '../support/servers.ts';
import { CHECKOUT } from '../support/tools.ts';
import { exampleFile } from './workloads.ts';

const folder = mkdtempSync(join(tmpdir(), 'queuecheck-simulate-'));
afterAll(() => rmSync(folder, { recursive: true }));

function simulate(...args: string[]) {
  const command = [join(CHECKOUT, 'dist/src/cli/main.js'), 'simulate', ...args];
  return spawnSync(process.execPath, command, {
    cwd: folder,
    encoding: 'utf8',
    env: { ...process.env, NO_COLOR: '1' },
  });
}

describe('queuecheck simulate', () => {
  it('prints what its manual shows', () => {
    const manual = readFileSync(join(CHECKOUT, 'docs/simulate.md'), 'utf8');
    for (const flags of [[], ['--compare']]) {
      const { status, stdout } = simulate(exampleFile('plain'), ...flags);
      expect([status, stdout]).toEqual([0, expect.stringContaining('2,420 s')]);
      expect(manual).toContain(stdout);
    }
  });

  it('prints one JSON value, on memory whatever the settings file names', () => {
    writeFileSync(join(folder, 'queuecheck.config.yaml'), 'target: laravel-redis');
    expect(JSON.parse(simulate(exampleFile('plain'), '--json').stdout)).toMatchObject({
      target: expect.stringContaining('memory'),
      first: 2420,
      median: 2700,
      last: 3000,
    });
  });

  it('refuses bad usage in a line or three', () => {
    writeFileSync(join(folder, 'steps.yaml'), 'requests: [[{ dispatch: a }]]\nschedule: [{ run: w1 }]');
    writeFileSync(join(folder, 'lone.yaml'), 'requests: [[{ dispatch: a }]]');
    for (const [args, message] of [
      [['steps.yaml'], /^steps.yaml:2.*does not follow this step/],
      [['lone.yaml', '--compare'], /no layouts to compare/],
      [['lone.yaml', '--html', 'lone.yaml'], /would overwrite/],
      [['lone.yaml', '--html', 'lone.yaml/page.html'], /cannot be written/],
    ] as const) {
      expect(simulate(...args)).toMatchObject({
        status: 2,
        stdout: '',
        stderr: expect.stringMatching(message),
      });
    }
  });
});

describeWith(['chromium'], "a simulation's page", () => {
  const open = useBrowser();
  const pageOf = async (...args: string[]) => {
    const { stdout } = simulate(...args, '--html', 'out/page.html');
    return { stdout, page: await open(readFileSync(join(folder, 'out/page.html'), 'utf8')) };
  };

  it('draws each layout, with the plain one flat for four fifths of the way', async () => {
    const { page } = await pageOf(exampleFile('plain'), '--compare');
    expect(await page.locator('svg').count()).toBe(6);
    const path = await page.locator('.curve:has(title:text-is("plain"))').getAttribute('d');
    const corners = [...(path ?? '').matchAll(/H([\d.]+)V([\d.]+)/g)].map(([, x, y]) => ({
      x: Number(x),
      y: Number(y),
    }));
    const [start, rise, end] = [corners[0], corners.find(({ y }) => y !== corners[0]?.y), corners.at(-1)].map(
      (corner) => corner?.x,
    );
    expect((Number(rise) - Number(start)) / (Number(end) - Number(start))).toBeCloseTo(2420 / 3000, 2);
  });

  it('keeps names as text, there and in the terminal', async () => {
    const name = '</title><b>x\u001b[2J';
    const scenario = { name, settings: { duration: 100 }, requests: [[{ chain: [name] }]] };
    writeFileSync(join(folder, 'names.json'), JSON.stringify(scenario));
    const { page, stdout } = await pageOf('names.json');
    expect(stdout).not.toContain('\u001b');
    expect(await page.locator('b').count()).toBe(0);
    expect(await page.locator('td').first().innerText()).toBe('</title><b>x\\u001b[2J');
  });
});
