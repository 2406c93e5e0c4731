// Whole commands as a user runs them, each against Node starting with nothing to do.

import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { laravelOptions } from '../test/support/php.ts';
import { CHECKOUT } from '../test/support/tools.ts';
import type { Row } from './table.ts';

/** Never synchronous: a server stalls when this process stops reading its log. */
async function secondsFor(args: string[], cwd: string): Promise<number> {
  const start = performance.now();
  await promisify(execFile)(process.execPath, args, { cwd });
  return (performance.now() - start) / 1000;
}

export async function commandRows(quick: boolean): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'queuecheck-bench-'));
  const samples = readdirSync(join(CHECKOUT, 'examples/scenarios')).map((name) =>
    join(CHECKOUT, 'examples/scenarios', name),
  );
  writeFileSync(join(folder, 'large.yaml'), 'requests: [[{ chain: [a, b, c, d, e], times: 100 }]]');
  writeFileSync(join(folder, 'one.yaml'), 'requests: [[{ dispatch: a }]]\nrequire: [commit-delivers]');
  writeFileSync(join(folder, 'three.yaml'), 'requests: [[{ chain: [a, b, c] }]]\nrequire: [chain-in-order]');
  const { php, laravel } = laravelOptions('13');
  const check = (target: string, goal: string, ...more: string[]): [string, string, string[]] => [
    `\`check\` on \`${target}\``,
    goal,
    ['check', '--seed', '1', '--target', target, '--out', target, ...more],
  ];
  const commands: [measure: string, goal: string, args: string[]][] = [
    ['`--help`', '', ['--help']],
    ['`replay` of one sample', '', ['replay', ...samples.slice(0, 1)]],
    [`\`replay\` of ${samples.length} samples`, '', ['replay', ...samples]],
    ['`replay` of 500 jobs', '', ['replay', 'large.yaml']],
    ['`explore` of one job', '', ['explore', 'one.yaml']],
    ['`explore` of a chain of three', '', ['explore', 'three.yaml']],
    check('memory', 'about 10 s'),
  ];
  if (!quick) {
    commands.push(check('redis', 'under 60 s'), check('postgres', 'under 60 s'));
    commands.push(check('laravel-database', 'under 120 s', '--php', php, '--laravel', laravel));
  }
  try {
    const bare = Math.min(await secondsFor(['-e', ''], folder), await secondsFor(['-e', ''], folder));
    const rows: Row[] = [];
    for (const [measure, goal, args] of commands) {
      const seconds = await secondsFor([join(CHECKOUT, 'dist/src/cli/main.js'), ...args], folder);
      rows.push({
        measure,
        goal,
        figure: `${seconds.toFixed(2)} s, ${(seconds / bare).toFixed(0)} times a bare start of Node`,
      });
    }
    return rows;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
