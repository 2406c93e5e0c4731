// The bookkeeping of an actor's task, shared by the scheduler and the exhaustive search.

import type { Mark, Script } from '../model/observations.ts';
import { jobOf } from '../scenario/defaults.ts';
import { type Action, plan, timeoutOf } from '../scenario/plan.ts';
import type { Scenario } from '../scenario/types.ts';
import { type Catalog, nameOf, register } from './catalog.ts';
import type { Focus } from './effects.ts';

export interface Books {
  catalog: Catalog;
  /** How often each handler, by its job's name, and each callback or cap, by its id, has been planned for. */
  runsOf: Map<string, number>;
}

/** Updates the books and the actor's focus. Returns the answer, for a mark that needs one. */
export function noteMark(scenario: Scenario, books: Books, focus: Focus, mark: Mark): Script | undefined {
  const link = books.catalog.jobs.get(focus.job?.job ?? '')?.link;
  switch (mark.mark) {
    case 'take':
      focus.job = mark;
      return undefined;
    case 'locking':
      focus.locking.unshift(mark.job);
      return undefined;
    case 'start':
      return handlerScript(scenario, books, focus, mark.job);
    case 'callback': {
      const actions = callbackActions(scenario, books, mark);
      register(books.catalog, actions, { batch: mark.batch });
      return { actions, outcome: 'ok' };
    }
    case 'sleep': {
      // Only sleeping uses up a job's time. A worker that a schedule holds back is frozen, alarm and all.
      const timeout = (link && timeoutOf(link, scenario.settings)) || Infinity;
      const slept = Math.min(mark.seconds, timeout - (focus.slept ?? 0));
      focus.slept = (focus.slept ?? 0) + slept;
      return { actions: [], outcome: 'ok', slept };
    }
    case 'operate': {
      focus.operating = true;
      const name = books.catalog.commands.get(mark.action)?.batch;
      const batches = [...books.catalog.batches].flatMap(([id, { batch }]) =>
        batch.name === name ? id : [],
      );
      return { actions: [], outcome: 'ok', batches };
    }
    default:
      return undefined;
  }
}

function count({ runsOf }: Books, key: string): number {
  const runs = (runsOf.get(key) ?? 0) + 1;
  runsOf.set(key, runs);
  return runs;
}

function handlerScript(scenario: Scenario, books: Books, focus: Focus, id: string): Script {
  const link = books.catalog.jobs.get(id)?.link;
  if (link?.kind !== 'job') return { actions: [], outcome: 'ok' };
  const run = count(books, link.name);
  const job = jobOf(scenario, link.name);
  const actions = plan(scenario, job.do, `${link.name}#${run}`);
  register(books.catalog, actions, focus.job);
  return { actions, outcome: job.outcomes[run - 1] ?? job.outcomes.at(-1) ?? 'ok' };
}

function callbackActions(
  scenario: Scenario,
  books: Books,
  { kind, of }: Mark & { mark: 'callback' },
): Action[] {
  const { catalog } = books;
  const chain = catalog.chains.get(of);
  const statements =
    kind === 'failed'
      ? jobOf(scenario, nameOf(catalog, of)).failed
      : (catalog.batches.get(of)?.batch ?? chain)?.callbacks?.[kind];
  const scope = `${of}:${kind}`;
  const actions = statements ? plan(scenario, statements, `${scope}#${count(books, scope)}`) : [];
  // Each ending of a capped chain starts the next.
  const cap = kind === 'failed' ? undefined : chain?.cap;
  const ending = cap ? count(books, cap.id) : 0;
  return cap && ending <= cap.waiting
    ? [...actions, ...plan(scenario, [cap.statement], `${cap.id}#${ending}`, cap)]
    : actions;
}
