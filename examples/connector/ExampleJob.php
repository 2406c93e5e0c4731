<?php

declare(strict_types=1);

namespace Example;

use Illuminate\Contracts\Queue\Job as JobContract;
use Illuminate\Queue\Jobs\Job;

final class ExampleJob extends Job implements JobContract
{
    public function __construct(
        private ExampleQueue $source,
        string $queue,
        private string $id,
        private string $body,
        private int $attempts,
    ) {
        $this->container = $source->getContainer();
        $this->connectionName = $source->getConnectionName();
        $this->queue = $queue;
    }

    public function getJobId(): string
    {
        return $this->id;
    }

    public function getRawBody(): string
    {
        return $this->body;
    }

    public function attempts(): int
    {
        return $this->attempts;
    }

    public function release(mixed $delay = 0): void
    {
        parent::release($delay);
        $this->source->putBack($this, $delay);
    }

    public function delete(): void
    {
        parent::delete();
        $this->source->remove($this);
    }
}
