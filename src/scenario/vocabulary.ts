// The names that a program brings into being, which its schedule and `expect` may then use.
import { jobOf, lockKeyOf, overlapKeyOf, overlapsOf, settingsOf } from './defaults.ts';
import type { Effect, Scenario } from './types.ts';
import { jobNamesOf, statementsOf } from './walk.ts';

export type Noun =
  'actor' | 'job' | 'job or batch step' | 'batch' | 'callback' | 'lock' | 'job or lock' | 'row' | 'call';
export type Vocabulary = Record<Noun, Set<string>>;

/** What each kind of effect is about, and whether a command has it, which `refuse` needs. */
export const EFFECTS = new Map<string, { subject?: Noun; hasCommand: boolean }>([
  ['push', { subject: 'job or batch step', hasCommand: true }],
  ['reserve', { subject: 'job or batch step', hasCommand: true }],
  ['run', { subject: 'job or batch step', hasCommand: false }],
  ['release', { subject: 'job', hasCommand: true }],
  ['delete', { subject: 'job or batch step', hasCommand: true }],
  ['lock', { subject: 'job or lock', hasCommand: true }],
  ['unlock', { subject: 'job or lock', hasCommand: true }],
  ['count', { subject: 'job', hasCommand: true }],
  ['fail', { subject: 'job or batch step', hasCommand: true }],
  ['callback', { subject: 'callback', hasCommand: false }],
  ['call', { subject: 'call', hasCommand: false }],
  ['write', { subject: 'row', hasCommand: true }],
  ['commit', { hasCommand: true }],
]);

/** The keys of `expect` that list names. */
export const EXPECTED_NAMES = [
  ['runs', 'job'],
  ['callbacks', 'callback'],
  ['failed', 'job or batch step'],
  ['locks', 'lock'],
  ['queued', 'job or batch step'],
  ['dropped', 'job'],
  ['calls', 'call'],
] as const;

export function splitEffect(effect: Effect): { kind: string; subject?: string } {
  const space = effect.indexOf(' ');
  return space < 0 ? { kind: effect } : { kind: effect.slice(0, space), subject: effect.slice(space + 1) };
}

export function vocabularyOf(scenario: Scenario): Vocabulary {
  const jobs = jobNamesOf(scenario);
  const unique = jobs.map((name) => jobOf(scenario, name)).filter((job) => job.unique !== false);
  const overlaps = Object.values(scenario.jobs ?? {}).flatMap(overlapsOf);
  const locks = [...unique.map(lockKeyOf), ...overlaps.map(overlapKeyOf)];
  const vocabulary: Vocabulary = {
    actor: new Set([
      ...scenario.requests.map((_, index) => `r${index + 1}`),
      ...Array.from({ length: settingsOf(scenario).workers }, (_, index) => `w${index + 1}`),
    ]),
    job: new Set(jobs),
    'job or batch step': new Set(jobs),
    batch: new Set(),
    callback: new Set(jobs.flatMap((name) => (jobOf(scenario, name).failed ? `${name}.failed` : []))),
    lock: new Set(locks),
    'job or lock': new Set([...jobs, ...locks]),
    row: new Set(),
    call: new Set(),
  };
  for (const { statement, isChainStep } of statementsOf(scenario)) {
    if ('write' in statement) vocabulary.row.add(statement.write);
    if ('claim' in statement) vocabulary.row.add(statement.claim);
    if ('call' in statement) vocabulary.call.add(statement.call);
    if ('chain' in statement) {
      for (const hook of statement.atOnce ? ['catch', 'then'] : ['catch'])
        vocabulary.callback.add(`${statement.name ?? 'chain'}.${hook}`);
    }
    if ('batch' in statement) {
      const name = statement.name ?? 'batch';
      vocabulary.batch.add(name);
      if (isChainStep) vocabulary['job or batch step'].add(name);
      for (const hook of ['then', 'catch', 'finally', ...(statement.progress ? ['progress'] : [])])
        vocabulary.callback.add(`${name}.${hook}`);
    }
  }
  return vocabulary;
}

export const CALL_BOUNDS = ['at most once', 'at least once', 'exactly once'] as const;
export const CAP_GUARANTEE = 'cap-keeps-slots';

export function hasCap(scenario: Scenario): boolean {
  return statementsOf(scenario).some(({ statement }) => 'atOnce' in statement);
}

/** The guarantees that only mean something for this scenario. */
export function ownGuaranteeNames(scenario: Scenario): string[] {
  const calls = [...vocabularyOf(scenario).call].flatMap((call) =>
    CALL_BOUNDS.map((bound) => `${call} ${bound}`),
  );
  return [...calls, ...(hasCap(scenario) ? [CAP_GUARANTEE] : [])];
}
