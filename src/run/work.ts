// The bookkeeping of an actor's task, shared by the scheduler and the exhaustive search.

import type { Mark, Script, Snapshot } from '../model/observations.ts';
import { jobOf } from '../scenario/defaults.ts';
import { plan } from '../scenario/plan.ts';
import type { Scenario } from '../scenario/types.ts';
import { type Catalog, register } from './catalog.ts';
import type { Focus } from './effects.ts';

export interface Books {
  catalog: Catalog;
  /** How often each job's handler has started, by name. */
  runsOf: Map<string, number>;
}

/** Updates the books and the actor's focus. Returns the answer, for a mark that needs one. */
export function noteMark(scenario: Scenario, books: Books, focus: Focus, mark: Mark): Script | undefined {
  if (mark.mark === 'take') focus.job = mark;
  if (mark.mark === 'locking') focus.locking.unshift(mark.job);
  return mark.mark === 'start' ? scriptFor(scenario, books, focus, mark.job) : undefined;
}

function scriptFor(scenario: Scenario, { catalog, runsOf }: Books, focus: Focus, id: string): Script {
  const link = catalog.jobs.get(id)?.link;
  if (link?.kind !== 'job') return { actions: [], outcome: 'ok' };
  const earlier = runsOf.get(link.name) ?? 0;
  runsOf.set(link.name, earlier + 1);
  const job = jobOf(scenario, link.name);
  const actions = plan(scenario, job.do, `${link.name}#${earlier + 1}`);
  register(catalog, actions, focus.job?.batch);
  return { actions, outcome: job.outcomes[earlier] ?? job.outcomes.at(-1) ?? 'ok' };
}

export function sameSnapshot(a: Snapshot, b: Snapshot): boolean {
  return (Object.keys(a) as (keyof Snapshot)[]).every(
    (part) =>
      a[part] === b[part] ||
      (a[part].length === b[part].length && JSON.stringify(a[part]) === JSON.stringify(b[part])),
  );
}
