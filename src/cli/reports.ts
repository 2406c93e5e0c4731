// The public bug reports that come with the package, each as a scenario file.

import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../errors.ts';
import { columns } from '../report/terminal.ts';
import { readScenario } from '../scenario/read.ts';
import { printJson } from './output.ts';
import { shipped } from './shipped.ts';

/** A file's name begins with its id: `49263-...`, or `horizon-1073-...` for another repository. */
const ID = /^((?:[a-z]+-)*?(\d+))(?:-.*)?\.yaml$/;

async function reportFiles(): Promise<{ id: string; number: string; file: string }[]> {
  const folder = shipped('examples/reports');
  return (await readdir(folder)).sort().flatMap((name) => {
    const [, id, number] = ID.exec(name) ?? [];
    return id && number ? { id, number, file: join(folder, name) } : [];
  });
}

/** The files that an argument stands for. A file of that name comes before a report. */
export async function filesNamed(argument: string): Promise<string[]> {
  if (existsSync(argument) || !/^#?([a-z]+-)*\d+$/.test(argument)) return [argument];
  const wanted = argument.replace('#', '');
  const found = (await reportFiles()).filter(({ id, number }) => wanted === id || wanted === number);
  if (found.length > 0) return found.map(({ file }) => file);
  throw new UsageError(
    `${argument}: there is no such file, and no such report\n  Run \`queuecheck reports\` for the list.`,
  );
}

export async function reportsCommand({ json }: { json?: boolean }): Promise<void> {
  const reports = [];
  for (const { id, file } of await reportFiles()) {
    const { name = '', link = '', fixedIn = [] } = (await readScenario(file)).scenario;
    reports.push({ id, name, link, fixedIn, file });
  }
  if (json) return printJson(reports);
  const rows = reports.flatMap(({ id, name, link, fixedIn }) => [
    [id, name],
    ['', fixedIn.length > 0 ? `${link} (fixed in ${fixedIn.join(', ')})` : link],
  ]);
  console.log(
    [...columns(rows), '', 'Run one with: queuecheck replay ID [--target laravel-redis]'].join('\n'),
  );
}
