// Which findings a campaign reports. The same rules join the parts of one process and the shards of many.

import { GUARANTEE_NAMES } from '../../properties/guarantees.ts';

/** The plain data of a finding that merging needs. */
export interface FindingRecord {
  property: string;
  variant?: string;
  cause: string[];
  known: boolean;
  /** The round on the target that led to it. Absent when the survey of the model did. */
  round?: number;
}

export function kindOf({ property, variant = '' }: Pick<FindingRecord, 'property' | 'variant'>): string {
  return `${property} ${variant}`;
}

function inReadingOrder<T extends FindingRecord>(findings: T[]): T[] {
  const rank = ({ property }: T) => GUARANTEE_NAMES.indexOf(property);
  const label = (finding: T) => `${kindOf(finding)} ${finding.cause.join()}`;
  return findings.toSorted(
    (a, b) => rank(a) - rank(b) || a.cause.length - b.cause.length || (label(a) < label(b) ? -1 : 1),
  );
}

/**
 * A campaign ends at its first failing finding, and then reports that alone. Otherwise it reports the
 * survey's findings, and the earliest of each kind that only the target's rounds came upon.
 */
export function mergeFindings<T extends FindingRecord>(lists: T[][]): T[] {
  const all = lists.flat();
  const surveyed = inReadingOrder(all.filter(({ round }) => round === undefined));
  const met = all.filter(({ round }) => round !== undefined).sort((a, b) => (a.round ?? 0) - (b.round ?? 0));
  const failing = [...met, ...surveyed].find(({ known }) => !known);
  if (failing) return [failing];
  const kept = [...new Map(surveyed.map((each) => [`${kindOf(each)} ${each.cause.join()}`, each])).values()];
  for (const finding of met) if (!kept.some((other) => kindOf(other) === kindOf(finding))) kept.push(finding);
  return inReadingOrder(kept);
}
