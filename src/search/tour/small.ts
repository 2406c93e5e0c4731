import type { Scenario } from '../../scenario/types.ts';
import { alone, DEFERRING, of, TWO_WORKERS, twins, under } from './parts.ts';

/** Small enough for a fault or a rival at every one of their commands. */
export const SMALL_PROGRAMS: Scenario[] = [
  twins({ uniqueFor: 60 }),
  alone({ tries: 2, outcomes: ['throw', 'ok'] }),
  under(TWO_WORKERS, of({ a: { tries: 2 }, b: { outcomes: ['throw'] } }, { batch: ['a', 'b'] })),
  of({ a: { tries: 2 }, b: { outcomes: ['throw'] } }, { chain: ['a', 'b', 'c'] }),
  under(DEFERRING, of({ a: { unique: true } }, { transaction: [{ write: 'order' }, { dispatch: 'a' }] })),
  under(TWO_WORKERS, of({ a: { do: [{ add: ['c'] }] } }, { batch: ['a', 'b'] })),
  of({ b: { unique: true }, c: { class: 'b', unique: true } }, { chain: ['a', 'b'] }, { dispatch: 'c' }),
  under(DEFERRING, of({}, { transaction: [{ dispatch: 'a' }, { transaction: [], outcomes: ['deadlock'] }] })),
  under(
    DEFERRING,
    of({ a: { unique: true } }, { transaction: [{ dispatch: 'a' }], outcomes: ['failCommit', 'commit'] }),
  ),
  of({ a: { tries: 2, do: [{ add: ['b'] }] } }, { chain: [{ batch: ['a'] }, 'c'] }),
  of({ a: { unique: true }, b: { class: 'a', unique: true } }, { dispatch: 'a' }, { batch: ['b'] }),
];
