<?php

declare(strict_types=1);

namespace Queuecheck;

use Closure;
use Illuminate\Bus\ChainedBatch;
use Illuminate\Bus\Dispatcher;
use Illuminate\Cache\Repository;
use Illuminate\Events\CallQueuedListener;
use Illuminate\Foundation\Application;
use Illuminate\Mail\SendQueuedMailable;
use Illuminate\Notifications\SendQueuedNotifications;
use Illuminate\Queue\Events\JobFailed;
use Illuminate\Queue\Events\JobProcessing;
use Illuminate\Queue\Queue;

/** Watches Laravel through its public hooks. */
final class Observers
{
    public static function install(Application $app): void
    {
        // The tag is one plain word, so it can be found however a queue wraps its payloads.
        Queue::createPayloadUsing(static function (?string $connection, ?string $queue, array $payload): array {
            $command = $payload['data']['command'];

            return ['queuecheck' => implode('_', ['qc', bin2hex(self::idOf($command)), $command->batchId ?? '', $payload['uuid'], 'qc'])];
        });

        $events = $app->make('events');
        $events->listen(static function (JobProcessing $event): void {
            // A worker that calls the global function by its full name has set a real alarm.
            $timeout = $event->connectionName === 'sync' ? null : (pcntl_alarm(0) ?: Alarm::$seconds);
            [, $job, $batch, $copy] = explode('_', $event->job->payload()['queuecheck']);
            Channel::mark('take', job: (string) hex2bin($job), copy: $copy, batch: $batch ?: null, attempts: $event->job->attempts(), timeout: $timeout);
        });
        // The worker itself records no failures: queue:work listens for them, as this does.
        $events->listen(static function (JobFailed $event) use ($app): void {
            if ($event->connectionName !== 'sync') {
                $app->make('queue.failer')->log($event->connectionName, $event->job->getQueue(), $event->job->getRawBody(), $event->exception);
            }
        });

        // A batch step's handler is Laravel's own, so it is watched from around it.
        $app->make(Dispatcher::class)->pipeThrough([
            static fn (object $command, Closure $next): mixed => $command instanceof ChainedBatch
                ? ScenarioJob::observed($command->name, static fn (): mixed => $next($command))
                : $next($command),
        ]);

        $app->extend('cache.store', static fn (Repository $cache): Repository => new ObservedCache($cache->getStore()));
    }

    private static function idOf(object $command): string
    {
        return match (true) {
            $command instanceof ChainedBatch => $command->name,
            $command instanceof CallQueuedListener => $command->data[0]->job,
            $command instanceof SendQueuedMailable => get_object_vars($command->mailable)['job'],
            $command instanceof SendQueuedNotifications => get_object_vars($command->notification)['job'],
            default => get_object_vars($command)['id'],
        };
    }
}
