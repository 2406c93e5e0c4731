import { expect } from 'vitest';
import type { Family } from '../../src/scenario/types.ts';
import type { Trial } from '../../src/search/trial.ts';
import { modelRig, replayOn, scenariosIn } from '../run/benches.ts';
import { SAMPLES } from '../run/samples.ts';

const FILES = new Map([...SAMPLES, ...(await scenariosIn('faults'))]);

/** The lines of a scenario, or the name of one in examples/. */
export type Source = string[] | string;

export async function trialOf(source: Source, family: Family = 'redis', version = '13.26.1'): Promise<Trial> {
  const file = Array.isArray(source) ? source.join('\n') : FILES.get(source)!;
  const { trial } = await replayOn(modelRig(family, version), file);
  expect(trial.history.unmet).toEqual([]);
  return trial;
}

export const broken = ({ violations }: Pick<Trial, 'violations'>) =>
  violations.map(({ property }) => property);

/** A schedule that runs the first request, and stops the first worker at an effect. */
export const stopAt = (effect: string, ...then: string[]) =>
  `schedule: [{ run: r1 }, { run: w1, until: ${effect} }, ${then.join(', ')}]`;

export const CRASH = '{ crash: w1 }';
