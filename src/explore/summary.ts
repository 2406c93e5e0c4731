// What an exploration covered and what it left out, in words.

import { counted } from '../report/terminal.ts';
import type { Bounds, ExploreResult } from './explore.ts';
import type { FaultKind } from './world.ts';

const FAULT_WORDS: Record<FaultKind, string> = {
  crash: 'a crash',
  drop: 'a lost reply',
  refuse: 'a refused command',
  expire: 'a reservation that expires under a running job',
  throw: 'a handler that throws after its work',
  retry: "an operator's retry",
};

const either = new Intl.ListFormat('en-GB', { type: 'disjunction' });

function faultWords(faults: number, kinds: FaultKind[]): string {
  if (faults === 0 || kinds.length === 0) return 'no fault';
  return `up to ${counted(faults, 'fault')}: ${either.format(kinds.map((kind) => FAULT_WORDS[kind]))}`;
}

function leftOut({ workers, faults, faultKinds, ties, deadlocks }: Bounds): string[] {
  const unused = Object.entries(FAULT_WORDS).filter(([kind]) => !faultKinds.includes(kind as FaultKind));
  return [
    `more than ${counted(workers, 'worker')}, or ${faults === 0 ? 'any fault' : `more than ${counted(faults, 'fault')} in a run`}`,
    ...(faults === 0 ? [] : unused.map(([, words]) => words)),
    "an operator's flush, and anything that happens in the middle of a retry",
    'clock readings between the moments at which a job or a lock falls due',
    ...(ties
      ? ['other orders of jobs that fall due together, and other answers that the target may give']
      : []),
    ...(deadlocks ? ['what follows a deadlock, which some of these schedules come to'] : []),
  ];
}

export function boundsLines(result: ExploreResult): string[] {
  const { bounds, states, executions, endings, onTarget } = result;
  const { workers, faults, faultKinds, faultsCovered } = bounds;
  const size = `${counted(states, 'state')}, ${counted(executions, 'execution')}, ${counted(endings, 'distinct ending')}`;
  const covered =
    faultsCovered < 0
      ? `Searched part of the schedules of ${counted(workers, 'worker')} with no fault (${size}).`
      : `Covered on the model: every schedule of ${counted(workers, 'worker')} with ${faultWords(faultsCovered, faultKinds)} (${size}).`;
  const real = onTarget && [
    `Covered on the target: one schedule for ${onTarget.schedules === endings ? 'each' : onTarget.schedules} of those endings, ` +
      `in ${counted(onTarget.runs, 'run')}; ${onTarget.alike} came to the model's outcome.`,
  ];
  const omissions = [
    ...leftOut({ ...bounds, faults: Math.max(0, Math.min(faults, faultsCovered)) }),
    ...(onTarget
      ? ["the target's other schedules, such as races between the commands of one operation"]
      : []),
  ];
  return [covered, ...(real ?? []), 'Left out:', ...omissions.map((words) => `  - ${words}`)];
}
