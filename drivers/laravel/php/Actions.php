<?php

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Bus\PendingBatch;
use Illuminate\Support\Facades\Bus;
use Illuminate\Support\Facades\DB;
use RuntimeException;
use Throwable;

/** A scenario's statements, as the Laravel calls that they stand for. */
final class Actions
{
    /** In the message of all that a transaction's outcomes throw, the server's errors included. */
    private const SCRIPTED = 'scripted by queuecheck';

    public function __construct(private ?ScenarioJob $running = null)
    {
    }

    /** @param list<array<string, mixed>> $actions */
    public function perform(array $actions): void
    {
        foreach ($actions as $action) {
            match ($action['do']) {
                'dispatch' => $this->dispatch($action),
                'chain' => Bus::chain(array_map($this->link(...), $action['links']))
                    ->onQueue($action['queue'] ?? null)
                    ->catch(new Callback('catch', $action['id']))
                    ->dispatch(),
                'batch' => $this->batch($action['batch'])->dispatch(),
                'add' => ($this->running?->batch() ?? throw new RuntimeException('The job is in no batch.'))
                    ->add($this->members($action['members'])),
                'transaction' => $this->transaction($action['connection'], $action['attempts']),
                'write' => DB::table('app_rows')->insert(['name' => $action['row']]),
                'read' => DB::table('app_rows')->where('name', $action['row'])->firstOrFail(),
                default => throw new RuntimeException("There is no action {$action['do']}."),
            };
            if (isset($action['id'])) {
                Channel::mark('returned', action: $action['id']);
            }
        }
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
        return Bus::batch($this->members($planned['members']))
            ->name($planned['id'])
            ->allowFailures($planned['allowFailures'])
            ->then(new Callback('then', $planned['id']))
            ->catch(new Callback('catch', $planned['id']))
            ->finally(new Callback('finally', $planned['id']));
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

    /** @param list<array{id: string, outcome: string, body: list<array<string, mixed>>}> $attempts */
    private function transaction(string $name, array $attempts): void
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
            if (! str_contains($error->getMessage(), self::SCRIPTED)) {
                throw $error;
            }
        }
    }
}
