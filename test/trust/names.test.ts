import { expect, it } from 'vitest';
import { Project } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';
import { targetFlags } from './servers.ts';

// Each @word@ is a name: of a job, a class, a unique id, a queue, a chain, a batch or a row.
const TEMPLATE = `
settings: { queues: [@q1@, @q2@, default] }
jobs:
  @j1@: { tries: 2, outcomes: [throw, ok], queue: @q1@, backoff: 5 }
  @j2@: { unique: true, class: @k1@, uniqueId: @k2@, queue: @q2@ }
  @j3@: { outcomes: [fail] }
  @j4@: { do: [{ read: @k1@ }], unique: true }
requests:
  - - transaction: [{ write: @k1@ }, { dispatch: @j2@ }, { dispatch: @j2@ }]
    - { chain: [@j1@, @j3@], name: @g1@ }
    - { batch: [@j5@, [@j6@]], name: @g2@ }
  - - dispatch: @j4@
schedule:
  - run: r1
  - { run: r2, until: "lock @@j4@@" }
  - crash: r2
`;

const SLOTS = ['j1', 'j2', 'j3', 'j4', 'j5', 'j6', 'q1', 'q2', 'k1', 'k2', 'g1', 'g2'];

/** In the order of the slots. */
const NAMES = {
  clean: SLOTS.map((slot) => `<${slot}>`),
  reserved: [
    '1',
    'no',
    'constructor',
    '__proto__',
    '007',
    'toString',
    '1',
    '__proto__',
    '0',
    '0',
    'length',
    'valueOf',
  ],
  foreign: ['größe', '送信', 'é', 'e\u0301', '🚀', 'Ω', 'почта', '队列', 'Ünï', 'ключ', '鎖', 'пакет'],
  punctuated: [
    "it's",
    'a b',
    'a.b',
    'a:b',
    '$1',
    '%s',
    'a:b *[c]?',
    "{d}'; --\\",
    'App\\Job',
    'x:y',
    '<b>',
    'a/b',
  ],
};

function scenarioWith(names: string[]): string {
  const nameOf = (slot: string) => names[SLOTS.indexOf(slot)] ?? '';
  return TEMPLATE.replace(/@@(\w+)@@/g, (_, slot) => nameOf(slot)).replace(/@(\w+)@/g, (_, slot) =>
    /^\w+$/.test(nameOf(slot)) ? nameOf(slot) : JSON.stringify(nameOf(slot)),
  );
}

/** The clean result, with these names in it. */
function renamed(result: unknown, names: string[]): unknown {
  return JSON.parse(JSON.stringify(result), (_, value) =>
    typeof value === 'string'
      ? value.replace(/<(\w+)>/g, (_slot, slot) => names[SLOTS.indexOf(slot)] ?? '')
      : value,
  );
}

describeWith(['redis', 'postgres', 'php12'], 'odd names', () => {
  it.each(['memory', 'redis', 'postgres', 'laravel-redis', 'laravel-database'])(
    'change nothing on %s',
    async (target) => {
      const files = Object.entries(NAMES).map(
        ([kind, names]) => [`${kind}.yaml`, scenarioWith(names)] as const,
      );
      const line = `replay ${files.map(([file]) => file).join(' ')} ${targetFlags(target)}`;
      const replays: Record<string, any>[] = await new Project(Object.fromEntries(files)).json(line);
      const results = replays.map(({ conforms, outcome, violations }) => ({ conforms, outcome, violations }));
      expect(results[0]?.outcome).toMatchObject({ failed: ['<j3>'], dropped: ['<j2>'], locks: ['<j4>'] });
      expect(results).toEqual(Object.values(NAMES).map((names) => renamed(results[0], names)));
    },
  );
});
