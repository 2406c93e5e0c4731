// Where a run that would never end is given up.

import { Inconclusive } from '../errors.ts';
import type { Command } from '../gate/command.ts';

const MOST_TASKS = 5_000;
const MOST_COMMANDS_IN_A_TASK = 100_000;
const MOST_STORED_JOBS = 1_000;
const MOST_JOBS_IN_A_TASK = 150;
const FOR_EVER = 'Does a job run for ever?';

export function limitTasks(tasks: number, most = MOST_TASKS): void {
  if (tasks > most) throw new Inconclusive(`The queue had not emptied after ${most} polls. ${FOR_EVER}`);
}

export function limitCommands(actor: string, commands: number, last: Command): void {
  if (commands > MOST_COMMANDS_IN_A_TASK)
    throw new Inconclusive(
      `${actor} sent ${MOST_COMMANDS_IN_A_TASK} commands without finishing: ${last.text()}`,
    );
}

/** Each step reads them all, so a job that multiplies would take very long to reach the limit on tasks. */
export function limitStoredJobs(jobs: number): void {
  if (jobs > MOST_STORED_JOBS)
    throw new Inconclusive(
      `More than ${MOST_STORED_JOBS} jobs were queued at once. ${FOR_EVER} For a large workload, use simulate.`,
    );
}

/** On the sync queue jobs run inside each other, and the stack is finite. */
export function limitNestedJobs(actor: string, jobs: number): void {
  if (jobs > MOST_JOBS_IN_A_TASK)
    throw new Inconclusive(
      `${actor} had not finished after ${MOST_JOBS_IN_A_TASK} jobs on the sync queue. ${FOR_EVER}`,
    );
}
