<?php

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Console\Application;
use Illuminate\Queue\Console\ClearCommand;
use Illuminate\Queue\Console\FlushFailedCommand;
use Illuminate\Queue\Console\RetryBatchCommand;
use Illuminate\Queue\Console\RetryCommand;
use Symfony\Component\Console\Output\NullOutput;

/** Laravel's own queue commands. */
final class Artisan
{
    /** @param array<string, mixed> $arguments */
    public static function call(string $command, array $arguments = []): void
    {
        $console = new Application(app(), app('events'), '');
        $console->addCommands([new RetryCommand(), new RetryBatchCommand(), new FlushFailedCommand(), new ClearCommand()]);
        $console->call($command, $arguments, new NullOutput());
    }
}
