import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { htmlReport } from '../../src/report/html/index.ts';
import { describeWith } from '../support/servers.ts';
import { useBrowser } from './browser.ts';
import { example, tardy, reportOf, written } from './fixture.ts';

const shown = (page: Page, selector: string) => page.locator(`${selector}:visible`);
const textOf = async (page: Page, selector: string) =>
  (await shown(page, selector).allInnerTexts()).join(' | ').replaceAll(/\s+/g, ' ');

describeWith(['chromium'], 'the HTML report in a browser', () => {
  const open = useBrowser();
  const openExamples = async (...names: string[]) =>
    open(htmlReport(await reportOf(await Promise.all(names.map(example)))));

  it('draws each step in the lane of its actor, and a clock jump across them', async () => {
    const page = await openExamples('crash-between-push-and-delete');
    const span = async (selector: string) => {
      const { x = NaN, width = NaN } = (await shown(page, selector).first().boundingBox()) ?? {};
      return { left: x, right: x + width };
    };
    const worker = await span('.actors b:text("w1")');
    expect((await span('.act:has-text("queues a1")')).right).toBeLessThan(worker.left);
    expect((await span('.crash .act')).left).toBeGreaterThan(worker.left);
    const jump = await span('.clock .act');
    expect([jump.left < worker.left, jump.right > worker.left]).toEqual([true, true]);
  });

  it('steps by keys, buttons and clicks, showing the queue and the command', async () => {
    const page = await openExamples('crash-between-push-and-delete');
    expect(await textOf(page, '.now')).toBe('r1 queues a1');
    await page.keyboard.press('ArrowRight');
    expect(await textOf(page, '.command')).toBe('reserve');
    expect(await textOf(page, '.state')).toContain('a1 default reserved until 90 s 1');
    await page.click('.back');
    expect(await textOf(page, '.state')).toContain('a1 default ready 0');
    await page.keyboard.press('ArrowLeft');
    expect(await textOf(page, '.position')).toMatch(/^1 of/);
    await page.click('.crash');
    await page.click('.forward');
    expect(await textOf(page, '.now')).toBe('90 s pass');
    await page.keyboard.press('End');
    expect(await textOf(page, '.state')).toBe('QUEUES none LOCKS none');

    const before = await shown(page, '.step').count();
    await page.keyboard.press('c');
    expect(await shown(page, '.step').count()).toBeGreaterThan(before);
  });

  it('moves between cases, and shows locks, counters and transactions', async () => {
    const page = await openExamples('unique-held-through-transaction', 'batch-two-workers');
    await page.click('.step:has-text("locks") >> nth=0');
    expect(await textOf(page, '.state')).not.toContain('LOCKS none');
    const bar = "getComputedStyle(document.querySelector('[aria-current=step] .is-open'), '::before').width";
    expect(await page.evaluate(bar)).toBe('6px');

    await page.keyboard.press('n');
    await shown(page, 'h2:has-text("batch-two-workers")').waitFor();
    await page.keyboard.press('End');
    expect(await textOf(page, '.state')).toContain('name total pending failed batch 2 0 0');
    await page.click('nav a >> nth=0');
    await shown(page, 'h2:has-text("unique-held")').waitFor();
    expect(await shown(page, 'article').count()).toBe(1);
  });

  it('opens a conformance finding at its illegal step, beside what the model allowed', async () => {
    const page = await open(
      htmlReport(await reportOf([written({ requests: [[{ dispatch: 'a' }]] })], tardy)),
    );
    expect(await textOf(page, '.happened p')).toBe(
      'r1 leaves queued jobs: a (on default, delayed until 5 s, attempts 0)',
    );
    expect(await textOf(page, '.allowed li')).toBe(
      'r1 leaves queued jobs: a (on default, ready, attempts 0)',
    );
    expect(await shown(page, '.illegal[aria-current]').count()).toBe(1);
  });

  it('opens with no cases', async () => {
    const report = {
      command: 'check',
      target: 'redis',
      verdict: 'inconclusive',
      reason: 'No Redis.',
    } as const;
    const page = await open(htmlReport({ ...report, cases: [] }));
    await page.keyboard.press('ArrowRight');
    expect(await textOf(page, '.verdict')).toBe('Inconclusive. No Redis.');
  });
});
