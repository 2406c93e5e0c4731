<?php

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Bus\Batch;
use Throwable;

/** A batch's or a chain's callback, which only reports that it fired. */
final class Callback
{
    public function __construct(private string $kind, private string $of)
    {
    }

    public function __invoke(Batch|Throwable|null $subject = null): void
    {
        Channel::mark('callback', kind: $this->kind, of: $this->of, batch: $subject instanceof Batch ? $subject->id : null);
    }
}
