// What a check has explored, which is what its green is worth.

import { effectsOf, effectText, type Event } from '../run/history.ts';
import { Distinct, fingerprint } from './distinct.ts';
import type { Fault } from './interventions.ts';
import type { Trial } from './trial.ts';

export interface Coverage {
  runs: number;
  /** Runs on the model alone, which look for cases worth running on the target. */
  modelRuns: number;
  /** Exact up to 16,384, and then an estimate within about 1%. */
  distinctHistories: number;
  commands: number;
  /** Faults that really hit. */
  faults: Partial<Record<Fault, number>>;
  /** For each guarantee, the runs that put it to the test. */
  tested: Record<string, number>;
  /** In a shard's coverage: what `mergeCoverage` needs to count a history once although two shards ran it. */
  fingerprints?: string;
}

/** What one run adds to the coverage. */
export interface RunSummary {
  commands: number;
  faults: Fault[];
  tested: string[];
  fingerprint: number;
}

function faultIn(event: Event, scheduled: boolean): Fault | undefined {
  if (event.type === 'crash' || event.type === 'drop') return event.type;
  if (event.type === 'command') return event.result === 'refused' ? 'refuse' : undefined;
  if (event.type === 'task')
    return event.task.kind === 'retry' || event.task.kind === 'flush' ? event.task.kind : undefined;
  return event.type === 'advance' && scheduled ? 'advance' : undefined;
}

export function summaryOf({ history, tested }: Trial): RunSummary {
  const scheduleEnd = history.stepEnds.at(-1) ?? 0;
  const faults: Fault[] = [];
  let commands = 0;
  let story = '';
  for (const [at, event] of history.events.entries()) {
    const fault = faultIn(event, at < scheduleEnd);
    if (fault) faults.push(fault);
    if (event.type === 'command' && event.result !== 'resumed') commands++;
    const told = [...(fault ? [fault] : []), ...effectsOf(event).map(effectText)];
    if (told.length > 0) story += `${'actor' in event ? event.actor : ''} ${told.join()};`;
  }
  return { commands, faults, tested: [...tested], fingerprint: fingerprint(story) };
}

function addTo(counts: Record<string, number>, name: string, count = 1): void {
  counts[name] = (counts[name] ?? 0) + count;
}

export class Tally {
  readonly coverage: Coverage;
  readonly histories = new Distinct();

  constructor(guarantees: string[]) {
    const tested = Object.fromEntries(guarantees.map((name) => [name, 0]));
    this.coverage = { runs: 0, modelRuns: 0, distinctHistories: 0, commands: 0, faults: {}, tested };
  }

  count(run: RunSummary): void {
    const { coverage } = this;
    for (const fault of run.faults) addTo(coverage.faults, fault);
    for (const name of run.tested) addTo(coverage.tested, name);
    this.histories.add(run.fingerprint);
    coverage.distinctHistories = this.histories.size;
    coverage.commands += run.commands;
    coverage.runs++;
  }
}

/** The coverage of a campaign from that of its shards. */
export function mergeCoverage(shards: Coverage[]): Coverage {
  const { coverage, histories } = new Tally([]);
  for (const shard of shards) {
    for (const key of ['runs', 'modelRuns', 'commands'] as const) coverage[key] += shard[key];
    for (const key of ['faults', 'tested'] as const) {
      for (const [name, count] of Object.entries(shard[key])) addTo(coverage[key], name, count);
    }
    histories.absorb(shard.fingerprints ?? '');
  }
  const distinctHistories = Math.max(histories.size, ...shards.map((shard) => shard.distinctHistories));
  return { ...coverage, distinctHistories };
}
