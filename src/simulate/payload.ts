// What a payload carries besides its own job, and about how many bytes Laravel writes for it.

import type { Catalog } from '../run/catalog.ts';
import type { Link } from '../scenario/plan.ts';

/** The JSON around a job, with a small catch callback. */
const ENVELOPE_BYTES = 540;
/** A serialized job with one empty property. SerializesModels leaves out those that have their defaults. */
const JOB_BYTES = 74;

export interface Load {
  /** Jobs that no queue shows yet: the later links, and the members of batch steps. */
  hidden: number;
  bytes: number;
}

function jobsIn(link: Link) {
  return link.kind === 'job' ? [link] : link.members.flat();
}

/** By the id of the job at the head of a payload. Each chain is added up once. */
export function payloadLoads(catalog: Catalog): (job: string) => Load {
  const loads = new Map<string, Load>();
  return (job) => {
    const entry = loads.has(job) ? undefined : catalog.jobs.get(job);
    let jobs = 0;
    let bytes = ENVELOPE_BYTES;
    for (const link of entry ? (entry.chain?.links ?? [entry.link]).toReversed() : []) {
      jobs += jobsIn(link).length;
      for (const { payloadBytes = 0 } of jobsIn(link)) bytes += JOB_BYTES + payloadBytes;
      if (link.kind === 'batch') bytes += JOB_BYTES;
      loads.set(link.id, { hidden: jobs - Number(link.kind === 'job'), bytes });
    }
    return loads.get(job) ?? { hidden: 0, bytes: ENVELOPE_BYTES + JOB_BYTES };
  };
}
