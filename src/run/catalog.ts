// What each id in a history stands for, gathered from the actions that its actors were given.

import {
  type Action,
  type Cap,
  innerActions,
  type Link,
  type Members,
  type PlannedBatch,
} from '../scenario/plan.ts';
import type { Callbacks } from '../scenario/types.ts';
import type { JobReference, Mark } from '../model/observations.ts';

/** The transaction statements around something, outermost first. */
export type Enclosure = { statement: string; attempt: string }[];

/** A statement that dispatches. */
export interface Dispatch {
  id: string;
  /** The jobs that it queues itself. Later links are dispatched at their hand-off. */
  heads: Link[];
  within: Enclosure;
  afterCommit?: boolean;
}

export interface Chain {
  id: string;
  name: string;
  links: Link[];
  callbacks?: Callbacks;
  cap?: Cap;
}

/** Members that join a batch together. */
export interface Group {
  members: Members;
  /** Absent for the members of a batch step. */
  dispatch?: Dispatch;
}

export interface CatalogEntry {
  link: Link;
  dispatch?: Dispatch;
  chain?: Chain;
  /** The job that put it into its own chain. */
  insertedBy?: string;
}

export interface Catalog {
  jobs: Map<string, CatalogEntry>;
  dispatches: Map<string, Dispatch>;
  chains: Map<string, Chain>;
  /** By the plan's id, each with its first members. */
  batches: Map<string, { batch: PlannedBatch; group: Group }>;
  /** What `add` statements bring, by the id of the stored batch. */
  additions: Map<string, Group[]>;
  /** An operator's commands: a retry of the batches with this name, or else a clear. */
  commands: Map<string, { batch?: string }>;
}

export function emptyCatalog(): Catalog {
  return {
    jobs: new Map(),
    dispatches: new Map(),
    chains: new Map(),
    batches: new Map(),
    additions: new Map(),
    commands: new Map(),
  };
}

function registerLinks(catalog: Catalog, links: Link[], dispatch?: Dispatch, named?: Omit<Chain, 'links'>) {
  const [head] = links;
  if (!head) return;
  const chain = named || links.length > 1 ? { id: head.id, name: 'chain', ...named, links } : undefined;
  if (chain) catalog.chains.set(chain.id, chain);
  for (const link of links) {
    catalog.jobs.set(link.id, { link, chain, dispatch: link === head ? dispatch : undefined });
    if (link.kind === 'batch') registerBatch(catalog, link);
  }
}

function registerGroup(catalog: Catalog, members: Members, dispatch?: Dispatch): Group {
  for (const links of members) registerLinks(catalog, links, dispatch);
  return { members, dispatch };
}

function registerBatch(catalog: Catalog, batch: PlannedBatch, dispatch?: Dispatch): void {
  catalog.batches.set(batch.id, { batch, group: registerGroup(catalog, batch.members, dispatch) });
}

/** `owner` is the job whose handler has these actions, or the stored batch whose callback has. */
export function register(
  catalog: Catalog,
  actions: Action[],
  owner: Partial<JobReference> = {},
  within: Enclosure = [],
): void {
  const dispatchOf = (id: string, chains: Link[][], afterCommit?: boolean): Dispatch => {
    const dispatch = { id, heads: chains.flatMap((links) => links.slice(0, 1)), within, afterCommit };
    catalog.dispatches.set(id, dispatch);
    return dispatch;
  };
  const ownBatch = owner.batch;
  for (const action of actions) {
    register(catalog, innerActions(action), owner, within);
    if (action.do === 'push') registerLinks(catalog, [action.job], dispatchOf(action.id, [[action.job]]));
    else if (action.do === 'prepend' || action.do === 'append') {
      registerLinks(catalog, action.links);
      for (const { id } of action.links) Object.assign(catalog.jobs.get(id) ?? {}, { insertedBy: owner.job });
    } else if (action.do === 'retryBatch') catalog.commands.set(action.id, { batch: action.name });
    else if (action.do === 'clear') catalog.commands.set(action.id, {});
    else if (action.do === 'dispatch') {
      registerLinks(catalog, action.links, dispatchOf(action.id, [action.links], action.afterCommit));
    } else if (action.do === 'chain') {
      const { id, name, links, callbacks, cap } = action;
      registerLinks(catalog, links, dispatchOf(id, [links]), { id, name, callbacks, cap });
    } else if (action.do === 'batch') {
      registerBatch(catalog, action.batch, dispatchOf(action.id, action.batch.members));
    } else if (action.do === 'add') {
      const group = registerGroup(catalog, action.members, dispatchOf(action.id, action.members));
      if (ownBatch) catalog.additions.set(ownBatch, [...(catalog.additions.get(ownBatch) ?? []), group]);
    } else if (action.do === 'transaction') {
      for (const { id, body } of action.attempts) {
        register(catalog, body, owner, [...within, { statement: action.id, attempt: id }]);
      }
    }
  }
}

/** The scenario's name for a job, batch or chain. An id that nobody gave out stands for itself. */
export function nameOf(catalog: Catalog, id: string): string {
  return (catalog.jobs.get(id)?.link ?? catalog.batches.get(id)?.batch ?? catalog.chains.get(id))?.name ?? id;
}

export function callbackName(catalog: Catalog, mark: Mark & { mark: 'callback' }): string {
  return `${nameOf(catalog, mark.of)}.${mark.kind}`;
}

export function lockOf(catalog: Catalog, job: string) {
  const link = catalog.jobs.get(job)?.link;
  return link?.kind === 'job' ? link.lock : undefined;
}
