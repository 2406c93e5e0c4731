// Findings, coverage and replays as text. Each function returns lines; all that users wrote is escaped.

import { stripVTControlCharacters } from 'node:util';
import colors from 'picocolors';
import { GUARANTEES } from '../../properties/guarantees.ts';
import type { Effect } from '../run/history.ts';
import { escapeControls } from '../scenario/problem.ts';
import type { Coverage } from '../search/coverage.ts';
import type { Finding } from '../search/findings.ts';
import { type Fault, faultsOf } from '../search/interventions.ts';
import type { Replay } from '../search/replay.ts';
import type { Trial } from '../search/trial.ts';
import { mismatchWords } from './mismatch.ts';
import { programLines } from './program.ts';
import { storyOf } from './story.ts';

const FAULT_NAMES: Record<Fault, [one: string, many: string]> = {
  crash: ['crash', 'crashes'],
  drop: ['lost reply', 'lost replies'],
  refuse: ['refused command', 'refused commands'],
  advance: ['clock jump', 'clock jumps'],
  retry: ['retry', 'retries'],
  flush: ['flush', 'flushes'],
};

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

export function indented(lines: string[]): string[] {
  return lines.map((line) => line && `  ${escapeControls(line)}`);
}

export function columns(rows: string[][]): string[] {
  const width = (cell = '') => stripVTControlCharacters(cell).length;
  const widest = (column: number) => Math.max(...rows.map((row) => width(row[column])));
  return rows.map((row) =>
    row
      .map((cell, column) => cell + ' '.repeat(widest(column) - width(cell)))
      .join('  ')
      .trimEnd(),
  );
}

/** The numbered steps of a run, up to where it stops conforming. */
export function stepLines({ history, facts, mismatch }: Trial, nextEffect?: Effect): string[] {
  const events = history.events.slice(0, mismatch?.at);
  const culprit = mismatch && history.events[mismatch.at];
  const commandsFrom =
    culprit && 'actor' in culprit
      ? events.findLastIndex((event) => event.type === 'task' && event.actor === culprit.actor)
      : undefined;
  const story = storyOf(events, facts.catalog, { nextEffect, commandsFrom });
  const width = String(story.length).length;
  return columns(
    story.map(({ actor, phrases }, index) => [String(index + 1).padStart(width), actor, phrases.join(', ')]),
  );
}

function trialLines(trial: Trial, nextEffect?: Effect): string[] {
  const { scenario, history, facts, mismatch } = trial;
  const lines = ['', ...programLines(scenario), '', ...stepLines(trial, nextEffect), ''];
  if (!mismatch) return lines;
  const { happened, allowed, error } = mismatchWords(history.events, facts.catalog, mismatch);
  const rows = [
    ['What happened:', happened],
    ...allowed.map((each, index) => [index === 0 ? 'The model allows:' : 'or:', each]),
    ...(error ? [['It reported:', error]] : []),
  ];
  return [...lines, ...columns(rows), ''];
}

/** What a finding's text needs to know of its target. Without it, that is taken to be one like Laravel. */
export interface Told {
  remedy?: string;
  /** The target is not held to the model, so what is known of it says nothing of Laravel. */
  unclaimed?: boolean;
}

export function findingLines(finding: Finding & Told, replayCommand: string): string[] {
  const { property, message, known, trial, unfaulted, switches } = finding;
  const faults = [...new Set(faultsOf(trial.scenario))]
    .map((fault) => FAULT_NAMES[fault][0])
    .join(' and the ');
  const remedy = finding.remedy ?? GUARANTEES.find(({ name }) => name === property)?.remedy;
  const heading = escapeControls(`✗ ${property}: ${message}`);
  return [
    known
      ? `${colors.yellow(heading)}    ${colors.dim(finding.unclaimed ? 'not claimed' : 'known in Laravel')}`
      : colors.red(heading),
    ...indented([
      ...trialLines(trial, unfaulted?.nextEffect),
      ...(unfaulted?.holds
        ? [`Without the ${faults} ${trial.mismatch ? 'it conforms' : 'the guarantee holds'}.`]
        : []),
      ...switches.map((setting) => `It would conform with the switch ${setting}.`),
      ...(remedy ? [`Remedy: ${remedy}`] : []),
      `Replay: ${replayCommand}`,
      '',
    ]),
  ];
}

export function coverageLines({
  runs,
  modelRuns,
  distinctHistories,
  commands,
  faults,
  tested,
}: Coverage): string[] {
  const injected = Object.entries(FAULT_NAMES).flatMap(([fault, names]) => {
    const count = faults[fault as Fault];
    return count ? counted(count, ...names) : [];
  });
  const cells = Object.entries(tested).map(([name, count]) => [
    name,
    count === 0 ? 'never' : count.toLocaleString('en'),
  ]);
  const rows = Math.ceil(cells.length / 3);
  const table = Array.from({ length: rows }, (_, row) =>
    cells.filter((_cell, index) => index % rows === row).flat(),
  );
  return [
    `Explored ${counted(runs, 'run')} (${counted(distinctHistories, 'distinct history', 'distinct histories')}, ` +
      `${counted(commands, 'command')}), and ${modelRuns.toLocaleString('en')} more on the model.`,
    `Faults injected: ${injected.join(', ') || 'none'}.`,
    'Runs that put each guarantee to the test:',
    ...indented(columns(table)),
  ];
}

export function replayLines(replay: Replay, inFull: boolean): string[] {
  const { file, passed, conforms, stale, unfollowed, differences, outcome, trial } = replay;
  const state = stale ? 'is stale' : conforms ? 'does not meet its expect' : 'does not conform';
  const heading = passed
    ? `${colors.green('✓')} ${escapeControls(file)}`
    : colors.red(`✗ ${escapeControls(file)} ${state}`);
  if (passed && !inFull) return [heading];
  const { name = '', link, fixedIn = [] } = trial.scenario;
  const show = (value: unknown) => JSON.stringify(value);
  return [
    heading,
    ...indented([
      ...(link
        ? [name, link, ...(fixedIn.length > 0 ? [`Fixed in Laravel ${fixedIn.join(' and ')}.`] : [])]
        : []),
      ...trialLines(trial),
      ...(unfollowed ? [`The schedule could not be followed at ${unfollowed}.`] : []),
      ...columns(
        Object.entries(outcome).flatMap(([key, value]) =>
          value.length > 0 ? [[`${key}:`, show(value)]] : [],
        ),
      ),
      ...trial.violations.map(({ property, message }) => `Breaks ${property}: ${message}.`),
      ...differences.map(
        ({ key, expected, actual }) => `Expected ${key} ${show(expected)}, and got ${show(actual)}.`,
      ),
      '',
    ]),
  ];
}
