import { expect, test } from 'vitest';
import { phpOf } from '../../src/report/php.ts';
import { parseScenario } from '../../src/scenario/read.ts';
import { generated } from '../scenario/cases.ts';
import { laravelOptions } from '../support/php.ts';
import { Project } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';

const HOSTILE = '```\'"$x\u001b[2J?>';

describeWith(['php12'], 'a scenario as Laravel code', () => {
  const { php } = laravelOptions('12');

  test('is PHP, whatever the program', async () => {
    const code = generated(500).map((scenario, index) => `namespace Case${index} {\n${phpOf(scenario)}\n}`);
    const { output } = await new Project({ 'all.php': `<?php\n${code.join('\n')}` }).run(
      php,
      '-l',
      'all.php',
    );
    expect(output).toContain('No syntax errors');
  });

  test('keeps a name as text', async () => {
    const code = phpOf({ requests: [[{ throw: HOSTILE }]] });
    const project = new Project({
      'throw.php': `<?php try {\n${code}\n} catch (Exception $e) { echo $e->getMessage(); }`,
    });
    expect((await project.run(php, 'throw.php')).stdout).toBe(HOSTILE);
  });
});

test('export prints code, steps and versions, and a scenario that replays', async () => {
  const scenario = {
    jobs: { [HOSTILE]: { tries: 2 } },
    requests: [[{ chain: [HOSTILE, 'b'] }]],
    schedule: [{ run: 'r1' }, { run: 'w1', until: 'push b' }, { crash: 'w1' }],
  };
  const { stdout } = await new Project({ 'bug.json': JSON.stringify(scenario) }).queuecheck(
    'export bug.json',
  );
  expect(stdout).toMatch(
    /Laravel 13[^]*public \$tries = 2;[^]*Bus::chain\(\[new Job\w*, new JobB\]\)[^]*w1 {2}crashes[^]*chain-link-once/,
  );
  expect(stdout).not.toContain('\u001b');
  const [, , yaml] = /^(`{4})yaml\n([^]*)\n\1$/m.exec(stdout) ?? [];
  expect(parseScenario(yaml).scenario).toMatchObject(scenario);
});
