<?php

declare(strict_types=1);

namespace Example;

use Illuminate\Contracts\Queue\Queue as QueueContract;
use Illuminate\Queue\Queue;

/** What the example queues share: Laravel's contract, on top of a few operations on storage. */
abstract class ExampleQueue extends Queue implements QueueContract
{
    protected int $retryAfter;

    /** @param array<string, mixed> $config the connection's entry in config/queue.php */
    public function __construct(array $config)
    {
        $this->retryAfter = $config['retry_after'];
        $this->dispatchAfterCommit = $config['after_commit'];
    }

    /** `$dueAt` is null for a job with no delay. */
    abstract protected function store(string $queue, string $payload, ?int $dueAt): void;

    abstract protected function reserve(string $queue): ?ExampleJob;

    abstract public function putBack(ExampleJob $job, int $delay): void;

    abstract public function remove(ExampleJob $job): void;

    /** @return array{pending: int, delayed: int, reserved: int} */
    abstract protected function sizes(string $queue): array;

    public function push(mixed $job, mixed $data = '', mixed $queue = null): mixed
    {
        return $this->later(null, $job, $data, $queue);
    }

    public function later(mixed $delay, mixed $job, mixed $data = '', mixed $queue = null): mixed
    {
        $queue ??= 'default';

        // enqueueUsing() is what holds a job back until its transaction has committed.
        return $this->enqueueUsing(
            $job,
            $this->createPayload($job, $queue, $data),
            $queue,
            $delay,
            fn (string $payload) => $this->store($queue, $payload, $delay === null ? null : $this->availableAt($delay)),
        );
    }

    /** @param array<string, mixed> $options */
    public function pushRaw(mixed $payload, mixed $queue = null, array $options = []): void
    {
        $this->store($queue ?? 'default', $payload, null);
    }

    public function pop(mixed $queue = null): ?ExampleJob
    {
        return $this->reserve($queue ?? 'default');
    }

    public function size(mixed $queue = null): int
    {
        return array_sum($this->sizes($queue ?? 'default'));
    }

    public function pendingSize(mixed $queue = null): int
    {
        return $this->sizes($queue ?? 'default')['pending'];
    }

    public function delayedSize(mixed $queue = null): int
    {
        return $this->sizes($queue ?? 'default')['delayed'];
    }

    public function reservedSize(mixed $queue = null): int
    {
        return $this->sizes($queue ?? 'default')['reserved'];
    }

    /** These queues do not record when a job was made. */
    public function creationTimeOfOldestPendingJob(mixed $queue = null): ?int
    {
        return null;
    }
}
