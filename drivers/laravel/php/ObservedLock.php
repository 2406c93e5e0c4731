<?php

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Contracts\Cache\Lock;

/** Passes every call to the real lock. */
final class ObservedLock
{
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
        return $this->lock->{$method}(...$arguments);
    }
}
