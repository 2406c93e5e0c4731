#!/usr/bin/env node
import { readdirSync, readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { Command, CommanderError } from 'commander';
import { Inconclusive, messageOf, UsageError } from '../errors.ts';
import { superviseProcess } from '../supervise/process.ts';
import { throwTrouble } from '../supervise/watch.ts';
import { EXIT } from './exit.ts';
import { isJsonOwed, keepStdoutForJson, printJson, writeStdout } from './output.ts';
import { shipped } from './shipped.ts';

/** An error may repeat what was typed, such as a URL after a misspelt flag. */
function withoutPasswords(text: string): string {
  return text.replace(/(:\/\/[^\s:/@]*:)\S*@/g, '$1***@').replace(/([?&]password=)[^\s&']*/g, '$1***');
}

const program = new Command('queuecheck')
  .description("Checks job queues against a model of Laravel's chains, batches, afterCommit and unique jobs.")
  .version((JSON.parse(readFileSync(shipped('package.json'), 'utf8')) as { version: string }).version)
  .addHelpText('after', '\nExit codes: 0 passed, 1 a finding, 2 bad usage or a bad file, 3 inconclusive.')
  .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) })
  .exitOverride();

// Each file in commands/ declares one command, and loads its code only when it runs, so --help answers at once.
const folder = new URL('commands/', import.meta.url);
for (const file of readdirSync(folder)
  .filter((name) => name.endsWith('.js'))
  .sort()) {
  const { default: declare } = (await import(new URL(file, folder).href)) as {
    default(this: void, program: Command): void;
  };
  declare(program);
}

const exit = process.exit.bind(process);
program.hook('preAction', (_, command) => {
  if (command.opts().json) keepStdoutForJson();
  return superviseProcess();
});

try {
  await program.parseAsync();
  // An error that the target let loose in its last moments is heard only after a pause.
  await setImmediate();
  if (!process.exitCode) throwTrouble();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.pass : EXIT.usage;
  else {
    const expected = error instanceof UsageError || error instanceof Inconclusive;
    console.error(expected ? withoutPasswords(error.message) : error);
    if (isJsonOwed() && !(error instanceof UsageError))
      printJson({ verdict: 'inconclusive', reason: withoutPasswords(messageOf(error)) });
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.inconclusive;
  }
}
// A user's driver may have left a timer or a socket open.
writeStdout('', () => exit());
