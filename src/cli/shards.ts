// The file that a shard leaves, and the joining of such files.

import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { CheckResult } from '../api/check.ts';
import type { CheckOptions } from '../api/options.ts';
import { messageOf, UsageError } from '../errors.ts';
import { replayCommandFor } from '../report/command.ts';
import { DEFAULT_FOLDER, prepareFolder, saveCase } from '../report/save.ts';
import { escapeControls } from '../scenario/problem.ts';
import { validateScenario } from '../scenario/read.ts';
import type { Scenario } from '../scenario/types.ts';
import { mergeCoverage, mergeFindings } from '../search/campaign.ts';

interface Shard extends CheckResult {
  shard: { index: number; count: number };
  /** All shards of one campaign agree on these. */
  campaign: Record<string, unknown>;
  targetFlags: string[];
}

const FILE_NAME = /^shard-\d+-of-\d+\.json$/;

const counts = z.record(z.string(), z.number());
const shardShape = z
  .looseObject({
    shard: z.object({ index: z.int().min(1), count: z.int().min(1).max(1e6) }),
    campaign: z.looseObject({}),
    targetFlags: z.array(z.string()),
    verdict: z.enum(['pass', 'fail', 'inconclusive']),
    findings: z.array(
      z.looseObject({ property: z.string(), known: z.boolean(), cause: z.array(z.string()) }),
    ),
    savedCases: z.array(z.looseObject({})),
    coverage: z.looseObject({ runs: z.int(), faults: counts, tested: counts }),
    report: z.looseObject({ cases: z.array(z.looseObject({ text: z.string(), replay: z.string() })) }),
  })
  .refine(({ findings, report }) => findings.length === report.cases.length);

export async function saveShard(
  result: CheckResult,
  shard: Shard['shard'],
  options: CheckOptions,
  targetFlags: string[],
) {
  const { runs, time, faults, without = [], require = [], out = DEFAULT_FOLDER } = options;
  const { target, seed } = result;
  const campaign = {
    target,
    seed,
    shards: shard.count,
    runs,
    time,
    faults,
    without: without.toSorted(),
    require: require.toSorted(),
  };
  const saved: Shard = { ...result, shard, campaign, targetFlags };
  await prepareFolder(out);
  await writeFile(join(out, `shard-${shard.index}-of-${shard.count}.json`), JSON.stringify(saved));
  return saved;
}

async function shardFilesAt(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const names = await readdir(path, { recursive: true });
  return names.sort().flatMap((name) => (FILE_NAME.test(basename(name)) ? join(path, name) : []));
}

function unreadable(path: string, cause: string): UsageError {
  return new UsageError(
    `${escapeControls(`${path}: ${cause}`)}\n  Name the --out folders of \`check --shard\`, or the shard-I-of-N.json files in them.`,
  );
}

async function readShard(file: string): Promise<Shard> {
  try {
    const value: unknown = JSON.parse(await readFile(file, 'utf8'));
    if (shardShape.safeParse(value).success) return value as Shard;
  } catch (error) {
    throw unreadable(file, messageOf(error));
  }
  throw unreadable(file, 'this is not the result of a shard');
}

function differenceBetween(a: Shard, b: Shard): string | undefined {
  const facts = (shard: Shard): Record<string, unknown> => ({
    ...shard.campaign,
    // A shard whose target did not start has no description.
    description: a.description && b.description && shard.description,
  });
  const key = Object.keys({ ...facts(a), ...facts(b) }).find(
    (each) => !isDeepStrictEqual(facts(a)[each], facts(b)[each]),
  );
  const value = (shard: Shard) => JSON.stringify(facts(shard)[key ?? '']) ?? 'the default';
  return key && `${key} is ${value(a)} in one and ${value(b)} in the other`;
}

/** In order. Throws a UsageError if they are not of one campaign. */
export async function readShards(paths: string[]): Promise<Shard[]> {
  const read = new Map<number, { file: string; shard: Shard }>();
  for (const path of paths) {
    const files = await shardFilesAt(path).catch((error: unknown) => {
      throw unreadable(path, messageOf(error));
    });
    for (const file of files) {
      const shard = await readShard(file);
      const [first = { file, shard }] = read.values();
      const twin = read.get(shard.shard.index);
      const difference = differenceBetween(first.shard, shard);
      if (difference)
        throw new UsageError(
          escapeControls(`${first.file} and ${file} are of different campaigns: ${difference}.`),
        );
      if (twin && !isDeepStrictEqual(twin.shard, shard))
        throw new UsageError(
          escapeControls(
            `${twin.file} and ${file} are both shard ${shard.shard.index}, and differ. Remove one.`,
          ),
        );
      read.set(shard.shard.index, { file, shard });
    }
  }
  return [...read.values()].map(({ shard }) => shard).sort((a, b) => a.shard.index - b.shard.index);
}

/** Saves the findings again, in `out`, since the shards' own files may have stayed on their machines. */
export async function mergeShards(shards: [Shard, ...Shard[]], out: string): Promise<CheckResult> {
  const [first] = shards;
  const { target, seed, description, targetFlags, report } = shards.find((each) => each.description) ?? first;
  const lists = shards.map(({ findings, report: { cases } }) =>
    findings.map((found, index) => ({ ...found, shown: cases[index]! })),
  );
  await prepareFolder(out);
  const findings = [];
  const cases = [];
  for (const { shown, ...found } of mergeFindings(lists)) {
    // What validation returns has its keys in another order than the shard saved them in.
    validateScenario(found.scenario);
    const file = await saveCase(found.scenario as Scenario, out);
    const replay = replayCommandFor(file, targetFlags);
    const story = shown.text.replace(escapeControls(shown.replay), () => escapeControls(replay));
    findings.push({ ...found, file, story });
    cases.push({ ...shown, file, replay, text: story });
  }

  const present = new Set(shards.map(({ shard }) => shard.index));
  const missing = Array.from({ length: first.shard.count }, (_, index) => index + 1).filter(
    (index) => !present.has(index),
  );
  const reasons = [
    ...(missing.length > 0 ? [`Missing: shard ${missing.join(', ')} of ${first.shard.count}.`] : []),
    ...shards.flatMap(({ shard, reason }) => (reason ? `Shard ${shard.index}: ${reason}` : [])),
  ];
  const worst = (['fail', 'inconclusive'] as const).find((each) =>
    shards.some(({ verdict }) => verdict === each),
  );
  const verdict = worst ?? (missing.length > 0 ? 'inconclusive' : 'pass');
  const coverage = mergeCoverage(shards.map((shard) => shard.coverage));
  const outcome = { verdict, reason: reasons.join('\n') || undefined, coverage } as const;
  const savedCases = shards.flatMap((shard) => shard.savedCases);
  return {
    target,
    description,
    seed,
    runs: coverage.runs,
    ...outcome,
    findings,
    savedCases,
    report: { ...report, ...outcome, cases },
  };
}
