// A run as Markdown to paste into a bug report. All that users wrote stands inside code fences.

import { GUARANTEES } from '../../properties/guarantees.ts';
import { escapeControls } from '../scenario/problem.ts';
import { formatScenario } from '../scenario/write.ts';
import type { Replay } from '../search/replay.ts';
import { fenced } from './markup.ts';
import { mismatchWords } from './mismatch.ts';
import { phpOf } from './php.ts';
import { settingsLines } from './program.ts';
import { stepLines } from './terminal.ts';

function block(language: string, lines: string[]): string {
  return fenced(language, lines.map(escapeControls).join('\n'));
}

/** `versions` says what the scenario was run on, a line for each program. */
export function bugReport({ trial, outcome }: Replay, versions: string[]): string {
  const { scenario, violations, mismatch, history, facts } = trial;
  const departure = mismatch && mismatchWords(history.events, facts.catalog, mismatch);
  const expected = violations.flatMap(
    ({ property }) => GUARANTEES.find(({ name }) => name === property)?.says ?? [],
  );
  const happened = [
    ...violations.map(({ property, message }) => `${property}: ${message}`),
    ...(departure
      ? [departure.happened, ...departure.allowed.map((allowed) => `  instead of: ${allowed}`)]
      : []),
    ...Object.entries(outcome).flatMap(([key, value]) =>
      value.length > 0 ? `${key}: ${JSON.stringify(value)}` : [],
    ),
  ];
  return [
    '### Versions',
    block('text', [...versions, ...settingsLines(scenario)]),
    '### Code',
    block('php', phpOf(scenario).split('\n')),
    '### Steps',
    'Requests are r1, r2 and so on; workers are w1, w2 and so on.',
    block('text', stepLines(trial)),
    ...(expected.length > 0 ? ['### Expected', ...new Set(expected)] : []),
    '### What happened',
    block('text', happened),
    '### To reproduce',
    'Save this as `bug.yaml`, and run `npx queuecheck replay bug.yaml`.',
    block('yaml', formatScenario(scenario).trimEnd().split('\n')),
  ].join('\n\n');
}
