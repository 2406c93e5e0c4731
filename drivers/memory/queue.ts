import type { Part, Queue, QueuedJob } from 'queuecheck';

/** `ready` is in the order of service. The others are due at some time, and then join its back. */
const emptyQueue = () => ({ ready: [] as QueuedJob[], waiting: [] as QueuedJob[] });
type Data = ReturnType<typeof emptyQueue>;

function forget(
  data: Data,
  { payload, attempts }: Pick<QueuedJob, 'payload' | 'attempts'>,
  reserved: boolean,
): void {
  data.waiting = data.waiting.filter(
    (job) => job.payload !== payload || job.attempts !== attempts || job.reserved !== reserved,
  );
}

/** As in a Redis sorted set, adding an equal job only moves its time. */
function wait(data: Data, job: QueuedJob): void {
  forget(data, job, job.reserved);
  data.waiting.push(job);
}

export const memoryQueue: Part<Queue<undefined>> = {
  store: 'memory',
  open({ memory }) {
    const step = memory(emptyQueue);
    return {
      push: (jobs) =>
        step('push', (data) => {
          for (const { queue, payload, availableAt, delayed } of jobs) {
            const job = { queue, payload, attempts: 0, reserved: false, dueAt: availableAt };
            if (delayed) wait(data, job);
            else data.ready.push(job);
          }
        }),

      reserve: (queue, now, until) =>
        step('reserve', (data) => {
          const isDue = (job: QueuedJob) => job.queue === queue && job.dueAt <= now;
          const due = data.waiting.filter(isDue);
          data.waiting = data.waiting.filter((job) => !isDue(job));
          due.sort((a, b) => Number(a.reserved) - Number(b.reserved) || a.dueAt - b.dueAt);
          for (const job of due) data.ready.push({ ...job, reserved: false });

          const index = data.ready.findIndex((job) => job.queue === queue);
          const [job] = index < 0 ? [] : data.ready.splice(index, 1);
          if (!job) return undefined;
          const attempts = job.attempts + 1;
          wait(data, { ...job, attempts, reserved: true, dueAt: until });
          return { payload: job.payload, attempts, receipt: undefined };
        }),

      release: ({ queue, payload, attempts }, availableAt) =>
        step('release', (data) => {
          forget(data, { payload, attempts }, true);
          wait(data, { queue, payload, attempts, reserved: false, dueAt: availableAt });
        }),

      delete: (job) => step('delete', (data) => forget(data, job, true)),

      inspect: () => step('inspect', ({ ready, waiting }) => [...ready, ...waiting]),
    };
  },
};
