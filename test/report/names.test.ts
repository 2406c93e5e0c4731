// Names that would be code in some language stay text, from the file to the target and into every report.

import { stripVTControlCharacters } from 'node:util';
import { beforeAll, expect, it } from 'vitest';
import { htmlReport } from '../../src/report/html/index.ts';
import { junitReport } from '../../src/report/junit.ts';
import { type Report, replayReport } from '../../src/report/report.ts';
import { markdownSummary } from '../../src/report/summary.ts';
import { replayLines } from '../../src/report/terminal.ts';
import { escapeControls } from '../../src/scenario/problem.ts';
import type { Scenario } from '../../src/scenario/types.ts';
import type { Replay } from '../../src/search/replay.ts';
import { loadTarget, type TargetOptions } from '../../src/targets.ts';
import { laravelOptions } from '../support/php.ts';
import { describeWith } from '../support/servers.ts';
import { parseXml, useBrowser } from './browser.ts';
import { replayAll, replayCommand, written } from './fixture.ts';

const NAMES = [
  '</script><b>x',
  `"a' onclick="b" ]]> &amp;`,
  '\u001b[2J\u001b]0;title\u0007',
  `'); DROP TABLE jobs; --`,
  '{$x} ?> <?php \\',
  '``` | *a* [b](c)',
];

/** The name is a job, a lock, a queue, a batch, a chain and a row. The job fails, so it is put on record too. */
function scenarioWith(name: string, runs: string[]): Scenario {
  return {
    name,
    settings: { queues: ['default', name] },
    jobs: {
      [name]: { unique: true, uniqueId: name, queue: name, do: [{ read: name }], outcomes: ['throw'] },
    },
    requests: [[{ write: name }, { batch: ['member'], name }, { chain: ['head', name], name }]],
    expect: { runs },
  };
}

/** For each name, a file that passes and one that fails. */
async function replayNames(options: TargetOptions): Promise<Replay[]> {
  const files = NAMES.flatMap((name) =>
    [['member', 'head', name], [name]].map((runs) => written(scenarioWith(name, runs), `${name}.yaml`)),
  );
  return replayAll(await loadTarget(options), files);
}

function expectIntact(replays: Replay[]): void {
  for (const [index, name] of NAMES.entries()) {
    const { passed, outcome, trial } = replays[index * 2] as Replay;
    expect(outcome).toMatchObject({
      failed: [name],
      callbacks: [`${name}.then`, `${name}.finally`, `${name}.catch`],
      batches: [{ name }],
    });
    const snapshots = trial.history.events.flatMap((event) => (event.type === 'state' ? event.snapshot : []));
    expect(snapshots.at(-1)?.rows).toEqual([name]);
    expect(snapshots.flatMap(({ locks }) => locks)).toContain(`${name}:${name}`);
    expect(snapshots.flatMap(({ jobs }) => jobs.map(({ place }) => place?.queue))).toContain(name);
    expect(passed).toBe(true);
  }
}

describeWith(['postgres'], "names in the built-in driver's SQL", () => {
  it('come back as they went in', async () => expectIntact(await replayNames({ target: 'postgres' })));
});

describeWith(['redis', 'postgres', 'php12', 'chromium'], 'names on real Laravel', () => {
  const open = useBrowser();
  let replays: Replay[];
  let report: Report;
  beforeAll(async () => {
    replays = await replayNames({ target: 'laravel-database', ...laravelOptions('12') });
    report = replayReport({ target: NAMES.join(' ') }, replays, replayCommand);
  });

  it('come back from PHP, SQL and Redis as they went in', async () => {
    expectIntact(replays);
    expectIntact(await replayNames({ target: 'laravel-redis', ...laravelOptions('12') }));
  });

  it('stay text in HTML', async () => {
    const page = await open(htmlReport(report));
    expect(await page.locator('script').count()).toBe(1);
    expect(await page.locator('[onclick], b b, pre b, td b, h1 b').count()).toBe(0);
    const texts = await page.locator('.act b, td').allTextContents();
    for (const name of NAMES.map(escapeControls))
      expect(texts).toEqual(expect.arrayContaining([name, `runs ${name}`]));
    await page.click('.step:has-text("runs </script>") >> nth=0');
    expect(await page.locator('.now:visible').innerText()).toBe('w1 runs </script><b>x');
    expect(await page.locator('.command:visible, .now:visible').locator('*').count()).toBe(0);
  });

  it('stay text in XML', async () => {
    const elements = await parseXml(await open(''), junitReport(report));
    const tagged = (name: string) => elements.filter(({ tag }) => tag === name);
    expect(tagged('testcase').map(({ attributes }) => attributes.name)).toEqual(
      replays.map(({ file }) => escapeControls(file)),
    );
    expect(tagged('failure').map(({ text }) => text)).toEqual(
      NAMES.map((name) => expect.stringContaining(`runs ${escapeControls(name)}`)),
    );
  });

  it('stay text in the summary', () => {
    const summary = markdownSummary(report);
    expect(summary).not.toMatch(/[^\P{Cc}\n]/u);
    // A fence ends at the first run of backticks that is as long as its own.
    const prose = summary.replaceAll(/^(`{3,})text\n.*?\1$/gms, '').replaceAll(/<\/?(details|summary)>/g, '');
    expect(prose.replaceAll(/\\./g, '')).not.toMatch(/[<>`*&[\]]/);
    for (const name of NAMES)
      expect(prose.replaceAll(/\\(.)/g, '$1')).toContain(`| ${escapeControls(name)} |`);
  });

  it('stay text in the terminal', () => {
    const output = replays.flatMap((replay) => replayLines(replay, true)).join('\n');
    for (const control of ['\u001b[2J', '\u001b]', '\u0007']) expect(output).not.toContain(control);
    for (const name of NAMES)
      expect(stripVTControlCharacters(output)).toContain(`runs ${escapeControls(name)}`);
  });
});
