<?php

// Prints the bytes that one more link adds to a payload, with SerializesModels and without.

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Bus\Queueable;
use Illuminate\Queue\InteractsWithQueue;
use Illuminate\Queue\SerializesModels;

require $argv[1];

final class ProcessOrder
{
    use InteractsWithQueue;
    use Queueable;
    use SerializesModels;

    public function __construct(public string $data)
    {
    }
}

final class ProcessWhole
{
    use InteractsWithQueue;
    use Queueable;

    public function __construct(public string $data)
    {
    }
}

function bytesOf(ProcessOrder|ProcessWhole $job, int $later): int
{
    return strlen((string) json_encode(serialize((clone $job)->chain(array_fill(0, $later, $job)))));
}

echo json_encode(array_map(
    static fn (ProcessOrder|ProcessWhole $job): int => bytesOf($job, 2) - bytesOf($job, 1),
    [new ProcessOrder('x'), new ProcessWhole('x')],
));
