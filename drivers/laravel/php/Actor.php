<?php

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Bus\BatchRepository;
use Illuminate\Bus\DatabaseBatchRepository;
use Illuminate\Database\DatabaseTransactionsManager;
use Illuminate\Foundation\Application;
use Illuminate\Support\Carbon;
use Illuminate\Support\Facades\Facade;
use Illuminate\Support\Str;
use Ramsey\Uuid\Uuid;
use Ramsey\Uuid\UuidInterface;
use ReflectionProperty;
use RuntimeException;
use Throwable;

/** One forked process: a request, a worker or an operator, for one task after another. */
final class Actor
{
    private int $serial = 0;
    private int $idsMade = 0;

    /** @param array<string, mixed> $order the harness's `spawn` message */
    public function __construct(private Application $app, private array $order)
    {
    }

    public function serve(): never
    {
        $socket = stream_socket_client('unix://'.$this->order['socket']) ?: throw new RuntimeException('The harness is gone.');
        Channel::$actor = new Channel($socket, $socket);
        Channel::$actor->send(['type' => 'hello', 'pid' => posix_getpid()]);
        $this->pointAtGate();
        $this->replaceTimeAndChance();

        while (true) {
            $message = Channel::$actor->receive();
            [$this->serial, $this->idsMade, LastException::$message] = [$message['serial'], 0, null];
            if ($message['first']) {
                $this->startAfresh($message['settings']);
            }
            $threw = false;
            ObservedLock::$askedBy = null;
            try {
                $this->perform($message);
            } catch (Throwable $error) {
                $threw = true;
                report($error);
            }
            Channel::$actor->send(['type' => 'done', 'threw' => $threw, 'error' => LastException::$message]);
        }
    }

    private function pointAtGate(): void
    {
        $config = $this->app->make('config');
        $postgres = ['driver' => 'pgsql', 'database' => 'queuecheck', 'username' => 'queuecheck', ...$this->order['postgres']];
        // One round trip for a statement instead of three. Values are still bound by the server.
        $postgres['options'] = [constant(PHP_VERSION_ID >= 80400 ? 'Pdo\Pgsql::ATTR_DISABLE_PREPARES' : 'PDO::PGSQL_ATTR_DISABLE_PREPARES') => true];
        $config->set('database.connections', array_fill_keys(['default', 'reporting', 'queue', 'locks'], $postgres));
        if (isset($this->order['redis'])) {
            ['socket' => $socket, 'prefix' => $prefix] = $this->order['redis'];
            $config->set('database.redis.options.prefix', $prefix);
            $config->set('database.redis.default', $config->get('database.redis.client') === 'predis'
                ? ['scheme' => 'unix', 'path' => $socket]
                // Otherwise phpredis may reconnect between its write and its read, and wait for ever.
                : ['host' => $socket, 'port' => 0, 'max_retries' => 0]);
            // The manager copies its settings, and a connector may have made it before they were known.
            $this->app->forgetInstance('redis');
        }
    }

    private function replaceTimeAndChance(): void
    {
        Carbon::setTestNow((new Clock($this->order['clock']))->now(...));
        Str::createUuidsUsing(
            fn (): UuidInterface => Uuid::fromString(sprintf('%08x-0000-4000-8000-%012x', $this->serial, ++$this->idsMade)),
        );
        Str::createRandomStringsUsing(
            fn (int $length): string => substr(str_pad(sprintf('%05x%05x', $this->serial, ++$this->idsMade), $length, 'x'), -$length),
        );
    }

    /**
     * A process serves many runs, and nothing that one left in memory may reach the next.
     *
     * @param array<string, mixed> $settings
     */
    private function startAfresh(array $settings): void
    {
        $transactions = $this->app->instance('db.transactions', new DatabaseTransactionsManager());
        foreach ($this->app->make('db')->getConnections() as $connection) {
            $connection->setTransactionManager($transactions);
            // A bug can leave it believing in a transaction that the server has ended.
            if ($connection->transactionLevel() !== 0) {
                $connection->disconnect();
            }
        }
        $config = $this->app->make('config');
        $config->set([
            'queue.default' => ($settings['sync'] ?? false) ? 'sync' : 'checked',
            'queue.connections.sync.after_commit' => $settings['afterCommit'],
            Boot::QUEUE.'.after_commit' => $settings['afterCommit'],
            Boot::QUEUE.'.retry_after' => $settings['retryAfter'],
            'cache.default' => ($settings['databaseLocks'] ?? false) ? 'application' : $config->get('app.family'),
        ]);
        if ($config->get('app.family') === 'database') {
            $config->set(Boot::QUEUE.'.connection', ($settings['jobsConnection'] ?? null) === 'separate' ? 'queue' : 'default');
        }
        array_map($this->app->forgetInstance(...), ['cache.store', BatchRepository::class, DatabaseBatchRepository::class]);
        // The queue manager has no public way to forget its connections.
        (new ReflectionProperty($queues = $this->app->make('queue'), 'connections'))->setValue($queues, []);
    }

    /** @param array<string, mixed> $message */
    private function perform(array $message): void
    {
        ['task' => $task, 'settings' => $settings, 'run' => $run] = $message;
        // As queue:work does between jobs.
        $this->app->forgetScopedInstances();
        Facade::clearResolvedInstances();
        match ($task['kind']) {
            'request' => (new Actions())->perform($task['actions']),
            'poll' => OnceWorker::poll($task['queues'] ?? $settings['queues'], "{$this->order['scratch']}/cache/{$run}"),
            'retry' => Artisan::call('queue:retry', ['id' => ['all']]),
            'flush' => Artisan::call('queue:flush'),
            default => throw new RuntimeException("There is no task {$task['kind']}."),
        };
    }
}
