// What a check, an exploration or a replay found, as plain data. It survives JSON, so shards can be
// merged, and every kind of report is drawn from it alone.

import { stripVTControlCharacters } from 'node:util';
import { GUARANTEES } from '../../properties/guarantees.ts';
import type { CheckResult } from '../search/check.ts';
import type { Coverage } from '../search/coverage.ts';
import type { Replay } from '../search/replay.ts';
import type { Trial } from '../search/trial.ts';
import { type MismatchWords, mismatchWords } from './mismatch.ts';
import { programLines } from './program.ts';
import type { SavedFinding } from './save.ts';
import { findingLines, replayLines } from './terminal.ts';
import { type Timeline, timelineOf } from './timeline.ts';

export interface Heading {
  command: 'check' | 'explore' | 'replay';
  target: string;
  description?: string;
  seed?: number;
  /** Whether the target was held to the model. Only then is conformance listed as passed. */
  conformance?: boolean;
}

export interface Report extends Heading {
  verdict: CheckResult['verdict'];
  /** Why it did not pass, where no case says so. */
  reason?: string;
  /** For an exploration: whether its bounds were exhausted. */
  complete?: boolean;
  coverage?: Coverage;
  cases: Case[];
}

/** One run that is worth showing: a finding, or a file that was replayed. */
export interface Case {
  status: 'failed' | 'known' | 'passed';
  /** A finding's property, or the name of a replayed file. */
  title: string;
  message: string;
  /** The features and kinds of fault that a finding needs. */
  cause: string[];
  guarantee?: { says: string; remedy: string };
  file: string;
  /** The shell command that runs it again. */
  replay: string;
  program: string[];
  /** As the terminal tells it, without colours. */
  text: string;
  timeline: Timeline;
  mismatch?: MismatchWords;
}

/** From a scenario file to the shell command that replays it. */
export type ReplayCommand = (file: string) => string;

function runOf({ scenario, history, facts, mismatch }: Trial, lines: string[]) {
  return {
    program: programLines(scenario),
    text: stripVTControlCharacters(lines.join('\n')).trimEnd(),
    timeline: timelineOf(history.events, facts.catalog, mismatch?.at),
    mismatch: mismatch && mismatchWords(history.events, facts.catalog, mismatch),
  };
}

export function findingCase(finding: SavedFinding, replayCommand: ReplayCommand): Case {
  const { property, message, known, cause, file, trial } = finding;
  const guarantee = GUARANTEES.find(({ name }) => name === property);
  const replay = replayCommand(file);
  return {
    status: known ? 'known' : 'failed',
    title: property,
    message,
    cause,
    guarantee: guarantee && { says: guarantee.says, remedy: guarantee.remedy },
    file,
    replay,
    ...runOf(trial, findingLines(finding, replay)),
  };
}

function replayMessage({ passed, stale, conforms, differences, trial }: Replay): string {
  if (passed) return trial.scenario.name ?? 'it passed';
  if (stale) return 'it is stale';
  if (!conforms) return 'it does not conform';
  return `it does not meet its expect: ${differences.map(({ key }) => key).join(', ')}`;
}

export function replayReport(
  heading: Omit<Heading, 'command'>,
  replays: Replay[],
  replayCommand: ReplayCommand,
): Report {
  const cases = replays.map(
    (replay): Case => ({
      status: replay.passed ? 'passed' : 'failed',
      title: replay.file,
      message: replayMessage(replay),
      cause: [],
      file: replay.file,
      replay: replayCommand(replay.file),
      ...runOf(replay.trial, replayLines(replay, true)),
    }),
  );
  const verdict = replays.every(({ passed }) => passed) ? 'pass' : 'fail';
  return { ...heading, command: 'replay', verdict, cases };
}
