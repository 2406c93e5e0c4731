<?php

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Cache\FileStore;
use Illuminate\Cache\Repository;
use Illuminate\Contracts\Debug\ExceptionHandler;
use Illuminate\Queue\Worker;
use Illuminate\Queue\WorkerOptions;

/** Laravel's worker, for one turn of its loop. Only its waiting and its dying are the harness's. */
final class OnceWorker extends Worker
{
    /** @param list<string> $queues */
    public static function poll(array $queues, string $cacheFolder): void
    {
        // Neither is part of a scenario, and each would read the cache before every poll.
        foreach (array_intersect(['pausable', 'restartable'], array_keys(get_class_vars(Worker::class))) as $feature) {
            self::${$feature} = false;
        }
        (new self(app('queue'), app('events'), app(ExceptionHandler::class), static fn (): bool => false))
            // It counts a job's exceptions here.
            ->setCache(new Repository(new FileStore(app('files'), $cacheFolder)))
            ->daemon(
                config('queue.default'),
                implode(',', $queues),
                new WorkerOptions(memory: PHP_INT_MAX, maxTries: 1, stopWhenEmpty: true, maxJobs: 1),
            );
    }

    public function sleep(mixed $seconds): void
    {
    }

    /** After a timeout. */
    public function kill(mixed ...$details): never
    {
        Channel::exits();
    }
}
