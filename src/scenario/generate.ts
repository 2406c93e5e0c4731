// Whole programs, as a fast-check arbitrary.
import type fc from 'fast-check';
import { type Dice, withDice } from './dice.ts';
import { type Draft, hasRoom, uniqueClass, uses } from './draft.ts';
import { extraSettings, operations } from './extras.ts';
import { type Feature, groupedUniqueJobs } from './features.ts';
import { jobNameAt, numbered } from './names.ts';
import { block } from './statements.ts';
import { chooseFeatures } from './swarm.ts';
import { withoutKey } from './trim.ts';
import type { Scenario, Settings, Statement } from './types.ts';
import { renameIn } from './walk.ts';

const SIZES = [1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 9];

/** Small programs that are valid and always end. They have no schedule. */
export function programs(options: { without?: readonly Feature[] } = {}): fc.Arbitrary<Scenario> {
  return withDice((dice) => program(dice, options.without ?? []));
}

function program(dice: Dice, without: readonly Feature[]): Scenario {
  const draft: Draft = {
    dice,
    features: chooseFeatures(dice, without),
    size: dice.pick(SIZES),
    placed: 0,
    jobs: new Map(),
    reusable: [],
    groups: { chain: 0, batch: 0 },
    uniqueClasses: [],
  };
  draft.uniqueClasses = ['Sync', 'Report'].map((name) => uniqueClass(draft, name));
  const settings = someSettings(draft);
  const request = () => block(draft, { transactions: [], handlers: 0 });
  const first = request();
  const requests = [first];
  if (draft.placed <= 4 && (uses(draft, 'unique', 0.45) || dice.chance(0.05))) {
    const again = first.map((statement) => twinOf(draft, statement));
    if (dice.chance(0.6)) requests.push(again);
    else first.push(...again);
  }
  while (requests.length < 3 && hasRoom(draft) && dice.chance(0.7)) requests.push(request());
  requests.push(...operations(draft, requests.flat()));
  // Which jobs are grouped is known only now.
  const excluded = without.includes('uniqueInGroup')
    ? groupedUniqueJobs({ jobs: Object.fromEntries(draft.jobs), requests })
    : [];
  for (const name of excluded) draft.jobs.set(name, withoutKey(draft.jobs.get(name) ?? {}, 'unique'));
  const jobs = [...draft.jobs].filter(([, keys]) => Object.keys(keys).length > 0);
  return {
    ...(Object.keys(settings).length > 0 && { settings }),
    ...(jobs.length > 0 && { jobs: Object.fromEntries(jobs) }),
    requests,
  };
}

function someSettings(draft: Draft): Partial<Settings> {
  const { dice } = draft;
  const workers = dice.pick([1, 1, 1, 2, 2, 2, 2, 3]);
  const orders = [
    ['high', 'default', 'low'],
    ['default', 'low', 'high'],
  ];
  return {
    ...(workers > 1 && { workers }),
    ...(draft.features.has('queues') && { queues: dice.pick(orders) }),
    ...(uses(draft, 'afterCommit', 0.7) && { afterCommit: true }),
    ...(dice.chance(0.1) && { retryAfter: dice.pick([10, 60, 600]) }),
    ...extraSettings(draft),
  };
}

/** The same work again with new jobs of the same classes, as when two users do the same thing. */
function twinOf(draft: Draft, statement: Statement): Statement {
  return renameIn(statement, (role, name) => {
    if (role === 'chain' || role === 'batch') return numbered(role, draft.groups[role]++);
    if (role !== 'job') return name;
    const twin = jobNameAt(draft.jobs.size);
    draft.jobs.set(twin, structuredClone(draft.jobs.get(name) ?? {}));
    draft.placed++;
    return twin;
  });
}
