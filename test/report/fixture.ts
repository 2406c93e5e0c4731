import { join } from 'node:path';
import memory from '../../drivers/memory/index.ts';
import { driverTarget } from '../../src/driver/target.ts';
import type { Driver } from '../../src/index.ts';
import { type Report, replayReport } from '../../src/report/report.ts';
import type { Target } from '../../src/run/target.ts';
import { parseScenario, readScenario, type ScenarioFile } from '../../src/scenario/read.ts';
import type { Scenario } from '../../src/scenario/types.ts';
import { type Replay, replay } from '../../src/search/replay.ts';
import { withBench } from '../../src/targets.ts';
import { CHECKOUT } from '../support/tools.ts';

export const replayCommand = (file: string) => `queuecheck replay ${file}`;

export function example(name: string): Promise<ScenarioFile> {
  return readScenario(join(CHECKOUT, 'examples/scenarios', `${name}.yaml`));
}

export function written(scenario: Scenario, file = 'case.yaml'): ScenarioFile {
  return parseScenario(JSON.stringify(scenario), file);
}

/** It makes every job wait five seconds. */
export const tardy: Driver = {
  ...memory,
  name: 'tardy',
  queue: {
    ...memory.queue,
    open(context) {
      const queue = memory.queue.open(context);
      return {
        ...queue,
        push: (jobs) =>
          queue.push(jobs.map((job) => ({ ...job, delayed: true, availableAt: job.availableAt + 5 }))),
      };
    },
  },
};

export function replayAll(target: Target, sources: ScenarioFile[]): Promise<Replay[]> {
  return withBench(target, {}, async (bench) => {
    const replays: Replay[] = [];
    for (const source of sources) replays.push(await replay(target, bench, source));
    return replays;
  });
}

export async function reportOf(sources: ScenarioFile[], driver: Driver = memory): Promise<Report> {
  const target = driverTarget(driver);
  return replayReport({ target: target.name }, await replayAll(target, sources), replayCommand);
}
