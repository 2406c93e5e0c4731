// The names that a program brings into being, which its schedule and `expect` may then use.
import { jobOf, lockKeyOf, settingsOf } from './defaults.ts';
import type { Effect, Scenario } from './types.ts';
import { jobNamesOf, statementsOf } from './walk.ts';

export type Noun = 'actor' | 'job' | 'job or batch step' | 'batch' | 'callback' | 'lock' | 'row';
export type Vocabulary = Record<Noun, Set<string>>;

/** What each kind of effect is about, and whether a command has it, which `refuse` needs. */
export const EFFECTS = new Map<string, { subject?: Noun; hasCommand: boolean }>([
  ['push', { subject: 'job or batch step', hasCommand: true }],
  ['reserve', { subject: 'job or batch step', hasCommand: true }],
  ['run', { subject: 'job', hasCommand: false }],
  ['release', { subject: 'job', hasCommand: true }],
  ['delete', { subject: 'job or batch step', hasCommand: true }],
  ['lock', { subject: 'job', hasCommand: true }],
  ['unlock', { subject: 'job', hasCommand: true }],
  ['count', { subject: 'job', hasCommand: true }],
  ['fail', { subject: 'job or batch step', hasCommand: true }],
  ['callback', { subject: 'callback', hasCommand: false }],
  ['write', { subject: 'row', hasCommand: true }],
  ['commit', { hasCommand: true }],
]);

/** The keys of `expect` that list names. */
export const EXPECTED_NAMES = [
  ['runs', 'job'],
  ['callbacks', 'callback'],
  ['failed', 'job or batch step'],
  ['locks', 'lock'],
] as const;

export function splitEffect(effect: Effect): { kind: string; subject?: string } {
  const space = effect.indexOf(' ');
  return space < 0 ? { kind: effect } : { kind: effect.slice(0, space), subject: effect.slice(space + 1) };
}

export function vocabularyOf(scenario: Scenario): Vocabulary {
  const jobs = jobNamesOf(scenario);
  const unique = jobs.map((name) => jobOf(scenario, name)).filter((job) => job.unique !== false);
  const vocabulary: Vocabulary = {
    actor: new Set([
      ...scenario.requests.map((_, index) => `r${index + 1}`),
      ...Array.from({ length: settingsOf(scenario).workers }, (_, index) => `w${index + 1}`),
    ]),
    job: new Set(jobs),
    'job or batch step': new Set(jobs),
    batch: new Set(),
    callback: new Set(),
    lock: new Set(unique.map(lockKeyOf)),
    row: new Set(),
  };
  for (const { statement, isChainStep } of statementsOf(scenario)) {
    if ('write' in statement) vocabulary.row.add(statement.write);
    if ('chain' in statement) vocabulary.callback.add(`${statement.name ?? 'chain'}.catch`);
    if ('batch' in statement) {
      const name = statement.name ?? 'batch';
      vocabulary.batch.add(name);
      if (isChainStep) vocabulary['job or batch step'].add(name);
      for (const hook of ['then', 'catch', 'finally']) vocabulary.callback.add(`${name}.${hook}`);
    }
  }
  return vocabulary;
}
