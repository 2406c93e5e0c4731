// A finding as plain data.

import { type Case, findingCase } from '../report/report.ts';
import { type SavedFinding, savedCase } from '../report/save.ts';
import type { Told } from '../report/terminal.ts';
import type { Scenario } from '../scenario/types.ts';
import type { FindingRecord } from '../search/merge.ts';
import { guaranteesOf } from '../search/trial.ts';
import type { SetUp } from './set-up.ts';

export interface Found extends FindingRecord {
  message: string;
  /** A scenario file that replays it. */
  file: string;
  /** What that file holds. */
  scenario: Scenario;
  /** The program, what happened step by step, the remedy and the replay command. */
  story: string;
}

/** For programs, and for the reports. */
export function foundOf(
  finding: SavedFinding,
  { target, name, replayCommand }: SetUp,
): { found: Found; shown: Case } {
  const { property, variant, known, file, message, cause, round } = finding;
  const guarantee = guaranteesOf(target).find((each) => each.name === property);
  const told: SavedFinding & Told = { ...finding, remedy: guarantee?.remedy, unclaimed: !target.conformance };
  const shown = findingCase(told, replayCommand);
  shown.guarantee ??= guarantee && { says: guarantee.says, remedy: guarantee.remedy };
  const scenario = savedCase(finding, name);
  return {
    found: { property, known, file, message, cause, variant, round, scenario, story: shown.text },
    shown,
  };
}
