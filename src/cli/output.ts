// What commands print and write, besides their own text.

import { existsSync, statSync } from 'node:fs';
import { appendFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { messageOf, UsageError } from '../errors.ts';
import type { Report } from '../report/report.ts';

export interface ReportFlags {
  html?: string;
  junit?: string;
}

export function log(line: string): void {
  console.error(line);
}

export const writeStdout = process.stdout.write.bind(process.stdout);
let jsonOwed = false;

/** From now on, whatever a target prints goes to standard error. */
export function keepStdoutForJson(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
  jsonOwed = true;
}

export function printJson(value: unknown): void {
  writeStdout(`${JSON.stringify(value, null, 2)}\n`);
  jsonOwed = false;
}

export function isJsonOwed(): boolean {
  return jsonOwed;
}

async function write(file: string, text: string, flag: 'w' | 'a' = 'w'): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text, { flag });
  } catch (error) {
    throw new UsageError(`The report ${file} cannot be written: ${messageOf(error)}`);
  }
}

/** Call it before long work, so that the work does not end with nowhere to put its reports. */
export async function prepareReports({ html, junit }: ReportFlags, inputs: string[] = []): Promise<void> {
  for (const [flag, file] of Object.entries({ html, junit })) {
    if (file === undefined) continue;
    // In `replay --html cases/*.yaml`, the first case is taken for the report's name.
    const isScenario = /\.ya?ml$/.test(file) || inputs.some((input) => resolve(input) === resolve(file));
    if (isScenario && existsSync(file))
      throw new UsageError(`--${flag} would overwrite the scenario ${file}. Give it a name for the report.`);
    if (existsSync(file) && !statSync(file).isDirectory()) continue;
    await write(file, '', 'a');
    await rm(file);
  }
}

/** Writes `--html` and `--junit`, and on GitHub Actions adds to the job's summary. */
export async function writeReports(report: Report, { html, junit }: ReportFlags): Promise<void> {
  if (html !== undefined) await write(html, (await import('../report/html/index.ts')).htmlReport(report));
  if (junit !== undefined) await write(junit, (await import('../report/junit.ts')).junitReport(report));
  const summary = process.env.GITHUB_STEP_SUMMARY;
  if (!summary) return;
  const { markdownSummary } = await import('../report/summary.ts');
  // Nobody asked for it, so it must not change the exit code.
  await appendFile(summary, `${markdownSummary(report)}\n`).catch((error: unknown) =>
    log(`The job summary cannot be written: ${messageOf(error)}`),
  );
}

export function wantsReport({ html, junit }: ReportFlags): boolean {
  return Boolean(html ?? junit ?? process.env.GITHUB_STEP_SUMMARY);
}
