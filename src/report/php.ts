// A scenario's program as the Laravel code that it stands for.

import { jobOf, settingsOf } from '../scenario/defaults.ts';
import {
  BATCH_CALLBACKS,
  type BatchStatement,
  type Callbacks,
  type Job,
  type Member,
  type Middleware,
  type Scenario,
  type Statement,
  type TransactionOutcome,
} from '../scenario/types.ts';
import { jobNamesOf, statementsOf } from '../scenario/walk.ts';

/** In double quotes, so that a control character can be written as an escape. */
function literal(text: string): string {
  if (/^[\w .:-]*$/.test(text)) return `'${text}'`;
  const escaped = text
    .replace(/[\\"$]/g, '\\$&')
    .replace(/[\p{C}`]/gu, (each) => `\\u{${each.codePointAt(0)?.toString(16)}}`);
  return `"${escaped}"`;
}

const indent = (lines: string[]) =>
  lines.flatMap((line) => line.split('\n')).map((line) => line && `    ${line}`);
const braces = (head: string, lines: string[]) => [`${head}{`, ...indent(lines), '}'].join('\n');
const option = (method: string, given: unknown, argument = '') =>
  given === undefined || given === false ? '' : `->${method}(${argument})`;

const ENDINGS: Record<TransactionOutcome, string> = {
  commit: 'null',
  rollback: "throw new RuntimeException('rolled back')",
  deadlock:
    `DB::statement("DO $$ BEGIN RAISE 'deadlock detected' USING ERRCODE = '40P01'; END $$")`.replaceAll(
      '$$',
      '\\$\\$',
    ),
  failCommit: 'failAtCommit() /* say, by a deferred trigger that raises SQLSTATE 40001 */',
};
const OUTCOMES = {
  ok: 'null',
  throw: "throw new RuntimeException('failed')",
  release: '$this->release()',
  fail: '$this->fail()',
};
const WRAPPERS = { listener: 'event(%s)', mail: 'Mail::queue(%s)', notification: '$user->notify(%s)' };
const WAITERS = {
  callback: '',
  event: 'a ShouldDispatchAfterCommit event',
  listener: 'a ShouldHandleEventsAfterCommit listener',
};

/** By the number of the attempt or run; the last repeats. */
function choiceOf(counter: string, results: string[]): string[] {
  if (results.length === 1) return results[0] === 'null' ? [] : [`${results[0]};`];
  const arms = results.map(
    (result, index) => `${index === results.length - 1 ? 'default' : index + 1} => ${result},`,
  );
  return [`${braces(`match (${counter}) `, arms)};`];
}

function middlewareOf(entry: Middleware): string {
  if (typeof entry === 'string') return entry === 'skip' ? 'Skip::when(true)' : 'new SkipIfBatchCancelled';
  const { withoutOverlapping: key, releaseAfter, expireAfter, dontRelease } = entry;
  const options =
    option('releaseAfter', releaseAfter, `${releaseAfter}`) +
    option('expireAfter', expireAfter, `${expireAfter}`);
  return `(new WithoutOverlapping(${literal(key)}))->shared()${options}${option('dontRelease', dontRelease)}`;
}

class Printer {
  readonly #scenario: Scenario;
  /** Each job has a class of its own. Twins share a lock through displayName(). */
  readonly #classes = new Map<string, string>();

  constructor(scenario: Scenario) {
    this.#scenario = scenario;
    for (const name of jobNamesOf(scenario)) {
      const words = name.match(/[A-Za-z0-9]+/g) ?? [];
      const stem = `Job${words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('')}`;
      const taken = [...this.#classes.values()].some((other) => other.toLowerCase() === stem.toLowerCase());
      this.#classes.set(name, taken ? `${stem}_${this.#classes.size}` : stem);
    }
  }

  #new(item: Member | BatchStatement): string {
    if (Array.isArray(item)) return this.#list(item);
    if (typeof item !== 'string') return this.#batch(item);
    const { model } = jobOf(this.#scenario, item);
    return `new ${this.#classes.get(item)}${model === undefined ? '' : `(Row::make(['name' => ${literal(model)}]))`}`;
  }

  #list(items: (Member | BatchStatement)[]): string {
    return `[${items.map((item) => this.#new(item)).join(', ')}]`;
  }

  #callbacks(name: string, given: Callbacks, always: string[], parameter: string): string {
    return BATCH_CALLBACKS.filter((kind) => always.includes(kind) || given[kind])
      .map(
        (kind) =>
          `\n    ->${kind}(${indent([
            braces(`static function (${parameter}) `, [
              `logger(${literal(`${name}.${kind}`)});`,
              ...this.block(given[kind] ?? [], '$batch'),
            ]),
          ])
            .join('\n')
            .trimStart()})`,
      )
      .join('');
  }

  #batch(statement: BatchStatement): string {
    const callbacks = this.#callbacks(
      statement.name ?? 'batch',
      statement,
      ['then', 'catch', 'finally'],
      'Batch $batch',
    );
    return `Bus::batch(${this.#list(statement.batch)})${option('allowFailures', statement.allowFailures)}${callbacks}`;
  }

  /** `batch` is how these statements reach their batch. */
  block(statements: Statement[], batch = '$this->batch()'): string[] {
    return statements.map((statement) => {
      const code = this.#statement(statement, batch);
      if (statement.times === undefined) return code;
      const atOnce = 'atOnce' in statement ? statement.atOnce : undefined;
      const note = atOnce
        ? `// Each chain that ends, either way, starts another, up to ${statement.times} in all.\n`
        : '';
      return (
        note + braces(`foreach (range(1, ${Math.min(atOnce ?? Infinity, statement.times)}) as $_) `, [code])
      );
    });
  }

  #statement(statement: Statement, batch: string): string {
    const closure = (body: string[], uses: string[] = []) => {
      const used = [...(batch === '$batch' ? [batch] : []), ...uses];
      return braces(`function () ${used.length > 0 ? `use (${used.join(', ')}) ` : ''}`, body);
    };
    const deferred = (body: Statement[], note: string) =>
      `${note && `// By way of ${note}:\n`}DB::afterCommit(${closure(this.block(body, batch))});`;
    const rows = (name: string) => `Row::where('name', ${literal(name)})`;

    if ('dispatch' in statement) {
      const { dispatch, followedBy, delay, afterCommit } = statement;
      const waiting = option('afterCommit', afterCommit) + option('beforeCommit', afterCommit === false);
      return `dispatch(${this.#new(dispatch)})${option('chain', followedBy, this.#list(followedBy ?? []))}${option('delay', delay, `${delay}`)}${waiting};`;
    }
    if ('push' in statement)
      return `${(statement.as ? WRAPPERS[statement.as] : 'Queue::push(%s)').replace('%s', () => this.#new(statement.push))};`;
    if ('chain' in statement) {
      const { chain, name = 'chain', queue } = statement;
      return `Bus::chain(${this.#list(chain)})${option('onQueue', queue, literal(queue ?? ''))}${this.#callbacks(name, statement, ['catch'], '')}\n    ->dispatch();`;
    }
    if ('batch' in statement) return `${this.#batch(statement)}\n    ->dispatch();`;
    if ('add' in statement) return `${batch}->add(${this.#list(statement.add)});`;
    if ('cancel' in statement) return `${batch}->cancel();`;
    if ('prepend' in statement) return `$this->prependToChain(${this.#list(statement.prepend)});`;
    if ('append' in statement) return `$this->appendToChain(${this.#list(statement.append)});`;
    if ('onCommit' in statement) return deferred(statement.onCommit, WAITERS[statement.via ?? 'callback']);
    if ('listener' in statement)
      return ['// In a synchronous listener:', ...this.block(statement.listener, batch)].join('\n');
    if ('write' in statement) {
      const observer =
        statement.observer && `\n${deferred(statement.observer, 'a ShouldHandleEventsAfterCommit observer')}`;
      return `Row::create(['name' => ${literal(statement.write)}]);${observer ?? ''}`;
    }
    if ('read' in statement) return `${rows(statement.read)}->firstOrFail();`;
    if ('delete' in statement) return `${rows(statement.delete)}->delete();`;
    if ('unless' in statement)
      return braces(`if (${rows(statement.unless)}->doesntExist()) `, this.block(statement.do, batch));
    if ('claim' in statement)
      return braces(
        `if (Row::insertOrIgnore(['name' => ${literal(statement.claim)}])) `,
        this.block(statement.do, batch),
      );
    if ('call' in statement) {
      const key =
        statement.key === undefined ? '' : `withHeader('Idempotency-Key', ${literal(statement.key)})->`;
      return `Http::${key}post(${literal(statement.call)});`;
    }
    if ('throw' in statement) return `throw new RuntimeException(${literal(statement.throw)});`;
    if ('sleep' in statement) return `sleep(${statement.sleep});`;
    if ('retryBatch' in statement)
      return `Artisan::call('queue:retry-batch', ['id' => idOfBatch(${literal(statement.retryBatch)})]);`;
    if ('clear' in statement)
      return `Artisan::call('queue:clear', ['--queue' => ${literal(statement.clear)}]);`;

    const { transaction, connection, outcomes = ['commit'] } = statement;
    const retries = outcomes.length > 1;
    const body = [
      ...this.block(transaction, batch),
      ...choiceOf(
        '++$attempt',
        outcomes.map((outcome) => ENDINGS[outcome]),
      ),
    ];
    const on = connection === 'reporting' ? "connection('reporting')->" : '';
    const call = `${retries ? '$attempt = 0;\n' : ''}DB::${on}transaction(${closure(body, retries ? ['&$attempt'] : [])}${retries ? `, ${outcomes.length}` : ''});`;
    if (outcomes.every((outcome) => outcome === 'commit')) return call;
    return `${braces('try ', [call])} ${braces('catch (Throwable) ', this.block(statement.catch ?? [], batch))}`;
  }

  jobClass(name: string): string {
    const job = jobOf(this.#scenario, name);
    const method = (signature: string, body: string[]) =>
      `\n${braces(`public function ${signature}\n`, body)}`;
    const interfaces = [
      job.afterCommit ? 'ShouldQueueAfterCommit' : 'ShouldQueue',
      ...(job.unique ? [job.unique === true ? 'ShouldBeUnique' : 'ShouldBeUniqueUntilProcessing'] : []),
    ];
    const {
      tries,
      backoff,
      uniqueFor,
      uniqueId,
      maxExceptions,
      timeout,
      failOnTimeout,
      deleteWhenMissingModels,
    }: Job = job;
    const properties = Object.entries({
      tries,
      backoff: backoff || undefined,
      uniqueFor: uniqueFor || undefined,
      uniqueId: uniqueId ? literal(uniqueId) : undefined,
      maxExceptions,
      timeout,
      failOnTimeout,
      deleteWhenMissingModels,
    }).flatMap(([key, value]) => (value === undefined ? [] : `public $${key} = ${value};`));
    const outcomes = choiceOf(
      'Cache::increment(self::class)',
      job.outcomes.map((outcome) => OUTCOMES[outcome]),
    );
    const wrapper = statementsOf(this.#scenario).flatMap(({ statement }) =>
      'as' in statement && statement.push === name ? `// Stands for a queued ${statement.as}.\n` : [],
    );
    const members = [
      'use Batchable, Queueable;\n',
      ...properties,
      (job.model ?? job.queue) !== undefined &&
        method(
          `__construct(${job.model === undefined ? '' : 'public Row $row'})`,
          job.queue === undefined ? [] : [`$this->onQueue(${literal(job.queue)});`],
        ),
      job.class !== name &&
        method('displayName()', [`return ${literal(job.class)}; // Twins share their lock through this.`]),
      job.retryUntil !== undefined &&
        method('retryUntil()', [`return now()->addSeconds(${job.retryUntil});`]),
      job.middleware && method('middleware()', [`return [${job.middleware.map(middlewareOf).join(', ')}];`]),
      method('handle()', [...this.block(job.do), ...outcomes]),
      job.failed && method('failed()', this.block(job.failed)),
    ].filter((member) => typeof member === 'string');
    return (
      (wrapper[0] ?? '') +
      braces(`class ${this.#classes.get(name)} implements ${interfaces.join(', ')}\n`, members)
    );
  }
}

export function phpOf(scenario: Scenario): string {
  const printer = new Printer(scenario);
  const { afterCommit, retryAfter } = settingsOf(scenario);
  return [
    `// config/queue.php: 'after_commit' => ${afterCommit}, 'retry_after' => ${retryAfter}`,
    ...jobNamesOf(scenario).map((name) => printer.jobClass(name)),
    ...scenario.requests.map((statements, index) =>
      [`// Request r${index + 1}`, ...printer.block(statements)].join('\n'),
    ),
  ].join('\n\n');
}
