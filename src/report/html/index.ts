// The HTML report: a list of cases, and for each its timeline.

import { basename } from 'node:path';
import { lines, type Markup, markup } from '../markup.ts';
import type { MismatchWords } from '../mismatch.ts';
import { extentOf, knownLabel, titleOf, verdictOf } from '../outline.ts';
import type { Case, Report } from '../report.ts';
import { timelineHtml } from './lanes.ts';
import { page } from './page.ts';
import { enableStepping } from './stepping.ts';

function labelOf({ status }: Case, report: Report): string {
  return status === 'known' ? knownLabel(report).replace(/^./, (first) => first.toLowerCase()) : status;
}

function mismatchHtml({ happened, allowed, error }: MismatchWords): Markup {
  const options = allowed.map((each) => markup`<li>${each}</li>`);
  return markup`<div class="mismatch">
<div class="happened"><h3>What happened</h3><p>${happened}</p>${error && markup`<p class="dim">It reported: ${error}</p>`}</div>
<div class="allowed"><h3>What the model allowed</h3>${
    options.length > 0 ? markup`<ul>${options}</ul>` : markup`<p>Nothing that comes to this.</p>`
  }</div>
</div>`;
}

function caseHtml(each: Case, index: number, report: Report): Markup {
  const { status, title, message, guarantee, program, mismatch, timeline, replay, text } = each;
  return markup`<article id="case-${index + 1}">
<h2>${title} <span class="badge ${status}">${labelOf(each, report)}</span></h2>
<p class="message">${message}</p>
${guarantee && markup`<dl><dt>Guarantee</dt><dd>${guarantee.says}</dd><dt>Remedy</dt><dd>${guarantee.remedy}</dd></dl>`}
<dl><dt>Program</dt><dd><pre>${lines(program)}</pre></dd><dt>Replay</dt><dd><code class="replay">${replay}</code></dd></dl>
${mismatch && mismatchHtml(mismatch)}
${timelineHtml(timeline, mismatch !== undefined)}
<details${status === 'failed' && markup` open`}><summary>As text</summary><pre>${lines(text)}</pre></details>
</article>\n`;
}

function linkHtml(each: Case, index: number, report: Report): Markup {
  const { status, title, message, cause } = each;
  return markup`<a href="#case-${index + 1}" class="${status}" title="${labelOf(each, report)}"><b>${basename(title)}</b><span>${
    cause.join(', ') || message
  }</span></a>\n`;
}

function coverageHtml({ coverage }: Report): Markup | undefined {
  if (!coverage?.runs) return undefined;
  const rows = Object.entries(coverage.tested).map(
    ([name, runs]) =>
      markup`<tr><td>${name}</td><td>${runs === 0 ? 'never' : runs.toLocaleString('en')}</td></tr>`,
  );
  return markup`<details><summary>Runs that put each guarantee to the test</summary><table>${rows}</table></details>`;
}

export function htmlReport(report: Report): string {
  const cases = report.cases.toSorted(
    (a, b) => Number(b.status === 'failed') - Number(a.status === 'failed'),
  );
  const body = markup`<header class="${report.verdict}">
<h1>${titleOf(report)}</h1>
<p class="verdict">${verdictOf(report)}</p>
<p class="dim">${extentOf(report).join(' ')}</p>
${coverageHtml(report)}
</header>
<div class="cases">
${cases.length > 1 && markup`<nav aria-label="Cases">${cases.map((each, index) => linkHtml(each, index, report))}</nav>`}
<main>${cases.map((each, index) => caseHtml(each, index, report))}</main>
</div>`;
  return page(titleOf(report), body, `(${enableStepping.toString()})(window)`);
}
