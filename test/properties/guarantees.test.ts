import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { GUARANTEE_NAMES, GUARANTEES, judgeGuarantees } from '../../properties/guarantees.ts';
import type { Event } from '../../src/run/history.ts';
import { modelRig, replayOn, scenariosIn } from '../run/benches.ts';
import { SAMPLES } from '../run/samples.ts';
import { CASES } from './guarantee-cases.ts';

const FILES = new Map([...SAMPLES, ...(await scenariosIn('faults'))]);
const rig = modelRig('redis', '13.26.1');

async function trialOf(source: string[] | string) {
  const { trial } = await replayOn(rig, Array.isArray(source) ? source.join('\n') : FILES.get(source)!);
  expect(trial.history.unmet).toEqual([]);
  return trial;
}

const broken = ({ violations }: { violations: { property: string }[] }) =>
  violations.map(({ property }) => property);

describe.each(Object.entries(CASES))('%s', (name, { breaks, keeps }) => {
  it.each(Object.entries(breaks))('is broken by: %s', async (_, source) => {
    expect(broken(await trialOf(source))).toContain(name);
  });

  it.each(Object.entries(keeps))('is tested and kept by: %s', async (_, source) => {
    const trial = await trialOf(source);
    expect(broken(trial)).not.toContain(name);
    expect(trial.tested).toContain(name);
  });
});

describe('the guarantees', () => {
  it('all have cases, and an entry in the manual', () => {
    const page = readFileSync(new URL('../../docs/guarantees.md', import.meta.url), 'utf8');
    expect(GUARANTEE_NAMES).toEqual(expect.arrayContaining(Object.keys(CASES)));
    expect(Object.keys(CASES)).toHaveLength(15);
    for (const { name, says } of GUARANTEES.filter(({ name }) => name in CASES))
      expect(page).toContain(`| \`${name}\` | ${says} |`);
  });

  it('are not counted as tested by a run that has nothing to do with them', async () => {
    const { tested } = await trialOf(['requests: [[{ dispatch: a }]]']);
    expect([...tested].filter((name) => name in CASES).sort()).toEqual(['commit-delivers', 'job-not-lost']);
  });

  it('do not judge the end of a run that was cut short', async () => {
    const { history } = await trialOf('crash-while-failing');
    const events = history.events.filter(({ type }) => type !== 'settled');
    expect(broken(judgeGuarantees({ ...history, events }))).toEqual([]);
  });

  it('see a link that follows a failure, which no Laravel does', async () => {
    const { history } = await trialOf(['requests: [[{ chain: [a, b] }]]']);
    const events = history.events.map(
      (event): Event =>
        event.type === 'mark' && event.mark.mark === 'end'
          ? { ...event, mark: { ...event.mark, outcome: 'throw' } }
          : event,
    );
    expect(broken(judgeGuarantees({ ...history, events }))).toContain('chain-in-order');
  });
});
