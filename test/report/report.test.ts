import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import memory from '../../drivers/memory/index.ts';
import { driverTarget } from '../../src/driver/target.ts';
import { htmlReport } from '../../src/report/html/index.ts';
import { junitReport } from '../../src/report/junit.ts';
import { markup } from '../../src/report/markup.ts';
import { type Case, findingCase, type Report } from '../../src/report/report.ts';
import { markdownSummary } from '../../src/report/summary.ts';
import { check } from '../../src/search/check.ts';
import { withBench } from '../../src/targets.ts';
import { example, tardy, replayCommand, reportOf, written } from './fixture.ts';

const caseOf = async (...args: Parameters<typeof reportOf>) => (await reportOf(...args)).cases[0] as Case;
const told = ({ timeline }: Case) => timeline.steps.filter(({ kind }) => kind !== 'quiet');

describe('a timeline', () => {
  it('has the crash, the clock jump, and the state after each step', async () => {
    const each = await caseOf([await example('crash-between-push-and-delete')]);
    const steps = told(each).slice(0, 7);
    expect(steps.map(({ actor, kind, words, time }) => [actor, kind, words, time])).toEqual([
      ['r1', 'effect', 'queues a1', 0],
      ['w1', 'effect', 'takes a1', 0],
      ['w1', 'effect', 'runs a1', 0],
      ['w1', 'effect', 'queues a2', 0],
      ['w1', 'crash', 'crashes', 0],
      [undefined, 'clock', '90 s pass', 90],
      ['w1', 'effect', expect.stringMatching(/^takes a\d/), 90],
    ]);
    const statuses = (at: number) =>
      each.timeline.states[steps[at]?.state ?? -1]?.jobs
        .map(({ name, status }) => `${name} ${status}`)
        .sort();
    expect(statuses(4)).toEqual(['a1 reserved until 90 s', 'a2 ready']);
    expect(statuses(5)).toEqual(['a1 ready', 'a2 ready']);
  });

  it('keeps a transaction open past a rollback to a savepoint, and ends it at a crash', async () => {
    const inner = { transaction: [{ write: 'x' }], outcomes: ['rollback' as const] };
    const each = await caseOf([
      written({
        requests: [[{ transaction: [inner, { dispatch: 'a' }, { write: 'y' }] }]],
        schedule: [{ run: 'r1', until: 'push a' }, { crash: 'r1' }],
      }),
    ]);
    expect(
      told(each)
        .slice(0, 3)
        .map(({ words, inTransaction }) => [words, inTransaction]),
    ).toEqual([
      ['opens a transaction', ['r1']],
      ['queues a', ['r1']],
      ['crashes', []],
    ]);
  });

  it('ends at the step that the model cannot take', async () => {
    const each = await caseOf([written({ requests: [[{ dispatch: 'a' }]] })], tardy);
    expect(each.timeline.steps.filter(({ illegal }) => illegal)).toEqual([each.timeline.steps.at(-1)]);
    expect(each.mismatch).toMatchObject({
      happened: 'r1 leaves queued jobs: a (on default, delayed until 5 s, attempts 0)',
      allowed: ['r1 leaves queued jobs: a (on default, ready, attempts 0)'],
    });
  });

  it('keeps the end of a very long run, and says what it left out', async () => {
    const report = await reportOf([
      written({ jobs: { a: { tries: 200, outcomes: ['throw'] } }, requests: [[{ dispatch: 'a' }]] }),
    ]);
    const { steps, states, omitted } = (report.cases[0] as Case).timeline;
    expect(steps).toHaveLength(1000);
    expect(states.at(-1)?.failed).toEqual(['a']);
    expect(htmlReport(report)).toContain(`${omitted} earlier steps are left out`);
  });
});

describe('the report of a check', () => {
  let report: Report;
  beforeAll(async () => {
    const target = driverTarget(memory);
    const result = await withBench(target, {}, (bench) =>
      check(target, bench, { seed: 1, runs: 400, require: ['chain-link-once'] }),
    );
    const saved = result.findings.map((finding) => ({ ...finding, file: `out/${finding.property}.yaml` }));
    const heading = { command: 'check', target: 'memory', seed: 1, conformance: true } as const;
    const cases = saved.map((finding) => findingCase(finding, replayCommand));
    report = { ...heading, verdict: result.verdict, coverage: result.coverage, cases };
  });

  it('is drawn the same after a trip through JSON', () => {
    const copy = JSON.parse(JSON.stringify(report)) as Report;
    for (const draw of [htmlReport, junitReport, markdownSummary]) expect(draw(copy)).toBe(draw(report));
  });

  it('tells a new finding in full in the summary, with what was explored', () => {
    const summary = markdownSummary(report);
    expect(summary).toMatch(/^## ❌ queuecheck check on memory\n\nFailed: 1 new finding/);
    expect(summary).toMatch(
      /```text\n✗ chain-link-once: .*Replay: queuecheck replay out\/chain-link-once.yaml\n```/s,
    );
    expect(summary).toMatch(/^- Explored \d+ runs.*\n- Faults injected/m);
  });

  it('fails in JUnit only the guarantee that was claimed', () => {
    const xml = junitReport(report);
    expect([...xml.matchAll(/name="([\w-]+)"><failure/g)].map(([, name]) => name)).toEqual([
      'chain-link-once',
    ]);
    expect(xml).toContain('name="conformance"></testcase>');
    expect(junitReport({ ...report, conformance: false })).not.toContain('name="conformance"');
  });

  it('skips in JUnit what is known or was never tested, and is an error when inconclusive', () => {
    const cases = report.cases.map((each) => ({ ...each, status: 'known' as const }));
    const coverage = report.coverage && { ...report.coverage, tested: { mine: 0 } };
    const xml = junitReport({ ...report, cases, coverage, verdict: 'inconclusive', reason: 'No Redis.' });
    expect(xml).toContain('failures="0" errors="1"');
    expect(xml).toContain('name="chain-link-once"><skipped message="Known in Laravel');
    expect(xml).toContain('name="mine"><skipped');
    expect(xml).toContain('<error message="No Redis."/>');
  });

  it("does not lay at Laravel's door what a target with a protocol of its own breaks", () => {
    const cases = report.cases.map((each) => ({ ...each, status: 'known' as const, text: '' }));
    for (const draw of [htmlReport, junitReport, markdownSummary]) {
      const text = draw({ ...report, cases, verdict: 'pass', conformance: false });
      expect(text).toMatch(/not claimed/i);
      expect(text).not.toMatch(/known in Laravel/i);
    }
  });

  it('says why it failed when no finding does', () => {
    const stale: Report = { ...report, cases: [], verdict: 'fail', reason: 'A saved case is stale.' };
    for (const draw of [htmlReport, junitReport, markdownSummary])
      expect(draw(stale)).toContain('A saved case is stale.');
    expect(junitReport(stale)).toContain('failures="1"');
  });

  it("stays under GitHub's limit on a summary, however much was found", () => {
    const long = '€'.repeat(100_000);
    const cases = (['failed', 'known', 'passed'] as const).flatMap((status) =>
      Array<Case>(2000).fill({ ...(report.cases[0] as Case), status, text: long, message: long }),
    );
    expect(Buffer.byteLength(markdownSummary({ ...report, cases }))).toBeLessThan(2 ** 20);
  });
});

it('leaves in markup no character of a value that could end its text or attribute', () => {
  const risky = fc.string({
    unit: fc.oneof(fc.constantFrom(...'<>&"\'\0\u001b\uffff'.split('')), fc.string()),
  });
  fc.assert(
    fc.property(
      risky,
      (text) => !/[<>&"'\p{Cc}\uffff]/u.test(markup`${[text]}`.source.replaceAll(/&#\d+;/g, '')),
    ),
    { seed: 1 },
  );
});
