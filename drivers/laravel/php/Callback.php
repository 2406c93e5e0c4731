<?php

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Bus\Batch;
use Throwable;

/** A callback of a batch, a chain or a job. The harness says what it does when it fires. */
final class Callback
{
    public function __construct(private string $kind, private string $of)
    {
    }

    public function __invoke(Batch|Throwable|null $subject = null): void
    {
        $batch = $subject instanceof Batch ? $subject : null;
        $sees = $batch === null ? null : [
            'total' => $batch->totalJobs,
            'pending' => $batch->pendingJobs,
            'failed' => $batch->failedJobs,
            'cancelled' => $batch->cancelled(),
            'finished' => $batch->finished(),
            'failedIds' => count($batch->failedJobIds),
        ];
        $script = Channel::mark('callback', kind: $this->kind, of: $this->of, batch: $batch?->id, sees: $sees)['script'];
        (new Actions(batch: $batch))->perform($script['actions']);
    }
}
