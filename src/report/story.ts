// A history, told as numbered lines: who did what.

import { triesOf } from '../../properties/learn.ts';
import { EPOCH } from '../gate/command.ts';
import type { Mark, SeenBatch, Snapshot } from '../model/observations.ts';
import { type Catalog, callbackName, nameOf } from '../run/catalog.ts';
import type { Effect, EffectKind, Event } from '../run/history.ts';

export interface StoryLine {
  actor: string;
  phrases: string[];
}

/** As "w1 queues b", and as "before queueing b". */
const VERBS: Record<EffectKind, [string, string]> = {
  push: ['queues', 'queueing'],
  reserve: ['takes', 'taking'],
  run: ['runs', 'running'],
  release: ['releases', 'releasing'],
  delete: ['deletes', 'deleting'],
  lock: ['locks', 'locking'],
  unlock: ['unlocks', 'unlocking'],
  count: ['counts', 'counting'],
  fail: ['records the failure of', 'recording the failure of'],
  callback: ['calls', 'calling'],
  call: ['calls', 'calling'],
  write: ['writes', 'writing'],
  commit: ['commits', 'committing'],
};

function effectPhrase({ kind, subject }: Effect, form: 0 | 1 = 0): string {
  return `${VERBS[kind][form]} ${subject}`.trimEnd();
}

function countWords({ total, pending, failed, failedIds, cancelled, finished }: SeenBatch): string {
  const listed = failedIds === undefined || failedIds === failed ? '' : ` with ${failedIds} listed`;
  return `total ${total}, pending ${pending}, failed ${failed}${listed}${cancelled ? ', cancelled' : ''}${finished ? ', finished' : ''}`;
}

function timeoutWords(seconds: number | undefined): string {
  if (seconds === undefined) return '';
  return seconds > 0 ? `, with a timeout of ${seconds} s` : ', with no timeout';
}

/** Any mark in words, for saying where a target and the model part. */
export function markPhrase(catalog: Catalog, mark: Mark): string {
  if (mark.mark === 'callback')
    return `calls ${callbackName(catalog, mark)}${mark.sees ? `, which sees ${countWords(mark.sees)}` : ''}`;
  if (mark.mark === 'returned') return 'returns from its statement';
  if (mark.mark === 'call') return `calls ${mark.name}`;
  if (mark.mark === 'sleep') return `sleeps ${mark.seconds} s`;
  if (mark.mark === 'operate')
    return `runs queue:${catalog.commands.get(mark.action)?.batch === undefined ? 'clear' : 'retry-batch'}`;
  const job = nameOf(catalog, mark.job);
  switch (mark.mark) {
    case 'take':
      return `begins attempt ${mark.attempts} of ${job}${timeoutWords(mark.timeout)}`;
    case 'start':
      return `starts ${job}`;
    case 'ran':
      return `runs ${job}`;
    case 'end':
      return `${job} ${{ ok: 'returns', throw: 'throws', release: 'releases itself', fail: 'fails itself' }[mark.outcome]}`;
    case 'locking':
      return `asks for the lock of ${job}`;
    case 'skipped':
      return `skips ${job}`;
    case 'dropped':
      return `drops ${job} as a duplicate`;
  }
}

function phrasesOf(catalog: Catalog, event: Event, nextEffect?: Effect): string[] {
  switch (event.type) {
    case 'state':
      return event.effects.map((effect) => effectPhrase(effect));
    case 'mark': {
      const { mark } = event;
      if (mark.mark === 'sleep' && (event.script?.slept ?? mark.seconds) < mark.seconds)
        return ['sleeps past its timeout'];
      if (mark.mark === 'take' && mark.attempts > triesOf(catalog, mark.job))
        return ['finds it out of tries'];
      const notable =
        ['dropped', 'skipped', 'sleep', 'operate'].includes(mark.mark) ||
        (mark.mark === 'end' && mark.outcome !== 'ok');
      return notable ? [markPhrase(catalog, mark)] : event.effects.map((effect) => effectPhrase(effect));
    }
    case 'command':
      if (event.result === 'blocked') return event.asleep ? [] : ['waits for a row lock'];
      return event.result === 'refused'
        ? [`gets an error${nextEffect ? ` before ${effectPhrase(nextEffect, 1)}` : ''}`]
        : [];
    case 'crash':
      return [`crashes${nextEffect ? ` before ${effectPhrase(nextEffect, 1)}` : ''}`];
    case 'drop':
      return ['loses its connection before the reply'];
    case 'task':
      return event.task.kind === 'retry' || event.task.kind === 'flush'
        ? [`runs queue:${event.task.kind}`]
        : [];
    case 'done':
      return event.threw ? ['ends with an exception'] : [];
    case 'advance':
      return [`${event.seconds} s pass`];
    default:
      return [];
  }
}

function isFault(event: Event): boolean {
  return (
    event.type === 'crash' ||
    event.type === 'drop' ||
    (event.type === 'command' && event.result === 'refused')
  );
}

/** `nextEffect` is what the first fault cut off. From `commandsFrom` on, each command is told too, as a race needs. */
export function storyOf(
  events: Event[],
  catalog: Catalog,
  options: { nextEffect?: Effect; commandsFrom?: number } = {},
) {
  const lines: StoryLine[] = [];
  const firstFault = events.find(isFault);
  let open: StoryLine | undefined;
  for (const [at, event] of events.entries()) {
    if (event.type === 'settled') break;
    if (event.type === 'task' || isFault(event)) open = undefined;
    const phrases = phrasesOf(catalog, event, event === firstFault ? options.nextEffect : undefined);
    const sent =
      at >= (options.commandsFrom ?? Infinity) && event.type === 'command' && event.text !== undefined;
    if (sent) phrases.unshift(`sends ${event.text}`);
    if (phrases.length === 0) continue;
    const actor = 'actor' in event ? event.actor : '';
    if (open?.actor !== actor || sent) lines.push((open = { actor, phrases: [] }));
    open.phrases.push(...phrases);
    if (sent) open = undefined;
  }
  return lines;
}

/** Each part of the stored state, in words. */
export function stateWords(
  catalog: Catalog,
  snapshot: Snapshot,
  now: number,
): Record<keyof Snapshot, string> {
  const words = (label: string, items: string[]) => `${label}: ${items.toSorted().join(', ') || 'none'}`;
  const jobs = snapshot.jobs.map(({ job, place }) => {
    if (!place) return nameOf(catalog, job);
    const wait =
      place.dueAt > now
        ? `${place.reserved ? 'reserved' : 'delayed'} until ${place.dueAt - EPOCH} s`
        : 'ready';
    return `${nameOf(catalog, job)} (on ${place.queue}, ${wait}, attempts ${place.attempts})`;
  });
  const batches = snapshot.batches.map((batch) => `${nameOf(catalog, batch.of)} (${countWords(batch)})`);
  return {
    jobs: words('queued jobs', jobs),
    locks: words('locks', snapshot.locks),
    batches: words('batches', batches),
    failed: words(
      'failed jobs',
      snapshot.failed.map(({ job }) => nameOf(catalog, job)),
    ),
    rows: words('rows', snapshot.rows),
    transactions: `committed transactions: ${snapshot.transactions.length}`,
  };
}
