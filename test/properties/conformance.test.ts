import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { findMismatch, switchesThatExplain } from '../../properties/conformance.ts';
import type { Snapshot } from '../../src/model/observations.ts';
import type { Event, History } from '../../src/run/history.ts';
import type { Trial } from '../../src/search/trial.ts';
import { FAMILIES, modelRig, nonconforming, replayOn, trialsOn } from '../run/benches.ts';

/** What to put in the place of an event, or nothing where this tampering does not apply. */
type Tampering = (event: Event) => Event[] | undefined;

const inState =
  (change: (snapshot: Snapshot) => Partial<Snapshot> | undefined): Tampering =>
  (event) => {
    const changed = event.type === 'state' && change(event.snapshot);
    return changed ? [{ ...event, snapshot: { ...event.snapshot, ...changed } }] : undefined;
  };

const TAMPERINGS: Record<string, Tampering> = {
  'a mark dropped': (event) => (event.type === 'mark' ? [] : undefined),
  'a callback fired again': (event) =>
    event.type === 'mark' && event.mark.mark === 'callback' && event.mark.kind === 'finally'
      ? [event, event]
      : undefined,
  'an attempt miscounted': (event) =>
    event.type === 'mark' && event.mark.mark === 'take'
      ? [{ ...event, mark: { ...event.mark, attempts: event.mark.attempts + 1 } }]
      : undefined,
  "a batch's total changed": inState(
    ({ batches: [first, ...rest] }) =>
      first && { batches: [{ ...first, total: first.total + 100 }, ...rest] },
  ),
  'a job moved to another queue': inState(
    ({ jobs: [first, ...rest] }) =>
      first?.place && { jobs: [{ ...first, place: { ...first.place, queue: 'elsewhere' } }, ...rest] },
  ),
  'a lock that nobody took': inState(({ locks }) => ({ locks: [...locks, 'Stray'] })),
  'a failed job forgotten': (event) =>
    event.type === 'settled' && event.snapshot.failed.length > 0
      ? [{ ...event, snapshot: { ...event.snapshot, failed: event.snapshot.failed.slice(1) } }]
      : undefined,
};

function tampered(history: History, tamper: Tampering) {
  return history.events.flatMap((event, at) => {
    const replacement = tamper(event);
    return replacement ? { at, replacement, history } : [];
  });
}

describe.each(FAMILIES)('conformance in the %s family', (family) => {
  const rig = modelRig(family, '13.26.1');
  let trials: Trial[];
  beforeAll(async () => void (trials = await trialsOn(rig, 300)));

  it("accepts the model's own runs, with races and faults", () => {
    expect(nonconforming(trials)).toEqual([]);
    const kinds = new Set(trials.flatMap(({ history }) => history.events.map(({ type }) => type)));
    expect([...kinds]).toEqual(expect.arrayContaining(['crash', 'drop', 'advance']));
  });

  it.each(['12.72.0', '13.43.0'])('accepts its runs as Laravel %s', async (version) => {
    expect(nonconforming(await trialsOn(modelRig(family, version), 150, 1000))).toEqual([]);
  });

  it.each(Object.entries(TAMPERINGS))('rejects a history with %s, and no earlier than there', (_, tamper) => {
    // A mark that is missing just before a crash cannot be missed.
    const cases = trials
      .filter(({ history }) => history.events.every(({ type }) => type !== 'crash'))
      .flatMap(({ history }) => tampered(history, tamper));
    fc.assert(
      fc.property(fc.nat(cases.length - 1), (index) => {
        const { at, replacement, history } = cases[index]!;
        const events = history.events.toSpliced(at, 1, ...replacement);
        expect(findMismatch({ ...history, events }, rig.target.behaviour)?.at).toBeGreaterThanOrEqual(at);
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  it('names the switch under which a newer Laravel would conform', async () => {
    const { trial } = await replayOn(
      modelRig(family, '13.43.0'),
      `settings: { afterCommit: true }
requests: [[{ transaction: [{ dispatch: a }], outcomes: [failCommit, commit] }]]`,
    );
    expect(findMismatch(trial.history, rig.target.behaviour)).toBeDefined();
    expect(switchesThatExplain(trial.history, rig.target.behaviour)).toEqual([
      'failedCommitDiscardsCallbacks: true',
    ]);
  });
});
