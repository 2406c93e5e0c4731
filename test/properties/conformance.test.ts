import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { findMismatch, switchesThatExplain } from '../../properties/conformance.ts';
import type { SeenBatch, Snapshot } from '../../src/model/observations.ts';
import type { Event, History } from '../../src/run/history.ts';
import { parseScenario } from '../../src/scenario/read.ts';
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

const inSight =
  (change: (sees: SeenBatch) => Partial<SeenBatch>): Tampering =>
  (event) => {
    if (event.type !== 'mark' || event.mark.mark !== 'callback' || !event.mark.sees) return undefined;
    return [{ ...event, mark: { ...event.mark, sees: { ...event.mark.sees, ...change(event.mark.sees) } } }];
  };

const TAMPERINGS: Record<string, Tampering> = {
  'a mark dropped': (event) => (event.type === 'mark' ? [] : undefined),
  'a callback fired again': (event) =>
    event.type === 'mark' && event.mark.mark === 'callback' && event.mark.kind === 'finally'
      ? [event, event]
      : undefined,
  'a callback that sees other counts': inSight(({ total }) => ({ total: total + 100 })),
  'a callback that sees other failed jobs': inSight(() => ({ failedIds: 100 })),
  'another timeout': (event) =>
    event.type === 'mark' && event.mark.mark === 'take'
      ? [{ ...event, mark: { ...event.mark, timeout: 1234 } }]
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
  'a reservation that is a second too long': inState(({ jobs }) => {
    const late = jobs.find(({ place }) => place?.reserved);
    const place = late?.place && { ...late.place, dueAt: late.place.dueAt + 1 };
    return place && { jobs: jobs.map((job) => (job === late ? { ...job, place } : job)) };
  }),
  'another outcome': (event) =>
    event.type === 'mark' && event.mark.mark === 'end' && event.mark.outcome === 'ok'
      ? [{ ...event, mark: { ...event.mark, outcome: 'release' } }]
      : undefined,
  'another callback': (event) =>
    event.type === 'mark' && event.mark.mark === 'callback'
      ? [{ ...event, mark: { ...event.mark, kind: event.mark.kind === 'then' ? 'catch' : 'then' } }]
      : undefined,
  'another statement returning': (event) =>
    event.type === 'mark' && event.mark.mark === 'returned'
      ? [{ ...event, mark: { ...event.mark, action: 'stray' } }]
      : undefined,
  'an exception from nowhere': (event) =>
    event.type === 'done' && !event.threw && !event.exits ? [{ ...event, threw: true }] : undefined,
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
  beforeAll(async () => void (trials = await trialsOn(rig, 160)));

  it("accepts the model's own runs, with races and faults", () => {
    expect(nonconforming(trials)).toEqual([]);
    const kinds = new Set(trials.flatMap(({ history }) => history.events.map(({ type }) => type)));
    expect([...kinds]).toEqual(expect.arrayContaining(['crash', 'drop', 'advance']));
  });

  it.each(['12.72.0', '13.43.0'])('accepts its runs as Laravel %s', async (version) => {
    expect(nonconforming(await trialsOn(modelRig(family, version), 40, 1000))).toEqual([]);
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

  // A read, or a look at the clock, shows nothing: the judge has to find out when it happened.
  it.each([
    ['r1', '[{ unless: row, do: [{ write: mine }] }], [{ write: row }]', '', '{ run: r2 }'],
    [
      'r1',
      '[{ transaction: [{ claim: row, do: [] }, { dispatch: a, delay: 20 }] }], [{ unless: row, do: [] }]',
      '',
      '{ advance: 10 }, { run: r2 }',
    ],
    ['w1', '[{ batch: [x, y] }]', '{ run: r1 }, ', '{ advance: 10 }, { run: w2 }'],
    ['w1', '[{ dispatch: a }], [{ clear: default }]', '{ run: r1 }, ', '{ run: r2 }'],
  ])('accepts an overtaking of %s after any command of %s', async (actor, requests, before, overtaking) => {
    for (let steps = 1; steps <= 12; steps++) {
      const { scenario } = parseScenario(`settings: { workers: 2 }
requests: [${requests}]
schedule: [${before}{ run: ${actor}, steps: ${steps} }, ${overtaking}]`);
      expect(nonconforming([await rig.bench.attempt(scenario)])).toEqual([]);
    }
  });

  it('says what the model could have shown instead', async () => {
    const { history } = (await replayOn(rig, 'requests: [[{ dispatch: a }, { call: card }]]')).trial;
    const allowedFor = (tamper: Tampering) => {
      const { at, replacement } = tampered(history, tamper)[0]!;
      const events = history.events.toSpliced(at, 1, ...replacement);
      const mismatch = findMismatch({ ...history, events }, rig.target.behaviour);
      expect(mismatch?.at).toBe(at);
      return mismatch?.allowed;
    };
    const otherCall: Tampering = (event) =>
      event.type === 'mark' && event.mark.mark === 'call'
        ? [{ ...event, mark: { ...event.mark, name: 'mail' } }]
        : undefined;
    const strayLock: Tampering = (event) =>
      event.type === 'settled'
        ? [{ ...event, snapshot: { ...event.snapshot, locks: ['Stray'] } }]
        : undefined;
    const defect: Tampering = (event) =>
      event.type === 'done' ? [{ type: 'defect', actor: event.actor, message: 'gone' }] : undefined;

    expect(allowedFor(otherCall)).toEqual([{ mark: { mark: 'call', name: 'card' } }]);
    expect(allowedFor(TAMPERINGS['an exception from nowhere']!)).toEqual([{ done: true, threw: false }]);
    expect(allowedFor(TAMPERINGS['a lock that nobody took']!)).toMatchObject([
      { snapshot: { locks: [], jobs: [{}] } },
    ]);
    expect(allowedFor(strayLock)).toMatchObject([{ snapshot: { locks: [], jobs: [] } }]);
    expect(allowedFor(defect)).toEqual([]);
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
