// A user's project in a scratch folder, and commands run in it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { removeFolder } from '../../src/services/folders.ts';
import { CHECKOUT } from './tools.ts';

export const CLI = join(CHECKOUT, 'dist/src/cli/main.js');

/** What npm, vitest and a CI service have set for this run must not reach a user's commands. */
const OURS =
  /^(npm_(package|lifecycle|config_(local_)?prefix)|VITEST|NODE_ENV$|NODE_PATH$|TEST$|GITHUB_|FORCE_COLOR$)/;

export class Project {
  readonly folder = mkdtempSync(join(tmpdir(), 'queuecheck-project-'));
  readonly env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OURS.test(name))),
    NO_COLOR: '1',
  };

  /** It is removed when the running test ends. */
  constructor(files: Record<string, string> = {}) {
    onTestFinished(() => removeFolder(this.folder));
    for (const [file, content] of Object.entries(files)) this.write(file, content);
  }

  path(file: string): string {
    return join(this.folder, file);
  }

  read(file: string): string {
    return readFileSync(this.path(file), 'utf8');
  }

  write(file: string, content: string): void {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), content);
  }

  edit(file: string, from: string | RegExp, to: string): void {
    expect(this.read(file)).toMatch(from);
    this.write(file, this.read(file).replace(from, to));
  }

  /** Stands in for an install, with the built checkout and its packages. */
  linked(): this {
    this.write('package.json', '{ "type": "module" }');
    for (const folder of ['.bin', '@types'])
      mkdirSync(this.path(`node_modules/${folder}`), { recursive: true });
    symlinkSync(CHECKOUT, this.path('node_modules/queuecheck'));
    for (const name of ['vitest', 'fast-check', '@types/node', '.bin/vitest', '.bin/tsc'])
      symlinkSync(join(CHECKOUT, 'node_modules', name), this.path(`node_modules/${name}`));
    writeFileSync(this.path('node_modules/.bin/queuecheck'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, {
      mode: 0o755,
    });
    return this;
  }

  async run(program: string, ...args: string[]) {
    const child = spawn(program, args, {
      cwd: this.folder,
      env: this.env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const [stdout, stderr] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { code: child.exitCode, stdout, stderr, output: stdout + stderr };
  }

  /** Runs a shell command, with the project's own programs at hand, and holds it to an exit code. */
  async shell(command: string, exit = 0) {
    const result = await this.run(
      'sh',
      '-c',
      `PATH="$PWD/node_modules/.bin:$PATH"; ${command.replace(/^npx /, '')}`,
    );
    expect(result.code, `${command}\n${result.output}`).toBe(exit);
    return result;
  }

  /** The built command. `line` is split at spaces. */
  async queuecheck(line: string, exit = 0) {
    const result = await this.run(process.execPath, CLI, ...line.split(' '));
    expect(result.code, `queuecheck ${line}\n${result.output}`).toBe(exit);
    expect(result.stderr).not.toMatch(/^\s+at .*:\d+/m);
    return result;
  }

  async json(line: string, exit = 0): Promise<any> {
    return JSON.parse((await this.queuecheck(`${line} --json`, exit)).stdout);
  }

  /** Strictly, and with the declarations of packages too unless `skipLibCheck`. */
  async typeCheck({ skipLibCheck }: { skipLibCheck: boolean }): Promise<void> {
    const strictness = {
      strict: true,
      noUncheckedIndexedAccess: true,
      exactOptionalPropertyTypes: true,
      skipLibCheck,
    };
    const compilerOptions = {
      module: 'nodenext',
      target: 'esnext',
      types: ['node'],
      noEmit: true,
      ...strictness,
    };
    this.write('tsconfig.json', JSON.stringify({ compilerOptions }));
    await this.shell('tsc');
  }
}
