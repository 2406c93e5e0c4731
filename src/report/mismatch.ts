// Where a target and the model part: what happened, beside what the model allowed.

import type { Mismatch } from '../../properties/conformance.ts';
import type { Allowed } from '../../properties/explainer.ts';
import { EPOCH } from '../gate/command.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from '../model/observations.ts';
import type { Catalog } from '../run/catalog.ts';
import type { Event } from '../run/history.ts';
import { markPhrase, stateWords } from './story.ts';

export interface MismatchWords {
  happened: string;
  allowed: string[];
  /** The exception that the actor went on to report, if any. */
  error?: string;
}

export function mismatchWords(events: Event[], catalog: Catalog, { at, allowed }: Mismatch): MismatchWords {
  const event = events[at];
  if (!event || event.type === 'defect') return { happened: event?.message ?? '', allowed: [] };
  const earlier = events.slice(0, at);
  const now = events.slice(0, at + 1).findLast((each) => each.type === 'advance')?.now ?? EPOCH;
  const before = earlier.findLast((each) => 'snapshot' in each)?.snapshot ?? EMPTY_SNAPSHOT;
  const actor = 'actor' in event ? event.actor : 'time';

  const snapshots = [event, ...allowed].flatMap((each) => ('snapshot' in each ? each.snapshot : []));
  const wordsOf = (snapshot: Snapshot) => stateWords(catalog, snapshot, now);
  const parts = (Object.keys(before) as (keyof Snapshot)[]).filter((part) =>
    snapshots.some((snapshot) => wordsOf(snapshot)[part] !== wordsOf(before)[part]),
  );
  const describe = (step: Allowed) => {
    if ('mark' in step) return `${actor} ${markPhrase(catalog, step.mark)}`;
    if ('snapshot' in step)
      return `${actor} leaves ${parts.map((part) => wordsOf(step.snapshot)[part]).join('; ')}`;
    if ('blocked' in step) return `${actor} waits for a row lock`;
    return `${actor} ends its task${step.threw ? ' with an exception' : ''}`;
  };

  const done = events.slice(at).find((each) => each.type === 'done' && each.actor === actor);
  return {
    happened: describe(
      'mark' in event || 'snapshot' in event
        ? event
        : { done: true, threw: event.type === 'done' && event.threw },
    ),
    allowed: [...new Set(allowed.map(describe))],
    error: done?.type === 'done' ? done.error : undefined,
  };
}
