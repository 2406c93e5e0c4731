// What a check has explored, which is what its green is worth.

import { hash } from 'node:crypto';
import { effectsOf, effectText, type Event, OPERATOR } from '../run/history.ts';
import type { Fault } from './interventions.ts';
import type { Trial } from './trial.ts';

export interface Coverage {
  runs: number;
  /** Runs on the model alone, which look for cases worth running on the target. */
  modelRuns: number;
  distinctHistories: number;
  commands: number;
  /** Faults that really hit. */
  faults: Partial<Record<Fault, number>>;
  /** For each guarantee, the runs that put it to the test. */
  tested: Record<string, number>;
}

function faultIn(event: Event, scheduled: boolean): Fault | undefined {
  if (event.type === 'crash' || event.type === 'drop') return event.type;
  if (event.type === 'command') return event.result === 'refused' ? 'refuse' : undefined;
  if (event.type === 'task' && event.actor === OPERATOR)
    return event.task.kind === 'retry' ? 'retry' : 'flush';
  return event.type === 'advance' && scheduled ? 'advance' : undefined;
}

export class Tally {
  readonly coverage: Coverage;
  readonly #histories = new Set<number>();

  constructor(guarantees: string[]) {
    const tested = Object.fromEntries(guarantees.map((name) => [name, 0]));
    this.coverage = { runs: 0, modelRuns: 0, distinctHistories: 0, commands: 0, faults: {}, tested };
  }

  count({ history, tested }: Trial): void {
    const { coverage } = this;
    const scheduleEnd = history.stepEnds.at(-1) ?? 0;
    let story = '';
    for (const [at, event] of history.events.entries()) {
      const fault = faultIn(event, at < scheduleEnd);
      if (fault) coverage.faults[fault] = (coverage.faults[fault] ?? 0) + 1;
      if (event.type === 'command' && event.result !== 'resumed') coverage.commands++;
      const told = [...(fault ? [fault] : []), ...effectsOf(event).map(effectText)];
      if (told.length > 0) story += `${'actor' in event ? event.actor : ''} ${told.join()};`;
    }
    for (const name of tested) coverage.tested[name] = (coverage.tested[name] ?? 0) + 1;
    this.#histories.add(hash('sha1', story, 'buffer').readUIntBE(0, 6));
    coverage.distinctHistories = this.#histories.size;
    coverage.runs++;
  }
}
