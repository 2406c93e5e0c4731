<?php

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Contracts\Cache\Lock;

/** Passes every call to the real lock. */
final class ObservedLock
{
    private const MOST_NESTED_CALLS = 100;

    private static int $depth = 0;

    /** The job whose dispatch is asking for its lock. */
    public static ?string $askedBy = null;

    public function __construct(private Lock $lock)
    {
    }

    public function get(?callable $callback = null): mixed
    {
        [$job, self::$askedBy] = [self::$askedBy, null];
        $result = $this->lock->get($callback);
        if ($job !== null && ! $result) {
            Channel::mark('dropped', job: $job);
        }

        return $result;
    }

    /** @param list<mixed> $arguments */
    public function __call(string $method, array $arguments): mixed
    {
        // Laravel can free a lock from within freeing it, without end. That death need not wait for the memory limit.
        if (++self::$depth > self::MOST_NESTED_CALLS) {
            Channel::exits('Freeing a lock recursed without end.');
        }
        try {
            return $this->lock->{$method}(...$arguments);
        } finally {
            self::$depth--;
        }
    }
}
