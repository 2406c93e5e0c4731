<?php

declare(strict_types=1);

namespace Example;

/** A queue with a bug: it stores every job at once, without asking whether it must wait for a commit. */
final class EagerQueue extends HashQueue
{
    protected function enqueueUsing(mixed $job, mixed $payload, mixed $queue, mixed $delay, mixed $callback): mixed
    {
        return $callback($payload, $queue, $delay);
    }
}
