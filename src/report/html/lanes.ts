// A timeline as a lane for each actor, with time running down, beside the state after the chosen step.

import { type Markup, markup } from '../markup.ts';
import type { StoredState, Timeline, TimelineStep } from '../timeline.ts';

const MOST_ROWS = 40;

function stepHtml(step: TimelineStep, before: TimelineStep | undefined, actors: string[]): Markup {
  const { actor, kind, words, command, time, state, illegal } = step;
  const content = markup`<span class="act">${words && markup`<b>${words}</b>`}${command && markup`<code>${command}</code>`}</span>`;
  const lanes = actors.map((lane) => {
    const classes = [
      'lane',
      ...(before?.inTransaction.includes(lane) ? ['was-open'] : []),
      ...(step.inTransaction.includes(lane) ? ['is-open'] : []),
    ];
    return markup`<div class="${classes.join(' ')}">${lane === actor && content}</div>`;
  });
  return markup`<li class="step ${kind}${illegal && ' illegal'}" data-state="${state}" data-actor="${actor ?? ''}"><time>${time} s</time>${lanes}${
    actor === undefined && content
  }</li>\n`;
}

type Row = (string | number)[];

function partsOf({ jobs, locks, batches, failed, rows }: StoredState): [string, string[], Row[]][] {
  const alone = (names: string[]) => names.map((name) => [name]);
  return [
    [
      'Queues',
      ['job', 'queue', 'state', 'attempts'],
      jobs.map((job) => [job.name, job.queue, job.status, job.attempts ?? '']),
    ],
    ['Locks', [], alone(locks)],
    [
      'Batches',
      ['name', 'total', 'pending', 'failed', ''],
      batches.map((each) => [
        each.name,
        each.total,
        each.pending,
        each.failed,
        each.cancelled ? 'cancelled' : '',
      ]),
    ],
    ['Failed jobs', [], alone(failed)],
    ['Rows', [], alone(rows)],
  ];
}

function stateHtml(state: StoredState, before: StoredState | undefined, used: Set<string>): Markup {
  const earlier = before && partsOf(before);
  const parts = partsOf(state).map(([title, header, rows], part) => {
    if (!used.has(title)) return undefined;
    const old = new Set(earlier?.[part]?.[2].map((row) => JSON.stringify(row)));
    const body = rows
      .slice(0, MOST_ROWS)
      .map(
        (row) =>
          markup`<tr${!old.has(JSON.stringify(row)) && markup` class="changed"`}>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`,
      );
    const head = header.length > 0 && markup`<tr>${header.map((cell) => markup`<th>${cell}</th>`)}</tr>`;
    const more = rows.length > MOST_ROWS && markup`<p class="dim">and ${rows.length - MOST_ROWS} more</p>`;
    return markup`<h4>${title}</h4>${rows.length > 0 ? markup`<table>${head}${body}</table>${more}` : markup`<p class="dim">none</p>`}`;
  });
  return markup`<div class="state" hidden>${parts}</div>\n`;
}

/** A race lies in the commands, so `everyCommand` shows even those that change nothing. */
export function timelineHtml({ actors, steps, states, omitted }: Timeline, everyCommand: boolean): Markup {
  const filled = states.flatMap(partsOf).flatMap(([title, , rows]) => (rows.length > 0 ? title : []));
  const used = new Set(['Queues', 'Locks', ...filled]);
  return markup`<section class="timeline">
<div class="lanes" style="--lanes: ${Math.max(actors.length, 1)}">
<div class="actors"><span></span>${actors.map((actor) => markup`<b>${actor}</b>`)}</div>
${omitted > 0 && markup`<p class="dim">${omitted} earlier steps are left out.</p>`}
<ol>${steps.map((step, index) => stepHtml(step, steps[index - 1], actors))}</ol>
</div>
<aside>
<div class="controls">
<button type="button" class="back" aria-label="Step back">←</button>
<button type="button" class="forward" aria-label="Step forward">→</button>
<output class="position"></output>
<label><input type="checkbox" class="every"${everyCommand && markup` checked`}> every command</label>
</div>
<p class="now" aria-live="polite"></p>
<pre class="command"></pre>
${states.map((state, index) => stateHtml(state, states[index - 1], used))}
<p class="legend dim"><i></i> an open transaction<br>Keys: ← → step, Home, End, C every command, N and P next and previous case</p>
</aside>
</section>`;
}
