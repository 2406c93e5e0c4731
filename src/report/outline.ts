// The sentences with which every kind of report opens.

import type { Case, Report } from './report.ts';
import { counted, coverageLines } from './terminal.ts';

export function casesWith(status: Case['status'], cases: Case[]): Case[] {
  return cases.filter((each) => each.status === status);
}

export function titleOf({ command, target }: Report): string {
  return `queuecheck ${command} on ${target}`;
}

/** What is known of a target that is not held to the model says nothing of Laravel. */
export function knownLabel({ conformance }: Report): string {
  return conformance === false ? 'Not claimed' : 'Known in Laravel';
}

export function verdictOf({ command, verdict, reason, cases }: Report): string {
  const count = (status: Case['status']) => casesWith(status, cases).length;
  if (verdict === 'inconclusive') return `Inconclusive. ${reason ?? ''}`.trimEnd();
  const word = verdict === 'pass' ? 'Passed' : 'Failed';
  if (command === 'replay') return `${word}: ${count('passed')} of ${counted(cases.length, 'file')} passed.`;
  const fresh = count('failed') === 0 ? 'nothing new' : counted(count('failed'), 'new finding');
  return `${word}: ${fresh}, and ${counted(count('known'), 'known finding')}. ${reason ?? ''}`.trimEnd();
}

/** What was run, and how much of it. */
export function extentOf({ description, seed, coverage, complete }: Report): string[] {
  return [
    ...(description ? [`Target: ${description}.`] : []),
    ...(seed === undefined ? [] : [`Seed: ${seed}.`]),
    ...(coverage?.runs ? coverageLines(coverage).slice(0, 2) : []),
    ...(complete === undefined ? [] : [`The bounds were ${complete ? '' : 'not '}exhausted.`]),
  ];
}
