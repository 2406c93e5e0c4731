// How `check` and `merge` end: the text or the JSON, the reports, and the exit code.

import colors from 'picocolors';
import type { CheckResult } from '../api/check.ts';
import type { Found } from '../api/found.ts';
import { type SavedCase, staleNote } from '../api/saved-cases.ts';
import { columns, counted, coverageLines } from '../report/terminal.ts';
import { escapeControls } from '../scenario/problem.ts';
import { EXIT } from './exit.ts';
import { log, printJson, type ReportFlags, writeReports } from './output.ts';

/** On `memory`, which is where people look first, these known findings are told in full if they are found. */
const SHOWCASE = [
  ['chain-completes', 'unique'],
  ['chain-link-once', 'crash'],
] as const;

export function storyLines({ story, known }: Found): string[] {
  const [heading, ...rest] = story.split('\n');
  return [(known ? colors.yellow : colors.red)(heading), ...rest, ''];
}

function savedLines(savedCases: SavedCase[]): string[] {
  if (savedCases.length === 0) return [];
  const among = (state: SavedCase['state']) => savedCases.filter((each) => each.state === state);
  const counts = (['passed', 'failed', 'stale'] as const).flatMap((state) =>
    among(state).length > 0 ? `${among(state).length} ${state}` : [],
  );
  return [
    `Ran ${counted(savedCases.length, 'saved case')} first: ${counts.join(', ')}.`,
    ...among('stale').map((each) => colors.yellow(`  ${escapeControls(staleNote(each))}`)),
    '',
  ];
}

function summaryLines({ target, verdict, coverage, findings, savedCases, report }: CheckResult): string[] {
  const fresh = findings.filter(({ known }) => !known);
  const known = findings.filter((finding) => finding.known);
  const showcase = SHOWCASE.flatMap(
    ([shown, needs]) =>
      known.find(({ property, cause }) => property === shown && cause.includes(needs)) ?? [],
  );
  const inFull = fresh.length === 0 && target === 'memory' ? showcase : fresh;
  const rows = known.map(({ file, message, cause }) => [
    `  ${escapeControls(file)}`,
    escapeControls(message),
    colors.dim(escapeControls(cause.join(', '))),
  ]);
  const stale = savedCases.filter(({ state }) => state === 'stale').length;
  const staleWords = counted(stale, 'stale saved case');
  const closing = {
    pass: colors.green(
      `Passed: nothing new, and ${counted(known.length, 'known finding')}${stale > 0 ? `, but ${staleWords}` : ''}.`,
    ),
    fail: colors.red(
      `Failed: ${escapeControls(fresh.map(({ property }) => property).join(', ')) || staleWords}.`,
    ),
    inconclusive: colors.yellow('Inconclusive.'),
  };
  const knownHeading = report.conformance
    ? 'Known in Laravel, and so in any target that conforms:'
    : 'Broken, and not claimed by this target:';
  return [
    ...(known.length > 0 ? [knownHeading, ...columns(rows), ''] : []),
    ...inFull.flatMap(storyLines),
    ...savedLines(savedCases),
    ...(coverage.runs > 0 ? [...coverageLines(coverage), ''] : []),
    closing[verdict],
  ];
}

/** `json` is what `--json` prints, if that is not the result without its report. */
export async function conclude(result: CheckResult, flags: ReportFlags & { json?: boolean }, json?: unknown) {
  const { report, ...plain } = result;
  if (flags.json) {
    printJson(json ?? plain);
    for (const each of result.savedCases) if (each.state === 'stale') log(escapeControls(staleNote(each)));
  } else console.log(summaryLines(result).join('\n'));
  if (result.reason) log(result.reason);
  process.exitCode = EXIT[result.verdict];
  await writeReports(report, flags);
}
