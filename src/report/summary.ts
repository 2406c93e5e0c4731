// The job summary for GitHub Actions, in its flavour of Markdown.

import { escapeControls } from '../scenario/problem.ts';
import { fenced } from './markup.ts';
import { casesWith, extentOf, knownLabel, titleOf, verdictOf } from './outline.ts';
import type { Case, Report } from './report.ts';

/** GitHub drops a summary of more than 1 MiB. These keep it far below that. */
const MOST = { stories: 10, storyCharacters: 12_000, rows: 100, cellCharacters: 300 };

const ICONS = { pass: '✅', fail: '❌', inconclusive: '⚠️' };

function inline(text: string): string {
  return escapeControls(text).replace(/[\\`*_[\]<>&|~#$@]|:(?=\S)|(?<=www)\./gi, '\\$&');
}

/** The end of a story is what went wrong, so a long one loses its middle. */
function abridged(text: string, most: number, gap: string): string {
  return text.length > most ? `${text.slice(0, most / 2)}${gap}${text.slice(-most / 2)}` : text;
}

function table(header: string[], rows: string[][]): string {
  const cell = (text: string) => inline(abridged(text, MOST.cellCharacters, '…'));
  const more = rows.length > MOST.rows ? [[`and ${rows.length - MOST.rows} more`]] : [];
  return [header, header.map(() => '---'), ...rows.slice(0, MOST.rows).map((row) => row.map(cell)), ...more]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}

function folded(title: string, header: string[], rows: string[][]): string[] {
  if (rows.length === 0) return [];
  return [`<details><summary>${title} (${rows.length})</summary>`, table(header, rows), '</details>'];
}

export function markdownSummary(report: Report): string {
  const { cases, coverage, verdict } = report;
  const failed = casesWith('failed', cases);
  const brief = ({ title, message }: Case) => [title, message];
  const blocks = [
    `## ${ICONS[verdict]} ${inline(titleOf(report))}`,
    inline(verdictOf(report)),
    extentOf(report)
      .map((line) => `- ${inline(line)}`)
      .join('\n'),
    ...failed
      .slice(0, MOST.stories)
      .flatMap(({ title, text }) => [
        `### ${inline(title)}`,
        fenced('text', abridged(text, MOST.storyCharacters, '\n…\n')),
      ]),
    ...folded('Also failed', ['Case', 'What happened'], failed.slice(MOST.stories).map(brief)),
    ...folded(
      knownLabel(report),
      ['Guarantee', 'What happened', 'Needs', 'File'],
      casesWith('known', cases).map((each) => [...brief(each), each.cause.join(', '), each.file]),
    ),
    ...folded('Passed', ['File', 'Name'], casesWith('passed', cases).map(brief)),
    ...folded(
      'Runs that put each guarantee to the test',
      ['Guarantee', 'Runs'],
      Object.entries(coverage?.runs ? coverage.tested : {}).map(([name, runs]) => [name, String(runs)]),
    ),
  ];
  return `${blocks.filter((block) => block !== '').join('\n\n')}\n\n`;
}
