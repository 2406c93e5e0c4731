// Follows each page as a reader would: a block that begins with a file's name is saved, and a shell block is run.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import * as api from '../../src/index.ts';
import { Project } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';
import { CHECKOUT } from '../support/tools.ts';

const page = (name: string) => readFileSync(join(CHECKOUT, 'docs', name), 'utf8');

async function follow(name: string, files?: Record<string, string>): Promise<Project> {
  const project = new Project(files).linked();
  const blocks = [...page(name).matchAll(/^```(\w+)\n(.*?)^```/gms)];
  expect(blocks.map(([, language]) => language)).toContain('sh');
  for (const [, language, block = ''] of blocks) {
    if (language === 'sh') {
      for (const line of block.trim().split('\n'))
        await project.shell(line, Number(/# exits (\d)$/.exec(line)?.[1] ?? 0));
      continue;
    }
    const file = /^(?:\/\/|#) (\S+)\n/.exec(block)?.[1];
    expect(file, block).toBeDefined();
    project.write(file!, block);
  }
  if (blocks.some(([, language]) => language === 'ts')) await project.typeCheck({ skipLibCheck: true });
  return project;
}

describeWith(['redis'], 'the manual', () => {
  it('ci.md', async () => {
    const project = await follow('ci.md', { 'queuecheck.config.yaml': 'runs: 32\nseed: 1' });
    const { output } = await project.shell('QUEUECHECK_REDIS_URL= vitest run driver.test --reporter verbose');
    expect(output).toContain('conforms to the model');
    expect(project.read('queuecheck.xml')).toContain('<testcase');
  });

  it('drivers.md', async () => {
    const project = await follow('drivers.md');
    const fix =
      "const nx = seconds > 0 ? redis.set(prefix + key, owner, 'EX', seconds, 'NX') : redis.set(prefix + key, owner, 'NX');\nreturn (await nx) === 'OK';";
    project.edit('locks.ts', /if \(await redis\.get.*?return true;/s, fix);
    const { savedCases } = await project.json('check --target locks.ts --seed 1 --runs 32');
    expect(savedCases).toHaveLength(1);
  });

  it('reproducing.md', async () => {
    const project = await follow('reproducing.md');
    const small = api.parseScenario(project.read('queuecheck-out/chain-link-once.yaml'));
    expect(small.requests).toEqual([[{ chain: ['a', 'b'] }]]);
    expect(small.schedule).toContainEqual({ crash: 'w1' });
  });

  it('api.md', async () => {
    await follow('api.md');
  });
});

it('drivers.md has a row for every key and operation of a driver', () => {
  const source = readFileSync(join(CHECKOUT, 'src/driver/api.ts'), 'utf8');
  const bodies =
    source.match(/interface (Driver|Part|Context|Queue|Locks|Ledger)\b.*?^}/gms)?.join('\n') ?? '';
  const keys = [...bodies.matchAll(/^ {2}(?:readonly )?(\w+)\??[:(]/gm)].map(([, key]) => key);
  expect(keys.length).toBeGreaterThan(30);
  expect(keys.filter((key) => !new RegExp(`^\\| [^|]*\`${key}[\`(]`, 'm').test(page('drivers.md')))).toEqual(
    [],
  );
});
