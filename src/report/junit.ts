// JUnit XML: a test for each property that was judged, or for each file that was replayed.

import { CONFORMANCE } from '../search/trial.ts';
import { lines, markup } from './markup.ts';
import { casesWith, extentOf, knownLabel, titleOf } from './outline.ts';
import type { Case, Report } from './report.ts';

interface Test {
  name: string;
  result?: { tag: 'failure' | 'error' | 'skipped'; message: string };
  cases: Case[];
}

function testOf(report: Report, name: string, cases: Case[], runs?: number): Test {
  const [failed] = casesWith('failed', cases);
  const [known] = casesWith('known', cases);
  if (failed) return { name, cases, result: { tag: 'failure', message: failed.message } };
  // A guarantee that is known to break has not passed, and must not fail the build either.
  if (known)
    return { name, cases, result: { tag: 'skipped', message: `${knownLabel(report)}: ${known.message}` } };
  if (runs === 0) return { name, cases, result: { tag: 'skipped', message: 'No run put it to the test' } };
  return { name, cases };
}

function testsOf(report: Report): Test[] {
  const { command, cases, coverage, conformance, verdict, reason } = report;
  if (command === 'replay' && verdict !== 'inconclusive')
    return cases.map((each) => testOf(report, each.title, [each]));
  const runs = new Map(Object.entries(coverage?.tested ?? {}));
  const names = new Set([
    ...(conformance ? [CONFORMANCE] : []),
    ...runs.keys(),
    ...cases.map(({ title }) => title),
  ]);
  const tests = [...names].map((name) =>
    testOf(
      report,
      name,
      cases.filter(({ title }) => title === name),
      runs.get(name) ?? coverage?.runs,
    ),
  );
  if (verdict === 'pass' || (verdict === 'fail' && casesWith('failed', cases).length > 0)) return tests;
  // No case accounts for the verdict, so the command itself is a test.
  const tag = verdict === 'fail' ? 'failure' : 'error';
  return [...tests, { name: command, cases: [], result: { tag, message: reason ?? verdict } }];
}

function testXml({ name, result, cases }: Test, classname: string) {
  const text = lines(cases.map((each) => each.text).join('\n\n'));
  const body =
    result?.tag === 'failure'
      ? markup`<failure message="${result.message}">${text}</failure>`
      : [
          result && markup`<${result.tag} message="${result.message}"/>`,
          cases.length > 0 && markup`<system-out>${text}</system-out>`,
        ];
  return markup`    <testcase classname="${classname}" name="${name}">${body}</testcase>\n`;
}

export function junitReport(report: Report): string {
  const tests = testsOf(report);
  const count = (tag: string) => tests.filter(({ result }) => result?.tag === tag).length;
  const totals = markup`tests="${tests.length}" failures="${count('failure')}" errors="${count('error')}"`;
  const cases = tests.map((test) => testXml(test, `queuecheck.${report.target}`));
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="queuecheck" ${totals}>
  <testsuite name="${titleOf(report)}" ${totals} skipped="${count('skipped')}">
${cases}    <system-out>${lines(extentOf(report))}</system-out>
  </testsuite>
</testsuites>
`.source;
}
