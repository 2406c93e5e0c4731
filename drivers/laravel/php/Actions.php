<?php

declare(strict_types=1);

namespace Queuecheck;

use Closure;
use Illuminate\Bus\Batch;
use Illuminate\Bus\PendingBatch;
use Illuminate\Database\Query\Builder;
use Illuminate\Support\Facades\Bus;
use Illuminate\Support\Facades\DB;
use Illuminate\Support\Str;
use RuntimeException;
use Throwable;

/** A scenario's statements, as the Laravel calls that they stand for. */
final class Actions
{
    /** In the message of all that a transaction's outcomes throw, the server's errors included. */
    private const SCRIPTED = 'scripted by queuecheck';

    /** A handler has its job; a batch's callback has its batch. */
    public function __construct(private ?ScenarioJob $running = null, private ?Batch $batch = null)
    {
    }

    /** @param list<array<string, mixed>> $actions */
    public function perform(array $actions): void
    {
        foreach ($actions as $action) {
            $body = fn () => $this->perform($action['body'] ?? $action['observer']);
            match ($action['do']) {
                'dispatch' => $this->dispatch($action),
                'push' => Events::push($action['job']),
                'chain' => Bus::chain(array_map($this->link(...), $action['links']))
                    ->onQueue($action['queue'] ?? null)
                    ->catch(new Callback('catch', $action['id']))
                    ->dispatch(),
                'batch' => $this->batch($action['batch'])->dispatch(),
                'add' => $this->ownBatch()->add($this->members($action['members'])),
                'cancel' => $this->ownBatch()->cancel(),
                'prepend' => $this->running?->prependToChain(array_map(ScenarioJob::from(...), $action['links'])),
                'append' => $this->running?->appendToChain(array_map(ScenarioJob::from(...), $action['links'])),
                'transaction' => $this->transaction($action['connection'], $action['attempts'], $action['catch'] ?? []),
                'onCommit', 'listener' => Events::run($action['via'] ?? null, $body),
                'write' => $this->write($action['row'], isset($action['observer']) ? $body : null),
                'read' => $this->rows($action['row'])->exists() || throw new RuntimeException('The row is not there.'),
                'delete' => $this->rows($action['row'])->delete(),
                'unless' => $this->rows($action['row'])->exists() ? null : $body(),
                'claim' => DB::scalar('SELECT claim_row(?)', [$action['row']]) ? $body() : null,
                'call' => Channel::mark('call', name: $action['name'], key: $action['key'] ?? null),
                'throw' => throw new RuntimeException('The scenario throws here.'),
                'sleep' => $this->sleep($action['seconds']),
                'retryBatch' => $this->retryBatches(Channel::mark('operate', action: $action['id'])['script']['batches']),
                'clear' => $this->clear($action['id'], $action['queue']),
                default => throw new RuntimeException("There is no action {$action['do']}."),
            };
            if (isset($action['id'])) {
                Channel::mark('returned', action: $action['id']);
            }
        }
    }

    private function ownBatch(): Batch
    {
        return $this->batch ?? $this->running?->batch() ?? throw new RuntimeException('The job is in no batch.');
    }

    private function rows(string $name): Builder
    {
        return DB::table('app_rows')->where('name', $name);
    }

    private function write(string $name, ?Closure $observer): void
    {
        $row = new Row(['name' => $name]);
        $row->whenObserved = $observer;
        $observer === null ? $row->saveQuietly() : $row->save();
    }

    /** A timeout is the signal that the worker's alarm would have sent. */
    private function sleep(int $seconds): void
    {
        if (Channel::mark('sleep', seconds: $seconds)['script']['slept'] < $seconds) {
            posix_kill(posix_getpid(), SIGALRM);
            pcntl_signal_dispatch();
        }
    }

    /** @param list<string> $plans */
    private function retryBatches(array $plans): void
    {
        foreach (DB::table('job_batches')->whereIn('name', $plans)->orderBy('position')->pluck('id') as $id) {
            Artisan::call('queue:retry-batch', ['id' => $id]);
        }
    }

    private function clear(string $id, string $queue): void
    {
        Channel::mark('operate', action: $id);
        Artisan::call('queue:clear', ['--queue' => $queue, '--force' => true]);
    }

    /** @param array<string, mixed> $action */
    private function dispatch(array $action): void
    {
        $links = array_map(ScenarioJob::from(...), $action['links']);
        // It is sent when this function returns, by its destructor.
        $pending = dispatch(array_shift($links))->chain($links)->delay($action['delay'] ?? null);
        match ($action['afterCommit'] ?? null) {
            true => $pending->afterCommit(),
            false => $pending->beforeCommit(),
            default => null,
        };
    }

    /** @param array<string, mixed> $planned */
    private function link(array $planned): ScenarioJob|PendingBatch
    {
        return $planned['kind'] === 'batch' ? $this->batch($planned) : ScenarioJob::from($planned);
    }

    /** @param array<string, mixed> $planned */
    private function batch(array $planned): PendingBatch
    {
        $batch = Bus::batch($this->members($planned['members']))
            ->name($planned['id'])
            ->allowFailures($planned['allowFailures'])
            ->then(new Callback('then', $planned['id']))
            ->catch(new Callback('catch', $planned['id']))
            ->finally(new Callback('finally', $planned['id']));

        return isset($planned['callbacks']['progress']) ? $batch->progress(new Callback('progress', $planned['id'])) : $batch;
    }

    /**
     * @param list<list<array<string, mixed>>> $members
     * @return list<ScenarioJob|list<ScenarioJob>>
     */
    private function members(array $members): array
    {
        return array_map(
            static fn (array $links): ScenarioJob|array => count($links) === 1
                ? ScenarioJob::from($links[0])
                : array_map(ScenarioJob::from(...), $links),
            $members,
        );
    }

    /**
     * @param list<array{id: string, outcome: string, body: list<array<string, mixed>>}> $attempts
     * @param list<array<string, mixed>> $catch
     */
    private function transaction(string $name, array $attempts, array $catch): void
    {
        $connection = DB::connection($name);
        $made = 0;
        try {
            $connection->transaction(function () use ($connection, $attempts, &$made): void {
                ['id' => $id, 'outcome' => $outcome, 'body' => $body] = $attempts[$made++];
                $connection->table('app_transactions')->insert(['id' => $id, 'doomed' => $outcome === 'failCommit']);
                $this->perform($body);
                match ($outcome) {
                    'rollback' => throw new RuntimeException(self::SCRIPTED),
                    'deadlock' => $connection->select('SELECT raise_deadlock()'),
                    default => null,
                };
            }, count($attempts));
        } catch (Throwable $error) {
            if (! Str::contains($error->getMessage(), [self::SCRIPTED, 'deadlock detected'])) {
                throw $error;
            }
            $this->perform($catch);
        }
    }
}
